"""The state machine of Tree Borrows: what one access does to one tag's permission for one byte."""

from __future__ import annotations

from enum import IntEnum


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

# An access is local to its own tag and that tag's ancestors, and foreign to all others.
LOCAL_READ, LOCAL_WRITE, FOREIGN_READ, FOREIGN_WRITE = ACCESSES = range(4)

UB = None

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
_WHILE_PROTECTED: dict[tuple[Permission, int], Permission | None] = {
    (RESERVED, FOREIGN_READ): CONFLICTED,
    (CONFLICTED, LOCAL_WRITE): UB,
    (UNIQUE, FOREIGN_READ): UB,
}
# fmt: on


def transition(permission: Permission, access: int, protected: bool, accessed: bool) -> Permission | None:
    """The permission after an access, or None if the access is UB."""
    after = _TABLE[permission][access]
    if not protected:
        return after
    if after is DISABLED and accessed:
        return UB
    return _WHILE_PROTECTED.get((permission, access), after)


def initial(mutable: bool, in_cell: bool, protected: bool) -> Permission:
    """The permission that a new reference has for a byte."""
    if not mutable:
        return CELL if in_cell else FROZEN
    return RESERVED_IM if in_cell and not protected else RESERVED
