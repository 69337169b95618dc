"""Branches, returns and panics."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NoReturn

from ...dialects import mir
from ...errors import Position
from .. import memory, references
from ..allocation import Pointer
from ..faults import Panicked, Undefined
from ..meanings import Acts, Jumps, Meaning, Returns, Stops, defines, not_modelled
from ..permissions import READ
from ..program import Program
from ..threads import Thread
from ..values import WidePointer, split
from .places import end_storage

# A `core::panic::Location` is a pointer to the file's name, that name's length, the line and the column.
_FILE_LENGTH, _LINE, _COLUMN, _LOCATION_SIZE = 8, 16, 20, 24


@defines(mir.BrOp)
def br(program: Program, op: mir.BrOp) -> Meaning:
    return Jumps(op.edges[0])


@defines(mir.CondBrOp)
def cond_br(program: Program, op: mir.CondBrOp) -> Meaning:
    if_true, if_false = op.edges
    return Jumps(if_true, op.selector, {0: if_false})


@defines(mir.SwitchOp)
def switch(program: Program, op: mir.SwitchOp) -> Meaning:
    *edges, default = op.edges
    return Jumps(default, op.selector, dict(zip(op.values, edges, strict=True)))


@defines(mir.ReturnOp)
def return_(program: Program, op: mir.ReturnOp) -> Meaning:
    def leave(thread: Thread, slots: Sequence[Pointer]) -> None:
        references.end_protectors(thread)
        for slot in slots:
            end_storage(thread, slot)

    return Returns(leave)


@defines(mir.UnreachableOp)
def unreachable(program: Program, op: mir.UnreachableOp) -> Meaning:
    def enter(thread: Thread) -> NoReturn:
        raise Undefined("entering unreachable code")

    return Stops(enter)


@defines(mir.UnsupportedOp)
def unsupported(program: Program, op: mir.UnsupportedOp) -> Meaning:
    return not_modelled(op.reason.data)


@defines(mir.PanicOp)
def panic(program: Program, op: mir.PanicOp) -> Meaning:
    return Stops(_panic_of(op))


@defines(mir.AssertOp)
def assert_(program: Program, op: mir.AssertOp) -> Meaning:
    panic = _panic_of(op)

    def require(thread: Thread, condition: bool, *details: Pointer | WidePointer) -> None:
        if not condition:
            panic(thread, *details)

    return Acts(require)


def _panic_of(op: mir.PanickingOp) -> Callable[..., NoReturn]:
    def panic(thread: Thread, *details: Pointer | WidePointer) -> NoReturn:
        """The details may be a `str` to replace the op's message, and a pointer to a location, or a null one."""
        message = op.message.data
        position = None
        for pointer, length in map(split, details):
            if isinstance(length, int):
                message = _text(thread, pointer, length)
            elif pointer.address:
                position = _location(thread, pointer)
        raise Panicked(message, position)

    return panic


def _text(thread: Thread, pointer: Pointer, length: int) -> str:
    return memory.read(thread, pointer, length).decode(errors="replace")


def _location(thread: Thread, pointer: Pointer) -> Position:
    location, start = memory.access(thread, pointer, _LOCATION_SIZE, mir.POINTER_SIZE, READ)
    file = _text(thread, location.get_pointer(start), location.get_unsigned(start + _FILE_LENGTH, 8))
    return Position(file, location.get_unsigned(start + _LINE, 4), location.get_unsigned(start + _COLUMN, 4))
