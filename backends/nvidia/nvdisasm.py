"""A cubin to the text of its machine code."""

from __future__ import annotations

import tempfile
from pathlib import Path

from ...errors import CompileError
from ...plumbing.processes import describe_status, run_tool
from ..tools import NVDISASM


def disassemble(cubin: bytes) -> str:
    nvdisasm = NVDISASM.path()
    try:
        with tempfile.TemporaryDirectory(prefix="xmir-") as folder:
            Path(folder, "module.cubin").write_bytes(cubin)
            done = run_tool([str(nvdisasm), "--print-code", "module.cubin"], folder=folder)
    except OSError as error:
        raise CompileError(f"cannot run {nvdisasm}: {error.strerror}") from None
    if done.status:
        reason = done.stderr.decode(errors="replace").strip() or describe_status(done.status)
        raise CompileError(f"nvdisasm failed: {reason}")
    return done.stdout.decode(errors="replace")
