"""Which branches decide whether a block runs, which edge reaches a merge, and how often a loop goes round.

Threads are in step when they are on the same trip of each loop around them. So this looks at one trip at a time: a
loop's back edges lead to a node that stands for all its later trips, and from there to its exits. On that graph, which
has no cycle, a node is decided by those that it is control dependent on. Edges are nodes too.

The way to a panic is left out, so a check decides nothing but the panic.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from xdsl.ir import Block, Operation

from ..dialects.dominance import Dominators
from .flow import Edge, Flow
from .loops import Loop, Loops

Node = Block | Edge | Loop
"""A loop stands for its later trips."""


class Decisions:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.loops = flow.analysis(Loops)
        self._doomed = set[Block]() if flow.entry in flow.doomed else flow.doomed
        self._closed_by = {edge: loop for loop in self.loops for edge in loop.back_edges}
        self._forward = Dominators[Node](flow.entry, self._successors)
        self.order = self._forward.order
        self.position = {node: index for index, node in enumerate(self.order)}
        self.deciders = self._of_tangle() if self.loops.irreducible else self._control_dependence()
        """For each node, those whose choice it depends on directly."""

    def fork(self, merge: Block | Loop) -> int:
        """The position of the last node that all ways to this one share. No earlier choice picks among them."""
        return 0 if self.loops.irreducible else self.position[self._forward.parent[merge]]

    def branches_deciding(self, block: Block) -> Iterator[Operation]:
        """All that have a say in whether or how often it runs, the nearest first."""
        pending: list[Node] = [block]
        seen: set[Node] = set()
        for node in pending:
            around = self.loops.innermost(node) if isinstance(node, Block) else None
            if isinstance(node, Loop):
                around = node.parent
            for decider in (*self.deciders[node], around):
                if decider is not None and decider not in seen:
                    seen.add(decider)
                    pending.append(decider)
                    if isinstance(decider, Block) and (branch := decider.last_op):
                        yield branch

    def _successors(self, node: Node) -> Sequence[Node]:
        if isinstance(node, Edge):
            return [self._closed_by.get(node, node.target)]
        if isinstance(node, Loop):
            return [edge for edge in node.exits if edge.target not in self._doomed]
        return self.flow.edges_from[node]

    def _is_doomed(self, node: Node) -> bool:
        return (node.target if isinstance(node, Edge) else node) in self._doomed

    def _control_dependence(self) -> dict[Node, Sequence[Node]]:
        sources = self._forward.predecessors
        live = [node for node in self.order if not self._is_doomed(node)]
        ends = [node for node in live if not self._successors(node)]
        backward = Dominators[Node | None](None, lambda node: ends if node is None else sources[node])
        deciders: dict[Node, Sequence[Node]] = {node: sources[node] for node in self.order}
        deciders.update(
            (node, [each for each in backward.frontiers[node] if each is not None]) for node in live
        )
        return deciders

    def _of_tangle(self) -> dict[Node, Sequence[Node]]:
        """A cycle with two entries has no trips to count. Every branch then decides all that follows the entry."""
        entry, first, *rest = self.order
        branches = [node for node in self.order if isinstance(node, Block)]
        return {entry: (), first: branches, **dict.fromkeys(rest, (first,))}
