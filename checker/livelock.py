"""Tells threads that spin for ever from threads that spin for a while.

A round is idle if every thread that ran in it spun, and nothing changed that another could be waiting for. If all
threads then come back to states that they were in before, they will go round for ever. A thread that counts its
tries never does, so a spin that gives up is no deadlock.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from .allocation import Allocation, Bytes, Pointer
from .indeterminate import Indeterminate
from .threads import Thread
from .values import Repeated, Value

_FIRST_LOOK = 16
_ROUNDS_IN_A_LOOK = 8


class LivelockDetector:
    def __init__(self) -> None:
        self._idle_rounds = 0
        self._seen: set[Hashable] = set()

    def note_progress(self) -> None:
        self._idle_rounds = 0
        self._seen.clear()

    def is_stuck_after_idle_round(self, threads: Iterable[Thread]) -> bool:
        self._idle_rounds += 1
        # States are costly to compare, so only the few rounds after each power of two are looked at.
        power_of_two = 1 << (self._idle_rounds.bit_length() - 1)
        if power_of_two < _FIRST_LOOK or self._idle_rounds >= power_of_two + _ROUNDS_IN_A_LOOK:
            self._seen.clear()
            return False
        states = {_state_of(thread) for thread in threads}
        all_are_old = states <= self._seen
        self._seen |= states
        return all_are_old


def _state_of(thread: Thread) -> Hashable:
    """All of it but its tags and the addresses of its stack slots, which are fresh each time round a loop."""
    values = tuple(_essence(value) for frame in thread.frames() for value in frame.registers)
    return thread, thread.call_path(), values


def _essence(value: Value, *, follow: bool = True) -> Hashable:
    """`follow` takes in what a stack slot holds, for a pointer to one."""
    if isinstance(value, Pointer):
        slot = value.allocation
        if slot is None or slot.space != "local":
            return value.address
        return value.address - slot.address, _slot_essence(slot) if follow and slot.live else None
    if isinstance(value, Bytes):
        return value.data, value.initialised
    if isinstance(value, tuple):
        return tuple(_essence(part, follow=follow) for part in value)
    if isinstance(value, Indeterminate | Repeated):
        return None
    # As text, a NaN equals itself.
    return repr(value)


def _slot_essence(slot: Allocation) -> Hashable:
    data = tuple(byte for offset, byte in enumerate(slot.data) if offset not in slot.pointers)
    pointers = tuple(_essence(pointer, follow=False) for pointer, _ in slot.pointers.values())
    return data, pointers
