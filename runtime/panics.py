"""Turns a filled panic record into a `KernelPanic`."""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence

from .. import signature
from ..errors import KernelPanic, Position, is_users
from ..signature import PanicSite

Reader = Callable[[int, int], bytes | None]
"""A device's bytes, from an address and a size; None if they cannot be read."""

_LONGEST_TEXT = 4096
_LOCATION = struct.Struct("<QQII")


def decode_panic(record: bytes, sites: Sequence[PanicSite], read: Reader) -> KernelPanic | None:
    def field(code: str, offset: int) -> tuple[int, ...]:
        return struct.unpack_from("<" + code, record, offset)

    def text(address: int, size: int) -> str | None:
        data = read(address, min(size, _LONGEST_TEXT)) if address and size else None
        return None if data is None else data.decode(errors="replace")

    if not field("I", signature.PANIC_STATE)[0]:
        return None
    (index,) = field("I", signature.PANIC_SITE)
    site = sites[index] if index < len(sites) else PanicSite("panicked")
    message = text(*field("QQ", signature.PANIC_MESSAGE_POINTER)) or site.message
    position = site.position
    (address,) = field("Q", signature.PANIC_LOCATION_POINTER)
    if address and (location := read(address, _LOCATION.size)):
        file_address, file_size, line, column = _LOCATION.unpack(location)
        file = text(file_address, file_size)
        given = Position(file, line, column) if file else None
        if given and (is_users(given) or not (position and is_users(position))):
            position = given
    bx, by, bz = field("3I", signature.PANIC_BLOCK)
    tx, ty, tz = field("3I", signature.PANIC_THREAD)
    return KernelPanic(message, position, (bx, by, bz), (tx, ty, tz))
