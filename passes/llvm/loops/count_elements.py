"""Ends a loop over a slice by a counter of 32 bits, where its iterator compares two pointers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import cast

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, i32
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass

from ....analysis.induction import ExitTest, exit_tests_of
from ....analysis.interfaces.memory import is_pointer
from ....analysis.loops import Loop
from ....analysis.symbolic.polynomials import Polynomial
from ....analysis.symbolic.prover import ALWAYS, Prover
from ....analysis.symbolic.readings import Readings
from ....dialects.llvm.branches import add_argument, branch_of, pass_on
from ....dialects.llvm.builder import Builder
from ..checks.ahead import prover_ahead_of
from .finding import is_in_fallback, loops_in

_MOST_TRIPS = (1 << 31) - 1


@dataclass(frozen=True)
class CountElementsPass(ModulePass):
    """Where an innermost loop runs until a pointer reaches an end, count its trips in 32 bits, if that is enough.

    LLVM would count them from the two pointers in 64 bits, which costs a short loop more than unrolling gains it.
    """

    name = "count-elements"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for loops in loops_in(op):
            tests = [(loop, test) for loop in loops if (test := _test_of_pointers(loop))]
            plans = [(loop, test, trips) for loop, test in tests if (trips := _few_trips(loop, test))]
            for plan in plans:
                _count(*plan)


def _test_of_pointers(loop: Loop) -> ExitTest | None:
    """The loop's only one, if it goes round until its pointer has moved on to a limit."""
    if loop.children or len(loop.entries) != 1 or len(loop.back_edges) != 1 or len(loop.exits) != 1:
        return None
    for test in exit_tests_of(loop):
        is_until_equal = test.predicate.less and test.predicate.greater
        is_last = test.exit.source is loop.latches[0] and test.counter is test.induction.next
        if is_pointer(test.counter.type) and test.induction.stride and is_until_equal and is_last:
            return None if is_in_fallback(loop) else test
    return None


def _trips(test: ExitTest, readings: Readings) -> Polynomial | None:
    distance = readings.of(test.limit).polynomial - readings.of(test.induction.start).polynomial
    return distance.divided_by(Polynomial.of(cast(int, test.induction.stride)))


def _few_trips(loop: Loop, test: ExitTest) -> Polynomial | None:
    """In terms of values from before the loop. LLVM needs no help with a constant."""
    trips = _trips(test, prover_ahead_of(loop).readings)
    if trips is None or trips.constant is not None or trips.latest is not None:
        return None
    # With nothing fixed, it looks into those values, and leaves no test for run time.
    prover = Prover(loop.flow, lambda _: False, lambda block: block not in loop)
    same = _trips(test, prover.readings)
    are_few = same and prover.test_for_goals([same - 1, -same + _MOST_TRIPS], loop.header) == ALWAYS
    return trips if are_few else None


def _count(loop: Loop, test: ExitTest, trips: Polynomial) -> None:
    (entry,), (back,) = loop.entries, loop.back_edges
    ahead, latch = Builder.ahead_of(branch_of(entry.source)), branch_of(back.source)
    total = _low_bits(trips, ahead)
    pass_on(branch_of(entry.source), entry.index, ahead.constant(0, i32))
    build = Builder.ahead_of(latch)
    done = build.binary("add", add_argument(loop.header, i32), build.constant(1, i32), "nuw", "nsw")
    latch.operands[0] = build.icmp("eq" if test.exit.case else "ne", done, total)
    pass_on(latch, back.index, done)


def _low_bits(polynomial: Polynomial, build: Builder) -> SSAValue:
    total = build.constant(0, i32)
    for atoms, factor in polynomial.terms.items():
        term = build.constant(factor, i32)
        for atom in atoms:
            term = build.binary("mul", term, build.resize(cast(SSAValue, atom.meaning), i32, signed=True))
        total = build.binary("add", total, term)
    return total
