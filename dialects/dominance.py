"""Block order and dominance, in near-linear time and without recursion."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import Block, Region


def successors_of(block: Block) -> Sequence[Block]:
    return tuple(block.last_op.successors) if block.last_op else ()


def _depth_first(entry: Block) -> tuple[dict[Block, Block | None], list[Block]]:
    """Each reachable block's parent in a depth-first search, in preorder; and the postorder."""
    parents: dict[Block, Block | None] = {entry: None}
    postorder: list[Block] = []
    stack = [(entry, reversed(successors_of(entry)))]
    while stack:
        block, pending = stack[-1]
        for successor in pending:
            if successor not in parents:
                parents[successor] = block
                stack.append((successor, reversed(successors_of(successor))))
                break
        else:
            postorder.append(block)
            stack.pop()
    return parents, postorder


def reverse_postorder(region: Region) -> list[Block]:
    """The reachable blocks, each after all that dominate it."""
    return _depth_first(region.first_block)[1][::-1] if region.first_block else []


def immediate_dominators(parent: list[int], predecessors: list[list[int]]) -> list[int]:
    """Lengauer and Tarjan's algorithm, over blocks numbered in preorder."""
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


class DominatorTree:
    """The dominators of a region's reachable blocks."""

    def __init__(self, region: Region) -> None:
        parents, postorder = _depth_first(region.first_block) if region.first_block else ({}, [])
        blocks = list(parents)
        number = {block: index for index, block in enumerate(blocks)}
        predecessors: list[list[int]] = [[] for _ in blocks]
        for block in blocks:
            for successor in successors_of(block):
                predecessors[number[successor]].append(number[block])
        dominators = immediate_dominators([number[p] if p else 0 for p in parents.values()], predecessors)

        self.order: list[Block] = postorder[::-1]
        """The reachable blocks in reverse postorder."""
        self.parent = {block: blocks[dominators[number[block]]] for block in blocks[1:]}
        """The immediate dominator of every reachable block but the entry."""
        self.children: dict[Block, list[Block]] = {block: [] for block in blocks}
        for block in self.order[1:]:
            self.children[self.parent[block]].append(block)

        sizes = dict.fromkeys(blocks, 1)
        for block in reversed(blocks[1:]):
            sizes[self.parent[block]] += sizes[block]
        self._span = {block: range(sizes[block]) for block in blocks[:1]}
        for block in blocks:
            start = self._span[block].start + 1
            for child in self.children[block]:
                self._span[child] = range(start, start + sizes[child])
                start += sizes[child]

    def dominates(self, above: Block, below: Block) -> bool:
        """Whether every path from the entry to `below` passes `above`. True if there is no path."""
        if below not in self._span:
            return True
        return above in self._span and self._span[below].start in self._span[above]
