"""Keeps a borrow tree small, since each access visits all of it.

A node matters while a pointer has its tag, while it is protected, and once it is exposed. Any other node is
dropped if it has no children. If it has one, the child takes over its restrictions and its place, so a loop that
reborrows from its last reborrow leaves no chain.
"""

from __future__ import annotations

from typing import NamedTuple

from ..nodes import Node
from ..permissions import RESERVED, UNIQUE, Event, State

_EXPOSED_TAGS_KEPT = 32
"""Older ones expose their parents instead. That allows more, and keeps loops of casts linear."""


class Pruned(NamedTuple):
    nodes: list[Node]
    exposes_root: bool
    next_at: int
    """The number of nodes at which to prune again."""


def drop_youngest(nodes: list[Node]) -> None:
    """Most tags die in the reverse order of their births, and need no search."""
    while nodes:
        youngest = nodes[-1]
        if youngest.protected or youngest.exposed or youngest.holder() is not None:
            return
        nodes.pop()


def prune(nodes: list[Node]) -> Pruned:
    """`nodes` has parents before their children, and so does the result."""
    children_of: dict[Node | None, list[Node]] = {}
    kept: list[Node] = []
    exposed_count = 0
    exposes_root = False
    for node in reversed(nodes):
        children = children_of.get(node, ())
        is_unused = node.holder() is None and not node.protected
        if node.exposed:
            exposed_count += 1
            if is_unused and not children and exposed_count > _EXPOSED_TAGS_KEPT:
                if node.parent:
                    node.parent.exposed = True
                else:
                    exposes_root = True
                continue
        elif is_unused and not children:
            continue
        elif is_unused and len(children) == 1 and not children[0].protected:
            _take_over(children[0], node)
            children_of.setdefault(node.parent, []).append(children[0])
            continue
        children_of.setdefault(node.parent, []).append(node)
        kept.append(node)
    return Pruned(kept[::-1], exposes_root, next_at=len(kept) * 5 // 4 + 3)


def _take_over(child: Node, parent: Node) -> None:
    """Every access is the same to both, so together they act as the greater of their permissions."""
    states = parent.states
    # Another thread's write between their births would disable the parent, unless the byte is in a cell.
    if all(state.permission >= RESERVED for state in states.values):
        child.born = parent.born
    made_shared = Event("reborrow of the shared reference", parent.site)
    for low, high, state in states.runs(0, states.size):
        for start, end, own in child.states.runs(low, high):
            if state.permission > own.permission:
                cause = state.cause or (made_shared if state.permission > UNIQUE else None)
                child.states.set(start, end, State(state.permission, cause=cause))
    child.parent = parent.parent
