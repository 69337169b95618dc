"""Operands and results that come as tuples or arrays of scalars."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from xdsl.ir import Attribute

from ...checker.intrinsic_api import FORMATS, Value
from ...dialects import mir
from ...dialects.mir.intrinsics.registers import fields_of, leaf_types


def leaves(types: Iterable[Attribute], values: Iterable[Any]) -> list[Any]:
    """The value of each of `leaf_types(types)`."""
    found: list[Any] = []
    for type_, value in zip(types, values, strict=True):
        found += [value] if (fields := fields_of(type_)) is None else leaves(fields, value)
    return found


def outcome(types: Sequence[Attribute], values: Iterable[Any]) -> Any:
    """What a row returns when its results have these types and these leaves."""

    def take(type_: Attribute, rest: Iterator[Any]) -> Any:
        fields = fields_of(type_)
        return next(rest) if fields is None else tuple(take(field, rest) for field in fields)

    results = take(mir.TupleType(tuple(types)), iter(values))
    return results[0] if len(results) == 1 else results or None


def to_bits(types: Iterable[Attribute], values: Iterable[Value]) -> list[int]:
    """The bits of each leaf of the checker's values."""
    return [
        FORMATS[mir.bit_width(type_)].to_bits(value)
        if mir.is_float(type_)
        else value % (1 << mir.bit_width(type_))
        for type_, value in zip(leaf_types(types), leaves(types, values), strict=True)
    ]


def from_bits(types: Sequence[Attribute], words: Iterable[int]) -> Value:
    values = [
        FORMATS[mir.bit_width(type_)].from_bits(bits) if mir.is_float(type_) else mir.wrap(bits, type_)
        for type_, bits in zip(leaf_types(types), words, strict=True)
    ]
    return outcome(types, values)
