"""Remembers which parts of a `Buffer` hold valid values, so that they are checked once and not at every launch.

A verdict lasts until the next write. A kernel that writes through a reference to the very type that was checked keeps
its own verdict, since Rust can store only valid values there. Memory that can be written behind our back has none.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Generator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .packet import Region

_MOST_VERDICTS = 1024


class KnownValid:
    def __init__(self) -> None:
        self.writes = 0
        self.is_exposed = False
        """Whether its address has been given out, if only as a raw pointer: a kernel may keep that for later."""
        self.verdicts: dict[object, int] = {}
        """Each with the count of writes at which it holds."""

    def note_write(self) -> None:
        self.writes += 1

    def holds(self, region: Region) -> bool:
        return not self.is_exposed and self.verdicts.get(_subject(region)) == self.writes


def _subject(region: Region) -> object:
    return region.checked_as, region.start, region.end, region.footprint


@contextlib.contextmanager
def validated(regions: Sequence[Region], check: Callable[[Region], None]) -> Generator[None]:
    """Around the start of a launch, which must note one write for each region that is writable."""
    # Counted ahead, so that another thread's write meanwhile leaves the verdicts stale.
    counts = {region.known: region.known.writes for region in regions if region.known}
    for region in regions:
        if region.validate and not (region.known and region.known.holds(region)):
            check(region)
    yield
    for region in regions:
        if region.known and region.role.writable:
            counts[region.known] += 1
    for region in regions:
        if region.known and region.validate:
            if len(region.known.verdicts) >= _MOST_VERDICTS:
                region.known.verdicts.clear()
            region.known.verdicts[_subject(region)] = counts[region.known]
