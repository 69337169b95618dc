"""The least and the greatest value of each integer in a function.

Branches, assertions and assumptions narrow a value in the code that they guard. A bound that keeps growing round a
loop is widened to the limits of 32 bits and then to its type's, and afterwards the loop's own test brings it back.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from xdsl.ir import Attribute, Block, BlockArgument, OpResult, SSAValue

from ..dialects.effects import effects_of
from .conditions import Feeds, Point, Version
from .counters import Counters
from .flow import Flow
from .induction import Induction, inductions_of
from .interfaces.questions import (
    PREDICATES,
    Computation,
    Operator,
    Predicate,
    computation_of,
    constant_of,
    promised_bounds,
    width_of,
)
from .interfaces.symbols import parameter_of
from .intervals import Interval, apply, combine, possible_outcomes, truth_of
from .loops import Loop, Loops
from .values import ValueAnalysis

_PATIENCE_IN_LOOPS = 2
_PATIENCE = 12
"""How often a merge is evaluated before its bounds are widened: at a loop's header, and elsewhere."""
_NARROWINGS = 3
_CEILINGS = ((1 << 31) - 1, (1 << 32) - 1)
_FLOOR = -(1 << 31)
"""Where a bound that is widened stops first. The ends of a binary search stay within these, though no test says so."""
_AT_MOST_FIRST_OPERAND = (Operator.LSHR, Operator.UDIV, Operator.UREM, Operator.USUB_SAT)
_AT_MOST_EITHER_OPERAND = (Operator.AND, Operator.UMIN)
_DEEPEST_PART = 3


