"""Happens-before: what each thread knows of the others, through barriers, atomics and fences.

Atomics always read the latest value; orderings and scopes decide only what is synchronised. A release
and an acquire synchronise if each one's scope holds the other's thread.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

from .clocks import Clock, advance, join, time_of, top_shift
from .values import Dim3

SCOPE_LEVELS = {"thread": -1, "block": 0, "cluster": 1, "device": 2, "system": 2}
ACQUIRES = frozenset(("acquire", "acq_rel", "seq_cst"))
RELEASES = frozenset(("release", "acq_rel", "seq_cst"))

Domain: TypeAlias = Hashable
"""One block, one cluster or the grid."""

Released: TypeAlias = dict[Domain, Clock]
"""What an atomic's release sequence offers to the threads of each domain."""


@dataclass(slots=True, eq=False)
class Identity:
    """All that is remembered of a thread once it has finished."""

    number: int
    block: Dim3
    index: Dim3
    domains: tuple[Domain, Domain, Domain]
    """By scope level."""

    def __str__(self) -> str:
        return f"block {self.block}, thread {self.index}"


class Timeline:
    """Numbers the accesses to memory that threads share, across launches."""

    __slots__ = ("launched", "now", "shift")

    def __init__(self) -> None:
        self.now = self.launched = self.shift = 0

    def begin_launch(self, threads: int) -> None:
        self.launched = self.now
        self.shift = top_shift(threads)


class View:
    """One thread's knowledge of the others."""

    __slots__ = ("_acquirable", "_fenced", "clock", "identity", "timeline")

    def __init__(self, identity: Identity, timeline: Timeline) -> None:
        self.identity = identity
        self.timeline = timeline
        self.clock: Clock = None
        self._fenced: list[Clock] = [None] * 3
        """By scope level, what the last release fence lets later atomic writes release."""
        self._acquirable: list[Clock] = [None] * 3
        """By scope level, what earlier atomic reads let an acquire fence acquire."""

    def follows(self, other: Identity, time: int) -> bool:
        """Whether what `other` did at `time` happens before this thread's next step."""
        timeline = self.timeline
        return time <= timeline.launched or time <= time_of(self.clock, other.number, timeline.shift)

    def release(self) -> Clock:
        return advance(self.clock, self.identity.number, self.timeline.now, self.timeline.shift)

    def acquire(self, clock: Clock) -> None:
        self.clock = join(self.clock, clock)

    def atomic_read(self, released: Released, ordering: str, level: int) -> None:
        for reach in range(level + 1):
            clock = released.get(self.identity.domains[reach])
            if ordering in ACQUIRES:
                self.acquire(clock)
            else:
                self._acquirable[reach] = join(self._acquirable[reach], clock)

    def atomic_write(self, released: Released, ordering: str, level: int) -> None:
        """Add to a release sequence. A plain store starts a new one; a read-modify-write continues it."""
        own = self.release() if ordering in RELEASES else None
        for reach in range(level + 1):
            if clock := own or self._fenced[reach]:
                domain = self.identity.domains[reach]
                released[domain] = join(released.get(domain), clock)

    def fence(self, ordering: str, level: int) -> None:
        if ordering in ACQUIRES:
            for clock in self._acquirable[: level + 1]:
                self.acquire(clock)
        if ordering in RELEASES:
            self._fenced[: level + 1] = [self.release()] * (level + 1)


def released_by(views: Iterable[View], clock: Clock = None) -> Clock:
    """Everything that any of these waiting threads has done or knows of."""
    previous = None
    for view in views:
        if view.clock is not previous:
            clock, previous = join(clock, view.clock), view.clock
        clock = advance(clock, view.identity.number, view.timeline.now, view.timeline.shift)
    return clock
