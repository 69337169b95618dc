"""Where allocations lie, and which of them an address alone can lead to."""

from __future__ import annotations

from bisect import bisect_right

from .allocation import Allocation

SHARED_WINDOW = 1 << 51
"""Shared memory starts here. The host's arrays keep their own addresses, which are lower."""
FIRST_ADDRESS = 1 << 52
"""Statics and stack slots start here."""


class Placer:
    """Gives out addresses, each once."""

    def __init__(self, first: int) -> None:
        self._free = first

    def place(self, size: int, align: int) -> int:
        """An odd multiple of `align`, so that luck hides no misalignment, with a gap before it."""
        even_multiple = self._free - self._free % (2 * align)
        address = even_multiple + 3 * align
        self._free = address + size
        return address


class ExposedAllocations:
    """The allocations that a pointer cast from an integer may reach."""

    def __init__(self) -> None:
        self._by_address: dict[int, Allocation] = {}
        self._addresses: list[int] = []
        """In order."""
        self._sweep_at = 64

    def add(self, allocation: Allocation) -> None:
        if allocation.address in self._by_address:
            return
        if len(self._addresses) >= self._sweep_at:
            self._forget_the_dead()
        self._by_address[allocation.address] = allocation
        self._addresses.insert(bisect_right(self._addresses, allocation.address), allocation.address)

    def find(self, address: int) -> Allocation | None:
        """The live one that holds `address`, or else ends at it."""
        index = bisect_right(self._addresses, address) - 1
        if index < 0:
            return None
        nearest = self._by_address[self._addresses[index]]
        return nearest if nearest.live and address <= nearest.address + nearest.size else None

    def _forget_the_dead(self) -> None:
        self._by_address = {address: one for address, one in self._by_address.items() if one.live}
        self._addresses = sorted(self._by_address)
        self._sweep_at = 2 * len(self._addresses) + 64
