"""Upstream MLIR lowers sums.mlir to its `llvm` dialect, and xmir does the rest, with no Rust and no `mir`.

The kernel has an atomic that may be on the stack, and a call to libdevice.

Usage: python compile.py [UPSTREAM_MLIR_OPT]
"""

import subprocess
import sys
from pathlib import Path

import xmir

PIPELINE = (
    "builtin.module(gpu.module("
    "convert-scf-to-cf, convert-gpu-to-nvvm{use-bare-ptr-memref-call-conv=true}, reconcile-unrealized-casts))"
)


def lower_upstream(upstream="mlir-opt-22"):
    """What is inside the `gpu.module`, once lowered."""
    command = [upstream, Path(__file__).with_name("sums.mlir"), f"--pass-pipeline={PIPELINE}"]
    lines = subprocess.check_output(command, text=True).strip().splitlines()
    return "\n".join(lines[2:-2])


if __name__ == "__main__":
    llvm_dialect = lower_upstream(*sys.argv[1:])
    print(xmir.emit(llvm_dialect, "ptx", line_info=False))
    print(f"// ptxas makes a cubin of {len(xmir.emit(llvm_dialect, 'cubin'))} bytes from this.")
