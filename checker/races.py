"""What threads have done to memory that they share, and the two rules between them.

Two accesses conflict if they touch the same byte and one writes.

1. Conflicting accesses race unless one happens before the other, or both are atomic, of the same bytes,
   and within each other's scope.
2. Each thread grows its own borrow tree from an allocation's root. A load or store is foreign to all the
   other trees; a retag is not. The other trees learn of it when they next touch those bytes, so an access
   costs the same however many threads there are. A protector forbids conflicts with the bytes really
   accessed under it, ordered or not, and a kernel parameter's lasts for the whole launch. Two atomics
   are exempt: no `noalias` goes on a parameter that reaches one.

The bytes behind a `&mut` kernel parameter belong to all threads at once, so only the first rule holds for them.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple, TypeAlias

from ..errors import Diagnostic, Position
from .borrows import BorrowTree
from .clocks import Clock
from .faults import Race, Undefined
from .ordering import Domain, Identity, Released, View
from .tags import Event, Node


class Access(NamedTuple):
    write: bool
    atomic: tuple[Domain, int, int] | None
    """An atomic's scope, offset and size."""
    thread: Identity
    time: int
    site: Position | None
    tree: BorrowTree | None
    protector: Node | None

    def __str__(self) -> str:
        return ("atomic " if self.atomic else "") + ("write" if self.write else "read")


class _Group:
    """Each thread's last access of one kind, oldest first."""

    __slots__ = ("_accesses", "_follows_all")

    def __init__(self, accesses: Iterable[Access] = ()) -> None:
        self._accesses = {access.thread: access for access in accesses}
        self._follows_all: Clock = None

    def add(self, access: Access) -> None:
        self._accesses.pop(access.thread, None)
        self._accesses[access.thread] = access
        self._follows_all = None

    @property
    def last(self) -> Access:
        return next(reversed(self._accesses.values()))

    def copy(self) -> _Group:
        return _Group(self._accesses.values())

    def unsettled(self, view: View, protected: bool) -> Iterable[Access]:
        """Those to check. The threads that leave a barrier share a clock, so only the first needs them all."""
        accesses = self._accesses.values()
        if next(reversed(accesses)).time > view.timeline.launched:
            if protected or view.clock is None:
                return accesses
            if view.clock is not self._follows_all and not all(
                view.follows(a.thread, a.time) for a in accesses
            ):
                return accesses
            self._follows_all = view.clock
        # None can race. The last two include another thread's, which stands for all in a borrow tree.
        return islice(reversed(accesses), 2)


_Kind: TypeAlias = tuple[bool, tuple[Domain, int, int] | None, bool]
_History: TypeAlias = Access | dict[_Kind, _Group]
"""The last plain write and, since then, each thread's last access of each kind. Often there is just one."""


class AccessLog:
    """The history of one allocation, kept for the largest granule that no access has split."""

    __slots__ = ("_granule", "_histories", "exchanged", "released")

    def __init__(self) -> None:
        self._granule = 16
        self._histories: dict[int, _History] = {}
        self.released: dict[int, Released] = {}
        """The release sequence of the atomic at each offset."""
        self.exchanged: list[range] = []
        """The bytes behind `&mut` kernel parameters."""

    def check(self, access: Access, start: int, end: int, view: View, name: str) -> None:
        """Apply both rules to an access that is about to happen."""
        while (start | end) % self._granule:
            self._split()
        write, atomic = access.write, access.atomic
        for offset in range(start, end, self._granule):
            history = self._histories.get(offset)
            if history is None:
                continue
            if isinstance(history, Access):
                if write or history.write:
                    self._meet(history, access, offset, view, name)
                continue
            for (wrote, was_atomic, was_protected), group in history.items():
                if (write or wrote) and not (atomic and atomic == was_atomic):
                    for earlier in group.unsettled(view, was_protected):
                        self._meet(earlier, access, offset, view, name)

    def record(self, access: Access, start: int, end: int) -> None:
        histories = self._histories
        overwrites = access.write and not access.atomic
        for offset in range(start, end, self._granule):
            history = histories.get(offset)
            if overwrites or history is None:
                histories[offset] = access
                if self.released and overwrites:
                    self.released.pop(offset, None)
                continue
            if isinstance(history, Access):
                history = histories[offset] = {_kind(history): _Group([history])}
            if (group := history.get(kind := _kind(access))) is None:
                group = history[kind] = _Group()
            group.add(access)

    def written_elements(self, span: range, size: int) -> list[int]:
        """The offset of each element of `size` bytes in `span` that has been written."""
        starts: set[int] = set()
        for offset in self._histories:
            low, high = max(offset, span.start), min(offset + self._granule, span.stop)
            if low < high and any(self._writes(offset)):
                starts.update(range(low - (low - span.start) % size, high, size))
        return sorted(starts)

    def last_write(self, span: range) -> Access | None:
        offsets = range(span.start - span.start % self._granule, span.stop, self._granule)
        writes = (write for offset in offsets for write in self._writes(offset))
        return max(writes, key=lambda write: write.time, default=None)

    def _writes(self, offset: int) -> Iterable[Access]:
        history = self._histories.get(offset, {})
        accesses = [history] if isinstance(history, Access) else [group.last for group in history.values()]
        return (access for access in accesses if access.write)

    def _split(self) -> None:
        self._granule //= 2
        for offset, history in list(self._histories.items()):
            self._histories[offset + self._granule] = (
                history if isinstance(history, Access) else {k: v.copy() for k, v in history.items()}
            )

    def _meet(self, earlier: Access, access: Access, offset: int, view: View, name: str) -> None:
        other = earlier.thread
        if other is not access.thread and not view.follows(other, earlier.time):
            reason = _why_not_atomic(earlier, access)
            if reason is not None:
                raise Race(
                    other,
                    f"data race on {name} at offset {offset}: this {access} is not ordered after "
                    f"another thread's {earlier}{reason}",
                    *_sides(earlier),
                )
        if earlier.tree is access.tree or (earlier.atomic and access.atomic):
            return
        if any(offset in span for span in self.exchanged):
            return
        if (protector := earlier.protector) and protector.protected and earlier.time > view.timeline.launched:
            raise Undefined(
                f"aliasing violation on {name} at offset {offset}: this {access} meets another thread's "
                f"{earlier} through a reference that is still protected",
                *_sides(earlier),
            )
        if access.tree:
            event = Event(f"{earlier} in {other}", earlier.site)
            access.tree.catch_up(offset, offset + self._granule, earlier.write, earlier.time, event)


def _kind(access: Access) -> _Kind:
    return access.write, access.atomic, access.protector is not None


def _why_not_atomic(a: Access, b: Access) -> str | None:
    """None if the two are atomic with respect to each other."""
    if not (a.atomic and b.atomic):
        return ""
    if a.atomic[1:] != b.atomic[1:]:
        return ", which has a different size"
    if a.atomic[0] not in b.thread.domains or b.atomic[0] not in a.thread.domains:
        return ", and the scope of one leaves out the other's thread"
    return None


def _sides(earlier: Access) -> list[Diagnostic]:
    notes = [Diagnostic.note(f"the other {earlier} was here, in {earlier.thread}", earlier.site)]
    protector = earlier.protector
    if protector and protector.protected:
        notes.append(protector.origin("it went through"))
    return notes
