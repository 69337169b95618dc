"""Natural loops and their nesting. `induction.py` has their counters and trip counts.

A loop is a header, with the blocks that reach an edge back to it without passing it. The header dominates them all.
Inner loops are found first and then count as one block, so each edge is followed once.

A cycle that can be entered at two blocks is irreducible, and is no loop. Its blocks belong to the loop around it.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from xdsl.ir import Block, SSAValue

from .flow import Edge, Flow, block_of


class Loop:
    def __init__(self, loops: Loops, header: Block, back_edges: list[Edge]) -> None:
        self._loops = loops
        self.flow = loops.flow
        self.header = header
        self.back_edges = back_edges
        self.parent: Loop | None = None
        self.children: list[Loop] = []
        self.depth = 1
        """1 for a loop that lies in no other."""
        self.own_blocks: list[Block] = []
        """Those that lie in no inner loop."""
        self.has_irreducible_cycle = False
        """Among its own blocks and its children, which may then run many times in one trip."""

    @property
    def latches(self) -> list[Block]:
        """The blocks that go back to the header."""
        return list(dict.fromkeys(edge.source for edge in self.back_edges))

    @property
    def entries(self) -> list[Edge]:
        """The edges into the header from outside."""
        return [edge for edge in self.flow.edges_into[self.header] if edge.source not in self]

    @cached_property
    def blocks(self) -> list[Block]:
        """Those of inner loops too, in the flow's order. The header is first."""
        found = [block for loop in self._loops.within(self) for block in loop.own_blocks]
        return sorted(found, key=self.flow.position.__getitem__)

    @property
    def exits(self) -> list[Edge]:
        """The edges that leave it, those to a panic included."""
        return self._loops.exits[self]

    def __contains__(self, block: Block) -> bool:
        inner = self._loops.innermost(block)
        return inner is not None and self._loops.encloses(self, inner)

    def is_invariant(self, value: SSAValue) -> bool:
        """Whether the value is defined outside the loop."""
        return block_of(value) not in self


class Loops:
    """All the loops of a function. Iterating gives each before those inside it."""

    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.irreducible: list[Edge] = []
        """The edges that go back to a block that does not dominate them. Each irreducible cycle has one."""
        self.outermost: list[Loop] = []
        self._innermost: dict[Block, Loop] = {}
        self._merged_into: dict[Block, Block] = {}
        for block in reversed(flow.order):
            self._find_loop_at(block)
        for block in flow.order:
            if loop := self._innermost.get(block):
                loop.own_blocks.append(block)
                if block is loop.header:
                    (loop.parent.children if loop.parent else self.outermost).append(loop)
                    loop.depth = loop.parent.depth + 1 if loop.parent else 1
        self._preorder, self._spans = _number(self.outermost)
        for edge in self.irreducible:
            if loop := self.around(edge):
                loop.has_irreducible_cycle = True

    def _find_loop_at(self, header: Block) -> None:
        flow = self.flow
        back_edges: list[Edge] = []
        for edge in filter(flow.goes_back, flow.edges_into[header]):
            (back_edges if flow.dominators.dominates(header, edge.source) else self.irreducible).append(edge)
        if not back_edges:
            return
        loop = self._innermost[header] = Loop(self, header, back_edges)
        pending = loop.latches
        while pending:
            block = self._representative(pending.pop())
            if block is header:
                continue
            self._merged_into[block] = header
            if inner := self._innermost.get(block):
                inner.parent = loop
            else:
                self._innermost[block] = loop
            pending += flow.predecessors[block]

    def _representative(self, block: Block) -> Block:
        """The header of the outermost loop found so far that holds the block, or else the block."""
        path: list[Block] = []
        while block in self._merged_into:
            path.append(block)
            block = self._merged_into[block]
        self._merged_into.update(dict.fromkeys(path, block))
        return block

    def __iter__(self) -> Iterator[Loop]:
        return iter(self._preorder)

    def innermost(self, block: Block) -> Loop | None:
        return self._innermost.get(block)

    def encloses(self, outer: Loop, inner: Loop) -> bool:
        """A loop encloses itself."""
        return self._spans[inner].start in self._spans[outer]

    def within(self, outer: Loop) -> list[Loop]:
        """The loop and all inside it."""
        return self._preorder[self._spans[outer].start : self._spans[outer].stop]

    def left_between(self, source: Block, target: Block) -> Iterator[Loop]:
        """The loops that hold `source` and not `target`, from the innermost."""
        loop = self.innermost(source)
        while loop is not None and target not in loop:
            yield loop
            loop = loop.parent

    def around(self, edge: Edge) -> Loop | None:
        """The innermost loop that holds both its ends."""
        left = list(self.left_between(edge.source, edge.target))
        return left[-1].parent if left else self.innermost(edge.source)

    @cached_property
    def exits(self) -> dict[Loop, list[Edge]]:
        exits: dict[Loop, list[Edge]] = {loop: [] for loop in self}
        for edges in self.flow.edges_from.values():
            for edge in edges:
                for loop in self.left_between(edge.source, edge.target):
                    exits[loop].append(edge)
        return exits


def _number(outermost: list[Loop]) -> tuple[list[Loop], dict[Loop, range]]:
    """The loops in preorder, and for each the positions of those that it encloses."""
    preorder: list[Loop] = []
    pending = outermost[::-1]
    while pending:
        preorder.append(pending.pop())
        pending += reversed(preorder[-1].children)
    spans: dict[Loop, range] = {}
    for start, loop in reversed(list(enumerate(preorder))):
        spans[loop] = range(start, spans[loop.children[-1]].stop if loop.children else start + 1)
    return preorder, spans
