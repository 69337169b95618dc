"""The one walker that applies projections, and reading and writing what it finds."""

from __future__ import annotations

from typing import NamedTuple

from xdsl.ir import Attribute, SSAValue

from ...dialects import mir
from ..schema import Local, Projection, TypeId
from .emitter import Emitter
from .refusals import Unsupported
from .types import element_of, fields_of, is_empty, is_register
from .unit import Unit

_VECTOR_ALIGN = 8
_LARGEST_VECTOR = 64


class Place(NamedTuple):
    """Memory, or a value that has no address. With neither, it is zero-sized or uninitialised."""

    type: TypeId
    address: SSAValue | None = None
    value: SSAValue | None = None
    align: int | None = None
    """Set where it is not the type's: lower inside a packed struct, and higher inside a more aligned one."""
    variant: int | None = None


class Places:
    """The places of one function."""

    def __init__(self, unit: Unit, emit: Emitter, local_types: list[TypeId]) -> None:
        self.unit = unit
        self.types = unit.types
        self.table = unit.types.table
        self.emit = emit
        self.local_types = local_types
        self.slots: dict[Local, SSAValue] = {}

    def local(self, local: Local) -> Place:
        return Place(self.local_types[local], self.slots.get(local), self.emit.available.current(local))

    def walk(self, local: Local, projections: list[Projection]) -> Place:
        place = self.local(local)
        for projection in projections:
            match projection:
                case ("deref", type_id):
                    place = Place(type_id, self.read(place))
                case ("field", type_id, index):
                    place = self.typed_field(place, index, type_id)
                case ("downcast", _, variant):
                    place = place._replace(variant=variant)
                case ("index", _, index):
                    place = self._element(place, self.read(self.local(index)))
                case ("constant_index", _, offset, from_end):
                    index = self._length_less(place, offset) if from_end else self._count(offset)
                    place = self._element(place, index)
                case ("subslice", type_id, start, end, from_end):
                    place = self._subslice(place, type_id, start, end, from_end)
                case ("cast", type_id):
                    place = self._retype(place, type_id)
        return place

    def field(self, place: Place, index: int) -> Place:
        """A field, or an element of an array."""
        type_ = self.table[place.type]
        if "element" in type_:
            part = type_["element"]
            offset = index * self.table[part]["size"]
        else:
            field = fields_of(type_, place.variant)[index]
            part, offset = field["type"], field["offset"]
        if place.address is None:
            if place.value is None or is_empty(self.table[part]):
                return Place(part)
            if type_["kind"] != "union":
                return Place(part, None, self.emit.extract(place.value, index, place.variant))
        base = self.address(place)
        if is_empty(self.table[part]) and isinstance(self.types[place.type], mir.DisjointSliceType):
            # The dialect's type leaves out the markers.
            return Place(part, self.emit.point_to(base, self.types[part]))
        return Place(
            part, self.emit.field(base, index, place.variant), None, self._align(place, offset, part)
        )

    def typed_field(self, place: Place, index: int, type_id: TypeId) -> Place:
        """Like `field`, and also for a coroutine, which does not know its fields' types."""
        type_ = self.table[place.type]
        if "states" not in type_:
            return self._retype(self.field(place, index), type_id)
        offset = (type_.get("offsets", []) if place.variant is None else type_["states"][place.variant])[
            index
        ]
        address = self._at(place, offset, self.types[type_id])
        return Place(type_id, address, None, self._align(place, offset, type_id))

    def discriminant(self, place: Place, type_: Attribute) -> SSAValue:
        emit, enum = self.emit, self.table[place.type]
        if "states" in enum:
            return emit.cast(mir.IntCastOp, emit.load(self._state(place)), type_)
        if not enum.get("tag") and not (enum["uninhabited"] and "variants" in enum):
            only = next((v["discriminant"] for v in enum.get("variants", ()) if not v["absent"]), 0)
            return emit.constant(mir.wrap(only, type_), type_)
        if place.address is not None:
            return emit.load_discriminant(place.address, type_, align=place.align)
        return emit.discriminant(self.read(place), type_)

    def set_variant(self, place: Place, variant: int) -> None:
        emit, type_ = self.emit, self.table[place.type]
        if "states" in type_:
            state = emit.writable(self._state(place))
            emit.store(emit.constant(variant, mir.pointee_of(state)), state)
        elif type_.get("tag"):
            emit.set_variant(emit.writable(self.address(place)), variant, align=place.align)

    def address(self, place: Place) -> SSAValue:
        """A value is put in a slot of its own, which is good only for reading."""
        if place.address is not None:
            return place.address
        slot = self.emit.alloca(self.types[place.type])
        if place.value is not None:
            self.emit.store(place.value, slot)
        return slot

    def read(self, place: Place) -> SSAValue:
        if place.value is not None:
            return place.value
        if place.address is None or self._is_skipped(place):
            return self.emit.undef(self.types[place.type])
        if not self.table[place.type]["sized"]:
            raise Unsupported(
                f"moving a value of the unsized type `{self.table[place.type]['name']}` is not supported"
            )
        return self.emit.load(place.address, align=place.align)

    def store(self, value: SSAValue, place: Place) -> None:
        if place.address is not None and not self._is_skipped(place):
            value = self.emit.reinterpret(value, self.types[place.type])
            self.emit.store(value, self.emit.writable(place.address), align=place.align)

    def copy(self, source: Place, place: Place) -> None:
        """Assigns to memory. The source may have another type of the same size."""
        if place.address is None or self._is_skipped(place):
            return
        if source.address is None or is_register(self.table[source.type]):
            if self.unit.checked or source.address or source.value:
                self.store(self.read(source), place)
            return
        source = self._retype(source, place.type)
        align, higher = sorted((self._alignment(source), self._alignment(place)))
        if align < _VECTOR_ALIGN <= higher and self.table[place.type]["size"] <= _LARGEST_VECTOR:
            # A copy has one alignment for both sides, and the higher one is what makes an access wide.
            self.store(self.read(source), place)
            return
        align = None if align == self.table[place.type]["align"] else align
        self.emit.copy(self.address(source), self.emit.writable(place.address), align=align)

    def read_as(self, place: Place, type_id: TypeId) -> SSAValue:
        """Reads the place's bytes as another type of the same size."""
        if is_register(self.table[place.type]):
            return self.emit.reinterpret(self.read(place), self.types[type_id])
        return self.read(self._retype(place, type_id))

    def _is_skipped(self, place: Place) -> bool:
        """An access of no bytes matters only to the checker, which tests its alignment and its type."""
        type_ = self.table[place.type]
        return is_empty(type_) and not (
            self.unit.checked and (self._alignment(place) > 1 or type_["uninhabited"])
        )

    def _retype(self, place: Place, type_id: TypeId) -> Place:
        if place.type == type_id:
            return place
        type_ = self.types[type_id]
        if place.address is None:
            return Place(type_id, None, place.value and self.emit.reinterpret(place.value, type_))
        return Place(type_id, self.emit.point_to(place.address, type_), None, self._align(place, 0, type_id))

    def _align(self, base: Place, offset: int, part: TypeId) -> int | None:
        """The alignment of a part that lies at a multiple of `offset`, unless it is its type's."""
        known = self._alignment(base)
        if offset:
            known = min(known, offset & -offset)
        return None if known == self.table[part]["align"] else known

    def _alignment(self, place: Place) -> int:
        return place.align or self.table[place.type]["align"]

    def _at(self, place: Place, offset: int, type_: Attribute) -> SSAValue:
        start = self.emit.point_to(self.address(place), mir.U8)
        return self.emit.point_to(self.emit.offset(start, self._count(offset)), type_)

    def _state(self, coroutine: Place) -> SSAValue:
        tag = self.table[coroutine.type].get("tag")
        assert tag is not None
        return self._at(coroutine, tag["offset"], mir.UNSIGNED[8 * tag["scalar"]["size"]])

    def _count(self, count: int) -> SSAValue:
        return self.emit.constant(count, mir.USIZE)

    def _length_less(self, place: Place, count: int) -> SSAValue:
        type_ = self.table[place.type]
        if "length" in type_:
            return self._count(type_["length"] - count)
        length = self.emit.metadata(self.address(place))
        return self.emit.binary(mir.SubOp, length, self._count(count), unchecked=True)

    def _element(self, place: Place, index: SSAValue) -> Place:
        element = element_of(self.table[place.type])
        align = self._align(place, self.table[element]["size"], element)
        return Place(element, self.emit.index(self.address(place), index), None, align)

    def _subslice(self, place: Place, type_id: TypeId, start: int, end: int, from_end: bool) -> Place:
        element = element_of(self.table[place.type])
        first = self.emit.point_to(self.address(place), self.types[element])
        if start:
            first = self.emit.offset(first, self._count(start))
        if self.table[type_id]["sized"]:
            address = self.emit.point_to(first, self.types[type_id])
        else:
            length = self._length_less(place, start + end) if from_end else self._count(end - start)
            pointer = mir.PtrType(self.types[type_id], mir.pointer_type(first).mutable)
            address = self.emit.wide_ptr(first, length, pointer)
        return Place(type_id, address, None, self._align(place, start * self.table[element]["size"], type_id))
