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
from ...dialects.effects import Effects, effects_of
from .editing import editable_functions, ops_of, replace


@dataclass(frozen=True)
class CsePass(ModulePass):
    """Reuse the result of an equal op that dominates.

    Ops are merged as their effects allow. A read is reused only along straight code in which nothing writes memory
    or meets another thread. References are never merged, since each has its own tag. A module without `mir`
    functions gets xDSL's pass of this name.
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
            effects = effects_of(op)
            if op.results and effects.is_removable and not effects.fresh:
                sees_memory = effects.reads or (effects.sees_storage and not renewed.isdisjoint(op.operands))
                # Another block may be run by other threads.
                company = None if effects.convergent is None else block
                key = _key(op), epoch if sees_memory else None, company
                earlier = available.get(key)
                # In this order of the walk, an op that no longer dominates never will again.
                if earlier and _dominates(tree, earlier, block):
                    replace(op, earlier.results)
                else:
                    available[key] = op
            elif _may_change_memory(effects):
                epoch = next(epochs)
        pending += [(child, epoch) for child in reversed(tree.children[block])]


def _may_change_memory(effects: Effects) -> bool:
    """As this thread sees it: a wait lets the writes of others in."""
    return bool(effects.writes) or effects.communicates or effects.waits_for is not None


def _dominates(tree: DominatorTree, op: Operation, block: Block) -> bool:
    return op.parent is not None and tree.dominates(op.parent, block)


def _key(op: Operation) -> Hashable:
    settings = frozenset(op.properties.items()), frozenset(op.attributes.items())
    return type(op), tuple(op.operands), tuple(op.result_types), settings
