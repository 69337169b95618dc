"""Constant folding and control-flow clean-up."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Region
from xdsl.passes import ModulePass

from ...dialects import mir
from ...dialects.dominance import DominatorTree
from .dead_code import remove_dead_code
from .editing import branch_of, editable_functions, erase_unreachable_blocks
from .folding import fold
from .simplify_flow import fold_branch, merge_blocks, skip_empty_blocks

_MAX_ROUNDS = 10


@dataclass(frozen=True)
class CanonicalizePass(ModulePass):
    """Fold constants, drop dead code, and clean up control flow.

    Folding gives the bits that a device would, and leaves alone an op that is UB or gives a NaN. Calls,
    intrinsics, atomics, volatile accesses and checks that may fail are never dropped, moved or duplicated.
    An endless loop stays endless. A module without `mir` functions gets xDSL's pass of this name.
    """

    name = "canonicalize"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if not any(isinstance(item, mir.FuncOp) for item in op.ops):
            from xdsl.transforms.canonicalize import CanonicalizePass

            CanonicalizePass().apply(ctx, op)
        layouts = mir.Layouts(op)
        for function in editable_functions(op):
            body = function.body
            erase_unreachable_blocks(body)
            for _ in range(_MAX_ROUNDS):
                changes = [
                    _Propagation(body, layouts).run(),
                    skip_empty_blocks(body),
                    erase_unreachable_blocks(body),
                    merge_blocks(body),
                    remove_dead_code(function),
                ]
                if not any(changes):
                    break


class _Propagation:
    """One walk from the entry, in which a folded branch at once decides the arguments of the blocks below it."""

    def __init__(self, body: Region, layouts: mir.Layouts) -> None:
        self.layouts = layouts
        self.tree = DominatorTree(body)
        self.dead: set[Block] = set()
        self.incoming: dict[Block, list[tuple[mir.BranchOp, int]]] = defaultdict(list)
        """Each edge, as its branch and the index of its first argument among that op's operands."""
        for branch in filter(None, map(branch_of, self.tree.order)):
            self._record(branch)

    def _record(self, branch: mir.BranchOp) -> None:
        start = 0 if isinstance(branch, mir.BrOp) else 1
        for successor in branch.successors:
            self.incoming[successor].append((branch, start))
            start += len(successor.args)

    def run(self) -> bool:
        changed = False
        for block in self.tree.order:
            edges = [(op, at) for op, at in self.incoming[block] if op.parent and op.parent not in self.dead]
            entered = any(op.parent and not self.tree.dominates(block, op.parent) for op, _ in edges)
            if not entered and block is not self.tree.order[0]:
                self.dead.add(block)
                continue
            for argument in block.args:
                values = {op.operands[at + argument.index] for op, at in edges} - {argument}
                if len(values) == 1 and argument.first_use:
                    argument.replace_all_uses_with(values.pop())
                    changed = True
            for op in list(block.ops):
                changed |= fold(op, self.layouts)
            if (branch := branch_of(block)) and (folded := fold_branch(branch)) is not branch:
                self._record(folded)
                changed = True
        return changed
