"""Tree Borrows for one allocation. It knows nothing of the dialect, so a program generator can ask it too.

    tree = BorrowTree(size=4)
    shared = tree.retag(None, 0, 4, mutable=False)      # None is the root
    tree.allows(shared, 0, 4, write=True)               # False, and nothing changes
    tree.access(None, 0, 4, write=True)
    tree.access(shared, 0, 4, write=False)              # raises Undefined

A tag is collected once no Python object refers to it, so long loops keep the tree small.
"""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from itertools import product

from ..errors import Diagnostic, Position
from .faults import Undefined
from .permissions import (
    CONFLICTED,
    FOREIGN_READ,
    UNIQUE,
    initial,
)
from .ranges import RangeMap
from .tags import Event, Node, State, Tag

Ranges = Sequence[tuple[int, int]]

_EXPOSED_TAGS_KEPT = 32
"""Older ones expose their parents instead. That allows more, and keeps loops of casts linear."""

_FIRST_STATES = {
    (mutable, protect, freeze): (
        State(initial(mutable, not freeze, protect), False),
        State(initial(mutable, False, protect), protect),
        State(initial(mutable, True, protect), protect and mutable),
    )
    for mutable, protect, freeze in product((False, True), repeat=3)
}
"""For the bytes outside the pointee, its ordinary bytes, and its `UnsafeCell` bytes."""


