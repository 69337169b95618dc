"""The part of uniformity that is about control: in which group each block runs, given that of each selector."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from xdsl.ir import Block, SSAValue

from ..dialects.effects import Group
from .decisions import Decisions, Node
from .flow import Edge, Flow
from .loops import Loop
from .solver import Cell, Solver

_Latest = tuple[int, ...]
"""For each group, the position of the last choice on the way to a node that is no more uniform than that, or -1."""
_NO_CHOICE: _Latest = (-1,) * (len(Group) - 1)


class Divergence:
    """For one frame. `selector` gives the group of a value at the end of a block."""

    def __init__(self, flow: Flow, solver: Solver, selector: Callable[[SSAValue, Block], Group]) -> None:
        self.decisions = flow.analysis(Decisions)
        self._solver = solver
        self._selector = selector
        self._latest = {node: Cell(_NO_CHOICE) for node in self.decisions.order}
        self._inside = {loop: Cell(Group.GRID) for loop in self.decisions.loops}

    def add_steps(self, node: Node) -> None:
        for decider in self.decisions.deciders[node]:
            self._solver.add(self._depend, node, decider)
        if isinstance(node, Loop):
            self._solver.add(self._narrow_loop, node)

    def of_block(self, block: Block) -> Group:
        """The widest group whose threads all run it or all skip it, once they have entered its function together."""
        loop = self.decisions.loops.innermost(block)
        return min(self._since(block, 0), self._solver.read(self._inside[loop]) if loop else Group.GRID)

    def of_trips(self, loop: Loop) -> Group:
        """The widest group whose threads leave it on the same trip."""
        return self._since(
            loop, 0 if self.decisions.loops.irreducible else self.decisions.position[loop.header]
        )

    def of_choice(self, merge: Block | Loop, edges: Iterable[Edge]) -> Group:
        """The widest group whose threads come to a merge by the same one of these edges."""
        fork = self.decisions.fork(merge)
        return min(self._since(edge, fork) for edge in edges)

    def of_branch(self, node: Node) -> Group:
        if isinstance(node, Loop):
            return self.of_trips(node)
        edges = self.decisions.flow.edges_from[node] if isinstance(node, Block) else ()
        if len(edges) < 2:
            return Group.GRID
        selector = edges[0].selector
        return Group.THREAD if selector is None else self._selector(selector, edges[0].source)

    def _since(self, node: Node, position: int) -> Group:
        latest = self._solver.read(self._latest[node])
        return next((Group(group) for group, choice in enumerate(latest) if choice >= position), Group.GRID)

    def _depend(self, node: Node, decider: Node) -> None:
        own, position = self.of_branch(decider), self.decisions.position[decider]
        inherited, cell = self._solver.read(self._latest[decider]), self._latest[node]
        if own is not Group.GRID or inherited is not _NO_CHOICE:
            choices = (position if own <= group else choice for group, choice in enumerate(inherited))
            self._solver.write(cell, tuple(map(max, cell.fact, choices)))

    def _narrow_loop(self, loop: Loop) -> None:
        outer = self._solver.read(self._inside[loop.parent]) if loop.parent else Group.GRID
        self._solver.write(self._inside[loop], min(outer, self.of_trips(loop)))
