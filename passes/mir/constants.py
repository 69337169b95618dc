"""Evaluates an op whose operands are all constants."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from xdsl.ir import Attribute, Operation

from ...dialects import mir

_Binary = Callable[[Any, Any], Any]
_ARITHMETIC: dict[type[Operation], _Binary] = {
    mir.AddOp: operator.add,
    mir.SubOp: operator.sub,
    mir.MulOp: operator.mul,
    mir.AndOp: int.__and__,
    mir.OrOp: int.__or__,
    mir.XorOp: int.__xor__,
}
_OVERFLOWING: dict[type[Operation], _Binary] = {
    mir.AddOverflowOp: operator.add,
    mir.SubOverflowOp: operator.sub,
    mir.MulOverflowOp: operator.mul,
}
_FLOAT_ARITHMETIC: dict[type[Operation], _Binary] = {
    **_ARITHMETIC,
    mir.DivOp: float.__truediv__,
    mir.RemOp: math.fmod,
}


def evaluate(op: Operation, operands: Sequence[int]) -> Sequence[int] | None:
    """The results, with floats as bits. None where the op is UB, or its result is not certain."""
    type_, result_type = op.operands[0].type, op.results[0].type
    if isinstance(op, mir.TransmuteOp):
        takes_any_bits = mir.is_integer(result_type) or mir.is_float(result_type)
        return [mir.wrap(operands[0], result_type)] if takes_any_bits else None
    if mir.is_float(type_):
        if isinstance(op, mir.NegOp):
            return [operands[0] ^ 1 << type_.bitwidth - 1]
        if any(operand.type != type_ for operand in op.operands):
            return None
        return _on_floats(op, [mir.bits_to_float(bits, type_.bitwidth) for bits in operands])
    if isinstance(op, mir.IntToFloatOp):
        # A larger integer would be rounded twice.
        return _rounded(float(operands[0]), result_type) if abs(operands[0]) <= 1 << 53 else None
    if type(op) in _OVERFLOWING:
        exact = _OVERFLOWING[type(op)](*operands)
        return [mir.wrap(exact, type_), exact not in mir.value_range(type_)]
    exact = _on_integers(op, operands, type_)
    if exact is None:
        return None
    may_wrap = not isinstance(op, mir.DivOp) and "unchecked" not in op.properties
    may_wrap = may_wrap or isinstance(op, mir.ShlOp)
    return [mir.wrap(exact, result_type)] if may_wrap or exact in mir.value_range(result_type) else None


def _on_integers(op: Operation, operands: Sequence[int], type_: Attribute) -> int | None:
    a, b = operands[0], operands[-1]
    match op:
        case mir.DivOp() | mir.RemOp():
            if b == 0 or (b == -1 and a == mir.value_range(type_).start):
                return None
            quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
            return quotient if isinstance(op, mir.DivOp) else a - quotient * b
        case mir.ShlOp() | mir.ShrOp():
            amount = b % mir.bit_width(type_)
            if amount != b and op.flag("unchecked"):
                return None
            return a << amount if isinstance(op, mir.ShlOp) else a >> amount
        case mir.NegOp():
            return -a
        case mir.NotOp():
            return ~a
        case mir.IntCastOp():
            return a
        case mir.CmpOp():
            return _compare(op, a, b)
        case mir.ThreeWayOp():
            return (a > b) - (a < b)
        case _:
            return _ARITHMETIC[type(op)](a, b) if type(op) in _ARITHMETIC else None


def _on_floats(op: Operation, operands: Sequence[float]) -> Sequence[int] | None:
    a, b, result_type = operands[0], operands[-1], op.results[0].type
    if isinstance(op, mir.CmpOp):
        return [_compare(op, a, b)]
    if isinstance(op, mir.FloatToIntOp):
        limits = mir.value_range(result_type)
        return [0 if math.isnan(a) else int(min(max(a, limits.start), limits.stop - 1))]
    if isinstance(op, mir.FloatCastOp):
        return _rounded(a, result_type)
    if type(op) not in _FLOAT_ARITHMETIC:
        return None
    try:
        # A double has over twice the digits of a narrower float, so rounding through it changes nothing.
        return _rounded(_FLOAT_ARITHMETIC[type(op)](a, b), result_type)
    except (ZeroDivisionError, ValueError):
        return None


def _compare(op: mir.CmpOp, a: float, b: float) -> int:
    return int(getattr(operator, op.predicate.data.value)(a, b))


def _rounded(value: float, type_: Attribute) -> Sequence[int] | None:
    """A NaN's payload is the device's to choose."""
    if math.isnan(value):
        return None
    try:
        return [mir.float_to_bits(value, mir.bit_width(type_))]
    except OverflowError:
        return [mir.float_to_bits(math.copysign(math.inf, value), mir.bit_width(type_))]