class Ranges(ValueAnalysis[Interval]):
    def __init__(
        self,
        flow: Flow,
        given: Mapping[SSAValue, Interval] | None = None,
        about: Iterable[SSAValue] | None = None,
    ) -> None:
        self._counters: dict[Block, Counters] = {
            loop.header: Counters(self, loop) for loop in flow.analysis(Loops)
        }
        self._headers = {
            edge.target for edges in flow.edges_from.values() for edge in edges if flow.goes_back(edge)
        }
        self._widened: set[int] = set()
        super().__init__(flow, given, about)
        self._narrow(self._widened, _NARROWINGS)

    def proves(self, lhs: SSAValue, predicate: Predicate, rhs: SSAValue, at: Point) -> bool:
        """Whether `lhs predicate rhs` holds there, by their ranges or by an earlier comparison of the two."""
        outcomes = self._outcomes(lhs, rhs, at, signed=predicate.signed)
        return outcomes is not None and not outcomes.within(predicate.negated()).is_possible

    def max_trip_count(self, loop: Loop) -> int | None:
        """A bound on how often the header runs each time that the loop is entered. It may come from a check."""
        bounds = [trips for induction in inductions_of(loop) for trips in self._values_taken(induction)]
        tested = self._counters[loop.header].most_trips()
        return min(bounds if tested is None else [tested, *bounds], default=None)

    def of_operand(self, value: SSAValue, at: Point) -> Interval | None:
        """As `of`, but a constant need not dominate the point."""
        bits = constant_of(value)
        return self.of(value, at) if bits is None else self._constant(bits, width_of(value.type) or 0)

    def difference(self, lhs: SSAValue, rhs: SSAValue, at: Point) -> Interval | None:
        """`lhs - rhs`, which does not wrap where the two are known to be in order."""
        a, b = self.of_operand(lhs, at), self.of_operand(rhs, at)
        if a is None or b is None:
            return None
        if a.umin >= b.umax:
            return combine(Operator.SUB, a, b)
        order = self._order(rhs, lhs, at)
        difference = apply(Computation(Operator.SUB, no_unsigned_wrap=not order.greater), [a, b], a.width)
        if order.equal:
            return difference
        return difference.restricted(PREDICATES["ne"], self._constant(0, a.width)) or difference

    def _order(self, lhs: SSAValue, rhs: SSAValue, at: Point) -> Predicate:
        """How two unsigned values may compare, by earlier comparisons and by how they were made."""
        order = self._as_compared(lhs, rhs, at, signed=False)
        if _is_part_of(lhs, rhs):
            return order.within(PREDICATES["le"])
        if isinstance(lhs, BlockArgument) and isinstance(rhs, BlockArgument) and lhs.block is rhs.block:
            # A rotated loop compares them on each edge into its header.
            on_edges = [
                self._outcomes(edge.arguments[lhs.index], edge.arguments[rhs.index], edge, signed=False)
                for edge in self.flow.edges_into[lhs.block]
            ]
            if on_edges and not any(each and each.greater for each in on_edges):
                return order.within(PREDICATES["le"])
        return order

    def _between_ends(self, low: SSAValue, offset: SSAValue, at: Point) -> Interval | None:
        """`low + (high - low) / 2` lies from `low` to `high`, and so does any other part of the way."""
        part = computation_of(offset)
        if part is None or part.operator not in _AT_MOST_FIRST_OPERAND:
            return None
        way = computation_of(part.operands[0])
        if way is None or way.operator is not Operator.SUB or way.operands[1] is not low:
            return None
        high = way.operands[0]
        if not way.no_unsigned_wrap and self._order(low, high, at).greater:
            return None
        first, last = self.of(low, at), self.of(high, at)
        if first is None or last is None or first.umin > last.umax:
            return None
        return Interval.between(first.umin, last.umax, first.width)

    def _values_taken(self, induction: Induction) -> Iterator[int]:
        """A counter that has no room to wrap within its range never has a value twice."""
        interval, step = self.of(induction.variable), abs(induction.stride or 0)
        if interval is not None and step:
            for low, high in (interval.bounds(signed=False), interval.bounds(signed=True)):
                if high - low + step < 1 << interval.width:
                    yield (high - low) // step + 1

    def _outcomes(self, lhs: SSAValue, rhs: SSAValue, at: Point, *, signed: bool) -> Predicate | None:
        compared = self._as_compared(lhs, rhs, at, signed=signed)
        if width_of(lhs.type) is None:
            return compared
        a, b = self.of_operand(lhs, at), self.of_operand(rhs, at)
        return None if a is None or b is None else possible_outcomes(a, b, signed=signed).within(compared)

    def _as_compared(self, lhs: SSAValue, rhs: SSAValue, at: Point, *, signed: bool) -> Predicate:
        """By earlier comparisons. Of two values that were extended alike, LLVM compares the originals."""
        outcomes = self.conditions.outcomes(lhs, rhs, at, signed=signed)
        a, b = computation_of(lhs), computation_of(rhs)
        if a and b and a.operator is b.operator and a.operator in (Operator.UCAST, Operator.SCAST):
            (x,), (y,) = a.operands, b.operands
            if x.type == y.type and 0 < (width_of(x.type) or 0) < (width_of(lhs.type) or 0):
                keeps_sign = signed and a.operator is Operator.SCAST
                return outcomes.within(self.conditions.outcomes(x, y, at, signed=keeps_sign))
        return outcomes

    def _width(self, type_: Attribute) -> int | None:
        return width_of(type_)

    def _constant(self, bits: int, width: int) -> Interval:
        return Interval.between(bits, bits, width)

    def _of_parameter(self, parameter: BlockArgument, width: int) -> Interval:
        return _promised(parameter_of(self.flow.function, parameter.index, self.flow.scope).bounds, width)

    def _of_result(self, result: OpResult, width: int) -> Interval | None:
        op, computation = result.op, computation_of(result)
        if computation is None:
            if len(op.results) > 1:
                return Interval.full(width)
            declared = _promised(effects_of(op).bounds, width)
            return declared.meet(_promised(promised_bounds(op), width)) or declared
        if computation.operator is Operator.COMPARE:
            lhs, rhs = computation.operands
            outcomes = self._outcomes(lhs, rhs, op, signed=computation.predicate.signed)
            return None if outcomes is None else truth_of(computation.predicate, outcomes)
        operands: list[Interval] = []
        for operand in computation.operands:
            if width_of(operand.type) is None:
                return Interval.full(width)
            if (interval := self.of(operand, op)) is None:
                return None
            operands.append(interval)
        interval = apply(computation, operands, width)
        match computation:
            case Computation(Operator.SUB, (lhs, rhs)) if divisor := _rounds_down(rhs, lhs):
                modulus = self.of(divisor, op)
                return _within(interval, modulus and combine(Operator.UREM, operands[0], modulus))
            case Computation(Operator.SUB, (lhs, rhs)):
                return _within(interval, self.difference(lhs, rhs, op))
            case Computation(Operator.ADD, (lhs, rhs)):
                return _within(interval, self._between_ends(lhs, rhs, op) or self._between_ends(rhs, lhs, op))
            case _:
                return interval

    def _compared(self, fact: Interval, predicate: Predicate, other: Interval) -> Interval | None:
        return fact.restricted(predicate, other)

    def _feeding(self, fact: Interval, feeds: Feeds, result: Interval) -> Interval | None:
        if feeds.operator in (Operator.ADD, Operator.SUB):
            inverse = Operator.SUB if feeds.operator is Operator.ADD else Operator.ADD
        elif feeds.operator in (Operator.UCAST, Operator.SCAST) and result.width >= fact.width:
            inverse = Operator.UCAST
        else:
            return fact
        operands = [result, self._constant(feeds.constant, result.width)]
        return fact.meet(apply(Computation(inverse), operands, fact.width))

    def _grown(self, version: Version, old: Interval, new: Interval) -> Interval:
        new = old.join(new)
        if not isinstance(version, BlockArgument) or new == old:
            return new
        repeats, full = self.solver.repeats, Interval.full(old.width)
        if repeats < (_PATIENCE_IN_LOOPS if version.block in self._headers else _PATIENCE):
            return new
        self._widened.add(self.solver.running)
        widened = Interval(
            old.width,
            umin=old.umin if new.umin == old.umin else 0,
            umax=old.umax if new.umax == old.umax else _ceiling(new.umax, full.umax),
            smin=old.smin if new.smin == old.smin else _floor(new.smin, full.smin),
            smax=old.smax if new.smax == old.smax else _ceiling(new.smax, full.smax),
        )
        return widened.meet(full) or full

    def _of_merge(self, argument: BlockArgument) -> Interval | None:
        merged = super()._of_merge(argument)
        if merged is not None and argument.block in self._counters:
            for limit in self._counters[argument.block].limits_of(argument):
                merged = _within(merged, limit)
        return merged


