"""What a pointer can point into, and the record of the pointers that a value or some memory holds."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from .frames import CallFrame
from .interfaces.memory import UNBOUNDED
from .spans import Span, bounded


class Kind(Enum):
    SLOT = "slot"
    """A stack slot, or a parameter's own copy of what is passed by value."""
    ARGUMENT = "argument"
    """Whatever the pointers in one parameter of a root point into."""
    SYMBOL = "symbol"
    OUTSIDE = "outside"
    """The target of a pointer that came from elsewhere: any memory but a slot that has not escaped."""
    EXPOSED = "exposed"
    """The same, for a pointer that may have been made from one that escaped, as through a number."""


class Allocation(NamedTuple):
    kind: Kind
    source: SSAValue | Operation | None = None
    """The slot's pointer, the parameter, or the function or static."""
    frame: CallFrame | None = None
    """Of a slot."""
    offset: int = 0
    """Of the pointer in its parameter, for an analysis that tells those apart."""


class Origin(NamedTuple):
    """A pointer into an allocation, at some offset from `low` to `high`."""

    allocation: Allocation
    low: int = -UNBOUNDED
    high: int = UNBOUNDED

    def moved(self, least: int, most: int) -> Origin:
        low = -UNBOUNDED if min(self.low, least) <= -UNBOUNDED else bounded(self.low + least)
        high = UNBOUNDED if max(self.high, most) >= UNBOUNDED else bounded(self.high + most)
        return Origin(self.allocation, low, high)


OUTSIDE = Origin(Allocation(Kind.OUTSIDE))
EXPOSED = Origin(Allocation(Kind.EXPOSED))

Held = tuple[Span[Origin], ...]
"""With one span at most for each place and allocation."""


def merged(held: Held, more: Iterable[Span[Origin]]) -> Held:
    """An offset beyond an earlier one loses its bound on that side, so a pointer that advances settles at once."""
    spans = {(start, stop, origin.allocation): origin for start, stop, origin in held}
    for start, stop, origin in more:
        key = start, stop, origin.allocation
        old = spans.setdefault(key, origin)
        if origin.low < old.low or origin.high > old.high:
            low = old.low if old.low <= origin.low else -UNBOUNDED
            spans[key] = Origin(old.allocation, low, old.high if old.high >= origin.high else UNBOUNDED)
    return tuple(Span(start, stop, origin) for (start, stop, _), origin in spans.items())
