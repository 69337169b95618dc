"""Writes a command's result, whole or not at all."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from ..errors import CompileError, Diagnostic, Position


def write_output(destination: str, data: bytes) -> None:
    """`-` is standard output. If this fails, an existing file is as it was."""
    if destination == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    try:
        path = Path(destination)
        if path.exists() and not path.is_file():
            # A device or a pipe cannot be replaced.
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CompileError(
            Diagnostic(f"cannot write the file: {error.strerror}", Position(destination))
        ) from None


def _replace(path: Path, data: bytes) -> None:
    partial = path.with_name(f".xmir-{os.urandom(8).hex()}")
    try:
        with partial.open("xb") as stream:
            if path.exists():
                # Renaming would go round a read-only file's protection.
                os.close(os.open(path, os.O_WRONLY))
                partial.chmod(path.stat().st_mode)
            stream.write(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
