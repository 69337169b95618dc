"""Post-dominators and control dependence. A function's dominators are `Flow.dominators`.

Both come from the dominators of the reversed graph, whose entry, `None`, stands for the end of the function.
"""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import Block

from ..dialects.dominance import Dominators
from .flow import Flow


class PostDominators:
    """Which blocks lie on every path from another to the end of the function.

    A cycle with no way out counts as ending at its last block. With `ignore_panics`, a branch that can only lead to
    a panic is no way to the end, so what follows a check post-dominates it.
    """

    def __init__(self, flow: Flow, *, ignore_panics: bool = False) -> None:
        doomed = flow.doomed if ignore_panics else set[Block]()
        self._sources: dict[Block | None, Sequence[Block | None]] = {
            block: [source for source in flow.predecessors[block] if block not in doomed or source in doomed]
            for block in flow.order
        }
        self._sources[None] = self._ends(flow)
        self._tree = Dominators[Block | None](None, self._sources.__getitem__)

    def _ends(self, flow: Flow) -> list[Block]:
        ends: list[Block] = []
        reached: set[Block | None] = set()
        last_first = flow.order[::-1]
        for end in [block for block in last_first if not flow.edges_from[block]] + last_first:
            if end in reached:
                continue
            ends.append(end)
            pending: list[Block | None] = [end]
            while pending:
                if (block := pending.pop()) not in reached:
                    reached.add(block)
                    pending += self._sources[block]
        return ends

    def immediate(self, block: Block) -> Block | None:
        """The first block that all paths from this one share, if they share any."""
        return self._tree.parent[block]

    def post_dominates(self, later: Block, earlier: Block) -> bool:
        return self._tree.dominates(later, earlier)

    def controllers(self, block: Block) -> list[Block]:
        """The blocks that it is control dependent on: one way out of each must lead here, and another need not."""
        return [source for source in self._tree.frontiers[block] if source is not None]
