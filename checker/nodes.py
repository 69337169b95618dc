"""One reference in a borrow tree, and what an access does to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ..errors import Diagnostic, Position
from .fast.states import States
from .permissions import CELL, Access, Event, Kind, State, state_after, transition


@dataclass(slots=True, eq=False)
class Node:
    parent: Node | None
    """None is the root, which stands for the allocation itself."""
    states: States
    mutable: bool
    protected: bool
    """It is an argument of a call that is still running."""
    site: Position | None
    born: int
    """When it was made, on the timeline that threads share."""
    exposed: bool = False
    """A pointer with its tag was cast to an integer."""
    lent: bool = False
    """It stands for a moved argument or a destination, which a callee may use in place."""
    holder: Callable[[], object] = field(init=False)
    """Gives the tag, or None once no pointer has it."""

    def lineage(self) -> Iterator[Node]:
        """Itself, then its ancestors."""
        node = self
        while node is not None:
            yield node
            node = node.parent

    def allows(self, access: Access, start: int, end: int) -> bool:
        runs = self.states.runs(start, end)
        return all(state_after(state, access, self.protected) is not None for _, _, state in runs)

    def undergo(self, access: Access, start: int, end: int, event: Event) -> State | None:
        """Apply an access. If a byte's state forbids it, stop there and give that state."""
        for low, high, state in self.states.runs(start, end):
            after = state_after(state, access, self.protected, event)
            if after is None:
                return state
            if after is not state:
                self.states.set(low, high, after)
        return None

    def catch_up(self, kind: Kind, start: int, end: int, event: Event) -> None:
        """Undergo another thread's access, which is never UB at this point.

        Between threads, making a reference is no access. So a protector has no claim yet to bytes that only its
        retag has read, and `races` has dealt with those that the thread really used.
        """
        for low, high, state in self.states.runs(start, end):
            permission = transition(state.permission, kind.foreign, self.protected, accessed=False)
            if permission is not None and permission is not state.permission:
                self.states.set(low, high, State(permission, cause=event))

    def protector_of(self, offset: int) -> Node | None:
        """Of itself and its ancestors, the outermost that is protected and lays claim to a byte."""
        found = None
        node = self
        while node is not None:
            if node.protected and node.states.at(offset).permission is not CELL:
                found = node
            node = node.parent
        return found

    def origin(self, role: str) -> Diagnostic:
        if self.lent:
            return Diagnostic.note(f"{role} a moved argument or the destination of this call", self.site)
        kind = "mutable" if self.mutable else "shared"
        return Diagnostic.note(f"{role} a {kind} reference, made here", self.site)
