"""Reads a loop in its steady state: on the trips before any of its iterators runs out.

An iterator guards its last step, as `chunks` does by `min(left, size)`. On the supposition that no such guard acts,
each variable moves by a fixed step. Every test, and every guard, is then a race between a moving value and a limit.
All sums here wrap, just as the program's do.
"""

from __future__ import annotations

from collections import Counter
from functools import partial
from typing import NamedTuple

from xdsl.dialects.builtin import i32, i64
from xdsl.ir import OpResult, SSAValue

from ....analysis.checks import Comparison
from ....analysis.induction import is_fixed
from ....analysis.interfaces.memory import displacement_of, is_pointer
from ....analysis.interfaces.questions import (
    PREDICATES,
    Computation,
    Operator,
    Predicate,
    computation_of,
    constant_of,
    signed_constant_of,
)
from ....analysis.loops import Loop
from ....analysis.symbolic.readings import bits_in
from ....dialects.llvm.casts import PtrToIntOp
from ....dialects.llvm.comparisons import SelectOp
from ....dialects.llvm.types import ptr

_DEEPEST = 12


class Linear(NamedTuple):
    """`constant + sum(value * factor)`, of the header's arguments and of values from outside the loop."""

    terms: dict[SSAValue, int]
    constant: int = 0
    guards: tuple[SSAValue, ...] = ()
    """The `min`s and `select`s that it supposes idle."""

    def plus(self, other: Linear, factor: int = 1) -> Linear:
        terms = Counter(self.terms)
        terms.update({value: factor * each for value, each in other.terms.items()})
        kept = {value: each for value, each in terms.items() if each}
        return Linear(kept, self.constant + factor * other.constant, self.guards + other.guards)

    def times(self, factor: int) -> Linear:
        return ZERO.plus(self, factor)

    @property
    def is_zero(self) -> bool:
        return not (self.terms or self.constant)

    @property
    def looks_positive(self) -> bool:
        """A wrong guess costs only speed."""
        return all(factor > 0 for factor in self.terms.values() or [self.constant])


ZERO = Linear({})


class Race(NamedTuple):
    """`low predicate (high >> shift)`, as on the first trip. Each trip brings one of them `step` nearer the other."""

    low: Linear
    predicate: Predicate
    high: Linear
    shift: int
    step: Linear
    width: int


class Guard(NamedTuple):
    chosen: SSAValue
    """What it gives while the condition holds."""
    condition: Comparison


