"""A body's control flow: dominators, loops, and the blocks where a local's values meet."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property

from ...dialects.dominance import immediate_dominators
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


class Flow:
    """It leaves out the blocks that the entry does not reach."""

    def __init__(self, blocks: list[Block]) -> None:
        self.successors = [successors_of(terminator) for _, terminator in blocks]
        self.predecessors: list[list[BlockId]] = [[] for _ in blocks]
        """With one entry for each edge."""
        parents, postorder = self._search()
        self.order = postorder[::-1]
        for block in self.order:
            for successor in self.successors[block]:
                self.predecessors[successor].append(block)

        preorder = list(parents)
        number = {block: index for index, block in enumerate(preorder)}
        dominators = immediate_dominators(
            [number[parent] for parent in parents.values()],
            [[number[p] for p in self.predecessors[block]] for block in preorder],
        )
        self._dominator = {block: preorder[dominators[number[block]]] for block in preorder}
        self.children: list[list[BlockId]] = [[] for _ in blocks]
        """In the dominator tree."""
        for block in self.order[1:]:
            self.children[self._dominator[block]].append(block)

    def _search(self) -> tuple[dict[BlockId, BlockId], list[BlockId]]:
        parents = {0: 0}
        postorder: list[BlockId] = []
        stack = [(0, reversed(self.successors[0]))]
        while stack:
            block, pending = stack[-1]
            for successor in pending:
                if successor not in parents:
                    parents[successor] = block
                    stack.append((successor, reversed(self.successors[successor])))
                    break
            else:
                postorder.append(stack.pop()[0])
        return parents, postorder

    @cached_property
    def _subtrees(self) -> dict[BlockId, range]:
        """Each block's descendants in the dominator tree, as a range of their numbers in preorder."""
        sizes = dict.fromkeys(self.order, 1)
        for block in reversed(self.order[1:]):
            sizes[self._dominator[block]] += sizes[block]
        subtrees = {0: range(sizes[0])}
        for block in self.order:
            start = subtrees[block].start + 1
            for child in self.children[block]:
                subtrees[child] = range(start, start + sizes[child])
                start += sizes[child]
        return subtrees

    @cached_property
    def _frontiers(self) -> dict[BlockId, list[BlockId]]:
        frontiers: dict[BlockId, list[BlockId]] = {block: [] for block in self.order}
        for join in self.order:
            for block in self.predecessors[join]:
                while block != self._dominator[join] and frontiers[block][-1:] != [join]:
                    frontiers[block].append(join)
                    block = self._dominator[block]
        return frontiers

    def dominates(self, above: BlockId, below: BlockId) -> bool:
        return self._subtrees[below].start in self._subtrees[above]

    def meeting_points(self, writers: Collection[BlockId], readers: Collection[BlockId]) -> Iterator[BlockId]:
        """The blocks that take a local as an argument. `readers` read it before they write it."""
        if len(writers) == 1:
            (writer,) = writers
            if all(reader != writer and self.dominates(writer, reader) for reader in readers):
                return
        live = self._reaching(readers, barriers=writers)
        pending = list(writers)
        while pending:
            for join in self._frontiers[pending.pop()]:
                if join in live:
                    live.remove(join)
                    pending.append(join)
                    yield join

    def back_edges_around(self, block: BlockId) -> list[tuple[BlockId, BlockId]]:
        """Those of the innermost loop that holds `block`."""
        header = block
        while header != 0:
            latches = [latch for latch in self.predecessors[header] if self.dominates(header, latch)]
            if latches and block in self._reaching(set(latches) - {header}, barriers={header}) | {header}:
                return [(latch, header) for latch in latches]
            header = self._dominator[header]
        return []

    def _reaching(self, targets: Collection[BlockId], barriers: Collection[BlockId]) -> set[BlockId]:
        """`targets`, and the blocks that reach one without passing a barrier."""
        found, pending = set(targets), list(targets)
        while pending:
            for block in self.predecessors[pending.pop()]:
                if block not in found and block not in barriers:
                    found.add(block)
                    pending.append(block)
        return found
