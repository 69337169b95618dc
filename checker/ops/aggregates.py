"""Building and taking apart values with fields."""

from __future__ import annotations

from operator import itemgetter

from xdsl.ir import Attribute

from ...dialects import mir
from ..faults import Undefined
from ..indeterminate import UNDEF
from ..meanings import Computes, Meaning, defines
from ..program import Program
from ..representation import InRange, Representation
from ..values import Value, Variant


def no_such_variant(enum: Representation[Value] | Representation[Variant]) -> Undefined:
    return Undefined(f"invalid value: this variant of {enum.name} has no values")


@defines(mir.AggregateOp)
def aggregate(program: Program, op: mir.AggregateOp) -> Meaning:
    type_ = program.types.representation(op.result.type)
    number = op.number("variant")

    def struct(*fields: Value) -> Value:
        return fields

    def restricted_struct(*fields: Value) -> Value:
        """Valid fields need not make a valid `NonZero`."""
        return type_.decode(type_.spill(fields), 0)

    if number is None:
        return Computes(restricted_struct if isinstance(type_, InRange) else struct)
    is_inhabited = program.types.layouts.variant(op.result.type, number).inhabited

    def variant(*fields: Value) -> Variant:
        if not is_inhabited:
            raise no_such_variant(type_)
        return Variant(number, fields)

    return Computes(variant)


@defines(mir.ExtractOp)
def extract(program: Program, op: mir.ExtractOp) -> Meaning:
    index = op.index.data
    number = op.number("variant")
    if number is None:
        return Computes(itemgetter(index))
    enum = program.types.representation(op.source.type)
    part = program.types.representation(op.result.type)
    offset = program.types.layouts.field(op.source.type, index, number).offset

    def field_of_variant(value: Variant) -> Value:
        if value is UNDEF:
            return UNDEF
        if value.number == number:
            return value.fields[index]
        # Another variant's field is whatever its bytes are. If they are no value, only a use of it is UB.
        try:
            return part.decode(enum.spill(value), offset)
        except Undefined:
            return UNDEF

    return Computes(field_of_variant)


def discriminants(layouts: mir.Layouts, enum: Attribute, result: Attribute) -> list[int]:
    """By the number of the variant."""
    return [mir.wrap(variant.discriminant, result) for variant in layouts.of(enum).variants]


@defines(mir.DiscriminantOp)
def discriminant(program: Program, op: mir.DiscriminantOp) -> Meaning:
    table = discriminants(program.types.layouts, op.source.type, op.result.type)

    def look_up(value: Variant) -> int:
        return table[value.number]

    return Computes(look_up)
