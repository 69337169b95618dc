"""Tree Borrows for one allocation.

Each new reference gets a tag, and a node under the node of the pointer that it was made from. An access is local
to its pointer's node and that node's ancestors, and foreign to every other node. `permissions` says what each of
those does, and when it is UB.

    tree = BorrowTree(size=4)
    shared = tree.retag(None, 0, 4, mutable=False)      # None is the root
    tree.allows(shared, 0, 4, WRITE)                    # False, and nothing changes
    tree.access(None, 0, 4, WRITE)
    tree.access(shared, 0, 4, READ)                     # raises Undefined

It knows nothing of the dialect, so a program generator can ask it too.
"""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from ..errors import Diagnostic, Position
from .fast import pruning
from .fast.states import States, first_states
from .faults import Undefined
from .nodes import Node
from .permissions import CONFLICTED, READ, UNIQUE, WRITE, Event, Kind, State

Ranges: TypeAlias = Sequence[tuple[int, int]]
"""The start and end of each, in order."""


class Tag:
    """What a pointer holds. The tree holds only the node, and so learns when no pointer is left."""

    __slots__ = ("__weakref__", "node", "tree")

    def __init__(self, tree: BorrowTree, node: Node) -> None:
        self.tree = tree
        self.node = node
        node.holder = weakref.ref(self)


class Candidates(NamedTuple):
    """The exposed tags that a pointer cast from an integer may stand for."""

    nodes: list[Node]
    root: bool


