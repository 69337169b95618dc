"""What `check` can know of an address that reaches a kernel as a plain number."""

from __future__ import annotations

import collections
import ctypes
import mmap
import weakref
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .arguments.packet import address_of

if TYPE_CHECKING:
    from .buffer import Buffer

_QUARANTINED_BUFFERS = 1024
_QUARANTINED_BYTES = 256 << 20

_live: dict[int, tuple[weakref.ref[Buffer], NDArray[np.uint8]]] = {}
_dead: collections.deque[NDArray[np.uint8]] = collections.deque(maxlen=_QUARANTINED_BUFFERS)
"""The memory of the latest dead buffers. While it is kept, nothing else can come to have their addresses."""


def expose(buffer: Buffer, storage: NDArray[np.uint8]) -> None:
    """The address of a buffer on the host has been given out."""
    key = id(storage)
    if key not in _live:
        _live[key] = weakref.ref(buffer, lambda _: _bury(key)), storage


def _bury(key: int) -> None:
    _, storage = _live.pop(key)
    if storage.size <= _QUARANTINED_BYTES:
        _dead.append(storage)
        kept = sum(one.size for one in list(_dead))
        while kept > _QUARANTINED_BYTES and _dead:
            kept -= _dead.popleft().size


def exposed_buffers() -> list[Buffer]:
    """The live ones that a kernel may reach by their addresses."""
    return [buffer for reference, _ in list(_live.values()) if (buffer := reference()) is not None]


def may_be_valid(address: int) -> bool:
    """Whether an address outside all that `check` was given could be of some other live object."""
    known = [storage for _, storage in list(_live.values())] + list(_dead)
    if any(_is_allocated_with(storage, address) for storage in known):
        return False
    page = ctypes.c_void_p(address - address % mmap.PAGESIZE)
    # With no flags this does nothing, but it fails where nothing is mapped.
    return ctypes.CDLL(None).msync(page, ctypes.c_size_t(1), 0) == 0


def _is_allocated_with(storage: NDArray[np.uint8], address: int) -> bool:
    """That takes in the padding around it."""
    whole = storage if storage.base is None else storage.base
    return 0 <= address - address_of(whole) < whole.size
