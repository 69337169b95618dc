"""Constants, arithmetic and comparisons."""

from __future__ import annotations

import operator
from collections.abc import Callable

from xdsl.ir import Attribute, Operation

from ...dialects import mir
from ...dialects.mir import scalars
from ..allocation import Contents
from ..code import Preparation, Registers, Step, step
from ..faults import Undefined
from ..indeterminate import UNDEF
from ..values import Pointer, Value


def wrapping(type_: Attribute) -> tuple[int, int]:
    """`(x - low & mask) + low` is the value of this integer type that has the low bits of `x`."""
    return mir.value_range(type_).start, (1 << mir.bit_width(type_)) - 1


def unary(code: Preparation, op: Operation, function: Callable[[Value], Value]) -> Step:
    source, result = code.registers(op)

    def run(r: Registers) -> None:
        r[result] = function(r[source])

    return run


def binary(code: Preparation, op: Operation, function: Callable[[Value, Value], Value]) -> Step:
    lhs, rhs, result = code.registers(op)

    def run(r: Registers) -> None:
        r[result] = function(r[lhs], r[rhs])

    return run


@step(mir.ConstantOp)
def constant(code: Preparation, op: mir.ConstantOp) -> None:
    code.preset(op.result, mir.constant_value(op.value, op.result.type))


@step(mir.UndefOp)
def undef(code: Preparation, op: mir.UndefOp) -> None:
    representation, layout = code.types.representation(op.result.type), code.types.layouts.of(op.result.type)
    if layout.inhabited and (representation.opaque or layout.is_union or not layout.size):
        code.preset(op.result, representation.decode(Contents(representation.size), 0))
    else:
        code.preset(op.result, UNDEF)


@step(
    *(
        mir.AddOp,
        mir.SubOp,
        mir.MulOp,
        mir.DivOp,
        mir.RemOp,
        mir.AndOp,
        mir.OrOp,
        mir.XorOp,
        mir.ShlOp,
        mir.ShrOp,
    ),
    *(mir.AddOverflowOp, mir.SubOverflowOp, mir.MulOverflowOp, mir.NegOp, mir.NotOp, mir.ThreeWayOp),
    *(mir.IntCastOp, mir.FloatCastOp, mir.IntToFloatOp, mir.FloatToIntOp),
)
def scalar(code: Preparation, op: Operation) -> Step:
    rule, gather = scalars.rule_of(op), code.gather(op.operands)
    assert rule is not None
    results = [code.register(result) for result in op.results]

    def run(r: Registers) -> None:
        try:
            value = rule(*gather(r))
        except scalars.UndefinedResult as fault:
            raise Undefined(str(fault)) from None
        for result, part in zip(results, value if isinstance(value, tuple) else (value,), strict=True):
            r[result] = part

    return run


def _addresses(pointer: Value) -> tuple[int, ...]:
    """Provenance plays no part in a comparison."""
    parts: tuple[Value, ...] = (pointer,) if isinstance(pointer, Pointer) else pointer
    return tuple([part.address if isinstance(part, Pointer) else part for part in parts])


@step(mir.CmpOp)
def compare(code: Preparation, op: mir.CmpOp) -> Step:
    function = getattr(operator, op.predicate.data.value)
    if mir.is_scalar(op.lhs.type):
        return binary(code, op, function)
    return binary(code, op, lambda a, b: function(_addresses(a), _addresses(b)))


@step(mir.SelectOp)
def select(code: Preparation, op: mir.SelectOp) -> Step:
    condition, if_true, if_false, result = code.registers(op)

    def run(r: Registers) -> None:
        r[result] = r[if_true if r[condition] else if_false]

    return run
