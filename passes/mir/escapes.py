"""Finds stack addresses that outlive their frame."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, OpResult
from xdsl.passes import ModulePass

from ...analysis.allocations import Allocation, Kind
from ...analysis.call_order import callees_first
from ...analysis.frames import CallFrame, Program
from ...analysis.origins import Origins
from ...dialects import mir
from ...dialects.locations import position_of
from ...errors import CompileError, Diagnostic
from .editing import editable_functions, ops_of
from .mem2reg import Mem2RegPass


@dataclass(frozen=True)
class CheckEscapesPass(ModulePass):
    """Report a stack slot's address that is returned, or stored where it outlives the frame.

    It follows addresses through projections, aggregates, branches, memory and calls, and changes nothing. It does
    not follow integers. Such an escape is UB only if the pointer is then used, so compiling does not run this
    pass; the `check` device finds the use.
    """

    name = "mir-check-escapes"
    needs_rust_as_written: ClassVar[bool] = True
    """rustc's inlining merges the frames that this check is about."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        # In SSA form, a variable that held a slot's address and was then overwritten no longer holds it.
        module = op.clone()
        Mem2RegPass().apply(ctx, module)
        functions = list(editable_functions(module))
        origins = Origins(Program(module), _outermost(functions))
        found: dict[Operation, Diagnostic] = {}
        for escape, slot, how in (*_returned(origins), *_stored(origins)):
            found.setdefault(escape, _report(escape, slot, how))
        if errors := dict.fromkeys(found[each] for f in functions for each in ops_of(f) if each in found):
            raise CompileError(*errors)


_Escape = tuple[Operation, Allocation, str]


def _outermost(functions: list[mir.FuncOp]) -> list[mir.FuncOp]:
    """Enough of the functions to reach them all."""
    named = {function.symbol: function for function in functions}
    calls = {name: [op.symbol for op in ops_of(f) if isinstance(op, mir.CallOp)] for name, f in named.items()}
    called: set[str] = set()
    roots: list[mir.FuncOp] = []
    for group in reversed(list(callees_first(calls))):
        if called.isdisjoint(group):
            roots.append(named[group[0]])
        called.update(callee for name in group for callee in calls[name])
    return roots


def _lent_to(frame: CallFrame, origins: Origins) -> set[Allocation]:
    """A frame that stands for several calls may be given the slots of another of them, which live on."""
    if frame.caller is not None:
        return set()
    held = [span for parameter in frame.flow.entry.args for span in origins.held_by(parameter, frame)]
    return {span.mark.allocation for span in held}


def _returned(origins: Origins) -> Iterator[_Escape]:
    for frame in origins.frames:
        lent = _lent_to(frame, origins)
        for block in frame.flow.order:
            if isinstance(end := block.last_op, mir.ReturnOp):
                held = (
                    span.mark.allocation for value in end.operands for span in origins.held_by(value, frame)
                )
                yield from (
                    (end, slot, "is returned") for slot in held if slot.frame is frame and slot not in lent
                )


def _stored(origins: Origins) -> Iterator[_Escape]:
    for frame, op, slot, home in origins.slot_stores:
        callers = list(frame.chain())
        if slot.frame not in callers:
            continue
        depth = callers.index(slot.frame)
        if home.kind in (Kind.ARGUMENT, Kind.SYMBOL) or home.frame in callers[depth + 1 :]:
            # If a callee stores it, the slot's own function is blamed for the call.
            blamed = callers[depth - 1].call if depth else op
            assert blamed is not None
            yield blamed, slot, "is stored where it outlives the frame"


def _report(op: Operation, slot: Allocation, how: str) -> Diagnostic:
    assert isinstance(slot.source, OpResult)
    # A variable's storage begins at its declaration, but its slot is made on entry to the function.
    users = (use.operation for use in slot.source.uses)
    declaration = next((user for user in users if isinstance(user, mir.StorageLiveOp)), slot.source.op)
    note = Diagnostic.note("the slot is declared here", position_of(declaration))
    return Diagnostic(f"the address of a stack slot {how}", position_of(op), (note,))
