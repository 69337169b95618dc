"""Operands and results that come as tuples or arrays of scalars, each scalar in a register of PTX."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from xdsl.ir import Attribute, Operation

from ..types import ArrayType, PointerType, SliceType, StrType, TupleType, bit_width, is_integer


def fields_of(type_: Attribute) -> Sequence[Attribute] | None:
    """None for a leaf."""
    if isinstance(type_, ArrayType) and type_.length <= 256:
        return [type_.element] * type_.length
    return type_.types if isinstance(type_, TupleType) else None


def leaf_types(types: Iterable[Attribute]) -> list[Attribute]:
    """`types`, with each tuple and array spread out."""
    found: list[Attribute] = []
    for type_ in types:
        found += [type_] if (fields := fields_of(type_)) is None else leaf_types(fields)
    return found


def spelled(types: Iterable[Attribute]) -> list[str]:
    """Each leaf as PTX names its register: `b16`, `b32`, `f32` and so on. A pointer is `ptr`."""

    def spell(type_: Attribute) -> str:
        if is_integer(type_):
            return f"b{bit_width(type_)}"
        is_unsized = isinstance(type_, PointerType) and isinstance(type_.pointee, SliceType | StrType)
        return "ptr" if isinstance(type_, PointerType) and not is_unsized else str(type_)

    return [spell(type_) for type_ in leaf_types(types)]


def register_mismatch(op: Operation, inputs: Sequence[str], outputs: Sequence[str]) -> str | None:
    found = spelled(op.operand_types), spelled(op.result_types)
    if found == (list(inputs), list(outputs)):
        return None
    wanted, got = (
        f"({', '.join(taken)}) -> ({', '.join(given)})" for taken, given in ((inputs, outputs), found)
    )
    return f"takes the registers {wanted}, got {got}"
