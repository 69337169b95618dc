"""One reference in a borrow tree: its tag, and its permission for each byte."""

from __future__ import annotations

import weakref
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..errors import Diagnostic, Position
from .permissions import (
    ACCESSES,
    CELL,
    FOREIGN_READ,
    LOCAL_READ,
    LOCAL_WRITE,
    RESERVED,
    UNIQUE,
    Permission,
    transition,
)
from .ranges import RangeMap

if TYPE_CHECKING:
    from .borrows import BorrowTree


class Event(NamedTuple):
    """An access, as a report names it."""

    what: str
    site: Position | None


class State(NamedTuple):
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
        "lent",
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
    states: RangeMap[State]
    start: int
    end: int
    mutable: bool
    protected: bool
    exposed: bool
    """A pointer with this tag was cast to an integer."""
    lent: bool
    """It stands for a place that a callee has in place."""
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

    def keeps_readable(self, start: int, end: int) -> bool:
        """Whether the retag read these bytes, and a protector has guarded them since."""
        return self.protected and self.start <= start and end <= self.end

    def undergo(self, access: int, start: int, end: int, event: Event | None) -> State | None:
        """Give the state that forbids an access, if any. With no event, change nothing."""
        protected = self.protected
        if access == LOCAL_READ and self.keeps_readable(start, end):
            return None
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
                self.states.set(low, high, State(after, accessed, cause))
                self.harmless &= _HARMLESS[after, protected, accessed]
                changed = True
        if changed and len(self.states.values) < 4:
            self.summarise()
        return None

    def catch_up(self, write: bool, start: int, end: int, event: Event) -> None:
        """Undergo another thread's access, of bytes that only the retag can have marked as accessed."""
        for low, high, (permission, _, _) in self.states.pieces(start, end):
            after = transition(permission, FOREIGN_READ + write, self.protected, False)
            if after is not None and after is not permission:
                self.states.set(low, high, State(after, False, event))
                self.harmless &= _HARMLESS[after, self.protected, False]
                self.end = self.start if write else self.end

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
                    self.states.set(start, end, State(state.permission, False, cause))
        self.parent = parent.parent
        self.summarise()

    def origin(self, role: str) -> Diagnostic:
        if self.lent:
            return Diagnostic.note(f"{role} a moved argument or the destination of this call", self.site)
        kind = "mutable" if self.mutable else "shared"
        return Diagnostic.note(f"{role} a {kind} reference, made here", self.site)


def protector_of(tag: Tag, offset: int) -> Node | None:
    """The outermost protected ancestor that lays claim to a byte."""
    found, node = None, tag.node
    while node is not None:
        if node.protected and node.states.at(offset).permission is not CELL:
            found = node
        node = node.parent
    return found
