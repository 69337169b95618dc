"""Printing for a kernel that has called `vprintf`."""

from __future__ import annotations

import ctypes
import sys
from dataclasses import dataclass

from ...dialects.printf import format_printf


@dataclass(frozen=True)
class _Arguments:
    start: int

    def bytes_at(self, offset: int, size: int) -> bytes:
        return ctypes.string_at(self.start + offset, size)

    def string_at(self, offset: int) -> bytes | None:
        return ctypes.c_char_p.from_address(self.start + offset).value


def vprintf(template: int, arguments: int) -> int:
    """Takes two addresses, and returns what CUDA's does."""
    if not template:
        return -1
    text, count = format_printf(ctypes.string_at(template), _Arguments(arguments))
    sys.stdout.write(text)
    return count
