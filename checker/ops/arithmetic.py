"""Constants, arithmetic and comparisons."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from xdsl.ir import Attribute, Operation

from ...dialects import mir
from .. import floats
from ..allocation import Contents
from ..code import Preparation, Registers, Step, step
from ..faults import Undefined
from ..indeterminate import UNDEF
from ..values import Pointer, Value

_OPERATORS: dict[type[Operation], Callable[[Any, Any], Any]] = {
    mir.AddOp: operator.add,
    mir.SubOp: operator.sub,
    mir.MulOp: operator.mul,
    mir.AddOverflowOp: operator.add,
    mir.SubOverflowOp: operator.sub,
    mir.MulOverflowOp: operator.mul,
    mir.AndOp: lambda a, b: a & b,
    mir.OrOp: lambda a, b: a | b,
    mir.XorOp: lambda a, b: a ^ b,
    mir.ShlOp: lambda a, b: a << b,
    mir.ShrOp: lambda a, b: a >> b,
    mir.DivOp: floats.divide,
    mir.RemOp: floats.remainder,
}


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
    type_ = op.result.type
    code.preset(
        op.result, floats.FORMATS[type_.bitwidth].from_bits(op.value) if mir.is_float(type_) else op.value
    )


@step(mir.UndefOp)
def undef(code: Preparation, op: mir.UndefOp) -> None:
    representation, layout = code.types.representation(op.result.type), code.types.layouts.of(op.result.type)
    if layout.inhabited and (representation.opaque or layout.is_union or not layout.size):
        code.preset(op.result, representation.decode(Contents(representation.size), 0))
    else:
        code.preset(op.result, UNDEF)


def _float_arithmetic(code: Preparation, op: Operation) -> Step:
    function, narrow = _OPERATORS[type(op)], floats.NARROW[mir.bit_width(op.results[0].type)]
    lhs, rhs, result = code.registers(op)

    def run(r: Registers) -> None:
        r[result] = narrow(function(r[lhs], r[rhs]))

    return run


@step(mir.AddOp, mir.SubOp, mir.MulOp)
def add_sub_mul(code: Preparation, op: mir.AddOp | mir.SubOp | mir.MulOp) -> Step:
    if mir.is_float(op.result.type):
        return _float_arithmetic(code, op)
    function, (low, mask), (lhs, rhs, result) = (
        _OPERATORS[type(op)],
        wrapping(op.result.type),
        code.registers(op),
    )

    def wraps(r: Registers) -> None:
        r[result] = (function(r[lhs], r[rhs]) - low & mask) + low

    def must_fit(r: Registers) -> None:
        r[result] = exact = function(r[lhs], r[rhs])
        if not 0 <= exact - low <= mask:
            raise Undefined(f"overflow in `unchecked_{op.name[4:]}` of {r[lhs]} and {r[rhs]}")

    return must_fit if op.flag("unchecked") else wraps


@step(mir.AddOverflowOp, mir.SubOverflowOp, mir.MulOverflowOp)
def overflowing(code: Preparation, op: Operation) -> Step:
    function, (low, mask) = _OPERATORS[type(op)], wrapping(op.results[0].type)
    lhs, rhs, result, overflowed = code.registers(op)

    def run(r: Registers) -> None:
        exact = function(r[lhs], r[rhs])
        r[result] = wrapped = (exact - low & mask) + low
        r[overflowed] = wrapped != exact

    return run


@step(mir.DivOp, mir.RemOp)
def div_rem(code: Preparation, op: mir.DivOp | mir.RemOp) -> Step:
    if mir.is_float(op.result.type):
        return _float_arithmetic(code, op)
    low, wants_quotient = wrapping(op.result.type)[0], isinstance(op, mir.DivOp)

    def divide(a: int, b: int) -> int:
        if b == 0:
            raise Undefined("division by zero")
        if b == -1 and a == low:
            raise Undefined(f"overflow in the division of {a} by -1")
        quotient = a // b if (a < 0) == (b < 0) else -(-a // b)
        return quotient if wants_quotient else a - quotient * b

    return binary(code, op, divide)


@step(mir.AndOp, mir.OrOp, mir.XorOp)
def bitwise(code: Preparation, op: Operation) -> Step:
    return binary(code, op, _OPERATORS[type(op)])


@step(mir.ShlOp, mir.ShrOp)
def shift(code: Preparation, op: mir.ShlOp | mir.ShrOp) -> Step:
    function, (low, mask), (lhs, rhs, result) = (
        _OPERATORS[type(op)],
        wrapping(op.result.type),
        code.registers(op),
    )
    width, unchecked = mir.bit_width(op.result.type), op.flag("unchecked")

    def run(r: Registers) -> None:
        amount = r[rhs]
        if unchecked and not 0 <= amount < width:
            raise Undefined(f"overflow in `unchecked_{op.name[4:]}`: a shift of {width} bits by {amount}")
        r[result] = (function(r[lhs], amount % width) - low & mask) + low

    return run


@step(mir.NegOp, mir.NotOp)
def negate(code: Preparation, op: mir.NegOp | mir.NotOp) -> Step:
    if mir.is_float(op.result.type):
        return unary(code, op, lambda x: -x)
    (low, mask), less = wrapping(op.result.type), isinstance(op, mir.NotOp)
    return unary(code, op, lambda x: (-x - less - low & mask) + low)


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


@step(mir.ThreeWayOp)
def three_way(code: Preparation, op: mir.ThreeWayOp) -> Step:
    return binary(code, op, lambda a, b: (a > b) - (a < b))


@step(mir.SelectOp)
def select(code: Preparation, op: mir.SelectOp) -> Step:
    condition, if_true, if_false, result = code.registers(op)

    def run(r: Registers) -> None:
        r[result] = r[if_true if r[condition] else if_false]

    return run