class BorrowTree:
    """Offsets are in bytes from the allocation's start, and must be in bounds.

    The root is Unique and local to every access, so it never changes and needs no node.
    """

    __slots__ = ("_collect_at", "nodes", "root_exposed", "size")

    def __init__(self, size: int) -> None:
        self.size = max(size, 1)
        self.nodes: list[Node] = []
        """Parents come before their children."""
        self.root_exposed = False
        self._collect_at = 3

    def allows(self, tag: Tag | None, start: int, end: int, *, write: bool) -> bool:
        """Whether `access` would succeed. This changes nothing."""
        return start == end or self._visit(tag and tag.node, start, end, write, None) is None

    def access(
        self,
        tag: Tag | None,
        start: int,
        end: int,
        *,
        write: bool,
        site: Position | None = None,
        what: str = "",
    ) -> None:
        self._drop_youngest()
        if start < end:
            self._perform(tag and tag.node, start, end, write, what or ("write" if write else "read"), site)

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
        """Make a reference to `start..end`. `cells` are its `UnsafeCell` bytes, in order."""
        self._drop_youngest()
        if len(self.nodes) >= self._collect_at:
            self._collect()
        lazy, plain, cell = _FIRST_STATES[mutable, protect, freeze]
        whole = end - start == self.size
        states = RangeMap(self.size, plain if whole else lazy)
        if start < end:
            if self.nodes:
                for low, high in _read_by(start, end, mutable, cells):
                    self._perform(parent and parent.node, low, high, False, "reborrow", site)
            if not whole and plain != lazy:
                states.set(start, end, plain)
            for low, high in cells:
                states.set(low, high, cell)
        node = Node()
        tag = Tag(self, node)
        node.parent, node.tag, node.states = parent and parent.node, weakref.ref(tag), states
        node.start, node.end, node.mutable, node.protected = start, end, mutable, protect
        node.exposed, node.lent, node.born, node.site = False, False, time, site
        node.summarise()
        self.nodes.append(node)
        return tag

    def unprotect(self, tag: Tag, site: Position | None = None) -> None:
        """End a protector: its accesses happen once more, unseen by its descendants.

        Older tags saw those accesses the first time, so only younger ones can change.
        """
        node, event = tag.node, Event("end of a protector", site)
        family = {node}
        for other in self.nodes[self.nodes.index(node) + 1 :]:
            if other.parent in family:
                family.add(other)
                continue
            for start, end, (permission, accessed, _) in node.states.pieces(0, self.size):
                if accessed and (
                    state := other.undergo(FOREIGN_READ + (permission is UNIQUE), start, end, event)
                ):
                    raise _violation(event, node, other, state, local=False)
        node.protected = False
        node.summarise()

    def deallocate(self, site: Position | None = None) -> None:
        if any(node.protected for node in self.nodes):
            self.access(None, 0, self.size, write=True, site=site, what="deallocation")

    def access_exposed(
        self, start: int, end: int, write: bool, root_exposed: bool, event: Event
    ) -> list[Node | None]:
        """Access through whichever exposed tags could, changing only what all would. Gives those tags."""
        root_exposed |= self.root_exposed
        able = [
            node
            for node in self.nodes
            if node.exposed and not any(n.undergo(write, start, end, None) for n in node.lineage())
        ]
        if not able and not root_exposed:
            raise Undefined(
                f"{event.what} through a pointer cast from an integer, but no exposed tag allows it"
            )
        lineages = [set(node.lineage()) for node in able] + [set[Node]()] * root_exposed
        local, perhaps_local = lineages[0].intersection(*lineages), lineages[0].union(*lineages)
        for node in self.nodes:
            if node in local or node not in perhaps_local:
                access = write + (0 if node in local else FOREIGN_READ)
                if state := node.undergo(access, start, end, event):
                    raise _violation(event, None, node, state, local=False)
        return [*able, *[None] * root_exposed]

    def tag_of(self, node: Node) -> Tag:
        """An exposed node may have outlived its pointers."""
        tag = node.tag() or Tag(self, node)
        node.tag = weakref.ref(tag)
        return tag

    def catch_up(self, start: int, end: int, write: bool, time: int, event: Event) -> None:
        """Apply an access that another thread made at `time` to the tags that existed then."""
        for node in self.nodes:
            if node.born < time:
                node.catch_up(write, start, end, event)

    def _visit(
        self, through: Node | None, start: int, end: int, write: bool, event: Event | None
    ) -> tuple[Node, State, bool] | None:
        ancestor = through
        for node in reversed(self.nodes):
            local = node is ancestor
            if local:
                ancestor = node.parent
            access = write if local else write + FOREIGN_READ
            if not node.harmless >> access & 1 and (state := node.undergo(access, start, end, event)):
                return node, state, local
        return None

    def _is_harmless(self, through: Node | None, start: int, end: int, write: bool) -> bool:
        """Most accesses change nothing, as the nodes' summaries show."""
        for node in reversed(self.nodes):
            if node is through:
                through = node.parent
                if not (node.harmless >> write & 1 or (not write and node.keeps_readable(start, end))):
                    return False
            elif not node.harmless >> write + FOREIGN_READ & 1:
                return False
        return True

    def _perform(
        self, through: Node | None, start: int, end: int, write: bool, what: str, site: Position | None
    ) -> None:
        if self._is_harmless(through, start, end, write):
            return
        event = Event(what, site)
        if refusal := self._visit(through, start, end, write, event):
            node, state, local = refusal
            raise _violation(event, through, node, state, local=local)

    def _drop_youngest(self) -> None:
        """Most tags die in the reverse order of their births, and need no search."""
        nodes = self.nodes
        while nodes and nodes[-1].tag() is None and not (nodes[-1].protected or nodes[-1].exposed):
            nodes.pop()

    def _collect(self) -> None:
        children: dict[Node | None, list[Node]] = {}
        kept: list[Node] = []
        exposed = 0
        for node in reversed(self.nodes):
            heirs, unheld = children.get(node, ()), node.tag() is None and not node.protected
            exposed += node.exposed
            if node.exposed and unheld and not heirs and exposed > _EXPOSED_TAGS_KEPT:
                if node.parent:
                    node.parent.exposed = True
                else:
                    self.root_exposed = True
                continue
            if unheld and not node.exposed:
                if not heirs:
                    continue
                if len(heirs) == 1 and not heirs[0].protected:
                    heirs[0].absorb(node)
                    children.setdefault(node.parent, []).append(heirs[0])
                    continue
            children.setdefault(node.parent, []).append(node)
            kept.append(node)
        self.nodes = kept[::-1]
        self._collect_at = len(kept) * 5 // 4 + 3


def _read_by(start: int, end: int, mutable: bool, cells: Ranges) -> Ranges:
    """A retag reads all but the bytes that become Cell."""
    if mutable or not cells:
        return ((start, end),)
    edges = [start, *(edge for cell in cells for edge in cell), end]
    return [(low, high) for low, high in zip(edges[::2], edges[1::2], strict=True) if low < high]


def _violation(event: Event, through: Node | None, node: Node, state: State, *, local: bool) -> Undefined:
    notes = [through.origin("the pointer's tag is that of")] if through else []
    if not local:
        notes.append(node.origin("the protected tag is that of"))
        if node.lent:
            return Undefined(
                f"aliasing violation: {event.what} of a running call's moved argument or destination", *notes
            )
        return Undefined(
            f"aliasing violation: this {event.what} would invalidate a {state.permission} reference "
            "that is protected while its function runs",
            *notes,
        )
    if node is not through:
        notes.append(node.origin("it derives from"))
    if state.cause:
        verb = "was barred from writing" if state.permission is CONFLICTED else f"became {state.permission}"
        notes.append(Diagnostic.note(f"it {verb} by this {state.cause.what}", state.cause.site))
    return Undefined(f"aliasing violation: {event.what} through a tag that is {state.permission}", *notes)
