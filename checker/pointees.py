"""What a pointer's type and metadata say of its pointee: size, alignment, and where the `UnsafeCell` bytes are."""

from __future__ import annotations

from functools import cached_property

from xdsl.ir import Attribute

from ..dialects import mir
from .allocation import Pointer
from .borrows import Ranges
from .faults import Undefined
from .values import Metadata

_ISIZE_MAX = (1 << 63) - 1
# A vtable starts with three words: the drop function, the size and the alignment.
_VTABLE_SIZE, _VTABLE_ALIGN, _VTABLE_HEADER = 8, 16, 24


def alignment_of(address: int) -> int:
    """The greatest power of two that divides it."""
    return address & -address


class Pointee:
    """Where a method takes `metadata`, that is None for a thin pointer."""

    def __init__(self, layouts: mir.Layouts, type_: Attribute) -> None:
        self._layouts = layouts
        self.type = type_
        self.layout = layouts.of(type_)
        self.is_unsized = self.layout.metadata is not None

    @cached_property
    def _inner(self) -> Pointee:
        """A sequence's element, or a struct's unsized tail."""
        inner = self.layout.fields[-1].type if self.layout.variants else mir.element_of(self.type)
        return Pointee(self._layouts, inner)

    def measure(self, metadata: Metadata | None) -> tuple[int, int]:
        """The size and the alignment."""
        layout = self.layout
        if metadata is None or not self.is_unsized:
            return layout.size, layout.align
        if layout.variants:
            tail_size, _ = self._inner.measure(metadata)
            align = max(layout.align, self._tail_align(metadata))
            size = mir.round_up(self.tail_offset(metadata) + tail_size, align)
        elif isinstance(metadata, int):
            size, align = metadata * self._inner.layout.size, layout.align
        else:
            size, align = self._read_vtable(metadata)
        if size > _ISIZE_MAX:
            raise Undefined(f"invalid value: a length of {metadata} makes the pointee larger than isize::MAX")
        return size, align

    def _read_vtable(self, vtable: Pointer) -> tuple[int, int]:
        """The size and alignment that it records."""
        table = vtable.allocation
        is_start = table is not None and table.address == vtable.address
        if table and is_start and table.vtable_for is not None and table.size >= _VTABLE_HEADER:
            if self.type not in table.vtable_for:
                assert isinstance(self.type, mir.DynType)
                raise Undefined(
                    f"invalid value: expected a vtable for `dyn {self.type.data}`, got another trait's"
                )
            size = table.get_unsigned(_VTABLE_SIZE, mir.POINTER_SIZE)
            align = table.get_unsigned(_VTABLE_ALIGN, mir.POINTER_SIZE)
            if align.bit_count() == 1 and size % align == 0:
                return size, align
        raise Undefined(f"invalid value: expected a vtable, got {vtable.address:#x}")

    def _tail_align(self, metadata: Metadata | None) -> int:
        # A length does not change the alignment, so it need not be a valid one here.
        _, align = self._inner.measure(metadata if isinstance(metadata, Pointer) else None)
        packed = self.layout.shape.packed if self.layout.shape else None
        return min(align, packed) if packed else align

    def tail_offset(self, metadata: Metadata | None) -> int:
        """Where a struct's unsized last field starts."""
        return mir.round_up(self.layout.fields[-1].offset, self._tail_align(metadata))

    def check_reference(self, address: int, metadata: Metadata | None) -> int:
        """A reference must be non-null and aligned, to a type that has values. Gives the pointee's size."""
        layout = self.layout
        size, align = (layout.size, layout.align) if metadata is None else self.measure(metadata)
        if address == 0:
            raise Undefined("invalid value: a null reference")
        if address % align:
            raise Undefined(f"misaligned reference: expected alignment {align}, got {alignment_of(address)}")
        if not layout.inhabited:
            raise Undefined("invalid value: a reference to a type that has no values")
        return size

    def cells(self, metadata: Metadata | None) -> Ranges:
        """The bytes that lie in an `UnsafeCell`, with those that touch merged."""
        return self._find_cells(metadata) if self.is_unsized else self._sized_cells

    @cached_property
    def _sized_cells(self) -> Ranges:
        return self._find_cells(None)

    def _find_cells(self, metadata: Metadata | None) -> Ranges:
        layout = self.layout
        size, _ = self.measure(metadata)
        if not (layout.has_cell and size):
            return []
        if isinstance(self.type, mir.ArrayType | mir.SliceType):
            return self._cells_of_elements(size)
        inhabited = [variant for variant in layout.variants if variant.inhabited]
        is_cell = layout.shape is not None and layout.shape.unsafe_cell
        # As in Miri, a union, an enum or a trait object that may hold a cell is all cell.
        if is_cell or layout.is_union or layout.tag or len(inhabited) != 1:
            return [(0, size)]
        found: list[tuple[int, int]] = []
        for field in inhabited[0].fields:
            part = Pointee(self._layouts, field.type)
            offset = self.tail_offset(metadata) if part.is_unsized else field.offset
            found += [(offset + low, offset + high) for low, high in part.cells(metadata)]
        return _merged(found)

    def _cells_of_elements(self, size: int) -> Ranges:
        stride = self._inner.layout.size
        each = self._inner.cells(None)
        if each == [(0, stride)]:
            return [(0, size)]
        return _merged(
            [(start + low, start + high) for start in range(0, size, stride) for low, high in each]
        )


def _merged(ranges: Ranges) -> Ranges:
    merged: list[tuple[int, int]] = []
    for low, high in sorted(ranges):
        if merged and merged[-1][1] == low:
            low, _ = merged.pop()
        merged.append((low, high))
    return merged
