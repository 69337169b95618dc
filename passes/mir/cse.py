"""Common subexpression elimination."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import count

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass

from ...dialects import mir
from ...dialects.dominance import DominatorTree, successors_of
from .dead_code import is_function_of_operands, is_plain_read, leaves_memory_alone
from .editing import editable_functions, ops_of, replace


@dataclass(frozen=True)
class CsePass(ModulePass):
    """Reuse the result of an equal op that dominates.

    A plain load is reused only along straight code with no store, call, intrinsic, atomic, fence or volatile
    access between, so a barrier always separates two loads. Those ops are never merged themselves, nor are
    references, each of which has its own tag. A module without `mir` functions gets xDSL's pass of this name.
    """

    name = "cse"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if not any(isinstance(item, mir.FuncOp) for item in op.ops):
            from xdsl.transforms.common_subexpression_elimination import CommonSubexpressionElimination

            CommonSubexpressionElimination().apply(ctx, op)
        for function in editable_functions(op):
            _eliminate(function)


def _eliminate(function: mir.FuncOp) -> None:
    tree = DominatorTree(function.body)
    entries = Counter(successor for block in tree.order for successor in successors_of(block))
    # A pointer derived from one of these dangles once the slot's storage is renewed.
    renewed: set[SSAValue] = {op.slot for op in ops_of(function) if isinstance(op, mir.StorageLiveOp)}
    available: dict[Hashable, Operation] = {}
    epochs = count(1)
    pending = [(tree.order[0], 0)]
    while pending:
        block, epoch = pending.pop()
        epoch = epoch if entries[block] == 1 else next(epochs)
        for op in list(block.ops):
            reads = is_plain_read(op)
            if reads or (op.results and is_function_of_operands(type(op))):
                key = _key(op, epoch if reads or not renewed.isdisjoint(op.operands) else None)
                earlier = available.get(key)
                # In this order of the walk, an op that no longer dominates never will again.
                if earlier and _dominates(tree, earlier, block):
                    replace(op, earlier.results)
                else:
                    available[key] = op
            elif not (leaves_memory_alone(op) or isinstance(op, mir.AssertOp | mir.BranchOp)):
                epoch = next(epochs)
        pending += [(child, epoch) for child in reversed(tree.children[block])]


def _dominates(tree: DominatorTree, op: Operation, block: Block) -> bool:
    return op.parent is not None and tree.dominates(op.parent, block)


def _key(op: Operation, epoch: int | None) -> Hashable:
    settings = frozenset(op.properties.items()), frozenset(op.attributes.items())
    return type(op), tuple(op.operands), tuple(op.result_types), settings, epoch
