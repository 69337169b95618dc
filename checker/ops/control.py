"""Branches, returns and panics."""

from __future__ import annotations

from ...dialects import mir
from ...errors import Position
from .. import memory
from ..code import Preparation, Registers, Segment, Step, Transfer, refuse, step, transfer
from ..faults import Panicked, Undefined
from ..threads import Frame, Thread
from ..values import POINTER_SIZE, Pointer


def _edge(code: Preparation, edge: mir.Edge) -> Transfer:
    """All the block's arguments are assigned at once."""
    target, gather = code.segments[edge.block], code.gather(edge.arguments)
    if not edge.arguments:
        return lambda _: target
    parameters = code.block_arguments(edge.block)

    def jump(r: Registers) -> Segment:
        r[parameters] = gather(r)
        return target

    return jump


@transfer(mir.BrOp)
def br(code: Preparation, op: mir.BrOp) -> Transfer:
    return _edge(code, op.edges[0])


@transfer(mir.CondBrOp)
def cond_br(code: Preparation, op: mir.CondBrOp) -> Transfer:
    condition, (taken, other) = code.register(op.selector), [_edge(code, edge) for edge in op.edges]
    return lambda r: taken(r) if r[condition] else other(r)


@transfer(mir.SwitchOp)
def switch(code: Preparation, op: mir.SwitchOp) -> Transfer:
    selector, (*edges, default) = code.register(op.selector), [_edge(code, edge) for edge in op.edges]
    cases = dict(zip(op.values, edges, strict=True))
    return lambda r: cases.get(r[selector], default)(r)


@transfer(mir.ReturnOp)
def return_(code: Preparation, op: mir.ReturnOp) -> Transfer:
    values, slots, site = [code.register(value) for value in op.values], code.slots, code.site(op)

    def run(r: Registers) -> None:
        frame: Frame = r[0]
        thread, caller = frame.thread, frame.caller
        for tag in frame.protected:
            tag.tree.unprotect(tag, site or frame.site)
        for slot in slots:
            if (allocation := r[slot].allocation).live:
                allocation.end(site or frame.site)
        if caller is None:
            thread.finished = True
        else:
            if values and frame.results:
                caller.registers[frame.results[0]] = r[values[0]]
            thread.frame = caller
        r.clear()  # At once, so that the tags which only this frame held can be collected.

    return run


@transfer(mir.UnreachableOp)
def unreachable(code: Preparation, op: mir.UnreachableOp) -> Transfer:
    def run(_: Registers) -> None:
        raise Undefined("entering unreachable code")

    return run


@transfer(mir.UnsupportedOp)
def unsupported(code: Preparation, op: mir.UnsupportedOp) -> Transfer:
    return refuse(op.reason.data)


def _text(thread: Thread, pointer: Pointer, length: int) -> str:
    return memory.read(thread, pointer, length).decode(errors="replace")


def _location(thread: Thread, pointer: Pointer) -> Position:
    """Reads a `core::panic::Location`."""
    allocation, start = memory.access(thread, pointer, 3 * POINTER_SIZE, POINTER_SIZE, False)
    length, line, column = (
        int.from_bytes(allocation.data[start + low : start + high], "little")
        for low, high in ((8, 16), (16, 20), (20, 24))
    )
    return Position(_text(thread, allocation.get_pointer(start), length), line, column)


@transfer(mir.PanicOp)
def panic(code: Preparation, op: mir.PanickingOp) -> Step:
    here = code.locator(op)
    text, location = (value and code.register(value) for value in (op.dynamic_message, op.dynamic_location))

    def run(r: Registers) -> None:
        thread = here(r)
        message = _text(thread, *r[text]) if text else op.message.data
        raise Panicked(message, _location(thread, r[location]) if location and r[location].address else None)

    return run


@step(mir.AssertOp)
def assert_(code: Preparation, op: mir.AssertOp) -> Step:
    condition, fail = code.register(op.condition), panic(code, op)

    def run(r: Registers) -> None:
        if not r[condition]:
            fail(r)

    return run
