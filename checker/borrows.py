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
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..errors import Diagnostic, Position
from .faults import Undefined
from .permissions import (
    ACCESSES,
    CELL,
    CONFLICTED,
    FOREIGN_READ,
    LOCAL_READ,
    LOCAL_WRITE,
    RESERVED,
    UNIQUE,
    Permission,
    initial,
    transition,
)
from .ranges import RangeMap

Ranges = Sequence[tuple[int, int]]


class Event(NamedTuple):
    """An access, as a report names it."""

    what: str
    site: Position | None


class _State(NamedTuple):
    permission: Permission
    accessed: bool
    """Only a protector cares, so only protected tags record it."""
    cause: Event | None = None
    """What took permission away."""


def _harmless(permission: Permission, protected: bool, accessed: bool) -> int:
    """A bit for each kind of access that changes nothing."""
    marks = protected and not accessed and permission is not CELL
    return sum(
        1 << access
        for access in ACCESSES
        if transition(permission, access, protected, accessed) is permission
        and not (marks and access < FOREIGN_READ)
    )


_HARMLESS = {(p, q, a): _harmless(p, q, a) for p in Permission for q in (False, True) for a in (False, True)}


class Tag:
    """What a pointer holds. The tree holds only the node, and so learns when no pointer is left."""

    __slots__ = ("__weakref__", "node", "tree")

    def __init__(self, tree: BorrowTree, node: Node) -> None:
        self.tree = tree
        self.node = node


class Node:
    """One reference's place in the tree, and its permission for each byte of the allocation."""

    __slots__ = (
        "born",
        "end",
        "exposed",
        "harmless",
        "mutable",
        "parent",
        "protected",
        "site",
        "start",
        "states",
        "tag",
    )
    parent: Node | None
    tag: weakref.ref[Tag]
    states: RangeMap[_State]
    start: int
    end: int
    mutable: bool
    protected: bool
    exposed: Tag | None
    """The tag itself, once a cast to an integer has let it outlive its pointers."""
    born: int
    site: Position | None
    harmless: int
    """The kinds of access known to change no byte's state."""

    def lineage(self) -> Iterator[Node]:
        node = self
        while node is not None:
            yield node
            node = node.parent

    def summarise(self) -> None:
        harmless = 15
        for permission, accessed, _ in self.states.values:
            harmless &= _HARMLESS[permission, self.protected, accessed]
        self.harmless = harmless

    def undergo(self, access: int, start: int, end: int, event: Event | None) -> _State | None:
        """Give the state that forbids an access, if any. With no event, change nothing."""
        protected = self.protected
        if access == LOCAL_READ and protected and self.start <= start and end <= self.end:
            return None  # The retag read these bytes, and the protector has kept them readable.
        changed = False
        for low, high, state in self.states.pieces(start, end):
            permission, accessed, cause = state
            if _HARMLESS[permission, protected, accessed] >> access & 1:
                continue
            after = transition(permission, access, protected, accessed)
            if after is None:
                return state
            if event is not None:
                if access >= FOREIGN_READ:
                    cause = event
                elif access == LOCAL_WRITE:
                    accessed, cause = protected, None
                else:
                    accessed = protected
                self.states.set(low, high, _State(after, accessed, cause))
                self.harmless &= _HARMLESS[after, protected, accessed]
                changed = True
        if changed and len(self.states.values) < 4:
            self.summarise()
        return None

    def absorb(self, parent: Node) -> None:
        """Stand in for a parent that no pointer holds and that has no other child."""
        states = parent.states
        if all(state.permission >= RESERVED for state in states.values):
            self.born = parent.born
        made = Event("reborrow of the shared reference", parent.site)
        for low, high, state in states.pieces(0, states.size):
            for start, end, own in self.states.pieces(low, high):
                if state.permission > own.permission:
                    cause = state.cause or (made if state.permission > UNIQUE else None)
                    self.states.set(start, end, _State(state.permission, False, cause))
        self.parent = parent.parent
        self.summarise()

    def origin(self, role: str) -> Diagnostic:
        kind = "mutable" if self.mutable else "shared"
        return Diagnostic.note(f"{role} a {kind} reference, made here", self.site)


