"""The 64-bit values that stand in the way of narrowing, and that a launcher may be able to vouch for.

A launch's facts bound its parameters. They say too little of what is computed from them: `side + 2 * padding - window`
may have wrapped, and then every division by it needs 64 bits.
"""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import NamedTuple

from xdsl.dialects.builtin import i64
from xdsl.ir import Operation, SSAValue

from ....analysis.interfaces.questions import Computation, Operator, computation_of
from ....analysis.symbolic.polynomials import Polynomial, Span
from ....analysis.symbolic.readings import Readings
from ....dialects.llvm.builder import Builder

_SIGNED = Span.of_type(32, signed=True)
_NOT_NEGATIVE = Span(0, _SIGNED.high)
_WANTED = {
    **dict.fromkeys(
        (Operator.UDIV, Operator.UREM, Operator.UMIN, Operator.UMAX, Operator.USUB_SAT), _NOT_NEGATIVE
    ),
    **dict.fromkeys((Operator.COMPARE, Operator.OR, Operator.SMIN, Operator.SMAX), _SIGNED),
    # The least number cannot be divided by -1.
    **dict.fromkeys((Operator.SDIV, Operator.SREM), Span(-_SIGNED.high, _SIGNED.high)),
}
_LARGEST_FACTOR = 1 << 20
"""What is multiplied by more is a hash, and no size."""


class Size(NamedTuple):
    """An operand, and where it must lie for its op to be narrowed."""

    user: Operation
    value: SSAValue
    limits: Span

    def goals(self, readings: Readings) -> list[Polynomial]:
        polynomial, span = readings.of(self.value)
        low, high = self.limits
        return [
            *([polynomial - low] if span.low < low else []),
            *([-polynomial + high] if span.high > high else []),
        ]

    def assume(self) -> None:
        build = Builder.ahead_of(self.user)
        for predicate, bound in zip(("sge", "sle"), self.limits, strict=True):
            build.assume(build.icmp(predicate, self.value, build.constant(bound, i64)))


def doubtful_sizes(readings: Readings, ignored: Container[SSAValue]) -> Iterator[Size]:
    """Those of the ops whose results are not `ignored`."""
    for block in readings.flow.order:
        seen: set[SSAValue] = set()
        for op in block.ops:
            is_wide = len(op.operands) == 2 and op.operands[0].type == i64 and len(op.results) == 1
            computation = computation_of(op.results[0]) if is_wide and op.results[0] not in ignored else None
            if computation and (limits := _limits_for(computation)):
                for value in computation.operands:
                    if value not in seen and _is_doubtful(value, limits, readings):
                        seen.add(value)
                        yield Size(op, value, limits)


def _limits_for(computation: Computation) -> Span | None:
    predicate = computation.predicate
    is_equality = computation.operator is Operator.COMPARE and predicate.less == predicate.greater
    return None if is_equality else _WANTED.get(computation.operator)


def _is_doubtful(value: SSAValue, limits: Span, readings: Readings) -> bool:
    # The result of such an op fits if its operands do.
    source = computation_of(value)
    if source and (source.operator is Operator.CONSTANT or source.operator in _WANTED):
        return False
    polynomial, span = readings.of(value)
    fits = span.is_within(limits) or span.is_within(Span.of_type(32, signed=False))
    return not fits and all(abs(factor) <= _LARGEST_FACTOR for factor in polynomial.terms.values())
