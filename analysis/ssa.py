"""Cytron's construction of SSA form, for variables and blocks of any kind.

First `meeting_points` or `iterated_frontier` says which blocks take a variable as an argument. Then `Definitions`
walks the dominator tree, and says which of its values each use sees.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Container, Hashable, Iterator
from operator import itemgetter
from typing import Generic, TypeVar

from ..dialects.dominance import Dominators, Node

Variable = TypeVar("Variable", bound=Hashable)
Definition = TypeVar("Definition")


def reaching(tree: Dominators[Node], targets: Collection[Node], barriers: Collection[Node]) -> set[Node]:
    """`targets`, and the nodes that reach one without passing a barrier."""
    found, pending = set(targets), list(targets)
    while pending:
        for node in tree.predecessors[pending.pop()]:
            if node not in found and node not in barriers:
                found.add(node)
                pending.append(node)
    return found


def iterated_frontier(
    tree: Dominators[Node], writers: Collection[Node], within: Container[Node] | None = None
) -> list[Node]:
    """The blocks where two values of a variable that these write can meet."""
    found: dict[Node, None] = {}
    pending = list(writers)
    while pending:
        for join in tree.frontiers[pending.pop()]:
            if join not in found and (within is None or join in within):
                found[join] = None
                pending.append(join)
    return list(found)


def meeting_points(
    tree: Dominators[Node], writers: Collection[Node], readers: Collection[Node]
) -> list[Node]:
    """The blocks where two of its values meet and it is still needed. `readers` read it before they write it."""
    if len(writers) == 1:
        (writer,) = writers
        if all(reader != writer and tree.dominates(writer, reader) for reader in readers):
            return []
    return iterated_frontier(tree, writers, within=reaching(tree, readers, barriers=writers))


class Definitions(Generic[Variable, Definition]):
    """What each variable holds during a walk of a dominator tree, and what it held at any time of that walk."""

    def __init__(self) -> None:
        self.time = 0
        self._history: dict[Variable, list[tuple[int, Definition | None]]] = {}
        self._hidden: list[tuple[Variable, Definition | None]] = []

    def walk(self, tree: Dominators[Node]) -> Iterator[Node]:
        """The blocks in preorder. Each sees only what was defined in those that dominate it."""
        pending = [(tree.order[0], self.mark())]
        while pending:
            node, mark = pending.pop()
            self.rewind(mark)
            yield node
            pending += [(child, self.mark()) for child in reversed(tree.children[node])]

    def define(self, variable: Variable, definition: Definition) -> None:
        self._hidden.append((variable, self.current(variable)))
        self._record(variable, definition)

    def current(self, variable: Variable) -> Definition | None:
        history = self._history.get(variable)
        return history[-1][1] if history else None

    def at(self, variable: Variable, time: int) -> Definition | None:
        if (history := self._history.get(variable)) is None:
            return None
        later = bisect_right(history, time, key=itemgetter(0))
        return history[later - 1][1] if later else None

    def mark(self) -> int:
        return len(self._hidden)

    def rewind(self, mark: int) -> None:
        """Undo what was defined since the mark."""
        while len(self._hidden) > mark:
            self._record(*self._hidden.pop())

    def _record(self, variable: Variable, definition: Definition | None) -> None:
        self.time += 1
        self._history.setdefault(variable, []).append((self.time, definition))
