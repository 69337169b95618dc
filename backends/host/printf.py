"""CUDA's `vprintf`: the arguments lie in one buffer, each at its own alignment."""

from __future__ import annotations

import ctypes
import re
from typing import Any

_CONVERSION = re.compile(rb"%%|%([-+ #0]*(?:\*|\d*)(?:\.(?:\*|\d*))?)(hh|h|ll|l|z|j|t)?([diouxXcspfFeEgGaA])")
_libc = ctypes.CDLL(None)


def format_printf(template: int, arguments: int) -> tuple[str, int]:
    """The text, and the number of arguments read. Conversions that CUDA lacks stay as they are."""
    if not template:
        return "", -1
    offset = count = 0

    def take(kind: Any) -> Any:
        nonlocal offset, count
        size = ctypes.sizeof(kind)
        offset += -offset % size + size
        count += 1
        return kind.from_address(arguments + offset - size)

    def convert(match: re.Match[bytes]) -> bytes:
        if match[0] == b"%%":
            return b"%"
        flags, length, conversion = match.groups(b"")
        values = [take(ctypes.c_int32) for _ in range(flags.count(b"*"))]
        if conversion in b"diouxX":
            values.append(take(ctypes.c_int32 if length in (b"", b"h", b"hh") else ctypes.c_int64))
        else:
            length = b""
            kinds = {b"c": ctypes.c_int32, b"s": ctypes.c_void_p, b"p": ctypes.c_void_p}
            values.append(take(kinds.get(conversion, ctypes.c_double)))
        directive = b"%" + flags + length + conversion
        size = max(_libc.snprintf(None, ctypes.c_size_t(0), directive, *values), 0)
        text = ctypes.create_string_buffer(size + 1)
        _libc.snprintf(text, ctypes.c_size_t(size + 1), directive, *values)
        return text.raw[:size]

    return _CONVERSION.sub(convert, ctypes.string_at(template)).decode(errors="replace"), count
