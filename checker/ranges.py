"""A value for each byte, stored once for each run of equal bytes."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from typing import Generic, TypeVar

_T = TypeVar("_T")


class RangeMap(Generic[_T]):
    __slots__ = ("size", "starts", "values")

    def __init__(self, size: int, value: _T) -> None:
        self.size = size
        self.starts = [0]
        self.values = [value]

    def at(self, offset: int) -> _T:
        return self.values[bisect_right(self.starts, offset) - 1]

    def pieces(self, start: int, end: int) -> list[tuple[int, int, _T]]:
        """The runs that make up `start..end`, which is not empty."""
        starts = self.starts
        first, after = bisect_right(starts, start) - 1, bisect_left(starts, end)
        if after == first + 1:
            return [(start, end, self.values[first])]
        inner = starts[first + 1 : after]
        return list(zip([start, *inner], [*inner, end], self.values[first:after], strict=True))

    def set(self, start: int, end: int, value: _T) -> None:
        starts, values = self.starts, self.values
        first, after = bisect_left(starts, start), bisect_right(starts, end)
        following = values[after - 1]
        new_starts, new_values = ([], []) if first and values[first - 1] == value else ([start], [value])
        if end < self.size and following != value:
            new_starts.append(end)
            new_values.append(following)
        starts[first:after] = new_starts
        values[first:after] = new_values
