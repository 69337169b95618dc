"""What CUDA's `vprintf` prints, for `cpu` and `check` alike. The arguments lie in one buffer, each at its alignment."""

from __future__ import annotations

import ctypes
import re
from typing import Any, Protocol

_CONVERSION = re.compile(rb"%%|%([-+ #0]*(?:\*|\d*)(?:\.(?:\*|\d*))?)(hh|h|ll|l|z|j|t)?([diouxXcspfFeEgGaA])")
_WORD = 8


class Arguments(Protocol):
    """Reads the buffer."""

    def bytes_at(self, offset: int, size: int) -> bytes: ...

    def string_at(self, offset: int) -> bytes | None:
        """The text that the pointer at `offset` points to, or None for a null pointer."""
        ...


def format_printf(template: bytes, arguments: Arguments) -> tuple[str, int]:
    """The text, and the number of arguments read. Conversions that CUDA lacks stay as they are."""
    end = count = 0

    def next_offset(size: int) -> int:
        nonlocal end, count
        offset = end + -end % size
        end = offset + size
        count += 1
        return offset

    def take(kind: Any) -> object:
        size = ctypes.sizeof(kind)
        return kind.from_buffer_copy(arguments.bytes_at(next_offset(size), size))

    def convert(match: re.Match[bytes]) -> bytes:
        if match[0] == b"%%":
            return b"%"
        flags, length, conversion = match.groups(b"")
        values = [take(ctypes.c_int32) for _ in range(flags.count(b"*"))]
        if conversion in b"diouxX":
            values.append(take(ctypes.c_int32 if length in (b"", b"h", b"hh") else ctypes.c_int64))
            return _formatted(b"%" + flags + length + conversion, values)
        if conversion == b"s":
            values.append(ctypes.c_char_p(arguments.string_at(next_offset(_WORD))))
        else:
            values.append(
                take({b"c": ctypes.c_int32, b"p": ctypes.c_void_p}.get(conversion, ctypes.c_double))
            )
        return _formatted(b"%" + flags + conversion, values)

    return _CONVERSION.sub(convert, template).decode(errors="replace"), count


def _formatted(directive: bytes, values: list[object]) -> bytes:
    """CUDA's driver leaves this to the C library too."""
    snprintf = ctypes.pythonapi.snprintf
    size = max(snprintf(None, ctypes.c_size_t(0), directive, *values), 0)
    text = ctypes.create_string_buffer(size + 1)
    snprintf(text, ctypes.c_size_t(size + 1), directive, *values)
    return text.raw[:size]
