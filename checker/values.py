"""How the checker holds a value of each `mir` type.

| Type                               | Value                                                       |
|------------------------------------|-------------------------------------------------------------|
| integer, bool, char                | `int`, in the type's range: negative only if it is signed   |
| f16, f32, f64                      | `float`, exactly; see `floats` for the bits                 |
| thin pointer, reference, function  | `Pointer`                                                   |
| wide pointer, `DisjointSlice`      | `(Pointer, length or vtable Pointer[, row width])`          |
| tuple, array, struct               | `tuple` of the fields, in source order                      |
| enum                               | `Variant`                                                   |
| union                              | `Bytes`, the only value that may be partly uninitialised    |
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from .allocation import Allocation
    from .tags import Tag

Value: TypeAlias = Any
"""The verifier has checked the types, so each op knows which row of the table above it holds."""

Dim3: TypeAlias = tuple[int, int, int]

POINTER_SIZE = 8
KNOWN_ADDRESS = 1 << 62
"""An allocation's promised alignment, once only its real address matters."""


class Pointer(NamedTuple):
    """An address and its provenance: the allocation that it may reach, and its place in the borrow tree."""

    address: int
    allocation: Allocation | None = None
    tag: Tag | None = None
    """None is the allocation's root."""
    wildcard: bool = False
    """Cast from an integer, so it may stand for any exposed pointer."""

    def observe(self) -> int:
        """The address, for a program that may go on to test its alignment."""
        if self.allocation:
            self.allocation.align = KNOWN_ADDRESS
        return self.address

    def at(self, address: int) -> Pointer:
        self.observe()
        return Pointer(address, self.allocation, self.tag, self.wildcard)

    def plus(self, offset: int) -> Pointer:
        """Wrapping byte arithmetic, which is never UB."""
        return Pointer(
            (self.address + offset) & 0xFFFF_FFFF_FFFF_FFFF, self.allocation, self.tag, self.wildcard
        )


class Variant(NamedTuple):
    """An enum's value. `number` counts variants from 0, and is not the discriminant."""

    number: int
    fields: tuple[Value, ...]


class Bytes(NamedTuple):
    """Memory as it is, with no type."""

    data: bytes
    initialised: bytes
    """1 or 0 for each byte."""
    pointers: Mapping[int, tuple[Pointer, int]]
    """For each byte that has provenance: the pointer it came from, and the offset where that would start."""

    @staticmethod
    def of(data: bytes) -> Bytes:
        return Bytes(data, b"\1" * len(data), {})

    @staticmethod
    def uninitialised(size: int) -> Bytes:
        return Bytes(bytes(size), bytes(size), {})

    def repeated(self, count: int) -> Bytes:
        size = len(self.data)
        pointers = {
            shift + offset: (pointer, shift + base)
            for offset, (pointer, base) in self.pointers.items()
            for shift in range(0, size * count, size)
        }
        return Bytes(self.data * count, self.initialised * count, pointers)


def wrap(value: int, width: int, signed: bool = False) -> int:
    """The integer of that width and signedness with the same low bits."""
    half = 1 << (width - 1) if signed else 0
    return ((value + half) & ((1 << width) - 1)) - half
