"""Writes files whole or not at all, and never over an input."""

from __future__ import annotations

import contextlib
import errno
import os
import stat
import time
from collections.abc import Iterable
from pathlib import Path

from ..errors import CompileError, Diagnostic, Position

READER_WAIT_SECONDS = 5
"""How long a named pipe may be without a reader."""


def replace_file(path: Path, data: bytes, mode: int | None = None) -> None:
    """A reader sees what was there, or the whole new file."""
    partial = path.with_name(f".xmir-{os.urandom(10).hex()}.partial")
    try:
        with partial.open("xb") as stream:
            if mode is not None:
                partial.chmod(mode)
            stream.write(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_file(destination: str | Path, data: bytes) -> None:
    """Writes where the user asked. A link, a pipe or a device stays what it is, and gets the data."""
    try:
        _write(Path(destination), data)
    except OSError as error:
        raise _refusal(destination, error.strerror) from error


def refuse_overwriting(destination: str | Path, inputs: Iterable[str | Path]) -> None:
    """Whichever names or links lead to the two."""
    for file in inputs:
        with contextlib.suppress(OSError):
            if os.path.isfile(destination) and os.path.samefile(destination, file):
                raise _refusal(destination, "it is an input")


def _refusal(destination: str | Path, reason: str | None) -> CompileError:
    return CompileError(Diagnostic(f"cannot write the file: {reason}", Position(str(destination))))


def _write(path: Path, data: bytes) -> None:
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return replace_file(Path(os.path.realpath(path)), data)
    if stat.S_ISREG(mode) and not _names_a_descriptor(path):
        # Renaming would go round a read-only file's protection.
        os.close(os.open(path, os.O_WRONLY))
        return replace_file(path.resolve(), data, stat.S_IMODE(mode))
    with open(_open_in_place(path), "wb") as stream:
        os.set_blocking(stream.fileno(), True)
        stream.write(data)


def _names_a_descriptor(path: Path) -> bool:
    """Such as `/dev/stdout`. Whoever opened the file behind it would not see a replacement."""
    if not path.is_symlink():
        return False
    return path.parent.resolve().is_relative_to("/proc") or _names_a_descriptor(path.parent / path.readlink())


def _open_in_place(path: Path) -> int:
    deadline = time.monotonic() + READER_WAIT_SECONDS
    while True:
        try:
            return os.open(path, os.O_WRONLY | os.O_APPEND | os.O_NONBLOCK | os.O_NOCTTY)
        except OSError as error:
            if error.errno != errno.ENXIO or not path.is_fifo():
                raise
            if time.monotonic() > deadline:
                raise OSError(errno.ENXIO, "nothing reads from this pipe") from None
        time.sleep(0.02)
