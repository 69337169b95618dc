"""Lets a loop run on past a check that fails, so that the loads of several trips can be in flight."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, i1
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass

from ....analysis.checks import Check, checks_in, conjunction_of, is_fallback
from ....analysis.flow import Edge, Flow, edges_of
from ....analysis.induction import inductions_of
from ....analysis.interfaces.questions import Operator, computation_of, signed_constant_of
from ....analysis.loops import Loop, Loops
from ....analysis.symbolic.polynomials import Polynomial
from ....analysis.symbolic.prover import Test
from ....dialects.effects import effects_of
from ....dialects.llvm.attributes import integer_attr, integers_of
from ....dialects.llvm.branches import add_argument, branch_of, pass_on, redirect
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.control_flow import Branch
from ....dialects.llvm.intrinsics import AssumeOp
from ....dialects.llvm.memory import LoadOp
from ....dialects.llvm.metadata import METADATA
from ....dialects.llvm.symbols import EXACT_BLOCK, LEAST_BLOCKS, FuncOp
from ....dialects.scope import Scope
from ..read_back import functions_to_improve
from .ahead import prover_ahead_of
from .editing import LIKELY, passes, remove
from .fallbacks import Fallbacks, can_copy, size_of
from .flows import computed_from, loaded_in
from .valid_loads import valid_load

_MOST_TRIPS = 1 << 32
"""A loop that only a panic would end must not run on for ever."""
_SHORT_LOOP = 40
"""In ops. A longer one has other work to do while it waits."""
_SHORT_KERNEL = 400
"""In ops. A longer one may need more than 64 registers."""
_THREADS_AT_64_REGISTERS = 1024
_MOST_RESIDENT_BLOCKS = 16
"""On a multiprocessor of any GPU that we know."""
_DIVISIONS = (Operator.UDIV, Operator.UREM, Operator.SDIV, Operator.SREM)


class _Plan(NamedTuple):
    checks: list[Check]
    exit: Edge
    tests: list[Test]
    guarded: dict[LoadOp, SSAValue]
    """The loads that only their trip's checks make valid, each with an address that always is."""
    unproven: list[AssumeOp]


@dataclass(frozen=True)
class DeferChecksPass(ModulePass):
    """In a counted loop that only reads, note that a check has failed, and look at the note after the loop.

    If one has, a copy of the loop runs again from the start with its checks, and panics where the loop would have.
    The first run did no harm: it wrote nothing, and each of its loads is shown to lie within an argument. A load that
    only a check makes valid reads the argument's first element once that check has failed.
    """

    name = "defer-checks"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        scope = Scope(op)
        for function in functions_to_improve(op, self.name):
            if not function.is_kernel:
                continue
            loops = Flow(function.body, scope).analysis(Loops)
            if plans := {loop: plan for loop in loops if (plan := _plan_for(loop))}:
                fallbacks = Fallbacks(function.body, {loop: plan.tests for loop, plan in plans.items()})
                for loop, plan in plans.items():
                    _defer(loop, plan, fallbacks.entries[loop])
                fallbacks.finish()
                if any(plan.guarded and size_of(loop.blocks) <= _SHORT_LOOP for loop, plan in plans.items()):
                    _spare_registers(function)


