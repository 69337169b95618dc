"""The state machine of Tree Borrows: what one access does to one tag's permission for one byte."""

from __future__ import annotations

from enum import IntEnum
from typing import Final, NamedTuple

from ..errors import Position


class Permission(IntEnum):
    """In order of restriction: a tag acts on its descendants as the greater of the two would alone."""

    CELL = 0
    RESERVED_IM = 1
    RESERVED = 2
    CONFLICTED = 3
    """Reserved, and read by another while protected."""
    UNIQUE = 4
    FROZEN = 5
    DISABLED = 6

    def __str__(self) -> str:
        special = {Permission.RESERVED_IM: "ReservedIM", Permission.CONFLICTED: "Reserved (conflicted)"}
        return special.get(self, self.name.capitalize())


CELL, RESERVED_IM, RESERVED, CONFLICTED, UNIQUE, FROZEN, DISABLED = Permission


class Access(IntEnum):
    """An access is local to its own tag and that tag's ancestors, and foreign to all others."""

    LOCAL_READ = 0
    LOCAL_WRITE = 1
    FOREIGN_READ = 2
    FOREIGN_WRITE = 3


LOCAL_READ, LOCAL_WRITE, FOREIGN_READ, FOREIGN_WRITE = Access


class Kind(NamedTuple):
    """Reading or writing, and what that is to each tag."""

    name: str
    local: Access
    foreign: Access


READ = Kind("read", LOCAL_READ, FOREIGN_READ)
WRITE = Kind("write", LOCAL_WRITE, FOREIGN_WRITE)


class Event(NamedTuple):
    """An access, as a report names it."""

    what: str
    site: Position | None


class State(NamedTuple):
    """What one tag may do with one byte."""

    permission: Permission
    accessed: bool = False
    """Whether the tag has used the byte. Only a protector cares, so only protected tags record it."""
    cause: Event | None = None
    """What took permission away."""


UB: Final = None

# fmt: off
_TABLE: dict[Permission, tuple[Permission | None, ...]] = {
    #             local read   local write  foreign read  foreign write
    RESERVED:    (RESERVED,    UNIQUE,      RESERVED,     DISABLED),
    CONFLICTED:  (CONFLICTED,  UNIQUE,      CONFLICTED,   DISABLED),
    RESERVED_IM: (RESERVED_IM, UNIQUE,      RESERVED_IM,  RESERVED_IM),
    UNIQUE:      (UNIQUE,      UNIQUE,      FROZEN,       DISABLED),
    FROZEN:      (FROZEN,      UB,          FROZEN,       DISABLED),
    DISABLED:    (UB,          UB,          DISABLED,     DISABLED),
    CELL:        (CELL,        CELL,        CELL,         CELL),
}
_WHILE_PROTECTED: dict[tuple[Permission, Access], Permission | None] = {
    (RESERVED, FOREIGN_READ): CONFLICTED,
    (CONFLICTED, LOCAL_WRITE): UB,
    (UNIQUE, FOREIGN_READ): UB,
}
# fmt: on


def transition(permission: Permission, access: Access, protected: bool, accessed: bool) -> Permission | None:
    """The permission after an access, or None if the access is UB."""
    after = _TABLE[permission][access]
    if not protected:
        return after
    if after is DISABLED and accessed:
        return UB
    return _WHILE_PROTECTED.get((permission, access), after)


def state_after(state: State, access: Access, protected: bool, event: Event | None = None) -> State | None:
    """The same object if the access changes nothing, or None if it is UB."""
    permission = transition(state.permission, access, protected, state.accessed)
    if permission is None:
        return UB
    is_local = access in (LOCAL_READ, LOCAL_WRITE)
    # A protector lays claim to the bytes that its tag uses, but for those in a cell.
    accessed = state.accessed or (protected and is_local and permission is not CELL)
    if permission is state.permission:
        return state if accessed == state.accessed else State(permission, accessed, state.cause)
    return State(permission, accessed, None if is_local else event)


def first_state(*, mutable: bool, protected: bool, in_cell: bool, in_pointee: bool) -> State:
    """What a new reference may do with a byte. Making it reads its pointee, but for the bytes that become Cell."""
    if not mutable:
        permission = CELL if in_cell else FROZEN
    else:
        permission = RESERVED_IM if in_cell and not protected else RESERVED
    return State(permission, accessed=protected and in_pointee and permission is not CELL)
