"""A tag's state for each byte of an allocation.

Bytes in a row that have the same state are stored once, as a run. Most accesses change no state at all, so a
summary says which kinds of access are harmless to every run.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from functools import cache
from itertools import product
from typing import NamedTuple

from ..permissions import Access, Permission, State, first_state, state_after

_FEW_RUNS = 4
_EVERY_ACCESS = frozenset(Access)


def _harmless_to(state: State, protected: bool) -> frozenset[Access]:
    return frozenset(access for access in Access if state_after(state, access, protected) is state)


_HARMLESS = {
    (permission, accessed, protected): _harmless_to(State(permission, accessed), protected)
    for permission, accessed, protected in product(Permission, (False, True), (False, True))
}


class FirstStates(NamedTuple):
    outside: State
    """For the rest of the allocation, which the reference may still reach."""
    plain: State
    in_cell: State


@cache
def first_states(mutable: bool, protected: bool, has_cells: bool) -> FirstStates:
    """Those of a new reference. If its type has cells, the bytes outside its pointee count as such."""
    return FirstStates(
        first_state(mutable=mutable, protected=protected, in_cell=has_cells, in_pointee=False),
        first_state(mutable=mutable, protected=protected, in_cell=False, in_pointee=True),
        first_state(mutable=mutable, protected=protected, in_cell=True, in_pointee=True),
    )


class States:
    __slots__ = ("_protected", "_starts", "harmless", "size", "values")

    def __init__(self, size: int, state: State, protected: bool) -> None:
        self.size = size
        self.values = [state]
        """One for each run."""
        self._starts = [0]
        self._protected = protected
        self.harmless = _HARMLESS[state.permission, state.accessed, protected]
        """Accesses that are allowed at every byte, and change none. It may leave some out."""

    def at(self, offset: int) -> State:
        return self.values[bisect_right(self._starts, offset) - 1]

    def runs(self, start: int, end: int) -> list[tuple[int, int, State]]:
        """The start, end and state of each part of `start..end`, which is not empty."""
        starts = self._starts
        first = bisect_right(starts, start) - 1
        after = bisect_left(starts, end)
        if after == first + 1:
            return [(start, end, self.values[first])]
        inner = starts[first + 1 : after]
        return list(zip([start, *inner], [*inner, end], self.values[first:after], strict=True))

    def unchanged_by(self, access: Access, start: int, end: int) -> bool:
        """True only if the access is allowed and changes nothing. It may be false even then."""
        run = bisect_right(self._starts, start) - 1
        if run != bisect_left(self._starts, end) - 1:
            return False
        permission, accessed, _ = self.values[run]
        return access in _HARMLESS[permission, accessed, self._protected]

    def set(self, start: int, end: int, state: State) -> None:
        starts, values = self._starts, self.values
        first = bisect_left(starts, start)
        after = bisect_right(starts, end)
        following = values[after - 1]
        extends_previous = first > 0 and values[first - 1] == state
        new_starts = [] if extends_previous else [start]
        new_values = [] if extends_previous else [state]
        if end < self.size and following != state:
            new_starts.append(end)
            new_values.append(following)
        starts[first:after] = new_starts
        values[first:after] = new_values

        # To look at many runs again would make a loop over a long slice quadratic.
        if len(values) < _FEW_RUNS:
            self._summarise()
        else:
            self.harmless &= _HARMLESS[state.permission, state.accessed, self._protected]

    def unprotect(self) -> None:
        self._protected = False
        self._summarise()

    def _summarise(self) -> None:
        harmless = _EVERY_ACCESS
        for permission, accessed, _ in self.values:
            harmless &= _HARMLESS[permission, accessed, self._protected]
        self.harmless = harmless
