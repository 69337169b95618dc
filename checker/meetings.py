"""What is kept of one use of a barrier or a collective. `synchronisation` has the rules."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import StrEnum

from ..errors import Position
from .fast.clocks import Clock
from .ordering import Identity
from .values import Value


class Occasion(StrEnum):
    """What threads meet for, as a report names it."""

    BLOCK = "barrier"
    WARP = "warp collective"
    CONVERGENCE = "convergence"
    CLUSTER = "cluster barrier"
    GRID = "grid barrier"


@dataclass(eq=False)
class Meeting:
    """It lasts from its first arrival until it completes."""

    occasion: Occasion
    first: Identity
    site: Position | None
    """Where the first thread arrived."""
    path: Hashable = None
    """At a block's barrier, the calls by which every thread must come."""
    expected_lanes: int = 0
    """In a warp, the mask that the lanes gave."""
    arrived_lanes: int = 0
    values: dict[int, Value] = field(default_factory=dict[int, Value])
    """What each thread that has arrived brought: by lane in a warp, and otherwise by the thread's number."""
    released: Clock = None
    """What each thread will know when it leaves."""
    done: bool = False
