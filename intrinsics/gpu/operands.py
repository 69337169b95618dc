"""Operands and results that come as tuples or arrays of scalars."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from xdsl.ir import Attribute

from ...checker.intrinsic_api import FORMATS, Value
from ...dialects import mir


def _fields(type_: Attribute) -> Sequence[Attribute] | None:
    if isinstance(type_, mir.ArrayType) and type_.length <= 256:
        return [type_.element] * type_.length
    return type_.types if isinstance(type_, mir.TupleType) else None


def leaf_types(types: Iterable[Attribute]) -> list[Attribute]:
    """`types`, with each tuple and array spread out."""
    found: list[Attribute] = []
    for type_ in types:
        found += [type_] if (fields := _fields(type_)) is None else leaf_types(fields)
    return found


def leaves(types: Iterable[Attribute], values: Iterable[Any]) -> list[Any]:
    """The value of each of `leaf_types(types)`."""
    found: list[Any] = []
    for type_, value in zip(types, values, strict=True):
        found += [value] if (fields := _fields(type_)) is None else leaves(fields, value)
    return found


def outcome(types: Sequence[Attribute], values: Iterable[Any]) -> Any:
    """What a row returns when its results have these types and these leaves."""

    def take(type_: Attribute, rest: Iterator[Any]) -> Any:
        fields = _fields(type_)
        return next(rest) if fields is None else tuple(take(field, rest) for field in fields)

    results = take(mir.TupleType(tuple(types)), iter(values))
    return results[0] if len(results) == 1 else results or None


def spelled(types: Iterable[Attribute]) -> list[str]:
    """Each leaf as PTX names its register: `b16`, `b32`, `f32` and so on. A pointer is `ptr`."""

    def spell(type_: Attribute) -> str:
        if mir.is_integer(type_):
            return f"b{mir.bit_width(type_)}"
        is_unsized = isinstance(type_, mir.PointerType) and isinstance(
            type_.pointee, mir.SliceType | mir.StrType
        )
        return "ptr" if isinstance(type_, mir.PointerType) and not is_unsized else str(type_)

    return [spell(type_) for type_ in leaf_types(types)]


def register_mismatch(op: mir.IntrinsicOp, inputs: Sequence[str], outputs: Sequence[str]) -> str | None:
    found = spelled(op.operand_types), spelled(op.result_types)
    if found == (list(inputs), list(outputs)):
        return None
    wanted, got = (
        f"({', '.join(taken)}) -> ({', '.join(given)})" for taken, given in ((inputs, outputs), found)
    )
    return f"takes the registers {wanted}, got {got}"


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
