"""From a `mir` type to its representation, as rustc's layout gives it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar, cast

from xdsl.ir import Attribute

from ..dialects import mir
from . import compounds, representation
from .allocation import Pointer
from .indeterminate import UNDEF
from .pointees import Pointee
from .representation import Representation
from .values import Value, WidePointer

_V = TypeVar("_V", bound=Value)


def _of_any_value(specific: Representation[_V]) -> Representation[Value]:
    """The verifier sees to it that a representation is only given values of its own type."""
    return cast("Representation[Value]", specific)


class Types:
    """Each answer is worked out once."""

    def __init__(self, layouts: mir.Layouts) -> None:
        self.layouts = layouts
        self.representation = cache(self._representation)
        self.pointee = cache(self._pointee)

    def transmuter(self, source: Attribute, result: Attribute) -> Callable[[Value], Value]:
        """Stores a value as one type, and loads it as another."""
        spill = self.representation(source).spill
        decode = self.representation(result).decode
        return lambda value: value if value is UNDEF else decode(spill(value), 0)

    def _pointee(self, type_: Attribute) -> Pointee:
        return Pointee(self.layouts, type_)

    def _representation(self, type_: Attribute, may_dangle: bool = False) -> Representation[Value]:
        """`may_dangle` says that the value lies inside a `MaybeDangling`."""
        layout = self.layouts.of(type_)
        name = _name(type_)
        may_dangle = may_dangle or (layout.shape is not None and layout.shape.maybe_dangling)
        if mir.is_float(type_):
            return _of_any_value(representation.Float(name, layout.size))
        if mir.is_scalar(type_):
            return _of_any_value(self._integer(type_, name))
        if isinstance(type_, mir.FnType):
            return _of_any_value(representation.FunctionPointer(name))
        if isinstance(type_, mir.PointerType):
            return _of_any_value(self._pointer(type_, may_dangle))
        if isinstance(type_, mir.ArrayType):
            element = self.representation(type_.element, may_dangle)
            return _of_any_value(compounds.Array(name, element, type_.length))
        if layout.is_enum:
            return _of_any_value(self._enum(type_, may_dangle))
        if not layout.inhabited:
            return Representation(name, layout.size, layout.align)
        fields = self._fields(type_, layout.fields, may_dangle)
        if layout.is_union:
            return _of_any_value(compounds.Union(fields))
        if layout.shape and layout.shape.valid:
            valid = representation.ValidRange(*layout.shape.valid)
            return _of_any_value(representation.InRange(name, fields, self._first_scalar_size(type_), valid))
        return _of_any_value(fields)

    def _integer(self, type_: Attribute, name: str) -> representation.Integer:
        size = self.layouts.of(type_).size
        if mir.is_bool(type_):
            return representation.Bool(name, size, signed=False)
        if type_ == mir.CHAR:
            return representation.Char(name, size, signed=False)
        return representation.Integer(name, size, mir.is_signed(type_))

    def _pointer(self, type_: mir.PointerType, may_dangle: bool) -> Representation[Pointer | WidePointer]:
        name = _name(type_)
        metadata = self.layouts.metadata(type_.pointee)
        if metadata is None:
            words = representation.RawPointer(name)
        else:
            address = mir.Field(mir.PtrType(mir.UNIT), 0)
            words = self._fields(type_, [address, mir.Field(metadata, mir.POINTER_SIZE)], may_dangle)
        raw = cast("Representation[Pointer | WidePointer]", words)
        if isinstance(type_, mir.RefType):
            return representation.Reference(name, raw, self.pointee(type_.pointee), may_dangle)
        if metadata == mir.VTABLE:
            return representation.DynPointer(name, raw, self.pointee(type_.pointee))
        return raw

    def _fields(self, whole: Attribute, fields: Sequence[mir.Field], may_dangle: bool) -> compounds.Fields:
        layout = self.layouts.of(whole)
        placed = [
            compounds.Field(self.representation(field.type, may_dangle), field.offset) for field in fields
        ]
        return compounds.Fields(_name(whole), layout.size, layout.align, placed)

    def _enum(self, type_: Attribute, may_dangle: bool) -> compounds.Enum:
        layout = self.layouts.of(type_)
        name = _name(type_)
        tag = None
        if layout.tag:
            tag = compounds.EnumTag(self._integer(layout.tag.type, f"the tag of {name}"), layout.tag.offset)
        variants = {
            number: compounds.EnumVariant(variant.tag, self._fields(type_, variant.fields, may_dangle))
            for number, variant in enumerate(layout.variants)
            if variant.inhabited
        }
        return compounds.Enum(name, layout.size, layout.align, tag, variants)

    def _first_scalar_size(self, type_: Attribute) -> int:
        layout = self.layouts.of(type_)
        if layout.tag:
            return self.layouts.of(layout.tag.type).size
        for field in layout.fields:
            if field.offset == 0 and self.layouts.of(field.type).size:
                return self._first_scalar_size(field.type)
        return mir.POINTER_SIZE if isinstance(type_, mir.PointerType) else layout.size


def _name(type_: Attribute) -> str:
    """Short, and in Rust's terms."""
    if mir.is_integer(type_):
        return f"`{'i' if mir.is_signed(type_) else 'u'}{mir.bit_width(type_)}`"
    if mir.is_bool(type_):
        return "`bool`"
    if mir.is_scalar(type_) or type_ == mir.NEVER:
        return f"`{str(type_).removeprefix('!mir.')}`"
    match type_:
        case mir.AdtType():
            return f"`{type_.data}`"
        case mir.RefType():
            return "a reference"
        case mir.ArrayType():
            return "an array"
        case mir.TupleType():
            return "a tuple"
        case _:
            return "a pointer"