def _within(interval: Interval, limit: Interval | None) -> Interval:
    return (limit and interval.meet(limit)) or interval


def _ceiling(bound: int, most: int) -> int:
    return next((ceiling for ceiling in _CEILINGS if bound <= ceiling < most), most)


def _floor(bound: int, least: int) -> int:
    return _FLOOR if least < _FLOOR <= bound else least


def _rounds_down(product: SSAValue, value: SSAValue) -> SSAValue | None:
    """The `n` of `value / n * n`. LLVM subtracts that for a remainder, where it has the quotient already."""
    computation = computation_of(product)
    if computation is not None and computation.operator is Operator.MUL:
        for quotient, divisor in (computation.operands, computation.operands[::-1]):
            division = computation_of(quotient)
            if division and division.operator is Operator.UDIV and division.operands == (value, divisor):
                return divisor
    return None


def _is_part_of(part: SSAValue, whole: SSAValue, depth: int = 0) -> bool:
    """Whether it is made from `whole` by operations that give no more, as unsigned numbers."""
    computation = computation_of(part)
    if computation is None or depth == _DEEPEST_PART:
        return False
    if computation.operator in (*_AT_MOST_FIRST_OPERAND, Operator.UCAST):
        sources = computation.operands[:1]
    else:
        sources = computation.operands if computation.operator in _AT_MOST_EITHER_OPERAND else ()
    return any(source is whole or _is_part_of(source, whole, depth + 1) for source in sources)


def _promised(bounds: range | None, width: int) -> Interval:
    return Interval.between(bounds.start, bounds.stop - 1, width) if bounds else Interval.full(width)
