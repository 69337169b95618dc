"""Where a variable that is assigned in several blocks needs a block argument, for whoever puts it into SSA form."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ..dialects.dominance import Dominators, Node


def reaching(tree: Dominators[Node], targets: Collection[Node], barriers: Collection[Node]) -> set[Node]:
    """`targets`, and the nodes that reach one without passing a barrier."""
    found, pending = set(targets), list(targets)
    while pending:
        for node in tree.predecessors[pending.pop()]:
            if node not in found and node not in barriers:
                found.add(node)
                pending.append(node)
    return found


def meeting_points(
    tree: Dominators[Node], writers: Collection[Node], readers: Collection[Node]
) -> Iterator[Node]:
    """The blocks where two of its values meet and it is still needed. `readers` read it before they write it."""
    if len(writers) == 1:
        (writer,) = writers
        if all(reader != writer and tree.dominates(writer, reader) for reader in readers):
            return
    live = reaching(tree, readers, barriers=writers)
    pending = list(writers)
    while pending:
        for join in tree.frontiers[pending.pop()]:
            if join in live:
                live.remove(join)
                pending.append(join)
                yield join