def _spare_registers(kernel: FuncOp) -> None:
    """Left alone, ptxas saves registers to fill the GPU with threads, and to that end issues one gather at a time."""
    block = integers_of(kernel.attributes.get(EXACT_BLOCK))
    if block and size_of(list(kernel.body.blocks)) <= _SHORT_KERNEL:
        blocks = min(max(_THREADS_AT_64_REGISTERS // math.prod(block), 1), _MOST_RESIDENT_BLOCKS)
        kernel.attributes.setdefault(LEAST_BLOCKS, integer_attr(blocks, 32))


def _is_harmless(op: Operation) -> bool:
    """Whether it may run on values that a failed check has let through. Loads are looked at apart."""
    effects = effects_of(op)
    if isinstance(op, LoadOp):
        return effects.is_removable
    if op.results and (computation := computation_of(op.results[0])) and computation.operator in _DIVISIONS:
        return (signed_constant_of(computation.operands[1]) or 0) > 0
    return isinstance(op, Branch | AssumeOp) or effects.speculatable


def _plan_for(loop: Loop) -> _Plan | None:
    flow = loop.flow
    checks = [] if loop.children else checks_in(loop.blocks, flow)
    if not checks or is_fallback(loop) or loop.has_irreducible_cycle or len(loop.back_edges) != 1:
        return None
    exits = [edge for edge in loop.exits if all(edge is not check.failed for check in checks)]
    ops = [op for block in loop.blocks for op in block.ops]
    if len(exits) != 1 or not all(map(_is_harmless, ops)) or not can_copy(loop):
        return None

    # After a failure, what one trip hands to the next means nothing, but for the counters.
    counters = {each.variable for each in inductions_of(loop)}
    carried = computed_from(loop, [each for each in loop.header.args if each not in counters])
    loads = [op for op in ops if isinstance(op, LoadOp)]
    if not carried.isdisjoint([load.address for load in loads] + [check.condition for check in checks]):
        return None
    if not all(flow.dominators.dominates(check.block, loop.latches[0]) for check in checks):
        # Nor may it choose which checks a trip makes.
        turns = (edge.selector for block in loop.blocks for edge in flow.edges_from[block])
        if not carried.isdisjoint(turns):
            return None

    unchecked = prover_ahead_of(loop, distrusted=loop)
    checked = prover_ahead_of(loop, distrusted=loop, believes_checks=True)
    trips = Polynomial.of(unchecked.readings.trip_of(loop))
    plan = _Plan(checks, exits[0], [unchecked.test_for_goals([-trips + _MOST_TRIPS], loop.header)], {}, [])
    from_memory = loaded_in(loop)
    for load in loads:
        valid = None if load.address in from_memory else valid_load(load, unchecked)
        if valid is None and (valid := valid_load(load, checked, or_first_element=True)):
            plan.guarded[load] = valid.argument
        plan.tests.append(valid.test if valid else [])
    for assume in (op for op in ops if isinstance(op, AssumeOp)):
        comparisons, is_whole = conjunction_of(assume.operands[0], 1)
        is_provable = is_whole and assume.operands[0] not in from_memory | carried
        if is_provable and assume.parent and (test := unchecked.test_for(comparisons, assume.parent)):
            plan.tests.append(test)
        else:
            plan.unproven.append(assume)
    return plan if all(plan.tests) else None


def _defer(loop: Loop, plan: _Plan, again: Block) -> None:
    for assume in plan.unproven:
        assume.detach()
        assume.erase()
    all_passed = add_argument(loop.header, i1)
    checks = {check.block: check for check in plan.checks}
    from_memory = loaded_in(loop)
    entry = next(block for block in loop.header.predecessors() if block not in loop)
    true = Builder.ahead_of(branch_of(entry)).constant(1, i1)
    pass_on(branch_of(entry), 0, true)
    passed_through: dict[Block, SSAValue] = {}
    for block in loop.blocks:
        trip_passed = true if block is loop.header else _passed_ahead_of(block, passed_through)
        for load in (op for op in list(block.ops) if op in plan.guarded):
            assert isinstance(load, LoadOp)
            load.operands[0] = Builder.ahead_of(load).select(trip_passed, load.address, plan.guarded[load])
            load.attributes.pop(METADATA, None)
        branch = branch_of(block)
        build = Builder.ahead_of(branch)
        if check := checks.get(block):
            # Unlike `and`, this ignores a condition that an earlier failure has made poison.
            trip_passed = build.select(trip_passed, passes(check, build), build.constant(0, i1))
            remove(check, assume=False)
        elif len(branch.successors) > 1 and branch.operands[0] in from_memory:
            branch.operands[0] = build.freeze(branch.operands[0])
        passed_through[block] = trip_passed
        if block is plan.exit.source or block is loop.latches[0]:
            so_far = Builder.ahead_of(branch_of(block)).select(all_passed, trip_passed, _false(block))
            if block is plan.exit.source:
                _look_on(plan.exit, so_far, again)
            if block is loop.latches[0]:
                pass_on(branch_of(block), list(branch_of(block).successors).index(loop.header), so_far)


def _passed_ahead_of(block: Block, passed_through: dict[Block, SSAValue]) -> SSAValue:
    """Whether the trip has passed the checks on the path by which it came to this block."""
    edges = [edge for source in passed_through for edge in edges_of(source) if edge.target is block]
    if len({passed_through[edge.source] for edge in edges}) == 1:
        return passed_through[edges[0].source]
    for edge in edges:
        pass_on(branch_of(edge.source), edge.index, passed_through[edge.source])
    return add_argument(block, i1)


def _false(block: Block) -> SSAValue:
    return Builder.ahead_of(branch_of(block)).constant(0, i1)


def _look_on(exit_: Edge, all_passed: SSAValue, again: Block) -> None:
    branch = branch_of(exit_.source)
    target, arguments = list(branch.edges())[exit_.index]
    look = Builder(exit_.source).new_block()
    Builder(look, branch.location).cond_br(all_passed, target, again, arguments, weights=LIKELY)
    redirect(branch, exit_.index, look, ())
