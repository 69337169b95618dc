"""Atomic reads, writes and updates: a checked access, plus its part in a release sequence."""

from __future__ import annotations

from collections.abc import Callable

from . import memory
from .allocation import Allocation
from .faults import Undefined
from .ordering import SCOPE_LEVELS, Released
from .representation import Representation
from .threads import FIRST_ADDRESS, Thread
from .values import Pointer, Value


def _access(
    thread: Thread, pointer: Pointer, size: int, write: bool, scope: str
) -> tuple[Allocation, int, Released]:
    level = SCOPE_LEVELS[scope]
    domain = thread.identity.domains[level] if level >= 0 else thread.identity
    allocation, start = memory.access(thread, pointer, size, size, write, domain)
    return allocation, start, allocation.log.released.setdefault(start, {}) if allocation.log else {}


def load(thread: Thread, pointer: Pointer, type_: Representation, ordering: str, scope: str) -> Value:
    allocation, start, released = _access(thread, pointer, type_.size, False, scope)
    if (
        allocation.address >= FIRST_ADDRESS
        and not allocation.writable
        and (ordering != "relaxed" or type_.size > 8)
    ):
        raise Undefined(
            f"atomic load from read-only memory, which must be relaxed and of at most 8 bytes: {allocation.name}"
        )
    thread.view.atomic_read(released, ordering, SCOPE_LEVELS[scope])
    return type_.decode(allocation, start)


def store(
    thread: Thread, pointer: Pointer, type_: Representation, value: Value, ordering: str, scope: str
) -> None:
    allocation, start, released = _access(thread, pointer, type_.size, True, scope)
    released.clear()
    thread.view.atomic_write(released, ordering, SCOPE_LEVELS[scope])
    _put(thread, allocation, start, type_, value)


def update(
    thread: Thread,
    pointer: Pointer,
    type_: Representation,
    function: Callable[[Value], Value],
    ordering: str,
    scope: str,
) -> Value:
    allocation, start, released = _access(thread, pointer, type_.size, True, scope)
    old = type_.decode(allocation, start)
    thread.view.atomic_read(released, ordering, SCOPE_LEVELS[scope])
    thread.view.atomic_write(released, ordering, SCOPE_LEVELS[scope])
    _put(thread, allocation, start, type_, function(old))
    return old


def holds(thread: Thread, pointer: Pointer, type_: Representation, expected: Value) -> bool:
    """Whether a compare-and-swap would write. It needs writable memory even if it would not."""
    allocation = memory.locate(thread, pointer, type_.size, "atomic update")
    memory.check_writable(allocation)
    start, wanted = pointer.address - allocation.address, type_.spill(expected)
    type_.require_initialised(wanted, 0)
    return bytes(allocation.data[start : start + type_.size]) == bytes(wanted.data)


def _put(thread: Thread, allocation: Allocation, start: int, type_: Representation, value: Value) -> None:
    before = bytes(allocation.data[start : start + type_.size])
    type_.store(allocation, start, value)
    thread.launch.changes += bytes(allocation.data[start : start + type_.size]) != before
