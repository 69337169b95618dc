"""Depth-first order and dominance, for any graph, in near-linear time and without recursion.

The verifier needs them, so they stand here. `analysis/` builds on them.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from xdsl.ir import Block, Region

from .xdsl_internals import successors_in

Node = TypeVar("Node", bound=Hashable)


def successors_of(block: Block) -> Sequence[Block]:
    return successors_in(last) if (last := block.last_op) else ()


def _depth_first(
    entry: Node, successors: Callable[[Node], Sequence[Node]]
) -> tuple[dict[Node, Node], list[Node]]:
    """Each reachable node's parent in a depth-first search, in preorder; and the postorder."""
    parents = {entry: entry}
    postorder: list[Node] = []
    stack = [(entry, reversed(successors(entry)))]
    while stack:
        node, pending = stack[-1]
        for successor in pending:
            if successor not in parents:
                parents[successor] = node
                stack.append((successor, reversed(successors(successor))))
                break
        else:
            postorder.append(node)
            stack.pop()
    return parents, postorder


def reverse_postorder(region: Region) -> list[Block]:
    """The reachable blocks, each after all that dominate it."""
    return _depth_first(region.first_block, successors_of)[1][::-1] if region.first_block else []


def _immediate_dominators(parent: list[int], predecessors: list[list[int]]) -> list[int]:
    """Lengauer and Tarjan's algorithm, over nodes numbered in preorder."""
    count = len(parent)
    semi, best = list(range(count)), list(range(count))
    ancestor, dominator = [-1] * count, [0] * count
    buckets: list[list[int]] = [[] for _ in range(count)]

    def lowest(node: int) -> int:
        path: list[int] = []
        step = node
        while ancestor[step] >= 0 and ancestor[ancestor[step]] >= 0:
            path.append(step)
            step = ancestor[step]
        for step in reversed(path):
            above = ancestor[step]
            if semi[best[above]] < semi[best[step]]:
                best[step] = best[above]
            ancestor[step] = ancestor[above]
        return best[node]

    for node in range(count - 1, 0, -1):
        semi[node] = min(semi[lowest(predecessor)] for predecessor in predecessors[node])
        buckets[semi[node]].append(node)
        ancestor[node] = parent[node]
        for waiting in buckets[parent[node]]:
            candidate = lowest(waiting)
            dominator[waiting] = candidate if semi[candidate] < semi[waiting] else parent[node]
        buckets[parent[node]].clear()
    for node in range(1, count):
        if dominator[node] != semi[node]:
            dominator[node] = dominator[dominator[node]]
    return dominator


class Dominators(Generic[Node]):
    """The dominator tree of the nodes that `entry` reaches."""

    def __init__(self, entry: Node, successors: Callable[[Node], Sequence[Node]]) -> None:
        parents, postorder = _depth_first(entry, successors)
        self.order: list[Node] = postorder[::-1]
        """In reverse postorder: each node follows all that dominate it."""
        self.predecessors: dict[Node, list[Node]] = {node: [] for node in self.order}
        """With one entry for each edge."""
        for node in self.order:
            for successor in successors(node):
                self.predecessors[successor].append(node)

        preorder = list(parents)
        number = {node: index for index, node in enumerate(preorder)}
        dominators = _immediate_dominators(
            [number[parent] for parent in parents.values()],
            [[number[source] for source in self.predecessors[node]] for node in preorder],
        )
        self.parent = {node: preorder[dominators[number[node]]] for node in self.order[1:]}
        """The immediate dominator of every node but the entry."""
        self.children: dict[Node, list[Node]] = {node: [] for node in self.order}
        for node, parent in self.parent.items():
            self.children[parent].append(node)

    @cached_property
    def subtrees(self) -> dict[Node, range]:
        """The nodes that each dominates, as a range of their numbers in a preorder walk of the tree."""
        sizes = dict.fromkeys(self.order, 1)
        for node, parent in reversed(self.parent.items()):
            sizes[parent] += sizes[node]
        subtrees = {self.order[0]: range(len(self.order))}
        for node in self.order:
            start = subtrees[node].start + 1
            for child in self.children[node]:
                subtrees[child] = range(start, start + sizes[child])
                start += sizes[child]
        return subtrees

    def dominates(self, above: Node, below: Node) -> bool:
        """Whether every path from the entry to `below` passes `above`. True if there is no path."""
        subtrees = self.subtrees
        if below not in subtrees:
            return True
        return above in subtrees and subtrees[below].start in subtrees[above]

    @cached_property
    def frontiers(self) -> dict[Node, list[Node]]:
        """For each node, those where a path from it first meets one that need not have passed it."""
        frontiers: dict[Node, list[Node]] = {node: [] for node in self.order}
        for join, dominator in self.parent.items():
            for node in self.predecessors[join]:
                while node != dominator and frontiers[node][-1:] != [join]:
                    frontiers[node].append(join)
                    node = self.parent[node]
        return frontiers


class DominatorTree(Dominators[Block]):
    """The dominators of the reachable blocks of a region that is not empty."""

    def __init__(self, region: Region) -> None:
        super().__init__(region.blocks[0], successors_of)
