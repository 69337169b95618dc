"""What a pointer's metadata says of its pointee: size, alignment, and where the `UnsafeCell` bytes are."""

from __future__ import annotations

from functools import cached_property

from xdsl.ir import Attribute

from ..dialects import mir
from .faults import Undefined
from .values import POINTER_SIZE, Pointer, Value

_MAX_SIZE = (1 << 63) - 1


class Pointee:
    def __init__(self, layouts: mir.Layouts, type_: Attribute) -> None:
        self._layouts = layouts
        self.type = type_
        self.layout = layouts.of(type_)
        self.is_wide = self.layout.metadata is not None
        self._last: tuple[int, tuple[int, int]] | None = None
        """The last length that was measured, with the answer."""

    def _read_vtable(self, vtable: Pointer) -> tuple[int, int]:
        """The size and alignment that it records."""
        table = vtable.allocation
        if (
            table
            and table.address == vtable.address
            and table.size >= 3 * POINTER_SIZE
            and table.vtable_for != ()
        ):
            if table.vtable_for is not None and self.type not in table.vtable_for:
                assert isinstance(self.type, mir.DynType)
                raise Undefined(
                    f"invalid value: expected a vtable for `dyn {self.type.data}`, got another trait's"
                )
            size, align = (int.from_bytes(table.data[at : at + POINTER_SIZE], "little") for at in (8, 16))
            if align.bit_count() == 1 and not size % align:
                return size, align
        raise Undefined(f"invalid value: expected a vtable, got {vtable.address:#x}")

    @cached_property
    def _inner(self) -> Pointee:
        """A sequence's element, or a struct's unsized tail."""
        inner = self.layout.fields[-1].type if self.layout.variants else mir.element_of(self.type)
        return Pointee(self._layouts, inner)

    def measure(self, metadata: Value) -> tuple[int, int]:
        """The size and the alignment."""
        layout = self.layout
        if not self.is_wide:
            return layout.size, layout.align
        if self._last and self._last[0] == metadata:
            return self._last[1]
        if layout.variants:
            size, align = self._inner.measure(metadata)[0], max(layout.align, self._tail_align(metadata))
            size = mir.round_up(self.tail_offset(metadata) + size, align)
        elif isinstance(self.type, mir.DynType):
            size, align = self._read_vtable(metadata)
        else:
            size, align = metadata * self._inner.layout.size, layout.align
        if size > _MAX_SIZE:
            raise Undefined(f"invalid value: a length of {metadata} makes the pointee larger than isize::MAX")
        if isinstance(metadata, int):
            self._last = metadata, (size, align)
        return size, align

    def _tail_align(self, metadata: Value) -> int:
        tail, shape = self._inner, self.layout.shape
        align = tail.measure(metadata)[1] if isinstance(metadata, Pointer) else tail.layout.align
        return min(align, (shape and shape.packed) or align)

    def tail_offset(self, metadata: Value) -> int:
        return mir.round_up(self.layout.fields[-1].offset, self._tail_align(metadata))

    def check_reference(self, value: Value) -> int:
        """A reference must be non-null and aligned, to a type that has values. Gives the pointee's size."""
        layout = self.layout
        if self.is_wide:
            address, (size, align) = value[0].address, self.measure(value[1])
        else:
            address, size, align = value.address, layout.size, layout.align
        if not address:
            raise Undefined("invalid value: a null reference")
        if address % align:
            raise Undefined(f"misaligned reference: expected alignment {align}, got {address & -address}")
        if not layout.inhabited:
            raise Undefined("invalid value: a reference to a type that has no values")
        return size

    def cells(self, metadata: Value) -> list[tuple[int, int]]:
        """In order, and merged. As in Miri, a union or enum that holds a cell is all cell."""
        return self._find_cells(metadata) if self.is_wide else self._sized_cells

    @cached_property
    def _sized_cells(self) -> list[tuple[int, int]]:
        return self._find_cells(None)

    def _find_cells(self, metadata: Value) -> list[tuple[int, int]]:
        layout, size = self.layout, self.measure(metadata)[0]
        if not (layout.has_cell and size):
            return []
        found: list[tuple[int, int]] = []
        inhabited = [variant for variant in layout.variants if variant.inhabited]
        if isinstance(self.type, mir.ArrayType | mir.SliceType):
            stride, each = self._inner.layout.size, self._inner.cells(None)
            if each == [(0, stride)]:
                return [(0, size)]
            found = [(at + low, at + high) for at in range(0, size, stride) for low, high in each]
        elif (
            layout.is_union
            or layout.tag
            or len(inhabited) != 1
            or (layout.shape and layout.shape.unsafe_cell)
        ):
            return [(0, size)]
        else:
            for field in inhabited[0].fields:
                part = Pointee(self._layouts, field.type)
                at = self.tail_offset(metadata) if part.is_wide else field.offset
                found += [(at + low, at + high) for low, high in part.cells(metadata)]
        merged: list[tuple[int, int]] = []
        for low, high in sorted(found):
            merged.append((merged.pop()[0] if merged and merged[-1][1] == low else low, high))
        return merged
