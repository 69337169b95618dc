"""Workers' memory. It is only reserved: a page costs nothing until a thread touches it."""

from __future__ import annotations

import contextlib
import ctypes
import mmap
from collections import deque

from ...errors import DeviceError
from .scheduler.records import AREA_BYTES

_MAP_NORESERVE = 0x4000
_KEPT_THREADS = 2048
"""Larger arenas, which clusters and cooperative launches need, go back to the system after each launch."""


class Arena:
    """A slot for each resident thread's stack, and an area for each resident block."""

    def __init__(self, slot_shift: int, threads: int, blocks: int) -> None:
        self.slot_shift, self.threads, self.blocks = slot_shift, threads, blocks
        alignment = max(1 << slot_shift, AREA_BYTES)
        size = (threads << slot_shift) + blocks * AREA_BYTES + 2 * alignment
        try:
            self._memory = mmap.mmap(-1, size, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _MAP_NORESERVE)
        except (OSError, OverflowError) as error:
            raise DeviceError(
                f"cannot reserve {size >> 20} MiB of address space for the stacks of {threads} threads "
                f"({error}); use a smaller stack_bytes"
            ) from None
        # A huge page for each stack would make all of it resident. Kernels without them refuse the advice.
        with contextlib.suppress(OSError):
            self._memory.madvise(mmap.MADV_NOHUGEPAGE)
        start = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))
        self.stacks = start + -start % alignment
        end = self.stacks + (threads << slot_shift)
        self.areas = end + -end % AREA_BYTES


class ArenaPool:
    """Keeps a few arenas between launches. A deque needs no lock, so forking cannot catch it in use."""

    def __init__(self, capacity: int) -> None:
        self._free: deque[Arena] = deque(maxlen=capacity)

    def take(self, slot_shift: int, threads: int, blocks: int) -> Arena:
        with contextlib.suppress(IndexError):
            arena = self._free.pop()
            if arena.slot_shift == slot_shift and arena.threads >= threads and arena.blocks >= blocks:
                return arena
        return Arena(slot_shift, threads, blocks)

    def give_back(self, arena: Arena) -> None:
        if arena.threads <= _KEPT_THREADS:
            self._free.append(arena)
