"""Building and taking apart values with fields."""

from __future__ import annotations

from operator import itemgetter

from xdsl.ir import Attribute

from ...dialects import mir
from ..code import Preparation, Registers, Step, step
from ..faults import Undefined
from ..indeterminate import UNDEF
from ..representation import InRange
from ..values import Value, Variant
from .arithmetic import unary


@step(mir.AggregateOp)
def aggregate(code: Preparation, op: mir.AggregateOp) -> Step:
    gather, result, number = code.gather(op.fields), code.register(op.result), op.number("variant")
    representation, layout = code.types.representation(op.result.type), code.types.layouts.of(op.result.type)

    def fields(r: Registers) -> None:
        r[result] = gather(r)

    def validated(r: Registers) -> None:
        r[result] = representation.decode(representation.spill(gather(r)), 0)

    def uninhabited(_: Registers) -> None:
        raise Undefined(f"invalid value: this variant of {representation.name} has no values")

    if number is None:
        return validated if isinstance(representation, InRange) else fields

    def variant(r: Registers) -> None:
        r[result] = Variant(number, gather(r))

    return variant if layout.variants[number].inhabited else uninhabited


@step(mir.ExtractOp)
def extract(code: Preparation, op: mir.ExtractOp) -> Step:
    index, number = op.index.data, op.number("variant")
    if number is None:
        return unary(code, op, itemgetter(index))
    whole, part = code.types.representation(op.source.type), code.types.representation(op.result.type)
    offset = code.types.layouts.field(op.source.type, index, number).offset

    def field(value: Value) -> Value:
        if value is UNDEF:
            return UNDEF
        if value.number == number:
            return value.fields[index]
        try:
            return part.decode(whole.spill(value), offset)
        except Undefined:
            return UNDEF

    return unary(code, op, field)


def discriminants(layouts: mir.Layouts, enum: Attribute, result: Attribute) -> list[int]:
    return [mir.wrap(variant.discriminant, result) for variant in layouts.of(enum).variants]


@step(mir.DiscriminantOp)
def discriminant(code: Preparation, op: mir.DiscriminantOp) -> Step:
    table = discriminants(code.types.layouts, op.source.type, op.result.type)
    return unary(code, op, lambda value: table[int(value.number)])