class Steady:
    """The loop has one entry and one back edge."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._is_fixed = partial(is_fixed, loop)
        self._linears: dict[SSAValue, Linear | None] = {}
        self.guards: dict[SSAValue, Guard] = {}
        self.steps: dict[SSAValue, Linear] = {}
        """Of the header's arguments that have one."""
        self._starts: dict[SSAValue, SSAValue] = dict(
            zip(loop.header.args, loop.entries[0].arguments, strict=True)
        )
        for variable, passed in zip(loop.header.args, loop.back_edges[0].arguments, strict=True):
            if (moved := self._linear(passed)) and variable in moved.terms:
                step = moved.plus(Linear({variable: 1}), -1)
                if self._starts.keys().isdisjoint(step.terms):
                    self.steps[variable] = step

    def races_for(self, comparisons: list[Comparison]) -> dict[Comparison, Race] | None:
        """Theirs, and those of the guards that they rest on."""
        races: dict[Comparison, Race] = {}
        pending = list(comparisons)
        for comparison in pending:
            if comparison not in races:
                if (race := self._race(comparison)) is None:
                    return None
                races[comparison] = race
                guards = (*race.low.guards, *race.high.guards, *race.step.guards)
                pending += (self.guards[guard].condition for guard in guards)
        return races

    def _race(self, comparison: Comparison) -> Race | None:
        is_ordered = comparison.predicate.less != comparison.predicate.greater
        lhs, predicate, rhs = comparison.swapped() if comparison.predicate.greater else comparison
        if not predicate.less:
            return None
        shift = 0
        if is_ordered and not predicate.signed and not self._loop.is_invariant(rhs):
            rhs, shift = _unshifted(rhs)
        low, high = self._course(lhs), self._course(rhs)
        if low is None or high is None or not (low[1].is_zero or high[1].is_zero):
            return None
        step = low[1].plus(high[1], -1)
        if not is_ordered and not step.looks_positive:
            low, high, step = high, low, step.times(-1)
        if shift:
            if not low[1].is_zero or any(
                each % (1 << shift) for each in (step.constant, *step.terms.values())
            ):
                return None
            terms = {value: factor >> shift for value, factor in step.terms.items()}
            step = Linear(terms, step.constant >> shift, step.guards)
        if not (step.is_zero or step.looks_positive) or step.constant >> (bits_in(lhs) - 1) > 0:
            return None
        return Race(low[0], predicate, high[0], shift, step, bits_in(lhs))

    def _course(self, value: SSAValue) -> tuple[Linear, Linear] | None:
        """What it is on the first trip, and what each trip adds."""
        if (linear := self._linear(value)) is None:
            return None
        first, step = linear, ZERO
        for variable, factor in linear.terms.items():
            if variable in self._starts:
                if variable not in self.steps or (start := self._linear(self._starts[variable])) is None:
                    return None
                first = first.plus(Linear({variable: 1}), -factor).plus(start, factor)
                step = step.plus(self.steps[variable], factor)
        return first, step

    def _linear(self, value: SSAValue, depth: int = 0) -> Linear | None:
        if value not in self._linears:
            found = None
            if (number := signed_constant_of(value)) is not None:
                found = Linear({}, number)
            elif depth < _DEEPEST and isinstance(value, OpResult):
                found = self._computed(value, depth + 1)
            is_given = value in self._starts or self._loop.is_invariant(value)
            if found is None and is_given and value.type in (ptr, i32, i64):
                found = Linear({value: 1})
            self._linears[value] = found
        return self._linears[value]

    def _computed(self, value: OpResult, depth: int) -> Linear | None:
        if guard := self._guard(value):
            self.guards[value] = guard
            chosen = self._linear(guard.chosen, depth)
            return chosen and chosen._replace(guards=(*chosen.guards, value))
        if (parts := self._parts(value)) is None:
            return None
        total = Linear({}, parts[0])
        for part, factor in parts[1]:
            if (linear := self._linear(part, depth)) is None:
                return None
            total = total.plus(linear, factor)
        return total

    def _parts(self, value: OpResult) -> tuple[int, list[tuple[SSAValue, int]]] | None:
        """A constant and multiples of other values, whose sum it is."""
        if type(value.op) is PtrToIntOp:
            return (0, [(value.op.value, 1)]) if value.type == i64 else None
        if is_pointer(value.type):
            moved = displacement_of(value.op, self._loop.flow.scope)
            if moved is None or not moved.is_known or any(index.type != i64 for index, _ in moved.terms):
                return None
            return (moved.constant, [(moved.base, 1), *moved.terms]) if value.type == ptr else None
        match computation_of(value):
            case Computation(Operator.ADD, (lhs, rhs)):
                return 0, [(lhs, 1), (rhs, 1)]
            case Computation(Operator.SUB, (lhs, rhs)):
                return 0, [(lhs, 1), (rhs, -1)]
            case Computation(Operator.MUL, (lhs, rhs)) if (factor := signed_constant_of(rhs)) is not None:
                return 0, [(lhs, factor)]
            case Computation(Operator.SHL, (lhs, rhs)) if (
                0 < (amount := constant_of(rhs) or 0) < bits_in(lhs)
            ):
                return 0, [(lhs, 1 << amount)]
            case _:
                return None

    def _guard(self, value: OpResult) -> Guard | None:
        """That of a last chunk, which is short, or of a pointer that stops at its end."""
        if self._loop.is_invariant(value):
            return None
        if type(value.op) is SelectOp:
            return self._guard_of_pointer(*value.op.operands)
        match computation_of(value):
            case Computation(Operator.UMIN, (lhs, rhs)) if self._is_fixed(lhs) != self._is_fixed(rhs):
                size, left = (lhs, rhs) if self._is_fixed(lhs) else (rhs, lhs)
                return Guard(size, Comparison(size, PREDICATES["le"], left))
            case _:
                return None

    def _guard_of_pointer(self, condition: SSAValue, if_true: SSAValue, if_false: SSAValue) -> Guard | None:
        test = computation_of(condition)
        if test is None or test.operator is not Operator.COMPARE:
            return None
        lhs, rhs = test.operands
        if test.predicate == PREDICATES["eq"] and is_pointer(lhs.type):
            goes_on_if_true = False
        elif is_pointer(if_true.type) and self._is_fixed(if_true) != self._is_fixed(if_false):
            goes_on_if_true = self._is_fixed(if_false)
        else:
            return None
        if goes_on_if_true:
            return Guard(if_true, Comparison(lhs, test.predicate, rhs))
        return Guard(if_false, Comparison(lhs, test.predicate.negated(), rhs))


def _unshifted(value: SSAValue) -> tuple[SSAValue, int]:
    """A slice's iterator counts its items from the bytes between two pointers."""
    match computation_of(value):
        case Computation(Operator.LSHR, (bytes_, amount)) if 0 < (shift := constant_of(amount) or 0) < 32:
            return bytes_, shift
        case _:
            return value, 0
