"""Uses xmir as a back end only: upstream's `mlir-opt` lowers waves.mlir, and xmir makes PTX of the result.

No `mir` is involved. The sine becomes `llvm.intr.sin`, on which LLVM's NVPTX target aborts, so it is xmir's
legalizers that make this compile.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import xmir
from xmir import embedding

UPSTREAM = shutil.which("mlir-opt-22") or shutil.which("mlir-opt")
PASSES = ["--convert-scf-to-cf", "--convert-math-to-llvm", "--convert-arith-to-llvm", "--convert-cf-to-llvm"]


def lowered():
    source = Path(__file__).with_name("waves.mlir")
    # With locations, errors and profiles name the lines of waves.mlir.
    text = subprocess.check_output([UPSTREAM, source, *PASSES, "--mlir-print-debuginfo"], text=True)
    return embedding.parse(text, "mlir-opt's output")


if __name__ == "__main__":
    if not UPSTREAM:
        sys.exit("This example needs upstream MLIR's mlir-opt, which Debian packages as mlir-22-tools.")
    print(xmir.emit(lowered(), "ptx", arch="sm_90"))
