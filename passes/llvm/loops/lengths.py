"""How many trips a loop makes, as far as constants say once the loops around it are unrolled."""

from __future__ import annotations

from ....analysis.loops import Loop
from ....analysis.trips import Known, Trips, trips_of

_MOST_TRIPS = 512
"""No longer loop is unrolled whole unless the user asks."""


class Lengths:
    def __init__(self) -> None:
        self._trips: dict[Loop, Trips | None] = {}

    def most_trips(self, loop: Loop) -> int | None:
        """None if the loop is long, or its length is known only at run time."""
        trips = self._of(loop)
        return None if trips is None or trips.end_in_check else len(trips.each)

    def is_bounded_by_check(self, loop: Loop) -> bool:
        """Whether its length is known only at run time, while a check fails on a trip that is known."""
        has_checks = any(edge.target in loop.flow.doomed for edge in loop.exits)
        return has_checks and (trips := self._of(loop)) is not None and trips.end_in_check

    def _of(self, loop: Loop) -> Trips | None:
        if loop not in self._trips:
            outer = self._of(loop.parent) if loop.parent else None
            # The loop of a triangle is longest on the first or the last trip of the one around it.
            arounds: list[Known] = (
                [outer.each[0], outer.each[-1]] if outer and outer.each and not outer.end_in_check else [{}]
            )
            found = [trips_of(loop, around, _MOST_TRIPS, loop.flow.scope) for around in arounds]
            short = [trips for trips in found if trips and len(trips.each) <= _MOST_TRIPS]
            self._trips[loop] = max(short, key=lambda trips: len(trips.each), default=None)
        return self._trips[loop]
