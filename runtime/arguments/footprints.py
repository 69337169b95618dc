"""Which bytes a strided view covers, and whether two views, or two elements of one, share any."""

from __future__ import annotations

import math
from types import SimpleNamespace
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

_MOST_WORK = 100_000
"""Candidate solutions that NumPy may try. The problem is NP-complete, but views made by slicing take a few."""


class Footprint(NamedTuple):
    """At least one element. A `start` is the address of its lowest byte, wherever element [0, ..., 0] lies."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    """In bytes."""
    item_size: int

    @staticmethod
    def contiguous(size: int) -> Footprint:
        return Footprint((), (), size)

    @property
    def origin(self) -> int:
        """From the lowest byte to element [0, ..., 0]."""
        return sum((1 - extent) * stride for extent, stride in self._axes() if stride < 0)

    @property
    def span(self) -> int:
        """From the lowest byte to just past the highest."""
        return self.item_size + sum((extent - 1) * abs(stride) for extent, stride in self._axes())

    def _axes(self) -> zip[tuple[int, int]]:
        return zip(self.shape, self.strides, strict=True)

    def packed(self) -> Footprint:
        """The same elements with no gaps, and their axes in the same order. What is broadcast stays so."""
        strides, step = [0] * len(self.shape), self.item_size
        for axis in sorted(range(len(strides)), key=lambda axis: abs(self.strides[axis])):
            if self.strides[axis]:
                strides[axis] = step
                step *= self.shape[axis]
        return Footprint(self.shape, tuple(strides), self.item_size)

    def elements_at(self, start: int) -> NDArray[np.void]:
        """Each of its elements once, unless they overlap. Making the array reads no memory."""
        interface = {
            "version": 3,
            "data": (start + self.origin, False),
            "typestr": f"V{self.item_size}",
            "shape": tuple(extent if stride else 1 for extent, stride in self._axes()),
            "strides": self.strides,
        }
        return np.asarray(SimpleNamespace(__array_interface__=interface))

    def overlaps(self, other: Footprint, distance: int) -> bool | None:
        """Whether it shares a byte with `other`, which starts `distance` later. None if that is too hard to tell."""
        start = 1 + abs(distance)
        return _share_memory(self._bytes_at(start), other._bytes_at(start + distance))

    def overlaps_itself(self) -> bool | None:
        """None if that is too hard to tell."""
        axes = sorted((abs(stride), extent) for extent, stride in self._axes() if extent > 1)
        if _are_nested(axes, self.item_size):
            return False
        if self.item_size * math.prod(self.shape) > self.span or not axes[0][0]:
            return True
        # If two elements overlap, then so do two that are at 0 on the axes before the first where they differ.
        rest: Any = self._bytes_at(1)
        verdicts: list[bool | None] = []
        for _ in self.shape:
            verdicts.append(_share_memory(rest[0], rest[1:]))
            rest = rest[0]
        return any(verdicts) or (None if None in verdicts else False)

    def _bytes_at(self, start: int) -> NDArray[np.void]:
        return Footprint((*self.shape, self.item_size), (*self.strides, 1), 1).elements_at(start)


def _are_nested(axes: list[tuple[int, int]], covered: int) -> bool:
    """Whether each step along an axis passes all that the axes before it cover."""
    for stride, extent in axes:
        if stride < covered:
            return False
        covered += (extent - 1) * stride
    return True


def _share_memory(one: NDArray[np.void], other: NDArray[np.void]) -> bool | None:
    try:
        return np.shares_memory(one, other, max_work=cast("Any", _MOST_WORK))
    except (np.exceptions.TooHardError, OverflowError):
        return None