class BorrowTree:
    """Offsets are in bytes from the allocation's start, and must be in bounds.

    The root is Unique and local to every access, so it never changes and needs no node.
    """

    __slots__ = ("_prune_at", "_root_exposed", "nodes", "size")

    def __init__(self, size: int) -> None:
        self.size = max(size, 1)
        self.nodes: list[Node] = []
        """Parents come before their children."""
        self._root_exposed = False
        self._prune_at = 3

    def allows(self, tag: Tag | None, start: int, end: int, kind: Kind) -> bool:
        """Whether `access` would succeed. This changes nothing."""
        local = set(tag.node.lineage()) if tag else set[Node]()
        return start == end or all(
            node.allows(kind.local if node in local else kind.foreign, start, end) for node in self.nodes
        )

    def access(
        self, tag: Tag | None, start: int, end: int, kind: Kind, site: Position | None = None, what: str = ""
    ) -> None:
        """`what` names the access in a report, if its kind does not."""
        if start == end:
            return
        pruning.drop_youngest(self.nodes)
        through = ancestor = tag.node if tag else None
        # From the youngest to the oldest, the nodes of one lineage come each before its parent.
        for node in reversed(self.nodes):
            if node is ancestor:
                access = kind.local
                ancestor = node.parent
            else:
                access = kind.foreign
            if access in node.states.harmless or node.states.unchanged_by(access, start, end):
                continue
            event = Event(what or kind.name, site)
            if state := node.undergo(access, start, end, event):
                report = _lacks_permission if access is kind.local else _breaks_protector
                raise report(event, through, node, state)

    def retag(
        self,
        parent: Tag | None,
        start: int,
        end: int,
        *,
        mutable: bool,
        protect: bool = False,
        cells: Ranges = (),
        freeze: bool = True,
        site: Position | None = None,
        time: int = 0,
    ) -> Tag:
        """Make a reference to `start..end`. `cells` are its `UnsafeCell` bytes; a `freeze` type has none."""
        if len(self.nodes) >= self._prune_at:
            self._prune()
        outside, plain, in_cell = first_states(mutable, protect, not freeze)
        if end - start == self.size:
            states = States(self.size, plain, protect)
        else:
            states = States(self.size, outside, protect)
            if start < end and plain != outside:
                states.set(start, end, plain)
        for low, high in cells:
            states.set(low, high, in_cell)

        # The pointee must be readable now. A shared reference leaves its cells alone, as others may be using them.
        if self.nodes:
            read = _without(start, end, cells) if cells and not mutable else ((start, end),)
            for low, high in read:
                self.access(parent, low, high, READ, site, "reborrow")
        node = Node(parent.node if parent else None, states, mutable, protect, site, time)
        self.nodes.append(node)
        return Tag(self, node)

    def unprotect(self, tag: Tag, site: Position | None = None) -> None:
        """End a protector. Its accesses happen once more, since the callee could have made them this late.

        Its descendants do not see them. Older tags saw them the first time, so only younger ones can change.
        """
        node = tag.node
        family = {node}
        for other in self.nodes[self.nodes.index(node) + 1 :]:
            if other.parent in family:
                family.add(other)
                continue
            event = Event("end of a protector", site)
            for start, end, used in node.states.runs(0, self.size):
                kind = WRITE if used.permission is UNIQUE else READ
                if used.accessed and (state := other.undergo(kind.foreign, start, end, event)):
                    raise _breaks_protector(event, node, other, state)
        node.protected = False
        node.states.unprotect()

    def deallocate(self, site: Position | None = None) -> None:
        """It counts as a write of every byte, which only a protector can object to."""
        if any(node.protected for node in self.nodes):
            self.access(None, 0, self.size, WRITE, site, "deallocation")

    def access_exposed(
        self, start: int, end: int, kind: Kind, event: Event, *, root_exposed: bool
    ) -> Candidates:
        """An access through a pointer cast from an integer.

        It may stand for any exposed tag that allows the access. A node undergoes the access only if it is local for
        all of those or foreign for all, so the program gets the benefit of every doubt.
        """
        exposed = (node for node in self.nodes if node.exposed)
        able = [node for node in exposed if all(n.allows(kind.local, start, end) for n in node.lineage())]
        candidates = Candidates(able, root_exposed or self._root_exposed)
        lineages = [set(node.lineage()) for node in able]
        if candidates.root:
            lineages.append(set())
        if not lineages:
            raise Undefined(
                f"{event.what} through a pointer cast from an integer, but no exposed tag allows it"
            )
        surely_local = lineages[0].intersection(*lineages)
        perhaps_local = lineages[0].union(*lineages)
        for node in self.nodes:
            if node in surely_local:
                node.undergo(kind.local, start, end, event)
            elif node not in perhaps_local and (state := node.undergo(kind.foreign, start, end, event)):
                raise _breaks_protector(event, None, node, state)
        return candidates

    def tag_of(self, node: Node) -> Tag:
        """An exposed node may have outlived its pointers."""
        tag = node.holder()
        return tag if isinstance(tag, Tag) else Tag(self, node)

    def catch_up(self, start: int, end: int, kind: Kind, time: int, event: Event) -> None:
        """Apply an access that another thread made at `time` to the tags that existed then."""
        for node in self.nodes:
            if node.born < time:
                node.catch_up(kind, start, end, event)

    def _prune(self) -> None:
        pruning.drop_youngest(self.nodes)
        if len(self.nodes) >= self._prune_at:
            self.nodes, exposes_root, self._prune_at = pruning.prune(self.nodes)
            self._root_exposed |= exposes_root


def _without(start: int, end: int, holes: Ranges) -> Ranges:
    rest: list[tuple[int, int]] = []
    for low, high in (*holes, (end, end)):
        if start < low:
            rest.append((start, low))
        start = high
    return rest


def _own_origin(through: Node | None) -> list[Diagnostic]:
    return [through.origin("the pointer's tag is that of")] if through else []


def _lacks_permission(event: Event, through: Node | None, node: Node, state: State) -> Undefined:
    notes = _own_origin(through)
    if node is not through:
        notes.append(node.origin("it derives from"))
    if state.cause:
        verb = "was barred from writing" if state.permission is CONFLICTED else f"became {state.permission}"
        notes.append(Diagnostic.note(f"it {verb} by this {state.cause.what}", state.cause.site))
    return Undefined(f"aliasing violation: {event.what} through a tag that is {state.permission}", *notes)


def _breaks_protector(event: Event, through: Node | None, node: Node, state: State) -> Undefined:
    notes = [*_own_origin(through), node.origin("the protected tag is that of")]
    if node.lent:
        problem = f"{event.what} of a running call's moved argument or destination"
    else:
        problem = (
            f"this {event.what} would invalidate a {state.permission} reference "
            "that is protected while its function runs"
        )
    return Undefined(f"aliasing violation: {problem}", *notes)