class BorrowTree:
    """Offsets are in bytes from the allocation's start, and must be in bounds.

    The root is Unique and local to every access, so it never changes and needs no node.
    """

    __slots__ = ("_collect_at", "nodes", "size")

    def __init__(self, size: int) -> None:
        self.size = max(size, 1)
        self.nodes: list[Node] = []
        """Parents come before their children."""
        self._collect_at = 3

    def allows(self, tag: Tag | None, start: int, end: int, *, write: bool) -> bool:
        """Whether `access` would succeed. This changes nothing."""
        return start == end or self._visit(tag and tag.node, start, end, write, None) is None

    def allows_retag(
        self, parent: Tag | None, start: int, end: int, *, mutable: bool, cells: Ranges = ()
    ) -> bool:
        """Whether `retag` would succeed. This changes nothing."""
        return all(self.allows(parent, *part, write=False) for part in _read_by(start, end, mutable, cells))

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
        if self.nodes and start < end:
            self._perform(
                tag and tag.node, start, end, write, Event(what or ("write" if write else "read"), site)
            )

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
        states = RangeMap(self.size, _State(initial(mutable, not freeze, protect), False))
        if start < end:
            if self.nodes:
                for low, high in _read_by(start, end, mutable, cells):
                    self._perform(parent and parent.node, low, high, False, Event("reborrow", site))
            if protect or not freeze:
                states.set(start, end, _State(initial(mutable, False, protect), protect))
            for low, high in cells:
                states.set(low, high, _State(initial(mutable, True, protect), protect and mutable))
        node = Node()
        tag = Tag(self, node)
        node.parent, node.tag, node.states = parent and parent.node, weakref.ref(tag), states
        node.start, node.end, node.mutable, node.protected = start, end, mutable, protect
        node.exposed, node.born, node.site = None, time, site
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
    ) -> list[Tag | None]:
        """Access through whichever exposed tags could, changing only what all would. Gives those tags."""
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
        return [*(node.exposed for node in able), *[None] * root_exposed]

    def catch_up(self, start: int, end: int, write: bool, time: int, event: Event) -> None:
        """Apply an access that another thread made at `time` to the tags that existed then."""
        for node in self.nodes:
            if node.born < time:
                # Only the retag can have marked these bytes: a real access would have been a conflict.
                for low, high, (permission, _, _) in node.states.pieces(start, end):
                    after = transition(permission, FOREIGN_READ + write, node.protected, False)
                    if after is not None and after is not permission:
                        node.states.set(low, high, _State(after, False, event))
                        node.harmless &= _HARMLESS[after, node.protected, False]
                        node.end = node.start if write else node.end

    def _visit(
        self, through: Node | None, start: int, end: int, write: bool, event: Event | None
    ) -> tuple[Node, _State, bool] | None:
        ancestor = through
        for node in reversed(self.nodes):
            local = node is ancestor
            if local:
                ancestor = node.parent
            access = write if local else write + FOREIGN_READ
            if not node.harmless >> access & 1 and (state := node.undergo(access, start, end, event)):
                return node, state, local
        return None

    def _perform(self, through: Node | None, start: int, end: int, write: bool, event: Event) -> None:
        if refusal := self._visit(through, start, end, write, event):
            node, state, local = refusal
            raise _violation(event, through, node, state, local=local)

    def _drop_youngest(self) -> None:
        """Most tags die in the reverse order of their births, and need no search."""
        nodes = self.nodes
        while nodes and nodes[-1].tag() is None and not nodes[-1].protected:
            nodes.pop()

    def _collect(self) -> None:
        children: dict[Node | None, list[Node]] = {}
        kept: list[Node] = []
        for node in reversed(self.nodes):
            heirs = children.get(node, ())
            if node.tag() is None and not node.protected:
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


def protector_of(tag: Tag, offset: int) -> Node | None:
    """The outermost protected ancestor that lays claim to a byte."""
    found, node = None, tag.node
    while node is not None:
        if node.protected and node.states.at(offset).permission is not CELL:
            found = node
        node = node.parent
    return found


def _read_by(start: int, end: int, mutable: bool, cells: Ranges) -> Ranges:
    """A retag reads all but the bytes that become Cell."""
    if mutable or not cells:
        return ((start, end),)
    edges = [start, *(edge for cell in cells for edge in cell), end]
    return [(low, high) for low, high in zip(edges[::2], edges[1::2], strict=True) if low < high]


def _violation(event: Event, through: Node | None, node: Node, state: _State, *, local: bool) -> Undefined:
    notes = [through.origin("the pointer's tag is that of")] if through else []
    if not local:
        notes.append(node.origin("the protected tag is that of"))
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
