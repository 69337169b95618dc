"""How a value of each `mir` type is held in LLVM: as a few scalars, or as a pointer to a private copy.

This chooses registers, never a layout: every offset here is read from `Layouts`.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from xdsl.dialects.builtin import IntegerType, VectorType, i1, i8
from xdsl.ir import Attribute, SSAValue

from ..dialects import mir
from ..dialects.llvm.types import ptr

MAX_PARTS = 4
_VECTOR_ALIGN, _MAX_VECTOR_BYTES = 16, 64
INTEGERS = {width: IntegerType(width) for width in (1, 8, 16, 32, 64, 128)}

Held = tuple[SSAValue, ...]
"""A lowered value: one scalar for each part, or the one pointer to its bytes."""


class Part(NamedTuple):
    offset: int
    size: int
    type: Attribute

    @property
    def stored_type(self) -> Attribute:
        """In memory and across calls, `bool` is a byte."""
        return i8 if self.type is i1 else self.type


class Representation(NamedTuple):
    size: int
    align: int
    parts: tuple[Part, ...] = ()
    """They cover every byte that is not padding, in order."""
    in_memory: bool = False
    vector: Attribute | None = None
    """For a small value in memory that is aligned for 16-byte accesses: the vector to copy it as."""

    @property
    def types(self) -> list[Attribute]:
        return [ptr] if self.in_memory else [part.type for part in self.parts]

    @property
    def passed_types(self) -> list[Attribute]:
        return [ptr] if self.in_memory else [part.stored_type for part in self.parts]


def scalar_type(type_: Attribute) -> Attribute:
    """The LLVM type of a scalar or a thin pointer."""
    if mir.is_float(type_):
        return type_
    if isinstance(type_, mir.PointerType | mir.FnType):
        return ptr
    return i1 if mir.is_bool(type_) else INTEGERS[mir.bit_width(type_)]


class Representations:
    def __init__(self, layouts: mir.Layouts) -> None:
        self._layouts = layouts
        self._known: dict[Attribute, Representation] = {}

    def of(self, type_: Attribute) -> Representation:
        known = self._known.get(type_)
        if known is None:
            layout = self._layouts.of(type_)
            parts = self._parts(type_, layout) if layout.size else ()
            vector = self._vector(type_, layout) if parts is None else None
            known = Representation(layout.size, layout.align, parts or (), parts is None, vector)
            self._known[type_] = known
        return known

    def _vector(self, type_: Attribute, layout: mir.Layout) -> Attribute | None:
        """NVPTX would split a `memcpy` into 8-byte accesses."""
        if layout.align < _VECTOR_ALIGN or layout.size > _MAX_VECTOR_BYTES:
            return None
        while not mir.is_scalar(type_):
            inner = self._layouts.of(type_)
            if isinstance(type_, mir.ArrayType):
                type_ = type_.element
            elif not inner.is_enum and not inner.is_union and len(inner.fields) == 1:
                type_ = inner.fields[0].type
            else:
                return None
        width = mir.bit_width(type_)
        return VectorType(scalar_type(type_), [layout.size * 8 // width]) if 8 <= width <= 64 else None

    def _parts(self, type_: Attribute, layout: mir.Layout) -> tuple[Part, ...] | None:
        if isinstance(type_, mir.PointerType) and (metadata := self._layouts.metadata(type_.pointee)):
            word = mir.POINTER_SIZE
            return Part(0, word, ptr), Part(word, word, scalar_type(metadata))
        if isinstance(type_, mir.ArrayType):
            return None
        if not layout.variants and not layout.is_enum:
            return (Part(0, layout.size, scalar_type(type_)),)
        fields = [
            f
            for variant in layout.variants
            if variant.inhabited or not layout.is_enum
            for f in variant.fields
        ]
        if layout.tag:
            fields.append(mir.Field(*layout.tag))
        if any(self.of(field.type).in_memory for field in fields):
            return None
        parts = [
            Part(
                field.offset + part.offset,
                part.size,
                part.stored_type if layout.is_enum or layout.is_union else part.type,
            )
            for field in fields
            for part in self.of(field.type).parts
        ]
        return _overlay(parts)


def _overlay(parts: Iterable[Part]) -> tuple[Part, ...] | None:
    """Parts that coincide share a register, which is a pointer if either is, to keep its provenance."""
    merged: list[Part] = []
    for part in sorted(parts, key=lambda part: part.offset):
        last = merged[-1] if merged else None
        if last is None or part.offset >= last.offset + last.size:
            merged.append(part)
        elif (part.offset, part.size) != (last.offset, last.size):
            return None
        elif part.type != last.type:
            merged[-1] = part._replace(type=ptr if ptr in (part.type, last.type) else INTEGERS[part.size * 8])
    return tuple(merged) if len(merged) <= MAX_PARTS else None
