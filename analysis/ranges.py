"""The least and the greatest value of each integer in a function.

Branches, assertions and assumptions narrow a value in the code that they guard. A bound that keeps growing round a
loop is widened to its type's limit, and afterwards the loop's own test brings it back.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from xdsl.ir import Attribute, BlockArgument, Operation, OpResult, SSAValue

from ..dialects.effects import effects_of
from .conditions import Feeds, Point, Version
from .divisibility import Divisibility
from .flow import Flow
from .induction import ExitTest, Induction, exit_tests_of, inductions_of, max_trip_count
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
from .intervals import Interval, apply, possible_outcomes, truth_of
from .loops import Loop, Loops
from .values import ValueAnalysis

_PATIENCE_IN_LOOPS = 2
_PATIENCE = 12
"""How often a merge is evaluated before its bounds are widened: at a loop's header, and elsewhere."""
_NARROWINGS = 2


class Ranges(ValueAnalysis[Interval]):
    def __init__(self, flow: Flow, given: Mapping[SSAValue, Interval] | None = None) -> None:
        self._counters: dict[SSAValue, tuple[Induction, int | None]] = {}
        self._tests: dict[SSAValue, list[ExitTest]] = {}
        for loop in flow.analysis(Loops):
            trips = max_trip_count(loop)
            self._counters.update((each.variable, (each, trips)) for each in inductions_of(loop))
            for test in exit_tests_of(loop):
                self._tests.setdefault(test.induction.variable, []).append(test)
        self._headers = {
            edge.target for edges in flow.edges_from.values() for edge in edges if flow.goes_back(edge)
        }
        super().__init__(flow, given)
        for _ in range(_NARROWINGS if self._headers else 0):
            self._narrow()

    def proves(self, lhs: SSAValue, predicate: Predicate, rhs: SSAValue, at: Point) -> bool:
        """Whether `lhs predicate rhs` holds there, by their ranges or by an earlier comparison of the two."""
        outcomes = self._outcomes(lhs, rhs, at, signed=predicate.signed)
        return outcomes is not None and not outcomes.within(predicate.negated()).is_possible

    def max_trip_count(self, loop: Loop) -> int | None:
        """A bound on how often the header runs each time that the loop is entered. It may come from a check."""
        bounds = [trips for induction in inductions_of(loop) for trips in self._values_taken(induction)]
        exact = max_trip_count(loop)
        return min(bounds if exact is None else [exact, *bounds], default=None)

    def _values_taken(self, induction: Induction) -> Iterator[int]:
        """A counter that has no room to wrap within its range never has a value twice."""
        interval, step = self.of(induction.variable), abs(induction.stride or 0)
        if interval is not None and step:
            for low, high in (interval.bounds(signed=False), interval.bounds(signed=True)):
                if high - low + step < 1 << interval.width:
                    yield (high - low) // step + 1

    def _outcomes(self, lhs: SSAValue, rhs: SSAValue, at: Point, *, signed: bool) -> Predicate | None:
        compared = self.conditions.outcomes(lhs, rhs, at, signed=signed)
        if width_of(lhs.type) is None:
            return compared
        a, b = self._operand(lhs, at), self._operand(rhs, at)
        return None if a is None or b is None else possible_outcomes(a, b, signed=signed).within(compared)

    def _operand(self, value: SSAValue, at: Point) -> Interval | None:
        """A constant need not dominate the point."""
        bits = constant_of(value)
        return self.of(value, at) if bits is None else self._constant(bits, width_of(value.type) or 0)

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
        return apply(computation, operands, width)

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
        widened = Interval(
            *(kept if kept == grown else limit for kept, grown, limit in zip(old, new, full, strict=True))
        )
        return widened.meet(full) or full

    def _of_merge(self, argument: BlockArgument) -> Interval | None:
        merged = super()._of_merge(argument)
        if argument not in self._counters:
            return merged
        induction, trips = self._counters[argument]
        header = argument.block.first_op
        assert header is not None
        start, stride = self.of(induction.start, header), induction.stride
        if merged is None or start is None or not stride:
            return merged
        limits = [self._until_equal(test, start, header) for test in self._tests.get(argument, ())]
        if trips is not None:
            farthest = stride * (trips - 1)
            travelled = Interval.between(min(farthest, 0), max(farthest, 0), start.width)
            limits.append(apply(Computation(Operator.ADD), [start, travelled], start.width))
        for limit in limits:
            merged = (limit and merged.meet(limit)) or merged
        return merged

    def _until_equal(self, test: ExitTest, start: Interval, header: Operation) -> Interval | None:
        """LLVM ends loops on `counter == limit`. A counter that must meet its limit stays on one side of it."""
        induction, limit = test.induction, self._operand(test.limit, header)
        stride = induction.stride or 0
        if test.predicate != PREDICATES["ne"] or limit is None or not self._cannot_step_over(test, header):
            return None
        ahead = stride if test.counter is induction.next else 0
        for signed in (False, True):
            (first, last), (low, high) = start.bounds(signed=signed), limit.bounds(signed=signed)
            # Both are alike modulo the stride, so if they differ, they differ by a whole step.
            before = Predicate(less=stride > 0, equal=not ahead, greater=stride < 0, signed=signed)
            if self.proves(induction.start, before, test.limit, header):
                low, high = (first, high - ahead) if stride > 0 else (low - ahead, last)
                return Interval.between(low, high, start.width) if low <= high else None
        return None

    def _cannot_step_over(self, test: ExitTest, header: Operation) -> bool:
        step = abs(test.induction.stride or 0)
        if step == 1:
            return True
        divisibility = self.flow.analysis(Divisibility)
        return all(
            divisibility.is_multiple(value, step, header) for value in (test.induction.start, test.limit)
        )


def _promised(bounds: range | None, width: int) -> Interval:
    return Interval.between(bounds.start, bounds.stop - 1, width) if bounds else Interval.full(width)
