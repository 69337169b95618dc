"""The checker's Tree Borrows for one allocation, with undo. No rule about permissions is stated here."""

from __future__ import annotations

from collections.abc import Callable

from ...checker.borrows import BorrowTree, Tag
from ...checker.faults import Undefined
from ...checker.permissions import READ, WRITE
from .rejection import Rejected, require

ROOT = 0
Span = tuple[int, int]
Journal = list[Callable[[], object]]
"""What undoes each change so far."""


class Aliases:
    """Tags are numbers, so that they outlive the tree, which an undo rebuilds from its history."""

    def __init__(self, units: int, journal: Journal) -> None:
        self._units = units
        self._journal = journal
        self._history: list[Callable[[BorrowTree], object]] = []
        self._tree: BorrowTree | None = None
        self._tags: list[Tag | None] = [None]

    @property
    def is_borrowed(self) -> bool:
        return bool(self._history)

    def allows(self, tag: int, span: Span, *, write: bool) -> bool:
        return not self._history or self._current().allows(self._tag(tag), *span, WRITE if write else READ)

    def access(self, tag: int, span: Span, *, write: bool) -> None:
        if self._history:
            require(self.allows(tag, span, write=write), "an access that Tree Borrows forbids")
            self._record(lambda tree: tree.access(self._tag(tag), *span, WRITE if write else READ))

    def retag(self, parent: int, span: Span, *, mutable: bool, protect: bool) -> int:
        """A fresh child. Tree Borrows would allow a `&mut` that can never write, but Rust does not."""
        require(self.allows(parent, span, write=mutable), "a reference that its source cannot grant")
        self._record(
            lambda tree: self._tags.append(
                tree.retag(self._tag(parent), *span, mutable=mutable, protect=protect)
            )
        )
        return len(self._tags) - 1

    def unprotect(self, tag: int) -> None:
        self._record(lambda tree: (protected := self._tags[tag]) and tree.unprotect(protected))

    def _tag(self, number: int) -> Tag | None:
        return self._tags[number]

    def _current(self) -> BorrowTree:
        if self._tree is None:
            self._tree, self._tags = BorrowTree(self._units), [None]
            for event in self._history:
                event(self._tree)
        return self._tree

    def _record(self, event: Callable[[BorrowTree], object]) -> None:
        try:
            event(self._current())
        except Undefined as fault:
            self._tree = None
            raise Rejected(fault.message) from None
        self._history.append(event)
        self._journal.append(self._undo)

    def _undo(self) -> None:
        self._history.pop()
        self._tree = None
