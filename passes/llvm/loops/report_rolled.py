"""Says which loops LLVM left rolled, and why."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.passes import ModulePass

from ....analysis.checks import checks_in
from ....analysis.induction import exit_tests_of, max_trip_count
from ....analysis.loops import Loop
from ....dialects.limits import MAX_UNROLLED_COPIES
from ....dialects.llvm.branches import branch_of
from ....dialects.locations import position_of
from ....dialects.remarks import remark_at, warning_at
from .finding import is_in_fallback, loops_in, meets_other_threads, size_of
from .hints import ASKED, BOUNDED_BY_CHECK, CHOSEN, UNROLLED, WHOLE, asks_for_copies, hint_of, value_of


@dataclass(frozen=True)
class ReportRolledLoopsPass(ModulePass):
    """Warn of each `#[unroll]` that had no effect, and remark on each other loop that was not unrolled.

    It changes nothing. It is silent where unrolling was forbidden, and on the checked copy of a loop.
    """

    name = "report-rolled-loops"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for loops in loops_in(op):
            for loop in loops:
                if not is_in_fallback(loop):
                    _report(loop)


def _report(loop: Loop) -> None:
    branch = branch_of(loop.latches[0])
    hint = None if value_of(branch, CHOSEN) and asks_for_copies(hint_of(branch)) else hint_of(branch)
    if value_of(branch, ASKED) is not None:
        warning_at(_place_of(loop), f"`#[unroll]` could not unroll this loop whole: {_why_not_whole(loop)}")
    elif hint is not None and hint != WHOLE and asks_for_copies(hint):
        warning_at(_place_of(loop), f"`#[unroll({hint.times})]` could not unroll this loop: {_why_not(loop)}")
    elif value_of(branch, BOUNDED_BY_CHECK) or (hint in (None, WHOLE) and not value_of(branch, UNROLLED)):
        remark_at(_place_of(loop), f"this loop is not unrolled: {_why_not(loop)}")


def _place_of(loop: Loop) -> Operation:
    """An op on the loop's first line: the test that ends it, unless LLVM merged that with another line."""
    exits = [edge.source for edge in loop.exits if edge.target not in loop.flow.doomed]
    branches = [branch_of(block) for block in (*loop.latches, *exits)]
    located = (op for op in (*branches, *loop.header.ops) if (at := position_of(op)) and at.line)
    return next(located, branches[0])


def _why_not_whole(loop: Loop) -> str:
    if (trips := max_trip_count(loop)) is not None and trips > MAX_UNROLLED_COPIES:
        return f"it makes more than {MAX_UNROLLED_COPIES:,} trips"
    return "its number of trips is not a constant; give a constant bound, or a factor as in `#[unroll(4)]`"


def _why_not(loop: Loop) -> str:
    flow = loop.flow
    exits = [edge for edge in loop.exits if edge.target not in flow.doomed]
    tests = [test for test in exit_tests_of(loop) if test.exit in exits]
    if meets_other_threads(loop) and max_trip_count(loop) is None:
        return "its threads work together, and its number of trips is not a constant"
    if loop.children:
        return "it holds another loop"
    if checks_in(loop.blocks, flow):
        return "a check in it may panic on any trip"
    if len(exits) > 1:
        return "it has more than one way out"
    if not tests:
        return "its number of trips is not known when it starts"
    if all(test.induction.stride is None for test in tests):
        return "its step is not a constant, so counting its trips would take a division"
    return f"its body, of {size_of(loop)} instructions, is too large to gain by it"
