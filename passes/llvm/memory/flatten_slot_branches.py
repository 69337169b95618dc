"""Turns the branches that shuffle an array in registers into selects.

An unrolled insertion is a ladder of blocks, each of which may leave for one join. Every edge into that join then
moves the whole array, and the lanes of a warp part at every step. Flat, a step costs a comparison and two selects.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, i1
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.passes import ModulePass

from ....analysis.flow import Flow, edges_of
from ....dialects.effects import effects_of
from ....dialects.llvm.attributes import integer_of
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.control_flow import BrOp, CondBrOp
from ....dialects.llvm.intrinsics import AssumeOp
from ....dialects.llvm.memory import AllocaOp, GEPOp, LoadOp, StoreOp
from ....dialects.llvm.metadata import METADATA
from ....dialects.llvm.rewriting import is_constant, ops_in, replace
from ....dialects.scope import Scope
from ..read_back import functions_to_improve
from .accesses import bytes_moved
from .groups import slot_groups
from .places import Places

_MOST_OPS = 400
_FEWEST_STORES = 3
_MOST_OPS_FOR_A_STORE = 10


@dataclass(frozen=True)
class FlattenSlotBranchesPass(ModulePass):
    """Run the blocks under a branch unconditionally, if they do little but move values within slots held in registers.

    Each of their other ops may be speculated, and each store keeps the old value unless its block would have run.
    They must all lead on to one block.
    """

    name = "flatten-slot-branches"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        scope = Scope(op)
        for function in functions_to_improve(op, self.name):
            if slots := ops_in(function, AllocaOp):
                flow = Flow(function.body, scope)
                in_registers = _accesses_in_registers(flow, slots)
                if in_registers and len(flow.order) == len(function.body.blocks):
                    for region in _regions(flow, in_registers):
                        _flatten(region)


def _accesses_in_registers(flow: Flow, slots: list[AllocaOp]) -> set[Operation]:
    found = set[Operation]()
    for group in slot_groups(flow, slots):
        if group.is_fixed:
            places = Places(flow, group)
            found.update(
                op
                for op in group.transfers
                if places.of(op.pointer, bytes_moved(op) or 1, integer_of(op.alignment, 1))
            )
    return found


class _Tally(NamedTuple):
    ops: int = 0
    stores: int = 0

    def plus(self, other: _Tally) -> _Tally:
        return _Tally(self.ops + other.ops, self.stores + other.stores)


def _tally(block: Block, in_registers: set[Operation]) -> _Tally | None:
    """None if the block must not run unless it is reached."""
    ops = [op for op in block.ops if not (is_constant(op) or isinstance(op, GEPOp | AssumeOp))][:-1]
    if all(op in in_registers or effects_of(op).speculatable for op in ops):
        return _Tally(len(ops), sum(isinstance(op, StoreOp) for op in ops))
    return None


def _regions(flow: Flow, in_registers: set[Operation]) -> list[list[Block]]:
    """Each is a block and all that it dominates, in the flow's order. No two share a block."""
    children = flow.dominators.children
    below: dict[Block, _Tally] = {}
    for block in reversed(flow.order):
        if not isinstance(block.last_op, BrOp | CondBrOp) or any(map(flow.goes_back, flow.edges_from[block])):
            continue
        total = _Tally()
        for child in children[block]:
            if child not in below or (own := _tally(child, in_registers)) is None:
                break
            total = total.plus(own).plus(below[child])
        else:
            below[block] = total

    regions: list[list[Block]] = []
    pending = [flow.entry]
    while pending:
        root = pending.pop()
        ops, stores = below.get(root, _Tally())
        if stores >= _FEWEST_STORES and ops <= min(_MOST_OPS, _MOST_OPS_FOR_A_STORE * stores):
            blocks = [root]
            for block in blocks:
                blocks += children[block]
            targets = {edge.target for block in blocks for edge in flow.edges_from[block]}
            if len(targets - set(blocks)) == 1:
                regions.append(sorted(blocks, key=flow.position.__getitem__))
                continue
        pending += children[root]
    return regions


class _Way(NamedTuple):
    """An edge, as the condition under which it is taken. None is always."""

    taken: SSAValue | None
    arguments: Sequence[SSAValue]


def _flatten(region: list[Block]) -> None:
    root, *others = region
    build = Builder(root)
    ways: defaultdict[Block, list[_Way]] = defaultdict(list)
    _end_block(build, root, None, ways)
    for block in others:
        entering = ways.pop(block)
        reached = _any_of(build, entering)
        for argument, value in zip(block.args, _merged(build, entering), strict=True):
            argument.replace_all_uses_with(value)
        for op in list(block.ops)[:-1]:
            _move(build, op, reached)
        _end_block(build, block, reached, ways)
    for block in others:
        cast(Region, root.parent).detach_block(block)
    ((join, leaving),) = ways.items()
    build.br(join, _merged(build, leaving))


def _end_block(
    build: Builder, block: Block, reached: SSAValue | None, ways: defaultdict[Block, list[_Way]]
) -> None:
    branch, edges = cast(Operation, block.last_op), edges_of(block)
    build.location = branch.location
    replace(branch, ())
    for edge in edges:
        taken = edge.selector
        if taken is not None and not edge.case:
            taken = build.binary("xor", taken, build.constant(1, i1))
        if taken is not None and reached is not None:
            # Unlike `and`, this is not poison where a block that is not reached has computed poison.
            taken = build.select(reached, taken, build.constant(0, i1))
        ways[edge.target].append(_Way(taken or reached, edge.arguments))


def _any_of(build: Builder, ways: list[_Way]) -> SSAValue | None:
    either = ways[0].taken
    for way in ways[1:]:
        either = either and way.taken and build.binary("or", either, way.taken)
    return either


def _merged(build: Builder, ways: list[_Way]) -> list[SSAValue]:
    values = list(ways[0].arguments)
    for taken, arguments in ways[1:]:
        assert taken is not None
        pairs = zip(arguments, values, strict=True)
        values = [new if new is old else build.select(taken, new, old) for new, old in pairs]
    return values


def _move(build: Builder, op: Operation, reached: SSAValue | None) -> None:
    if isinstance(op, AssumeOp):
        replace(op, ())
        return
    op.detach()
    build.location = op.location
    if isinstance(op, LoadOp):
        # What it promises of the value may hold only where it was reached.
        op.attributes.pop(METADATA, None)
    if isinstance(op, StoreOp) and reached is not None:
        old = build.load(op.address, op.value.type, integer_of(op.alignment) or None)
        op.operands[0] = build.select(reached, op.value, old)
    build.insert(op)
