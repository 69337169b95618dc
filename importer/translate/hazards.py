"""Finds the locals that a function can catch outside their lives, which only custom MIR is able to.

Such a local is read while it is uninitialised or moved, is written while it has no storage, or has been borrowed
when a call takes it in place. The checker needs it in memory. All others may stay SSA values.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ..schema import BlockId, Local
from .flow import Flow


class Event(Enum):
    READ = auto()
    WRITE = auto()
    BORROW = auto()
    LIVE = auto()
    DEAD = auto()
    MOVE = auto()
    """Into a call."""
    RECEIVE = auto()
    """The local is a call's destination."""


class _Maybe(NamedTuple):
    """A bit for each local."""

    undefined: int
    dead: int
    borrowed: int


def _run(events: Sequence[tuple[Event, Local]], before: _Maybe) -> tuple[_Maybe, int]:
    """What holds after a block, and the locals that it catches."""
    (undefined, dead, borrowed), caught, moved = before, 0, 0
    for event, local in events:
        bit = 1 << local
        if event is Event.READ:
            caught |= undefined & bit
        elif event is Event.WRITE:
            caught |= dead & bit
            undefined &= ~bit
        elif event is Event.BORROW:
            borrowed |= bit
        elif event is Event.MOVE:
            caught |= borrowed & bit
            undefined, moved = undefined | bit, moved | bit
        elif event is Event.RECEIVE:
            caught |= (borrowed | moved) & bit
        else:
            undefined, borrowed = undefined | bit, borrowed & ~bit
            dead = dead | bit if event is Event.DEAD else dead & ~bit
    return _Maybe(undefined, dead, borrowed), caught


def find_hazards(
    events: Mapping[BlockId, Sequence[tuple[Event, Local]]], flow: Flow, arguments: int
) -> set[Local]:
    marked = {local for block in events.values() for event, local in block if event is Event.LIVE}
    states = {0: _Maybe(~((2 << arguments) - 2), sum(1 << local for local in marked), 0)}
    pending, caught = {0}, 0
    while pending:
        for block in flow.order:
            if block in pending:
                pending.remove(block)
                after, found = _run(events.get(block, ()), states[block])
                caught |= found
                for successor in flow.successors[block]:
                    known = states.get(successor)
                    merged = _Maybe(*map(int.__or__, known, after)) if known else after
                    if merged != known:
                        states[successor] = merged
                        pending.add(successor)
    return {local for local in range(caught.bit_length()) if caught >> local & 1}
