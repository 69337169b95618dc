"""From `mir` types to their representations, their retags and their compatibility in calls."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Sequence
from functools import cache
from typing import TypeAlias

from xdsl.ir import Attribute

from ..dialects import mir
from . import memory
from . import representation as rep
from .indeterminate import UNDEF
from .pointees import Pointee
from .threads import Thread
from .values import POINTER_SIZE, Value, Variant

Retag: TypeAlias = Callable[[Thread, Value, bool], Value]
"""Gives each reference in a value a fresh tag, which the flag protects."""


class Types:
    def __init__(self, layouts: mir.Layouts, own_abis: Container[Attribute] = ()) -> None:
        self.layouts = layouts
        self._own_abis = own_abis
        self.representation = cache(self._representation)
        self.pointee = cache(self._pointee)
        self.retag = cache(self._retag)

    def _pointee(self, type_: Attribute) -> Pointee:
        return Pointee(self.layouts, type_)

    def _representation(self, type_: Attribute, may_dangle: bool = False) -> rep.Representation:
        layout = self.layouts.of(type_)
        name, size, align = _name(type_), layout.size, layout.align
        may_dangle |= bool(layout.shape and layout.shape.maybe_dangling)

        def fields(of: Sequence[mir.Field]) -> rep.Fields:
            return rep.Fields(
                name, size, align, [(self.representation(f.type, may_dangle), f.offset) for f in of]
            )

        if mir.is_scalar(type_):
            if mir.is_float(type_):
                return rep.Float(name, size)
            kind = rep.Bool if mir.is_bool(type_) else rep.Char if type_ == mir.CHAR else rep.Integer
            return kind(name, size, mir.is_signed(type_))
        if isinstance(type_, mir.FnType):
            return rep.FunctionPointer(name)
        if isinstance(type_, mir.PointerType):
            pointer = rep.RawPointer(name)
            if metadata := self.layouts.metadata(type_.pointee):
                pointer = fields([mir.Field(mir.VTABLE, 0), mir.Field(metadata, POINTER_SIZE)])
            if isinstance(type_, mir.RefType):
                return rep.Reference(name, pointer, self.pointee(type_.pointee), may_dangle)
            return (
                rep.DynPointer(name, pointer, self.pointee(type_.pointee))
                if metadata == mir.VTABLE
                else pointer
            )
        if isinstance(type_, mir.ArrayType):
            return rep.Array(name, self.representation(type_.element, may_dangle), type_.length)
        if layout.is_union:
            return rep.Union(fields(layout.fields))
        if layout.is_enum:
            tag = layout.tag and (
                rep.Integer(
                    f"the tag of {name}",
                    self.layouts.of(layout.tag.type).size,
                    mir.is_signed(layout.tag.type),
                ),
                layout.tag.offset,
            )
            variants = {n: (v.tag, fields(v.fields)) for n, v in enumerate(layout.variants) if v.inhabited}
            return rep.Enum(name, size, align, tag, variants)
        if not layout.inhabited:
            return rep.Representation(name, size, align)
        if layout.shape and layout.shape.valid:
            return rep.InRange(
                name, fields(layout.fields), self._first_scalar_size(type_), layout.shape.valid
            )
        return fields(layout.fields)

    def _first_scalar_size(self, type_: Attribute) -> int:
        layout = self.layouts.of(type_)
        if layout.tag:
            return self.layouts.of(layout.tag.type).size
        for field in layout.fields:
            if field.offset == 0 and self.layouts.of(field.type).size:
                return self._first_scalar_size(field.type)
        return POINTER_SIZE if isinstance(type_, mir.PointerType) else layout.size

    def _retag(self, type_: Attribute) -> Retag | None:
        """Retags reach through structs, tuples, arrays and the active variant. None if there is no reference."""
        layout = self.layouts.of(type_)
        if isinstance(type_, mir.RefType):
            return _retag_reference(self.pointee(type_.pointee), type_.mutable)
        if isinstance(type_, mir.ArrayType):
            element = self.retag(type_.element)
            return element and _retag_fields([element] * type_.length)
        if layout.is_union or (layout.shape and layout.shape.maybe_dangling):
            return None
        variants = [
            _retag_fields([self.retag(f.type) for f in variant.fields]) for variant in layout.variants
        ]
        if not layout.is_enum or not any(variants):
            return next(filter(None, variants), None)

        def retag_variant(thread: Thread, value: Value, protect: bool) -> Value:
            number: int = value.number
            fields = variants[number]
            return Variant(number, fields(thread, value.fields, protect)) if fields else value

        return retag_variant

    def abi_class(self, type_: Attribute) -> Hashable:
        """Types of one class may stand for each other in a call through a pointer.

        A wrapper of one field is taken to be `repr(transparent)`, unless it is marked `own_abi`.
        """
        layout = self.layouts.of(type_)
        if isinstance(type_, mir.PointerType | mir.FnType):
            return "pointer", (
                isinstance(type_, mir.PointerType) and self.layouts.metadata(type_.pointee)
            ) or None
        if not layout.size:
            return layout.align
        filled = [f.type for v in layout.variants for f in v.fields if self.layouts.of(f.type).size]
        if (
            len(filled) == 1
            and self.layouts.of(filled[0]).size == layout.size
            and type_ not in self._own_abis
        ):
            return self.abi_class(filled[0])
        return mir.U32 if type_ == mir.CHAR else type_


def _retag_reference(pointee: Pointee, mutable: bool) -> Retag:
    wide, freeze = pointee.is_wide, not pointee.layout.has_cell
    keeps_tag = mutable and pointee.layout.pinned

    def retag(thread: Thread, value: Value, protect: bool) -> Value:
        size = pointee.check_reference(value)
        pointer, metadata = value if wide else (value, None)
        if keeps_tag:
            if size:
                memory.locate(thread, pointer, size, "reborrow")
            return value
        cells = () if freeze else pointee.cells(metadata)
        pointer = memory.retag(thread, pointer, size, mutable, protect, cells, freeze)
        return (pointer, metadata) if wide else pointer

    return retag


def _retag_fields(fields: Sequence[Retag | None]) -> Retag | None:
    def retag(thread: Thread, value: Value, protect: bool) -> Value:
        parts = zip(fields, value, strict=True)
        return tuple([f(thread, part, protect) if f and part is not UNDEF else part for f, part in parts])

    return retag if any(fields) else None


def _name(type_: Attribute) -> str:
    """Short, and in Rust's terms."""
    if isinstance(type_, mir.AdtType):
        return f"`{type_.data}`"
    if mir.is_integer(type_):
        return f"`{'i' if mir.is_signed(type_) else 'u'}{mir.bit_width(type_)}`"
    if mir.is_scalar(type_) or type_ == mir.NEVER:
        return "`bool`" if mir.is_bool(type_) else f"`{str(type_).removeprefix('!mir.')}`"
    kinds = {mir.RefType: "a reference", mir.ArrayType: "an array", mir.TupleType: "a tuple"}
    return next((name for kind, name in kinds.items() if isinstance(type_, kind)), "a pointer")
