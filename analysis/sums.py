"""How far apart two integers or two addresses are, where one was computed from the other or both from a third."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from xdsl.ir import OpResult, SSAValue

from ..dialects.scope import Scope
from .interfaces.memory import POINTER_SIZE, displacement_of, is_pointer
from .interfaces.questions import Computation, Operator, computation_of, signed_constant_of, width_of

_MOST_STEPS = 6
"""Followed from each of the two values."""


class Sum(NamedTuple):
    """`constant + sum(value * factor)`, in arithmetic that wraps."""

    terms: dict[SSAValue, int]
    constant: int

    def divided(self, divisor: int) -> Sum | None:
        """None unless `divisor` divides each part."""
        if any(number % divisor for number in (self.constant, *self.terms.values())):
            return None
        terms = {value: factor // divisor for value, factor in self.terms.items()}
        return Sum(terms, self.constant // divisor)


def distance(start: SSAValue, end: SSAValue, scope: Scope) -> Sum:
    """`end - start`, in bytes for addresses. Values are taken apart only as far as it takes to cancel one."""
    from_start, from_end = _unfoldings(start, scope), _unfoldings(end, scope)
    common = next((base for base in from_end if base in from_start), None)
    if common is None:
        return _sum([(end, 1), (start, -1)])
    return _sum([*from_end[common], *((value, -factor) for value, factor in from_start[common])])


_Parts = list[tuple[SSAValue | None, int]]
"""Values with their factors. None stands for the number 1."""


def _unfoldings(value: SSAValue, scope: Scope) -> dict[SSAValue, _Parts]:
    """The values that this one is an offset from, the nearest first, each with that offset."""
    found: dict[SSAValue, _Parts] = {value: []}
    pending = [value]
    for value in pending:
        for base, offset in _bases(value, scope) if len(pending) <= _MOST_STEPS else ():
            if base not in found and signed_constant_of(base) is None:
                found[base] = found[value] + offset
                pending.append(base)
    return found


def _bases(value: SSAValue, scope: Scope) -> list[tuple[SSAValue, _Parts]]:
    if isinstance(value, OpResult) and is_pointer(value.type):
        moved = displacement_of(value.op, scope)
        if moved is None or not moved.is_known or moved.base.type != value.type:
            return []
        if any(width_of(index.type) != 8 * POINTER_SIZE for index, _ in moved.terms):
            return []
        return [(moved.base, [(None, moved.constant), *moved.terms])]
    match computation_of(value):
        case Computation(Operator.ADD, (lhs, rhs)):
            return [(lhs, [(rhs, 1)]), (rhs, [(lhs, 1)])]
        case Computation(Operator.SUB, (lhs, rhs)):
            return [(lhs, [(rhs, -1)])]
        case _:
            return []


def _sum(parts: _Parts) -> Sum:
    terms, constant = Counter[SSAValue](), 0
    for value, factor in parts:
        number = 1 if value is None else signed_constant_of(value)
        if number is not None:
            constant += number * factor
        elif value is not None:
            unscaled, scale = _unscaled(value)
            terms[unscaled] += factor * scale
    return Sum({value: factor for value, factor in terms.items() if factor}, constant)


def _unscaled(value: SSAValue) -> tuple[SSAValue, int]:
    match computation_of(value):
        case Computation(Operator.MUL, (lhs, rhs)) if (factor := signed_constant_of(rhs)) is not None:
            return lhs, factor
        case Computation(Operator.SHL, (lhs, rhs)) if (amount := signed_constant_of(rhs)) is not None:
            return lhs, 1 << amount % (width_of(lhs.type) or 1)
        case _:
            return value, 1
