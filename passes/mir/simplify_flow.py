"""Shortens a function's control flow. No op is ever duplicated, or moved to run under another condition."""

from __future__ import annotations

from collections import Counter

from xdsl.ir import Block, Region

from ...dialects import mir
from ...dialects.dominance import reverse_postorder, successors_of
from .editing import branch_of, constant_of, erase, replace_branch


def fold_branch(branch: mir.BranchOp) -> mir.BranchOp:
    """A plain jump in place of a choice whose outcome is known."""
    if isinstance(branch, mir.BrOp):
        return branch
    edges, selector = branch.edges, constant_of(branch.selector)
    if selector is not None:
        cases = branch.values if isinstance(branch, mir.SwitchOp) else (1,)
        taken = edges[cases.index(selector) if selector in cases else -1]
    elif all(edge == edges[0] for edge in edges):
        taken = edges[0]
    else:
        return branch
    jump = mir.BrOp.branch(None, [taken])
    replace_branch(branch, jump)
    return jump


def skip_empty_blocks(region: Region) -> bool:
    """Send each edge that enters a block with only a jump to where that jump leads."""
    onward: dict[Block, mir.Edge] = {}
    # In postorder a block's target is settled first, and a loop of empty blocks keeps one of them.
    for block in reversed(reverse_postorder(region)):
        jump = block.first_op
        if isinstance(jump, mir.BrOp) and not block.args and jump.unroll is None:
            edge = onward.get(jump.successors[0]) or jump.edges[0]
            if edge.block is not block:
                onward[block] = edge
    changed = False
    for block in region.blocks:
        branch = branch_of(block)
        if branch and any(successor in onward for successor in branch.successors):
            replace_branch(branch, branch.with_edges([onward.get(edge.block, edge) for edge in branch.edges]))
            changed = True
    return changed


def merge_blocks(region: Region) -> bool:
    """Append to each block the one that it jumps to, if nothing else does. All blocks must be reachable."""
    entries = Counter(successor for block in region.blocks for successor in successors_of(block))
    changed = False
    for block in reverse_postorder(region):
        while (
            block.parent and isinstance(jump := block.last_op, mir.BrOp) and entries[jump.successors[0]] == 1
        ):
            following = jump.successors[0]
            for argument, value in zip(following.args, jump.operands, strict=True):
                argument.replace_all_uses_with(value)
            erase(jump)
            block.add_ops([following.detach_op(op) for op in list(following.ops)])
            region.detach_block(following)
            changed = True
    return changed
