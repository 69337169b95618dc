"""The control flow of a body as rustc gives it."""

from __future__ import annotations

from ...analysis.ssa import reaching
from ...dialects.dominance import Dominators
from ..schema import Block, BlockId, Terminator


def successors_of(terminator: Terminator) -> list[BlockId]:
    match terminator:
        case ("switch", _, _, cases, default):
            return [*(target for _, target in cases), default]
        case ("call", _, call):
            target = call["target"]
        case ("goto", _, target) | ("drop", _, _, _, target) | ("asm", _, _, target):
            pass
        case ("assert", _, _, _, _, _, target):
            pass
        case _:
            target = None
    return [] if target is None else [target]


class Flow(Dominators[BlockId]):
    """It leaves out the blocks that the entry does not reach."""

    def __init__(self, blocks: list[Block]) -> None:
        self.successors = [successors_of(terminator) for _, terminator in blocks]
        super().__init__(0, self.successors.__getitem__)

    def back_edges_around(self, block: BlockId) -> list[tuple[BlockId, BlockId]]:
        """Those of the innermost loop that holds `block`."""
        header = block
        while header != 0:
            latches = [latch for latch in self.predecessors[header] if self.dominates(header, latch)]
            if latches and block in reaching(self, set(latches) - {header}, barriers={header}) | {header}:
                return [(latch, header) for latch in latches]
            header = self.parent[header]
        return []
