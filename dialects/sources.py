"""Reads MLIR text from bytes, and says what they are when they are something else."""

from __future__ import annotations

import codecs
from pathlib import Path
from typing import IO

from ..errors import CompileError, Diagnostic, Position
from .limits import MAX_INPUT_BYTES

TEXT_VERSION = 1
"""Of `mir`'s syntax. A module that names no version is read as this one."""
VERSION_ATTRIBUTE = "mir.version"
AS_WRITTEN_ATTRIBUTE = "mir.as_written"
"""Marks a module that was imported with `Options.as_written`."""
ROUNDS_ATTRIBUTE = "llvm.optimizer_rounds"
"""On a module that was read back from LLVM: how many rounds of its optimiser lie behind it."""
HOST_PASSES_ATTRIBUTE = "xmir.host_passes"
"""The names of the passes for `cpu` that a module has had. Most of them must not run twice."""

_NOT_UTF8 = (
    (b"ML\xefR", "MLIR bytecode; convert it to text with upstream's mlir-opt"),
    (b"BC\xc0\xde", "LLVM bitcode"),
    (codecs.BOM_UTF32_LE, "UTF-32; save the file as UTF-8"),
    (codecs.BOM_UTF32_BE, "UTF-32; save the file as UTF-8"),
    (codecs.BOM_UTF16_LE, "UTF-16; save the file as UTF-8"),
    (codecs.BOM_UTF16_BE, "UTF-16; save the file as UTF-8"),
)


def read_source(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return read_stream(stream, str(path))
    except OSError as error:
        raise CompileError(
            Diagnostic(f"cannot read the file: {error.strerror}", Position(str(path)))
        ) from None


def read_stream(stream: IO[bytes], name: str) -> str:
    data = bytearray()
    while chunk := stream.read(1 << 20):
        data += chunk
        if len(data) > MAX_INPUT_BYTES:
            raise CompileError(
                Diagnostic(f"expected at most {MAX_INPUT_BYTES >> 20} MiB of input", Position(name))
            )
        if b"\0" in chunk:
            break
    if found := _other_format(bytes(data[:1024]), b"\0" in data):
        raise CompileError(Diagnostic(f"expected UTF-8 text, got {found}", Position(name)))
    try:
        return normalize(data.decode())
    except UnicodeDecodeError as error:
        before = normalize(data[: error.start].decode())
        position = Position(name, before.count("\n") + 1, len(before) - before.rfind("\n"))
        message = f"expected UTF-8 text, got byte 0x{data[error.start]:02X}; save the file as UTF-8"
        raise CompileError(Diagnostic(message, position)) from None


def normalize(text: str) -> str:
    """Drop a byte order mark, and end every line with LF."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _other_format(head: bytes, has_nul: bool) -> str | None:
    for magic, description in _NOT_UTF8:
        if head.startswith(magic):
            return description
    if not has_nul:
        return None
    half_empty = any(
        all(head[text::2][:8]) and not any(head[1 - text :: 2][:8]) for text in (0, 1) if len(head) >= 4
    )
    return "UTF-16; save the file as UTF-8" if half_empty else "binary data"
