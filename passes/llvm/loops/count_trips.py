"""Gives one counter to a loop over iterators whose trips LLVM cannot count, so that it can be unrolled."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple, cast

from xdsl.context import Context
from xdsl.dialects.builtin import IntegerType, ModuleOp, i32, i64
from xdsl.ir import Attribute, SSAValue
from xdsl.passes import ModulePass

from ....analysis.checks import Check, Comparison, conjunction_on
from ....analysis.flow import Edge
from ....analysis.induction import ExitTest, exit_tests_of, inductions_of
from ....analysis.interfaces.memory import is_pointer
from ....analysis.loops import Loop
from ....analysis.ranges import Ranges
from ....analysis.symbolic.prover import ALWAYS
from ....dialects.llvm.arithmetic import SDivOp, SRemOp, UDivOp, URemOp
from ....dialects.llvm.branches import add_argument, branch_of, pass_on, redirect
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.control_flow import Branch
from ....dialects.llvm.memory import LoadOp
from ..checks.editing import remove
from ..checks.fallbacks import Fallbacks, can_copy
from .finding import is_in_fallback, loops_in, size_of
from .hints import ASKED, COUNTED, POSTPONED, hint_of, option, set_hint, value_of
from .lengths import Lengths
from .steady import Linear, Race, Steady

_LARGEST_LOOP = 64
"""In ops. A larger one would not be unrolled."""
_DIVISIONS = (UDivOp, SDivOp, URemOp, SRemOp)
_FAR = (1 << 31) - 1
"""No count goes far beyond this, so they are made in 32 bits."""


class _Plan(NamedTuple):
    steady: Steady
    exits: list[Check]
    """Those ahead of the latch, whether to a panic or not."""
    races: dict[Comparison, Race]
    """They must hold on every trip of the counted loop."""
    at_latch: dict[Comparison, Race]
    """These may fail on its last."""


@dataclass(frozen=True)
class CountTripsPass(ModulePass):
    """Count ahead of a small loop the trips on which none of its tests can fail, and run those with no test.

    That serves a loop with several ends, as over `zip` and `take`; one over `chunks`, whose last may be short; and one
    that steps through a slice, or by an amount known only at run time. The count is never too high, whatever wraps.
    A copy of the loop with all its tests then makes what trips are left, so each exit and panic is as it was.
    """

    name = "count-trips"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for loops in loops_in(op):
            plans = {loop: plan for loop in loops if _is_eligible(loop) and (plan := _plan_for(loop))}
            if plans:
                region = next(iter(plans)).flow.region
                moving = {loop: {each.variable for each in inductions_of(loop)} for loop in plans}
                fallbacks = Fallbacks(region, {loop: [ALWAYS] for loop in plans})
                for loop, plan in plans.items():
                    _count(loop, plan, moving[loop], fallbacks)
                fallbacks.finish()


def _is_eligible(loop: Loop) -> bool:
    if (
        loop.children
        or loop.has_irreducible_cycle
        or len(loop.back_edges) != 1
        or size_of(loop) > _LARGEST_LOOP
    ):
        return False
    latch = branch_of(loop.latches[0])
    if hint_of(latch) is not None or any(value_of(latch, name) is not None for name in (ASKED, POSTPONED)):
        return False
    loads = any(type(op) is LoadOp for block in loop.blocks for op in block.ops)
    return loads and not is_in_fallback(loop) and can_copy(loop)


def _plan_for(loop: Loop) -> _Plan | None:
    flow, (latch,) = loop.flow, loop.latches
    plan = _Plan(Steady(loop), [], {}, {})
    ends: dict[Comparison, Race] = {}
    for exit_ in loop.exits:
        stays = _other_edge(exit_, loop)
        comparisons, is_whole = conjunction_on(stays) if stays else ([], False)
        is_on_every_trip = flow.dominators.dominates(exit_.source, latch)
        races = plan.steady.races_for(comparisons) if is_whole and is_on_every_trip else None
        is_end = exit_.target not in flow.doomed
        if stays is None or races is None:
            if is_end or exit_.source is latch:
                return None
            continue
        ends |= races if is_end else {}
        if exit_.source is not latch:
            plan.exits.append(Check(stays, exit_))
        guards = {guard.condition for guard in plan.steady.guards.values()}
        for comparison, race in races.items():
            may_end_it = exit_.source is latch and comparison not in guards
            (plan.at_latch if may_end_it else plan.races)[comparison] = race
    if len(flow.edges_from[latch]) > 1 and all(exit_.source is not latch for exit_ in loop.exits):
        return None
    _add_guards_of_steps(plan)
    if not ends or not _baffles_llvm(loop, plan, list(ends.values())):
        return None
    # A loop that constants bound may be unrolled whole.
    lengths = Lengths()
    return plan if lengths.most_trips(loop) is None and not lengths.is_bounded_by_check(loop) else None


def _other_edge(exit_: Edge, loop: Loop) -> Edge | None:
    others = [edge for edge in loop.flow.edges_from[exit_.source] if edge is not exit_]
    return others[0] if len(others) == 1 and others[0].target in loop else None


def _add_guards_of_steps(plan: _Plan) -> None:
    """Those of a pointer that no test looks at."""
    steady = plan.steady
    for step in steady.steps.values():
        plan.races.update(steady.races_for([steady.guards[guard].condition for guard in step.guards]) or {})


def _idle_guards(plan: _Plan) -> dict[SSAValue, SSAValue]:
    guards = plan.steady.guards.items()
    return {value: guard.chosen for value, guard in guards if guard.condition in plan.races}


def _baffles_llvm(loop: Loop, plan: _Plan, ends: list[Race]) -> bool:
    idle, steps, doomed = _idle_guards(plan), plan.steady.steps, loop.flow.doomed
    has_guarded_step = any(guard in idle for step in steps.values() for guard in step.guards)
    if has_guarded_step or sum(exit_.target not in doomed for exit_ in loop.exits) > 1:
        return True
    has_variable_step = any(race.step.terms for race in ends)
    tests = [test for test in exit_tests_of(loop) if test.exit.target not in doomed]
    if not tests:
        has_distance = any(not race.predicate.greater for race in ends)
        return has_variable_step or (has_distance and any(is_pointer(each.type) for each in steps))
    # A division for each run of an inner loop may cost more than it gains. And one in the loop needs the counter's
    # range, which only its own test shows.
    divides = any(isinstance(op, _DIVISIONS) for block in loop.blocks for op in block.ops)
    return has_variable_step and loop.parent is None and not divides and not _surely_rises(tests[0], loop)


def _surely_rises(test: ExitTest, loop: Loop) -> bool:
    """LLVM counts such a loop itself, as it does one that strides over the grid."""
    if test.induction.step is None or not test.predicate.less:
        return False
    step = loop.flow.analysis(Ranges).of_operand(test.induction.step[0], loop.entries[0])
    return step is not None and step.umin > 0


def _count(loop: Loop, plan: _Plan, inductions: Container[SSAValue], fallbacks: Fallbacks) -> None:
    rest = fallbacks.entries[loop]
    (choice,) = (use.operation for use in rest.uses)
    ahead = Builder.ahead_of(choice)
    counts = [_trips_won(race, ahead) for race in plan.races.values()]
    one = ahead.constant(1, i32)
    counts += (ahead.binary("add", _trips_won(race, ahead), one) for race in plan.at_latch.values())
    total = reduce(lambda least, count: ahead.intrinsic("llvm.umin", [least, count], i32), counts)
    zero = ahead.constant(0, i32)
    choice.operands[0] = ahead.icmp("ne", total, zero)

    for exit_ in plan.exits:
        remove(exit_, assume=False)
    idle = _idle_guards(plan)
    for guard, chosen in idle.items():
        for use in [use for use in guard.uses if use.operation.parent in loop.blocks]:
            use.operation.operands[use.index] = chosen

    # The latch's own test follows the last counted trip.
    (latch,) = loop.latches
    branch = branch_of(latch)
    back = list(branch.successors).index(loop.header)
    passed = list(list(branch.edges())[back][1])
    build = Builder(latch, branch.location)
    after = build.new_block()
    after.add_op(latch.detach_op(branch))
    redirect(branch, back, branch_of(rest).successors[0], list(passed))
    set_hint(branch, None, ())

    for variable in loop.header.args:
        step = plan.steady.steps.get(variable)
        if step is not None and variable not in inductions and all(guard in idle for guard in step.guards):
            if is_pointer(variable.type):
                passed[variable.index] = build.gep(variable, [_emit(step, i64, ahead)])
            else:
                passed[variable.index] = build.binary("add", variable, _emit(step, variable.type, ahead))
    (entry,) = (use.operation for use in loop.header.uses)
    pass_on(cast(Branch, entry), 0, zero)
    done = build.binary("add", add_argument(loop.header, i32), one, "nuw")
    build.cond_br(build.icmp("ne", done, total), loop.header, after, [*passed, done])
    set_hint(branch_of(latch), None, [option(COUNTED, 1)])


def _trips_won(race: Race, build: Builder) -> SSAValue:
    """So many trips, at least, pass its test. What it reads may be poison if the loop would never get that far."""
    type_ = IntegerType(race.width)
    low, high = _emit(race.low, type_, build), _emit(race.high, type_, build)
    if race.shift:
        high = build.binary("lshr", high, build.constant(race.shift, type_))
    gap = build.binary("sub", high, low)
    if not race.predicate.equal:
        gap = build.binary("sub", gap, build.constant(1, type_))
    if race.step.is_zero:
        further = build.constant(_FAR, i32)
    elif race.step.terms:
        step = _capped(_emit(race.step, type_, build), _FAR + 1, build)
        not_zero = build.intrinsic("llvm.umax", [step, build.constant(1, i32)], i32)
        further = build.binary("udiv", _capped(gap, _FAR, build), not_zero)
    else:
        further = _capped(build.binary("udiv", gap, _emit(race.step, type_, build)), _FAR, build)
    holds = build.freeze(build.icmp(str(race.predicate), low, high))
    return build.select(holds, build.binary("add", further, build.constant(1, i32)), build.constant(0, i32))


def _capped(value: SSAValue, most: int, build: Builder) -> SSAValue:
    operands = [build.freeze(value), build.constant(most, value.type)]
    return build.resize(build.intrinsic("llvm.umin", operands, value.type), i32)


def _emit(linear: Linear, type_: Attribute, build: Builder) -> SSAValue:
    total = build.constant(linear.constant, type_)
    for value, factor in linear.terms.items():
        number = build.cast("ptrtoint", value, type_) if is_pointer(value.type) else value
        total = build.binary("add", total, build.binary("mul", number, build.constant(factor, type_)))
    return total
