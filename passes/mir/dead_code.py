"""Removes the ops and block arguments that nothing with an effect depends on."""

from __future__ import annotations

from collections import defaultdict

from xdsl.ir import Block, BlockArgument, Operation, SSAValue

from ...dialects import mir
from ...dialects.effects import effects_of
from .editing import branch_of, erase, ops_of, replace_branch


def remove_dead_code(function: mir.FuncOp) -> bool:
    ops = ops_of(function)
    live = _live_values(ops)
    dead = [op for op in ops if _is_dead(op, live)]
    for op in dead:
        erase(op)
    return _remove_arguments(list(function.body.blocks)[1:], function.body.blocks[0], live) or bool(dead)


def _is_dead(op: Operation, live: set[SSAValue]) -> bool:
    if isinstance(op, mir.StorageLiveOp | mir.StorageDeadOp):
        return op.slot not in live
    return bool(op.results) and effects_of(op).is_removable and live.isdisjoint(op.results)


def _live_values(ops: list[Operation]) -> set[SSAValue]:
    passed: dict[SSAValue, list[SSAValue]] = defaultdict(list)
    pending: list[SSAValue] = []
    live: set[SSAValue] = set()
    for op in ops:
        if isinstance(op, mir.BranchOp):
            pending += [] if isinstance(op, mir.BrOp) else [op.selector]
            for edge in op.edges:
                for argument, value in zip(edge.block.args, edge.arguments, strict=True):
                    passed[argument].append(value)
        elif not _is_dead(op, live):
            pending += op.operands
    while pending:
        value = pending.pop()
        if value not in live:
            live.add(value)
            pending += value.owner.operands if isinstance(value.owner, Operation) else passed[value]
    return live


def _remove_arguments(blocks: list[Block], entry: Block, live: set[SSAValue]) -> bool:
    shrinking = {block for block in blocks if not live.issuperset(block.args)}
    for branch in filter(None, map(branch_of, [entry, *blocks])):
        if not shrinking.isdisjoint(branch.successors):
            edges = [
                mir.Edge(
                    block,
                    [value for value, argument in zip(values, block.args, strict=True) if argument in live],
                )
                for block, values in branch.edges
            ]
            replace_branch(branch, branch.with_edges(edges))
    for block in shrinking:
        arguments: list[BlockArgument] = [argument for argument in block.args if argument not in live]
        for argument in reversed(arguments):
            block.erase_arg(argument, safe_erase=False)
    return bool(shrinking)
