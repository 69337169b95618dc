"""Replaces the checks of neighbouring accesses by one branch."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, OpResult, Region, SSAValue
from xdsl.passes import ModulePass

from ....analysis.checks import Check, check_ending, checks_in, conjunction_on, is_fallback
from ....analysis.flow import Flow, block_of
from ....analysis.interfaces.questions import PREDICATES, Operator, computation_of, constant_of
from ....analysis.loops import Loops
from ....analysis.symbolic.polynomials import Span
from ....analysis.symbolic.readings import Readings, bits_in
from ....dialects.effects import effects_of
from ....dialects.llvm.branches import branch_of, redirect
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.extents import extents_of
from ....dialects.llvm.symbols import FuncOp
from ....dialects.scope import Scope
from ..read_back import functions_to_improve
from .editing import LIKELY, erase_unreached, joined, passes, remove

_MOST_CHECKS = 32
_MOST_OPS_BETWEEN = 40
_PROMISES = ("overflowFlags", "isExact", "isDisjoint", "nonNeg", "samesign", "arg_attrs", "res_attrs")
"""What makes an op's result poison, and may be kept only below the checks that it was found under."""


@dataclass(frozen=True)
class MergeChecksPass(ModulePass):
    """Test a run of checks at once, ahead of the accesses between them, and leave out those that others imply.

    An index that lies between two others is in range if both are. The merged test fails just if one of the checks
    would, and then a copy of the run finds which, and makes the stores that come before it.
    """

    name = "merge-checks"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        scope = Scope(op)
        for function in functions_to_improve(op, self.name):
            flow = Flow(function.body, scope)
            runs = [run for run in _runs_in(flow) if len(run) > 1]
            # A flag may rest on a check that is left out, even if LLVM has since moved its op above that check.
            readings = Readings(flow, lambda _: False, distrusted=flow.position)
            plans = [(run, _needed(run, readings)) for run in runs]
            for run, needed in plans:
                if len(needed) < len(run) or _writes_between(run):
                    _merge(run, needed)
            if plans:
                erase_unreached(function.body)


def _runs_in(flow: Flow) -> Iterator[list[Check]]:
    taken: set[Block] = set()
    for first in checks_in(flow.order, flow):
        loop = flow.analysis(Loops).innermost(first.block)
        if first.block in taken or (loop and is_fallback(loop)):
            continue
        run, between = [first], set[Block]()
        while len(run) < _MOST_CHECKS and (check := _next_after(run[-1], flow)):
            between.add(check.block)
            if not _can_move_up(check.condition, between, set()) or _panic_reads(check, between):
                break
            run.append(check)
        taken.update(check.block for check in run)
        yield run


def _next_after(check: Check, flow: Flow) -> Check | None:
    block = check.passed.target
    if block.args or len(flow.edges_into[block]) > 1 or len(block.ops) > _MOST_OPS_BETWEEN:
        return None
    if any(effects_of(op).convergent is not None for op in block.ops):
        return None
    return check_ending(block, flow)


def _can_move_up(value: SSAValue, between: set[Block], seen: set[SSAValue]) -> bool:
    if block_of(value) not in between or value in seen:
        return True
    seen.add(value)
    computation = computation_of(value)
    if computation is None or not effects_of(cast(OpResult, value).op).speculatable:
        return False
    is_shift = computation.operator in (Operator.SHL, Operator.LSHR, Operator.ASHR)
    if is_shift and constant_of(computation.operands[1]) is None:
        return False
    return all(_can_move_up(operand, between, seen) for operand in computation.operands)


def _panic_reads(check: Check, between: set[Block]) -> bool:
    """Whether its panic may use a value of the run, other than those that its edge passes."""
    failed = check.failed.target
    reads = any(block_of(operand) in between for op in failed.ops for operand in op.operands)
    return reads or bool(failed.last_op and failed.last_op.successors)


def _writes_between(run: Sequence[Check]) -> bool:
    return any(effects_of(op).writes for check in run[1:] for op in check.block.ops)


def _needed(run: Sequence[Check], readings: Readings) -> list[Check]:
    by_limit: dict[SSAValue, dict[Check, SSAValue]] = defaultdict(dict)
    for check in run:
        comparisons, is_whole = conjunction_on(check.passed)
        if is_whole and len(comparisons) == 1:
            for index, predicate, limit in (comparisons[0], comparisons[0].swapped()):
                if predicate == PREDICATES["lt"]:
                    by_limit[limit][check] = index
    implied: set[Check] = set()
    for limit, indexes in by_limit.items():
        for check, index in list(indexes.items()):
            others = [other for each, other in indexes.items() if each is not check]
            if _is_implied(index, others, limit, readings):
                implied.add(check)
                del indexes[check]
    return [check for check in run if check not in implied]


def _is_implied(index: SSAValue, others: Sequence[SSAValue], limit: SSAValue, readings: Readings) -> bool:
    """Whether the index is below the limit if the others are."""
    if not others:
        return False
    whole = Span.of_type(bits_in(index), signed=False)
    near = Span(0, whole.high // 4)
    own = readings.of(index)
    above = [
        each for each in map(readings.of, others) if (each.polynomial - own.polynomial).span.is_within(near)
    ]
    if own.span.is_within(whole) and any(each.span.is_within(whole) for each in above):
        return True
    has_below = any((own.polynomial - readings.of(each).polynomial).span.is_within(near) for each in others)
    # From an index below such a limit, two near steps up cannot wrap.
    return bool(above) and has_below and _is_modest(limit, readings)


def _is_modest(limit: SSAValue, readings: Readings) -> bool:
    """Whether its top bit is clear, as that of a slice's length is."""
    function = cast(FuncOp, readings.flow.function)
    lengths = (each.following(function)[0] for each in extents_of(function).values() if not each.rank)
    return limit in lengths or readings.of(limit).span.is_within(Span(0, (1 << bits_in(limit) - 1) - 1))


def _merge(run: Sequence[Check], needed: Sequence[Check]) -> None:
    first, *later = run
    between = {check.block for check in later}
    branch = branch_of(first.block)
    build = Builder.ahead_of(branch)
    moved: dict[SSAValue, SSAValue] = {}

    def moved_up(value: SSAValue) -> SSAValue:
        if block_of(value) in between and value not in moved:
            op = cast(OpResult, value).op
            for operand in op.operands:
                moved_up(operand)
            copy = build.insert(op.clone(moved))
            for promise in _PROMISES:
                copy.properties.pop(promise, None)
        return moved.get(value, value)

    conditions = [passes(check, build, moved_up(check.condition)) for check in needed]
    finder = _copy_that_fails(run)
    build.cond_br(joined("and", conditions, build), first.passed.target, finder, weights=LIKELY)
    first.block.erase_op(branch)
    for check in later:
        remove(check, assume=True)
    build = Builder.ahead_of(cast(Operation, first.passed.target.first_op))
    build.assume(passes(first, build))


def _copy_that_fails(run: Sequence[Check]) -> Block:
    """The run from its first branch on, for when one of its checks is known to fail."""
    values: dict[SSAValue, SSAValue] = {}
    copies = [Block() for _ in range(len(run) + 1)]
    cast(Region, run[0].block.parent).add_block(copies)
    for check, copy, following in zip(run, copies, copies[1:], strict=False):
        ops = [branch_of(check.block)] if check is run[0] else check.block.ops
        copy.add_ops([op.clone(values) for op in ops])
        redirect(branch_of(copy), check.passed.index, following, ())
    Builder(copies[-1], branch_of(run[-1].block).location).unreachable()
    return copies[0]
