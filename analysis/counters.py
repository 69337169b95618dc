"""The bounds that a loop's tests put on its trips, and through those on the values that it carries.

`Ranges` asks while it is still solving. So that no bound rests on itself, trips are bounded only by what is known
ahead of the loop: where a counter starts, its step and its limit.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from xdsl.ir import BlockArgument, SSAValue

from .divisibility import Divisibility
from .induction import ExitTest, exit_tests_of, max_trip_count
from .interfaces.memory import POINTER_SIZE
from .interfaces.questions import PREDICATES, Computation, Operator, Predicate, computation_of, width_of
from .intervals import Interval, combine
from .loops import Loop
from .sums import Sum, distance

if TYPE_CHECKING:
    from .ranges import Ranges

_MOST_TESTS = 8
_DEEPEST_UPDATE = 4


class Counters:
    """Of one loop."""

    def __init__(self, ranges: Ranges, loop: Loop) -> None:
        self._ranges = ranges
        self._loop = loop
        assert loop.header.first_op is not None
        self._header = loop.header.first_op
        self._constant_trips = max_trip_count(loop)
        checks_last = sorted(exit_tests_of(loop), key=lambda test: test.exit.target in loop.flow.doomed)
        self._tests = {test: _steps_to_limit(test, loop) for test in checks_last[:_MOST_TESTS]}

    def most_trips(self) -> int | None:
        bounds = [self._constant_trips, *map(self._trips_until, self._tests)]
        return min((trips for trips in bounds if trips is not None), default=None)

    def _trips_until(self, test: ExitTest) -> int | None:
        """A bound on how often the header runs before this test ends the loop."""
        steps = self._tests[test]
        return self._trips_until_past(test) if steps is None else self._trips_until_equal(test, steps)

    def limits_of(self, variable: BlockArgument) -> Iterator[Interval | None]:
        """Each holds every value of this argument of the header. None says nothing."""
        start = self._start(variable)
        if start is None:
            return
        yield from (
            self._short_of(test, start) for test in self._tests if test.induction.variable is variable
        )
        updates = [edge.arguments[variable.index] for edge in self._loop.back_edges]
        if (gain := self._gain_of_any(updates, variable, 0)) and (trips := self.most_trips()):
            travelled = combine(Operator.MUL, gain, Interval.between(0, trips - 1, start.width))
            yield combine(Operator.ADD, start, travelled)

    def _start(self, variable: BlockArgument) -> Interval | None:
        start: Interval | None = None
        for edge in self._loop.entries:
            if interval := self._ranges.of(edge.arguments[variable.index], edge):
                start = interval if start is None else start.join(interval)
        return start

    def _ahead(self, value: SSAValue) -> Interval | None:
        return self._ranges.of_operand(value, self._header)

    def _gain(self, value: SSAValue, variable: BlockArgument, depth: int) -> Interval | None:
        """`value - variable` within one trip, if it comes of adding."""
        if value is variable:
            return Interval.between(0, 0, width_of(value.type) or 0)
        if depth == _DEEPEST_UPDATE or self._loop.is_invariant(value):
            return None
        if isinstance(value, BlockArgument):
            edges = self._loop.flow.edges_into[value.block]
            if len(edges) > _DEEPEST_UPDATE or any(map(self._loop.flow.goes_back, edges)):
                return None
            return self._gain_of_any([edge.arguments[value.index] for edge in edges], variable, depth + 1)
        match computation_of(value):
            case Computation(Operator.SELECT, (_, *choices)):
                return self._gain_of_any(choices, variable, depth + 1)
            case Computation(Operator.ADD | Operator.SUB as operator, (lhs, rhs)):
                orders = [(lhs, rhs), (rhs, lhs)] if operator is Operator.ADD else [(lhs, rhs)]
                for old, step in orders:
                    if (gain := self._gain(old, variable, depth + 1)) and (added := self._ranges.of(step)):
                        return combine(operator, gain, added)
                return None
            case _:
                return None

    def _gain_of_any(self, values: list[SSAValue], variable: BlockArgument, depth: int) -> Interval | None:
        joined: Interval | None = None
        for value in values:
            if (gain := self._gain(value, variable, depth)) is None:
                return None
            joined = gain if joined is None else joined.join(gain)
        return joined

    def _trips_until_equal(self, test: ExitTest, steps: Sum) -> int | None:
        width = width_of(test.counter.type) or 8 * POINTER_SIZE
        count = self._evaluate(steps, width)
        if count is None or test.counter is test.induction.variable:
            return count and count.umax + 1
        # The first test comes after one step, so a counter that starts at its limit goes all the way round.
        differ = self._ranges.proves(test.induction.start, PREDICATES["ne"], test.limit, self._header)
        return count.umax if count.umin > 0 or (differ and count.umax > 0) else None

    def _evaluate(self, sum_: Sum, width: int) -> Interval | None:
        total = Interval.between(sum_.constant, sum_.constant, width)
        by_factor = {factor: value for value, factor in sum_.terms.items()}
        if len(sum_.terms) == 2 and by_factor.keys() == {1, -1}:
            difference = self._ranges.difference(by_factor[1], by_factor[-1], self._header)
            return difference and combine(Operator.ADD, total, difference)
        for value, factor in sum_.terms.items():
            if (interval := self._ahead(value)) is None:
                return None
            term = combine(Operator.MUL, interval, Interval.between(factor, factor, width))
            total = combine(Operator.ADD, total, term)
        return total

    def _trips_until_past(self, test: ExitTest) -> int | None:
        """For a counter that moves toward its limit on every trip, and does not wrap on the way."""
        stays, induction = test.predicate, test.induction
        start, limit = self._ahead(induction.start), self._ahead(test.limit)
        if stays.less == stays.greater or start is None or limit is None:
            return None
        step = self._step(test, start.width)
        if step is None or step.start < 1:
            return None
        least, most = Interval.full(start.width).bounds(signed=stays.signed)
        (first, last), (low, high) = start.bounds(signed=stays.signed), limit.bounds(signed=stays.signed)
        if stays.less:
            way, room = high - first, most - max(high, last)
        else:
            way, room = last - low, min(low, first) - least
        if room < step[-1] and not self._promises_not_to_wrap(test):
            return None
        return max(way, 0) // step.start + 2

    def _step(self, test: ExitTest, width: int) -> range | None:
        """How far a trip may take the counter in the direction of its limit."""
        direction = 1 if test.predicate.less else -1
        if test.induction.step is None:
            stride = (test.induction.stride or 0) * direction
            return range(stride, stride + 1)
        value, scale = test.induction.step
        if (amount := self._ahead(value)) is None or amount.width != width:
            return None
        low, high = sorted(bound * scale * direction for bound in amount.bounds(signed=True))
        return range(low, high + 1)

    def _promises_not_to_wrap(self, test: ExitTest) -> bool:
        update = computation_of(test.induction.next)
        if update is None:
            return False
        if test.predicate.signed:
            return update.no_signed_wrap
        return update.no_unsigned_wrap and (update.operator is Operator.ADD) == test.predicate.less

    def _short_of(self, test: ExitTest, start: Interval) -> Interval | None:
        """LLVM ends loops on `counter == limit`. A counter that must meet its limit stays on one side of it."""
        induction, limit = test.induction, self._ahead(test.limit)
        stride = induction.stride or 0
        if not stride or test.predicate != PREDICATES["ne"] or not limit or not self._cannot_step_over(test):
            return None
        ahead = stride if test.counter is induction.next else 0
        for signed in (False, True):
            (first, last), (low, high) = start.bounds(signed=signed), limit.bounds(signed=signed)
            # Both are alike modulo the stride, so if they differ, they differ by a whole step.
            before = Predicate(less=stride > 0, equal=not ahead, greater=stride < 0, signed=signed)
            if self._ranges.proves(induction.start, before, test.limit, self._header):
                low, high = (first, high - ahead) if stride > 0 else (low - ahead, last)
                return Interval.between(low, high, start.width) if low <= high else None
        return None

    def _cannot_step_over(self, test: ExitTest) -> bool:
        step = abs(test.induction.stride or 0)
        if step == 1:
            return True
        divisibility = self._loop.flow.analysis(Divisibility)
        ends = (test.induction.start, test.limit)
        return all(divisibility.is_multiple(value, step, self._header) for value in ends)


def _steps_to_limit(test: ExitTest, loop: Loop) -> Sum | None:
    """For a loop that ends on `counter == limit`: a number of strides that leads from the start to the limit."""
    induction = test.induction
    if not induction.stride or test.predicate != PREDICATES["ne"]:
        return None
    return distance(induction.start, test.limit, loop.flow.scope).divided(induction.stride)
