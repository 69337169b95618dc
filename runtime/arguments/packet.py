"""A launch's checked arguments, as every device takes them."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

ALLOCATION_ALIGNMENT = 256
"""As on the GPU, so that memory which we allocate suits the same types on every device."""
_ADDRESS = struct.Struct("<Q")


@dataclass(frozen=True, slots=True)
class Role:
    """What a kernel does with one pointer."""

    argument: str
    writable: bool
    raw: bool
    """A raw pointer promises nothing, so it may overlap anything."""
    align: int
    offset: int | None
    """Of the pointer in the packet's data, unless the kernel reaches the memory in another way."""


@dataclass(slots=True)
class Region:
    """The memory that one pointer leads to. It may be empty, and then only says where the array was."""

    role: Role
    owner: object
    start: int
    end: int
    gpu: int
    stream: int | None
    copied: bool = False
    validate: Callable[[NDArray[np.uint8]], None] | None = None
    """Set where the contents need a check and the host cannot read them."""
    storage: object = None
    """If the array is one of ours, what holds its memory."""

    def conflicts_with(self, other: Region) -> bool:
        overlap = max(self.start, other.start) < min(self.end, other.end)
        return overlap and (self.role.writable or other.role.writable)


def redirect(data: bytearray, region: Region, address: int) -> None:
    """Make the region's pointer in `data` lead to a copy."""
    if region.role.offset is not None:
        _ADDRESS.pack_into(data, region.role.offset, address)


def aligned_bytes(size: int, align: int = ALLOCATION_ALIGNMENT) -> NDArray[np.uint8]:
    """Zeroed host memory."""
    storage = np.zeros(size + align, np.uint8)
    skip = -address_of(storage) % align
    return storage[skip : skip + size]


def address_of(array: NDArray[Any]) -> int:
    return array.__array_interface__["data"][0]


class Frame:
    """Memory for a packet's data, with the table of pointers to its slots that `cuLaunchKernel` takes."""

    __slots__ = ("_pointers", "data", "panic_record", "table")

    def __init__(self, size: int, align: int, slot_offsets: Sequence[int]) -> None:
        storage = aligned_bytes(size, align)
        self.data = storage.data
        self.panic_record = ctypes.c_uint64()
        slots = [address_of(storage) + offset for offset in slot_offsets]
        # A kernel that cannot panic never looks at the last entry.
        self._pointers = (ctypes.c_uint64 * (len(slots) + 1))(*slots, ctypes.addressof(self.panic_record))
        self.table = ctypes.addressof(self._pointers)
