"""Writes a command's result, whole or not at all."""

from __future__ import annotations

import sys

from ..errors import CompileError
from ..plumbing.files import write_file


def write_output(destination: str, data: bytes) -> None:
    """`-` is standard output. If this fails, an existing file is as it was."""
    if destination == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    try:
        write_file(destination, data)
    except CompileError as error:
        if isinstance(error.__cause__, BrokenPipeError):
            # A reader that has had enough ends a command quietly.
            raise error.__cause__ from None
        raise
