"""Runs a package's build script as Cargo would, and reads its instructions."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ...errors import CompileError, Diagnostic, Position
from ..libraries import cached
from ..rustc import Inputs, Library
from ..toolchain import Toolchain

_INSTRUCTION = re.compile(r"^cargo::?([\w-]+)=(.*)$", re.MULTILINE)


@dataclass(frozen=True)
class ScriptOutput:
    cfgs: list[str]
    environment: dict[str, str]
    metadata: dict[str, str]
    """For the build scripts of the packages that depend on this one."""
    inputs: Inputs


def variable_name(name: str) -> str:
    return name.upper().replace("-", "_")


def _target_variables(toolchain: Toolchain, for_device: bool) -> dict[str, str]:
    printed = subprocess.run([toolchain.rustc, "--print=cfg", "-O"], capture_output=True, text=True).stdout
    cfgs: dict[str, list[str]] = {}
    for name, value in re.findall(r'^(\w+)(?:="(.*)")?$', printed, re.MULTILINE):
        cfgs.setdefault(name, []).append(value)
    if for_device:
        cfgs |= {"target_arch": ["unknown"], "target_feature": [], "xmir": []}
    return {
        **{f"CARGO_CFG_{name.upper()}": ",".join(values) for name, values in cfgs.items()},
        "TARGET": f"unknown-{toolchain.host.partition('-')[2]}" if for_device else toolchain.host,
        "HOST": toolchain.host,
        "RUSTC": str(toolchain.rustc),
        "CARGO": str(toolchain.rustc.with_name("cargo")),
        "CARGO_ENCODED_RUSTFLAGS": "",
        "PROFILE": "release",
        "OPT_LEVEL": "3",
        "DEBUG": "false",
        "NUM_JOBS": "1",
    }


def _files_under(path: Path) -> list[Path]:
    files: list[Path] = []
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(name for name in subfolders if name != "target" and not name.startswith("."))
        files += [Path(folder, name) for name in sorted(names)]
    return files if path.is_dir() else [path]


def run_script(
    toolchain: Toolchain, script: Library, source: Path, variables: Mapping[str, str], *, for_device: bool
) -> ScriptOutput:
    package = Path(variables["CARGO_MANIFEST_DIR"])

    def run(folder: Path) -> Inputs:
        (folder / "out").mkdir()
        environment = {**os.environ, **_target_variables(toolchain, for_device), **variables}
        environment["OUT_DIR"] = str(folder / "out")
        done = subprocess.run(
            [script.path], cwd=package, env=environment, stdin=subprocess.DEVNULL, capture_output=True
        )
        (folder / "output").write_bytes(done.stdout)
        said: list[tuple[str, str]] = _INSTRUCTION.findall(done.stdout.decode(errors="replace"))
        errors = [value for key, value in said if key == "error"]
        if done.returncode or errors:
            lines = errors or done.stderr.decode(errors="replace").strip().split("\n")[:4]
            raise CompileError(
                Diagnostic(
                    "the build script failed", Position(str(source)), tuple(map(Diagnostic.note, lines))
                )
            )
        paths = [package / value for key, value in said if key == "rerun-if-changed"]
        names = [value for key, value in said if key == "rerun-if-env-changed"]
        # A script that does not say what it read may have read any file of its package.
        files = (file for path in (paths if paths or names else [package]) for file in _files_under(path))
        return Inputs(tuple(files), {name: os.environ.get(name) for name in names})

    folder, inputs = cached("script", (script.path, variables, for_device), run)
    output = ScriptOutput([], {"OUT_DIR": str(folder / "out")}, {}, inputs | script.inputs)
    for key, value in _INSTRUCTION.findall((folder / "output").read_text("utf-8", "replace")):
        name, _, rest = value.partition("=")
        if key == "rustc-cfg":
            output.cfgs.append(value)
        elif key == "rustc-env":
            output.environment[name] = rest
        elif key == "metadata":
            output.metadata[name] = rest
        elif not key.startswith(("rustc-", "rerun-", "warning")):
            output.metadata[key] = value
    return output
