"""The loop that runs one thread, and a summary of where that thread has got to."""

from __future__ import annotations

from collections.abc import Hashable
from typing import cast

from .allocation import Allocation
from .code import Segment, Step
from .faults import Fault
from .indeterminate import ArbitraryUsed, Indeterminate
from .reports import current_op, report
from .threads import Thread
from .values import Pointer, Value


def run_turn(thread: Thread, budget: int) -> int:
    """Run a thread until it finishes, waits or has used its budget. Gives the steps taken."""
    left = budget
    segment: Segment | None = None
    step: Step | None = None
    thread.spinning = False
    thread.polled.clear()
    while left > 0 and not (thread.finished or thread.spinning):
        try:
            if thread.waiting:
                if next(thread.waiting, thread) is not thread:
                    break
                thread.waiting = None
            frame = thread.frame
            registers, segment = frame.registers, frame.resume
            while segment is not None and left > 0:
                left -= segment.cost
                for step in segment.steps:
                    step(registers)
                step = None
                segment = segment.transfer(registers)
            if segment is not None:
                frame.resume = segment
        except Fault as fault:
            if (
                isinstance(fault, ArbitraryUsed)
                and segment
                and segment.pass_on(fault.value, step, thread.frame)
            ):
                continue
            thread.fault = fault
            raise report(fault, thread, segment.op_of(step) if segment else current_op(thread)) from None
    return max(budget - left, 1)


def fingerprint(thread: Thread) -> Hashable:
    """A thread's whole state, but for its tags and the addresses of its stack slots."""
    state: list[Hashable] = [thread, thread.call_path()]
    frame = thread.frame
    while frame is not None:
        state += map(_essence, frame.registers[1:])
        frame = frame.caller
    return tuple(state)


def _essence(value: Value, follow: bool = True) -> Hashable:
    if isinstance(value, Pointer):
        slot = value.allocation
        if slot and slot.space == "local":
            return value.address - slot.address, follow and slot.live and _slot_essence(slot)
        return value.address
    if isinstance(value, tuple):
        return tuple(_essence(part, follow) for part in cast("tuple[Value, ...]", value))
    return None if isinstance(value, Indeterminate | dict) else repr(value)


def _slot_essence(slot: Allocation) -> Hashable:
    data = tuple(byte for offset, byte in enumerate(slot.data) if offset not in slot.pointers)
    return data, _essence(tuple(slot.pointers.values()), follow=False)
