"""One allocation's bytes, with their initialisation and provenance. `memory` decides who may touch them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Container, Mapping
from typing import Literal, TypeAlias

from ..errors import Diagnostic, Position
from .borrows import BorrowTree
from .races import AccessLog
from .values import KNOWN_ADDRESS, POINTER_SIZE, Bytes, Pointer

Space: TypeAlias = Literal["global", "shared", "constant", "local"]


class Contents:
    """Bytes that can be changed in place."""

    __slots__ = ("data", "initialised", "pointers", "resolve", "size")

    def __init__(self, size: int, data: memoryview | None = None) -> None:
        self.size = size
        self.data = bytearray(size) if data is None else data
        self.initialised = bytearray(size) if data is None else None
        """None while every byte is, so that a large host array costs nothing."""
        self.pointers: dict[int, tuple[Pointer, int]] = {}
        self.resolve: Callable[[int], Pointer] = Pointer
        """The provenance of an address that was not stored as a pointer: none, unless the host wrote it."""

    def first_uninitialised(self, start: int, end: int) -> int:
        """-1 if there is none."""
        return -1 if self.initialised is None else self.initialised.find(0, start, end)

    def get(self, start: int, end: int) -> Bytes:
        mask = b"\1" * (end - start) if self.initialised is None else bytes(self.initialised[start:end])
        parts = {offset: self.pointers[offset] for offset in self._with_provenance(start, end)}
        pointers = {offset - start: (pointer, base - start) for offset, (pointer, base) in parts.items()}
        return Bytes(bytes(self.data[start:end]), mask, pointers)

    def put(self, start: int, raw: Bytes) -> None:
        self.put_data(start, raw.data)
        if 0 in raw.initialised:
            self.mark_initialised(start, raw.initialised)
        for offset, (pointer, base) in raw.pointers.items():
            self.pointers[start + offset] = (pointer, start + base)

    def put_data(self, start: int, data: bytes) -> None:
        """Write initialised bytes that have no provenance."""
        size = len(data)
        end = start + size
        self.data[start:end] = data
        if self.initialised is not None:
            self.initialised[start:end] = b"\1" * size
        if self.pointers:
            for offset in self._with_provenance(start, end):
                del self.pointers[offset]

    def mark_initialised(self, start: int, mask: bytes | bytearray) -> None:
        self._mask()[start : start + len(mask)] = mask

    def deinitialise(self, start: int, end: int) -> None:
        self._mask()[start:end] = bytes(end - start)
        if self.pointers:
            for offset in self._with_provenance(start, end):
                del self.pointers[offset]

    def get_pointer(self, start: int) -> Pointer:
        """It has provenance only if its bytes are those of pointers with the same one, in order."""
        parts = list(map(self.pointers.get, range(start, start + POINTER_SIZE)))
        first = parts[0]
        if first and first[1] == start and parts.count(first) == POINTER_SIZE:
            return first[0]
        address = int.from_bytes(self.data[start : start + POINTER_SIZE], "little")
        if first and all(part and part[1] == start and part[0][1:] == first[0][1:] for part in parts):
            return first[0].at(address)
        return self.resolve(address)

    def put_pointer(self, start: int, pointer: Pointer) -> None:
        data, end = pointer.address.to_bytes(POINTER_SIZE, "little"), start + POINTER_SIZE
        if not (pointer.allocation or pointer.wildcard):
            return self.put_data(start, data)
        self.data[start:end] = data
        if self.initialised is not None:
            self.initialised[start:end] = b"\1" * POINTER_SIZE
        self.pointers.update(dict.fromkeys(range(start, end), (pointer, start)))

    def _mask(self) -> bytearray:
        if self.initialised is None:
            self.initialised = bytearray(b"\1") * self.size
        return self.initialised

    def _with_provenance(self, start: int, end: int) -> list[int]:
        pointers: Mapping[int, object] = self.pointers
        if len(pointers) < end - start:
            return [offset for offset in pointers if start <= offset < end]
        return [offset for offset in range(start, end) if offset in pointers]


class Allocation(Contents):
    __slots__ = (
        "address",
        "align",
        "ended_at",
        "exposed_in",
        "is_function",
        "live",
        "log",
        "name",
        "owner",
        "root_exposed",
        "site",
        "space",
        "tree",
        "vtable_for",
        "writable",
    )

    def __init__(
        self,
        name: str,
        space: Space,
        address: int,
        size: int,
        *,
        align: int = KNOWN_ADDRESS,
        owner: object = None,
        site: Position | None = None,
        writable: bool = True,
        host: memoryview | None = None,
    ) -> None:
        Contents.__init__(self, size, host)
        self.name = name
        self.space: Space = space
        self.address = address
        self.align = align
        """All that an access may assume, until the program has looked at the address."""
        self.owner = owner
        """The thread whose stack, or the cluster whose shared memory, this is."""
        self.site = site
        self.writable = writable
        self.is_function = False
        self.vtable_for: Container[object] | None = ()
        """The `dyn` types whose vtable it is. None if the module does not say."""
        self.live = True
        self.ended_at: Position | None = None
        self.tree: BorrowTree | None = None
        """A stack slot's, once borrowed. Each thread has its own tree for other memory."""
        self.log = AccessLog() if writable and space != "local" else None
        self.root_exposed = False
        self.exposed_in: ExposedAllocations | None = None

    def history(self) -> list[Diagnostic]:
        places = ((f"{self.name} is declared here", self.site), ("its storage ended here", self.ended_at))
        return [Diagnostic.note(text, place) for text, place in places if place]

    def end(self, site: Position | None) -> None:
        if self.tree:
            self.tree.deallocate(site)
        self.live = False
        self.ended_at = site
        self.tree = self.log = None
        self.pointers.clear()
        if self.exposed_in:
            self.exposed_in.remove(self)


class ExposedAllocations:
    """The live allocations that a pointer cast from an integer may reach, by address."""

    def __init__(self) -> None:
        self._addresses: list[int] = []
        self._allocations: list[Allocation] = []

    def add(self, allocation: Allocation) -> None:
        if allocation.exposed_in is None:
            allocation.exposed_in = self
            index = bisect_right(self._addresses, allocation.address)
            self._addresses.insert(index, allocation.address)
            self._allocations.insert(index, allocation)

    def remove(self, allocation: Allocation) -> None:
        index = bisect_right(self._addresses, allocation.address) - 1
        del self._addresses[index], self._allocations[index]
        allocation.exposed_in = None

    def find(self, address: int) -> Allocation | None:
        """The allocation that holds `address`, or else ends at it."""
        index = bisect_right(self._addresses, address) - 1
        if index >= 0 and address <= (found := self._allocations[index]).address + found.size:
            return found
        return None
