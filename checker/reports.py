"""From a thread's fault to the error that its launch raises."""

from __future__ import annotations

from xdsl.ir import Operation

from ..dialects import mir
from ..dialects.locations import is_users, position_of
from ..errors import CheckIncomplete, Diagnostic, Error, KernelPanic, UndefinedBehavior
from .faults import Fault, Panicked, Undefined
from .threads import Thread

_MAX_FRAMES = 24


def report(fault: Fault, thread: Thread, op: Operation) -> Error:
    """The error stands at the innermost of the user's own lines."""
    stack, frame = [op], thread.frame.caller
    while frame is not None and frame.resume.after is not None:
        stack.append(frame.resume.after)
        frame = frame.caller
    positions = (position for position in map(position_of, stack) if position and is_users(position))
    position = next(positions, position_of(op))
    if isinstance(fault, Panicked):
        given = fault.position if fault.position and is_users(fault.position) else position
        return KernelPanic(fault.message, given, thread.identity.block, thread.identity.index)
    notes = [*fault.notes, Diagnostic.note(f"in {thread.identity}"), *map(_frame_note, stack[:_MAX_FRAMES])]
    if len(stack) > _MAX_FRAMES:
        notes.append(Diagnostic.note(f"and {len(stack) - _MAX_FRAMES} more calls"))
    if isinstance(fault, Undefined):
        return UndefinedBehavior(Diagnostic(f"undefined behaviour: {fault.message}", position, tuple(notes)))
    return CheckIncomplete(Diagnostic(f"cannot check: {fault.message}", position, tuple(notes)))


def _frame_note(op: Operation) -> Diagnostic:
    function = op.parent_op()
    assert isinstance(function, mir.FuncOp)
    return Diagnostic.note(f"inside `{function.source_name}`", position_of(op))


def current_op(thread: Thread) -> Operation:
    """Where a thread that is not running has got to."""
    segment = thread.frame.resume
    return segment.after or segment.ops[0]
