# ruff: noqa: F821
"""Configures lit. `--param filecheck=PROGRAM` chooses another FileCheck, such as LLVM's own."""

import os
import shutil
import sys
import tempfile

import lit.formats

config.name = "xmir"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".mlir", ".ptx", ".rs", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = lit_config.params.get("output") or tempfile.mkdtemp(prefix="xmir-lit-")
config.environment = {**os.environ, "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}

config.substitutions.append(("%root", os.path.dirname(config.test_source_root)))
config.substitutions.append(("%inputs", os.path.join(config.test_source_root, "Inputs")))
# lit's own `diff` replaces PYTHONPATH for the rest of a test, which would then run some other copy of xmir.
config.substitutions.append((r"(?<=\| )diff\b", shutil.which("diff")))
if "filecheck" in lit_config.params:
    config.substitutions.append((r"\bfilecheck\b", lit_config.params["filecheck"]))

# Upstream's tools carry their version in Debian's packages.
for feature, tool in (("mlir-translate", "mlir-translate"), ("upstream-mlir-opt", "mlir-opt")):
    if path := shutil.which(f"{tool}-22") or shutil.which(tool):
        config.available_features.add(feature)
        config.substitutions.append((f"%{feature}", path))
