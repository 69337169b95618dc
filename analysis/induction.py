"""A loop's counters, the tests on them that end it, and how often it runs. All of it is right when counters wrap."""

from __future__ import annotations

from typing import NamedTuple

from xdsl.ir import Block, BlockArgument, OpResult, SSAValue

from .flow import Edge
from .interfaces.memory import displacement_of, is_pointer
from .interfaces.questions import (
    Computation,
    Operator,
    Predicate,
    computation_of,
    constant_of,
    signed_constant_of,
    width_of,
)
from .loops import Loop


class Induction(NamedTuple):
    """An argument of the header that moves by the same amount on every trip."""

    variable: BlockArgument
    start: SSAValue
    next: SSAValue
    """What every latch passes for it."""
    stride: int | None
    """What a trip adds, if that is constant: bytes, for a pointer. It is negative for a counter that falls."""
    step: tuple[SSAValue, int] | None = None
    """Otherwise a value from outside the loop, and what a trip adds for each unit of it."""


class ExitTest(NamedTuple):
    """A test that every whole trip makes: the loop goes on while `counter predicate limit` holds."""

    exit: Edge
    induction: Induction
    counter: SSAValue
    """The induction's `variable` or its `next`."""
    predicate: Predicate
    limit: SSAValue
    """A constant, or a value from outside the loop."""


def is_fixed(loop: Loop, value: SSAValue) -> bool:
    """Whether it is a constant, or comes from outside the loop."""
    return loop.is_invariant(value) or constant_of(value) is not None


def inductions_of(loop: Loop) -> list[Induction]:
    found: list[Induction] = []
    entries = loop.entries
    for variable in loop.header.args:
        starts = {edge.arguments[variable.index] for edge in entries}
        nexts = {edge.arguments[variable.index] for edge in loop.back_edges}
        if len(starts) != 1 or len(nexts) != 1:
            continue
        (start,), (next_,) = starts, nexts
        if (update := _update(variable, next_, loop)) is None:
            continue
        step, scale = update
        if step is None:
            found.append(Induction(variable, start, next_, scale))
        elif (count := signed_constant_of(step)) is not None:
            found.append(Induction(variable, start, next_, count * scale))
        elif loop.is_invariant(step):
            found.append(Induction(variable, start, next_, None, (step, scale)))
    return found


def _update(variable: BlockArgument, next_: SSAValue, loop: Loop) -> tuple[SSAValue | None, int] | None:
    """`next_ - variable`, as a value times a number, or as a number alone."""
    if isinstance(next_, OpResult) and is_pointer(next_.type):
        moved = displacement_of(next_.op, loop.flow.scope)
        if moved is None or not moved.is_known or moved.base is not variable:
            return None
        if not moved.terms:
            return None, moved.constant
        return moved.terms[0] if len(moved.terms) == 1 and not moved.constant else None
    match computation_of(next_):
        case Computation(Operator.ADD, (old, step)) if old is variable:
            return step, 1
        case Computation(Operator.ADD, (step, old)) if old is variable:
            return step, 1
        case Computation(Operator.SUB, (old, step)) if old is variable:
            return step, -1
        case _:
            return None


def _above_all_latches(loop: Loop) -> Block:
    """The last block that every whole trip passes."""
    tree = loop.flow.dominators
    block, *others = loop.latches
    for latch in others:
        while not tree.dominates(block, latch):
            block = tree.parent[block]
    return block


def exit_tests_of(loop: Loop) -> list[ExitTest]:
    """Those of checks too, whose exits lead to `Flow.doomed` blocks."""
    counters = {value: each for each in inductions_of(loop) for value in (each.variable, each.next)}
    if not counters:
        return []
    dominates, last = loop.flow.dominators.dominates, _above_all_latches(loop)
    found: list[ExitTest] = []
    for edge in loop.exits:
        if edge.selector is None or edge.case is None:
            continue
        test = computation_of(edge.selector)
        if test is None or test.operator is not Operator.COMPARE:
            continue
        predicate = test.predicate.negated() if edge.case else test.predicate
        counter, limit = test.operands
        if counter not in counters:
            counter, limit, predicate = limit, counter, predicate.swapped()
        if counter in counters and is_fixed(loop, limit) and dominates(edge.source, last):
            found.append(ExitTest(edge, counters[counter], counter, predicate, limit))
    return found


def trip_count(loop: Loop) -> int | None:
    """How often the header runs each time that the loop is entered, unless a thread panics. None if that varies."""
    exits = [edge for edge in loop.exits if edge.target not in loop.flow.doomed]
    return max_trip_count(loop) if len(exits) == 1 else None


def max_trip_count(loop: Loop) -> int | None:
    """A bound on how often the header runs each time that the loop is entered. It never comes from a check."""
    tests = [test for test in exit_tests_of(loop) if test.exit.target not in loop.flow.doomed]
    return min((trips for trips in map(_trips_until, tests) if trips is not None), default=None)


def _trips_until(test: ExitTest) -> int | None:
    induction, stays = test.induction, test.predicate
    first, stride, limit = constant_of(induction.start), induction.stride, constant_of(test.limit)
    if first is None or stride is None or limit is None:
        return None
    if test.counter is induction.next:
        first += stride
    modulus = 1 << (width_of(test.counter.type) or 0)
    if stays.signed:
        # With half the range added to both sides, the signed order is the unsigned one.
        first, limit = first + modulus // 2, (limit + modulus // 2) % modulus
    outcomes = [
        (stays.less, 0, limit - 1),
        (stays.equal, limit, limit),
        (stays.greater, limit + 1, modulus - 1),
    ]
    steps = [
        _steps_into(first, stride, modulus, low, high)
        for holds, low, high in outcomes
        if not holds and low <= high
    ]
    return min((count + 1 for count in steps if count is not None), default=None)


def _steps_into(first: int, stride: int, modulus: int, low: int, high: int) -> int | None:
    """The least n for which `(first + n * stride) % modulus` lies from `low` to `high`."""
    first, stride = first % modulus, stride % modulus
    if low <= first <= high:
        return 0
    if stride == 0:
        return None
    low, high = (low - first) % modulus, (high - first) % modulus
    if (steps := _divide_up(low, stride)) * stride <= high:
        return steps
    # The first lap steps over the target. Which lap hits it is the same problem with smaller numbers, as in Euclid's.
    laps = _steps_into(0, modulus, stride, -high % stride, -low % stride)
    return None if laps is None else _divide_up(low + laps * modulus, stride)


def _divide_up(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)
