"""What the ops on integers, floats, `bool` and `char` compute. The folder and the checker both ask here.

A rule states the exact result, and then brings it into its type: an integer wraps, and a float is rounded to
nearest. `number_formats` says how values are held.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TypeAlias

from xdsl.ir import Operation

from ..number_formats import FORMATS, FloatFormat, IntegerFormat, divide, remainder
from .arithmetic import (
    AddOp,
    AddOverflowOp,
    AndOp,
    CmpOp,
    DivOp,
    MulOp,
    MulOverflowOp,
    NegOp,
    NotOp,
    OrOp,
    RemOp,
    ShlOp,
    ShrOp,
    SubOp,
    SubOverflowOp,
    ThreeWayOp,
    XorOp,
)
from .attributes import Predicate
from .casts import FloatCastOp, FloatToIntOp, IntCastOp, IntToFloatOp
from .types import integer_format, is_float, is_scalar

Rule: TypeAlias = Callable[..., int | float | tuple[int, bool]]
"""From an op's operands to its result, or to a tuple of its results."""

COMPARISONS = {
    Predicate.EQ: operator.eq,
    Predicate.NE: operator.ne,
    Predicate.LT: operator.lt,
    Predicate.LE: operator.le,
    Predicate.GT: operator.gt,
    Predicate.GE: operator.ge,
}
EXACT: dict[type[Operation], Callable[[int, int], int]] = {
    AddOp: operator.add,
    SubOp: operator.sub,
    MulOp: operator.mul,
    AddOverflowOp: operator.add,
    SubOverflowOp: operator.sub,
    MulOverflowOp: operator.mul,
}
"""The integer arithmetic that can overflow, before it does."""
_BITWISE: dict[type[Operation], Callable[[int, int], int]] = {
    AndOp: lambda a, b: a & b,
    OrOp: lambda a, b: a | b,
    XorOp: lambda a, b: a ^ b,
}
_ON_DOUBLES: dict[type[Operation], Callable[[float, float], float]] = {
    AddOp: operator.add,
    SubOp: operator.sub,
    MulOp: operator.mul,
    DivOp: divide,
    RemOp: remainder,
}


class UndefinedResult(Exception):
    """The op is UB for these operands."""


def rule_of(op: Operation) -> Rule | None:
    """None unless the op is arithmetic, a comparison or a numeric cast, on scalars."""
    if not (op.operands and op.results and is_scalar(op.operands[0].type)):
        return None
    if isinstance(op, CmpOp):
        return COMPARISONS[op.predicate.data]
    type_ = op.results[0].type
    if is_float(type_):
        return _float_rule(op, FORMATS[type_.bitwidth])
    return _integer_rule(op, integer_format(type_)) if is_scalar(type_) else None


def _integer_rule(op: Operation, type_: IntegerFormat) -> Rule | None:
    match op:
        case AddOp() | SubOp() | MulOp():
            return _unchecked(op, type_) if op.flag("unchecked") else _wrapping(op, type_)
        case AddOverflowOp() | SubOverflowOp() | MulOverflowOp():
            return _overflowing(op, type_)
        case DivOp() | RemOp():
            return _division(op, type_)
        case ShlOp() | ShrOp():
            return _shift(op, type_)
        case AndOp() | OrOp() | XorOp():
            return _BITWISE[type(op)]
        case NegOp():
            return _negation(type_)
        case NotOp():
            return _complement(type_)
        case ThreeWayOp():
            return _three_way
        case IntCastOp():
            return type_.wrap
        case FloatToIntOp():
            return type_.saturate
        case _:
            return None


def _wrapping(op: Operation, type_: IntegerFormat) -> Callable[[int, int], int]:
    exact = EXACT[type(op)]
    return lambda a, b: type_.wrap(exact(a, b))


def _unchecked(op: Operation, type_: IntegerFormat) -> Callable[[int, int], int]:
    exact = EXACT[type(op)]

    def must_fit(a: int, b: int) -> int:
        result = exact(a, b)
        if not type_.holds(result):
            raise UndefinedResult(f"overflow in `{_unchecked_name(op)}` of {a} and {b}")
        return result

    return must_fit


def _unchecked_name(op: Operation) -> str:
    return f"unchecked_{op.name.removeprefix('mir.')}"


def _overflowing(op: Operation, type_: IntegerFormat) -> Callable[[int, int], tuple[int, bool]]:
    exact = EXACT[type(op)]

    def wrapped_and_overflowed(a: int, b: int) -> tuple[int, bool]:
        result = exact(a, b)
        wrapped = type_.wrap(result)
        return wrapped, wrapped != result

    return wrapped_and_overflowed


def _division(op: DivOp | RemOp, type_: IntegerFormat) -> Callable[[int, int], int]:
    def quotient(a: int, b: int) -> int:
        if b == 0:
            raise UndefinedResult("division by zero")
        if a == type_.low and b == -1:
            raise UndefinedResult(f"overflow in the division of {a} by -1")
        # Rust rounds towards zero, where Python rounds down.
        magnitude = abs(a) // abs(b)
        return magnitude if (a < 0) == (b < 0) else -magnitude

    return quotient if isinstance(op, DivOp) else lambda a, b: a - quotient(a, b) * b


def _shift(op: ShlOp | ShrOp, type_: IntegerFormat) -> Callable[[int, int], int]:
    is_left = isinstance(op, ShlOp)
    is_unchecked = op.flag("unchecked")

    def shift(value: int, amount: int) -> int:
        if is_unchecked and not 0 <= amount < type_.width:
            raise UndefinedResult(
                f"overflow in `{_unchecked_name(op)}`: a shift of {type_.width} bits by {amount}"
            )
        amount %= type_.width
        return type_.wrap(value << amount) if is_left else value >> amount

    return shift


def _negation(type_: IntegerFormat) -> Callable[[int], int]:
    return lambda x: type_.wrap(-x)


def _complement(type_: IntegerFormat) -> Callable[[int], int]:
    return lambda x: type_.wrap(~int(x))


def _three_way(a: int, b: int) -> int:
    if a == b:
        return 0
    return -1 if a < b else 1


def _float_rule(op: Operation, type_: FloatFormat) -> Rule | None:
    match op:
        case AddOp() | SubOp() | MulOp() | DivOp() | RemOp():
            return _rounding(_ON_DOUBLES[type(op)], type_)
        case NegOp():
            return _flip_sign
        case FloatCastOp():
            return _float_cast(type_)
        case IntToFloatOp():
            return _int_to_float(type_)
        case _:
            return None


def _rounding(
    on_doubles: Callable[[float, float], float], type_: FloatFormat
) -> Callable[[float, float], float]:
    return lambda a, b: type_.narrow(on_doubles(a, b))


def _flip_sign(x: float) -> float:
    """It changes no other bit, even of a NaN."""
    return -x


def _float_cast(type_: FloatFormat) -> Callable[[float], float]:
    # The product quiets a signalling NaN, as a cast does.
    return lambda x: type_.narrow(x * 1.0)


def _int_to_float(type_: FloatFormat) -> Callable[[int], float]:
    # A double holds a small integer exactly. A larger one must not be rounded twice.
    return lambda x: type_.narrow(float(x)) if abs(x) < 2**53 else type_.round(x)
