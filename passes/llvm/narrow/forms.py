"""Which 32-bit op gives the low bits of a 64-bit one, by what is known of its operands."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ....analysis.interfaces.questions import Computation, Operator, Predicate
from ....analysis.intervals import Interval
from .needs import NARROW

LARGEST = (1 << NARROW) - 1

_WRAPPING = (Operator.ADD, Operator.SUB, Operator.MUL, Operator.SHL)
_BITWISE = (Operator.AND, Operator.OR, Operator.XOR, Operator.SELECT)
_SHIFTS = (Operator.SHL, Operator.LSHR, Operator.ASHR)
_UNSIGNED = {
    Operator.SDIV: Operator.UDIV,
    Operator.SREM: Operator.UREM,
    Operator.ASHR: Operator.LSHR,
    Operator.SMIN: Operator.UMIN,
    Operator.SMAX: Operator.UMAX,
}
"""What each signed operator is on numbers that are not negative."""
_CAPPED_OPERANDS = {
    Operator.UDIV: (1,),
    Operator.UREM: (1,),
    Operator.USUB_SAT: (1,),
    Operator.UMIN: (0, 1),
    Operator.COMPARE: (0, 1),
}
"""The operands for which all values above the other operand have the same effect."""


class Form(NamedTuple):
    operator: Operator
    flags: Sequence[str] = ()
    predicate: Predicate = Predicate()
    capped: int | None = None
    """An operand that is not truncated, but held to the largest 32-bit number."""


def form_of(computation: Computation, operands: Sequence[Interval], result: Interval | None) -> Form | None:
    """`operands` are the 64-bit ones. `result` is what matters of a 64-bit result."""
    operator = computation.operator
    if operator in _SHIFTS and operands[1].umax >= NARROW:
        return None
    if operator in _BITWISE:
        return Form(operator)
    if operator in _WRAPPING:
        return Form(operator, _wrap_flags([*operands, result]) if result else ())
    if operator is Operator.COMPARE:
        return _of_comparison(computation.predicate, operands)
    if operator is Operator.USUB_SAT and _wrap_flags(operands) == ["nsw", "nuw"]:
        return Form(operator, ["nsw"])
    if operator in (*_UNSIGNED, *_UNSIGNED.values(), Operator.USUB_SAT) and _all_fit(operands, signed=False):
        return Form(_UNSIGNED.get(operator, operator))
    # Extending the sign keeps the unsigned order too.
    if operator in (*_UNSIGNED, Operator.UMIN, Operator.UMAX) and _all_fit(operands, signed=True):
        divides = operator in (Operator.SDIV, Operator.SREM)
        may_overflow = divides and operands[0].holds(-(1 << (NARROW - 1))) and operands[1].holds(-1)
        return None if may_overflow else Form(operator)
    return _with_cap(Form(operator), operands)


def _all_fit(intervals: Sequence[Interval], *, signed: bool) -> bool:
    return all(interval.fits(NARROW, signed=signed) for interval in intervals)


def _wrap_flags(intervals: Sequence[Interval]) -> list[str]:
    """Operands of 32 bits cannot wrap in 64. So if the result fits as well, they do not wrap in 32."""
    return [flag for flag, signed in (("nsw", True), ("nuw", False)) if _all_fit(intervals, signed=signed)]


def _of_comparison(predicate: Predicate, operands: Sequence[Interval]) -> Form | None:
    if _all_fit(operands, signed=True):
        return Form(Operator.COMPARE, predicate=predicate)
    unsigned = Form(Operator.COMPARE, predicate=predicate._replace(signed=False))
    if _all_fit(operands, signed=False):
        return unsigned
    if predicate.signed:
        return None
    for index, limit in (operands, operands[::-1]):
        # As in `(x + offset) as usize < width`: what is negative stays above the limit when it is truncated.
        if limit.umax <= LARGEST and limit.umax - LARGEST <= index.smin and index.smax <= LARGEST:
            return unsigned
    return _with_cap(unsigned, operands)


def _with_cap(form: Form, operands: Sequence[Interval]) -> Form | None:
    most = LARGEST if form.operator in (Operator.UMIN, Operator.USUB_SAT) else LARGEST - 1
    for index in _CAPPED_OPERANDS.get(form.operator, ()):
        if operands[1 - index].umax <= most:
            return form._replace(capped=index)
    return None
