"""From a thread's fault to the error that its launch raises."""

from __future__ import annotations

from xdsl.ir import Operation

from ..dialects import mir
from ..dialects.locations import position_of
from ..errors import (
    CheckIncomplete,
    Diagnostic,
    Error,
    KernelPanic,
    StepLimitReached,
    UndefinedBehavior,
    is_users,
)
from .faults import Fault, OutOfSteps, Panicked, Undefined
from .program import users_position
from .threads import Thread

_MAX_FRAMES = 24


def report(fault: Fault, thread: Thread, op: Operation) -> Error:
    """The error stands at the innermost of the user's own lines."""
    stack = [op, *(frame.resume.after for frame in thread.frames()[1:] if frame.resume.after)]
    own = next((depth for depth, each in enumerate(stack) if users_position(each)), 0)
    position = position_of(stack[own])
    if isinstance(fault, Panicked):
        given = fault.position if fault.position and is_users(fault.position) else position
        return KernelPanic(fault.message, given, thread.identity.block, thread.identity.index)
    notes = [*fault.notes, Diagnostic.note(f"in {thread.identity}"), *map(_frame_note, stack[:_MAX_FRAMES])]
    if len(stack) > _MAX_FRAMES:
        notes.append(Diagnostic.note(f"and {len(stack) - _MAX_FRAMES} more calls"))
    if isinstance(fault, Undefined):
        message = _broken_promise(stack[: own + 1]) or fault.message
        return UndefinedBehavior(Diagnostic(f"undefined behaviour: {message}", position, tuple(notes)))
    incomplete = StepLimitReached if isinstance(fault, OutOfSteps) else CheckIncomplete
    return incomplete(Diagnostic(f"cannot check: {fault.message}", position, tuple(notes)))


def _broken_promise(stack: list[Operation]) -> str | None:
    """`core` states its preconditions with `assume`. Say whose was broken, as the user never wrote one.

    The callee's name chooses only the words. `stack` runs from the op at fault to the user's call.
    """
    if len(stack) < 2 or not (isinstance(op := stack[0], mir.IntrinsicOp) and op.intrinsic == "assume"):
        return None
    callee = _function_of(stack[-2]).source_name
    if callee.endswith("unreachable_unchecked"):
        return "entering unreachable code"
    if "get_unchecked" in callee:
        return f"out-of-bounds index in `{callee}`"
    return f"an assumption of `{callee}` is false"


def _function_of(op: Operation) -> mir.FuncOp:
    function = op.parent_op()
    assert isinstance(function, mir.FuncOp)
    return function


def _frame_note(op: Operation) -> Diagnostic:
    return Diagnostic.note(f"inside `{_function_of(op).source_name}`", position_of(op))


def current_op(thread: Thread) -> Operation:
    """Where a thread that is not running has got to."""
    segment = thread.frame.resume
    return segment.after or segment.sources[0].op
