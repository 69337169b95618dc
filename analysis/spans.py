"""Marks on stretches of a value or of memory. They tell fields apart, whatever type those are read as."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Generic, NamedTuple, TypeVar

from .interfaces.memory import UNBOUNDED

Mark = TypeVar("Mark", bound=Hashable)


class Span(NamedTuple, Generic[Mark]):
    """The mark may apply anywhere from `start` to just before `stop`."""

    start: int
    stop: int
    mark: Mark


def bounded(offset: int) -> int:
    return max(-UNBOUNDED, min(offset, UNBOUNDED))


def window(spans: Iterable[Span[Mark]], low: int, high: int, size: int) -> list[Span[Mark]]:
    """The marks on `size` units that start at some offset from `low` to `high`, counted from that start."""
    return [
        Span(max(start - high, 0), size if stop == UNBOUNDED else min(stop - low, size), mark)
        for start, stop, mark in spans
        if size and low < stop and start < high + size
    ]


def placed(spans: Iterable[Span[Mark]], low: int, high: int) -> list[Span[Mark]]:
    """The marks, once what they are on is put at some offset from `low` to `high`."""
    return [
        Span(bounded(start + low), stop if stop == UNBOUNDED else bounded(stop + high), mark)
        for start, stop, mark in spans
    ]


def scattered(spans: Iterable[Span[Mark]], size: int = UNBOUNDED) -> list[Span[Mark]]:
    return [Span(0, size, span.mark) for span in spans]
