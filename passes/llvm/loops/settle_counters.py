"""Makes plain counters of those that iterators leave in disguise.

That of `a..=b` stops short of overflowing: `next = i + (i < b)`, going on while `i < b && next <= b`. And where LLVM
has rotated a loop around an iterator, the item is a second variable, which follows a trip behind the counter.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import cast

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import BlockArgument, Operation, SSAValue
from xdsl.passes import ModulePass

from ....analysis.checks import Comparison
from ....analysis.conditions import parts_of
from ....analysis.flow import Edge, edges_of
from ....analysis.interfaces.questions import (
    Computation,
    Operator,
    computation_of,
    constant_of,
    signed_constant_of,
    width_of,
)
from ....analysis.loops import Loop
from ....dialects.llvm.branches import branch_of, redirect
from ....dialects.llvm.builder import Builder
from .finding import loops_in

_Truths = Mapping[SSAValue, int]


@dataclass(frozen=True)
class SettleCountersPass(ModulePass):
    """Where a counter moves only if the loop goes on, move it always, and drop the test that then cannot fail.

    Only the back edge takes the new value, and on that edge the two are equal. Of two variables that start a
    constant apart and stay so, keep one.
    """

    name = "settle-counters"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for loops in loops_in(op):
            for loop in loops:
                if len(loop.back_edges) == 1:
                    _settle(loop, loop.back_edges[0])


def _settle(loop: Loop, back: Edge) -> None:
    truths = dict(_parts_on(back))
    branch = branch_of(back.source)
    arguments = list(back.arguments)
    for variable, passed in zip(loop.header.args, back.arguments, strict=True):
        if (step := _step_of(variable, passed, truths)) is None:
            continue
        build = Builder.ahead_of(branch)
        flags = _flags_of(passed)
        arguments[variable.index] = build.binary("add", variable, build.constant(step, variable.type), *flags)
        redirect(branch, back.index, loop.header, arguments)
        _drop_implied_test(back, branch, variable, passed, step)
    if len(loop.entries) == 1:
        for variable in loop.header.args:
            _catch_up(variable, loop, back)


def _catch_up(follower: BlockArgument, loop: Loop, back: Edge) -> None:
    """If it takes its values from a counter, makes it the counter."""
    branch = branch_of(back.source)
    arguments = list(edges_of(back.source)[back.index].arguments)
    leader, ahead = _offset(arguments[follower.index])
    if not isinstance(leader, BlockArgument) or leader is follower or leader.block is not loop.header:
        return
    base, stride = _offset(arguments[leader.index])
    if base is not leader or (width := width_of(leader.type)) is None:
        return
    starts = edges_of(loop.entries[0].source)[loop.entries[0].index].arguments
    (base, first), (leaders_base, leaders_first) = (
        _offset(starts[follower.index]),
        _offset(starts[leader.index]),
    )
    gap = stride - ahead
    if base is not leaders_base or (leaders_first - first - gap) % (1 << width):
        return
    if starts[follower.index] is not base and _flags_of(starts[follower.index]):
        # It may be poison, which would spread to the counter.
        return
    build = Builder.ahead_of(cast(Operation, loop.header.first_op))
    led = build.binary("add", follower, build.constant(gap, follower.type))
    moved = build.binary("add", follower, build.constant(stride, follower.type)) if ahead else led
    arguments[follower.index] = moved
    redirect(branch, back.index, loop.header, arguments)
    leader.replace_all_uses_with(led)


def _offset(value: SSAValue) -> tuple[SSAValue | None, int]:
    """A value and a constant whose sum it is."""
    match computation_of(value):
        case Computation(Operator.CONSTANT, bits=bits):
            return None, bits
        case Computation(Operator.ADD, (base, amount)) if (bits := constant_of(amount)) is not None:
            return base, bits
        case _:
            return value, 0


def _parts_on(edge: Edge) -> list[tuple[SSAValue, int]]:
    """The one or two conditions that together make a branch take this edge, each with its truth."""
    if edge.selector is None or edge.case is None or width_of(edge.selector.type) != 1:
        return []
    computation = computation_of(edge.selector)
    return (computation and parts_of(computation, edge.case)) or [(edge.selector, edge.case)]


def _step_of(variable: SSAValue, passed: SSAValue, truths: _Truths) -> int | None:
    """`passed - variable`, if it takes the truths to make that a constant."""
    match computation_of(passed):
        case Computation(Operator.ADD, (lhs, rhs)) if variable in (lhs, rhs):
            return _decided(rhs if lhs is variable else lhs, truths)
        case Computation(Operator.SELECT, (condition, if_true, if_false)) if condition in truths:
            match computation_of(if_true if truths[condition] else if_false):
                case Computation(Operator.ADD, (old, step)) if old is variable:
                    return signed_constant_of(step)
                case _:
                    return None
        case _:
            return None


def _decided(value: SSAValue, truths: _Truths) -> int | None:
    match computation_of(value):
        case Computation(Operator.UCAST, (condition,)) if condition in truths:
            return truths[condition]
        case Computation(Operator.SCAST, (condition,)) if condition in truths:
            return -truths[condition]
        case Computation(Operator.SELECT, (condition, if_true, if_false)) if condition in truths:
            return signed_constant_of(if_true if truths[condition] else if_false)
        case _:
            return None


def _flags_of(passed: SSAValue) -> list[str]:
    addition = computation_of(passed)
    if addition is None or addition.operator is not Operator.ADD:
        return []
    promised = {"nuw": addition.no_unsigned_wrap, "nsw": addition.no_signed_wrap}
    return [flag for flag, holds in promised.items() if holds]


def _drop_implied_test(back: Edge, branch: Operation, variable: SSAValue, moved: SSAValue, step: int) -> None:
    parts = _parts_on(back)
    if len(parts) != 2 or abs(step) != 1:
        return
    for (kept, truth), other in (parts, reversed(parts)):
        before, after = _comparison_of(variable, kept, truth), _comparison_of(moved, *other)
        moves_by_it = _step_of(variable, moved, {kept: truth}) == step
        if before and after and moves_by_it and _implies(before, after, step):
            build = Builder.ahead_of(branch)
            same_sense = truth == back.case
            branch.operands[0] = (
                kept if same_sense else build.binary("xor", kept, build.constant(1, kept.type))
            )
            return


def _comparison_of(subject: SSAValue, condition: SSAValue, truth: int) -> Comparison | None:
    """With `subject` on its left."""
    test = computation_of(condition)
    if test is None or test.operator is not Operator.COMPARE or subject not in test.operands:
        return None
    found = Comparison(
        test.operands[0], test.predicate if truth else test.predicate.negated(), test.operands[1]
    )
    return found if found.lhs is subject else found.swapped()


def _implies(before: Comparison, after: Comparison, step: int) -> bool:
    """Whether a counter that was short of its limit is, one step on, not past it."""
    short, within = before.predicate, after.predicate
    if step < 0:
        short, within = short.swapped(), within.swapped()
    if short.signed != within.signed or short.greater or short.equal or not within.less:
        return False
    if before.rhs is after.rhs:
        return within.equal
    # LLVM writes `<= 9` as `< 10`.
    read = signed_constant_of if short.signed else constant_of
    limit, bound = read(before.rhs), read(after.rhs)
    return limit is not None and bound is not None and bound == limit + step
