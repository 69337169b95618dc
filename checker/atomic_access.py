"""Atomic reads, writes and updates: each is a checked access, and has a part in a release sequence.

A store starts a new release sequence, and a read-modify-write continues the one that it reads from. A read
acquires what its sequence has published.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..dialects.mir import Ordering, SyncScope
from . import memory
from .addresses import FIRST_ADDRESS
from .allocation import Allocation, Pointer
from .faults import Undefined
from .ordering import Released
from .permissions import READ, WRITE, Kind
from .representation import Representation
from .threads import Thread
from .values import Value

_LARGEST_PLAIN_LOAD = 8


class Atomic(NamedTuple):
    """What an op says of its access."""

    type: Representation[Value]
    ordering: Ordering
    scope: SyncScope


def load(thread: Thread, pointer: Pointer, atomic: Atomic) -> Value:
    type_, ordering, scope = atomic
    allocation, start, released = _access(thread, pointer, atomic, READ)
    # Rust lets any other load be a compare-and-swap. The host's arrays are only read-only for this launch.
    is_constant = not allocation.writable and allocation.address >= FIRST_ADDRESS
    if is_constant and (ordering is not Ordering.RELAXED or type_.size > _LARGEST_PLAIN_LOAD):
        demand = f"which must be relaxed and of at most {_LARGEST_PLAIN_LOAD} bytes"
        raise Undefined(f"atomic load from read-only memory, {demand}: {allocation.name}")
    thread.view.atomic_read(released, ordering, scope)
    return type_.decode(allocation, start)


def store(thread: Thread, pointer: Pointer, atomic: Atomic, value: Value) -> None:
    type_, ordering, scope = atomic
    allocation, start, released = _access(thread, pointer, atomic, WRITE)
    released.clear()
    thread.view.atomic_write(released, ordering, scope)
    _put(thread, allocation, start, type_, value)


def update(thread: Thread, pointer: Pointer, atomic: Atomic, function: Callable[[Value], Value]) -> Value:
    """Replace the value by `function(old)`, and give the old one."""
    type_, ordering, scope = atomic
    allocation, start, released = _access(thread, pointer, atomic, WRITE)
    old = type_.decode(allocation, start)
    thread.view.atomic_read(released, ordering, scope)
    thread.view.atomic_write(released, ordering, scope)
    _put(thread, allocation, start, type_, function(old))
    return old


def holds(thread: Thread, pointer: Pointer, type_: Representation[Value], expected: Value) -> bool:
    """Whether a compare-and-swap would write. It compares bits, and needs writable memory even if they differ."""
    allocation = memory.locate(thread, pointer, type_.size, "atomic update")
    if not allocation.writable:
        raise memory.read_only(allocation)
    wanted = type_.spill(expected)
    type_.require_initialised(wanted, 0)
    found = allocation.get_unsigned(pointer.address - allocation.address, type_.size)
    return found == wanted.get_unsigned(0, type_.size)


def _access(thread: Thread, pointer: Pointer, atomic: Atomic, kind: Kind) -> tuple[Allocation, int, Released]:
    """An atomic must be aligned to its size."""
    size = atomic.type.size
    allocation, start = memory.access(thread, pointer, size, size, kind, atomic.scope)
    released: Released = allocation.sharing.releases.setdefault(start, {}) if allocation.sharing else {}
    return allocation, start, released


def _put(
    thread: Thread, allocation: Allocation, start: int, type_: Representation[Value], value: Value
) -> None:
    """A write of what was there, as by a thread that fails to take a lock, is no progress."""
    before = allocation.get_unsigned(start, type_.size)
    type_.store(allocation, start, value)
    if allocation.get_unsigned(start, type_.size) != before:
        thread.launch.changes += 1
