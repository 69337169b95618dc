"""Finds stack addresses that outlive their frame."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.passes import ModulePass

from ...analysis.call_order import callees_first
from ...dialects import mir
from ...dialects.locations import position_of
from ...errors import CompileError, Diagnostic
from .editing import editable_functions, ops_of
from .mem2reg import Mem2RegPass
from .origins import Argument, Origins, Part, Tracer, sorted_arguments


@dataclass(frozen=True)
class CheckEscapesPass(ModulePass):
    """Report a stack slot's address that is returned, or stored where it outlives the frame.

    It follows addresses through projections, aggregates, branches, other slots and direct calls, and changes
    nothing. It does not follow integers. Such an escape is UB only if the pointer is then used, so compiling
    does not run this pass; the `check` device finds the use.
    """

    name = "mir-check-escapes"
    needs_rust_as_written: ClassVar[bool] = True
    """rustc's inlining merges the frames that this check is about."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        # In SSA form, a variable that held a slot's address and was then overwritten no longer holds it.
        module = op.clone()
        Mem2RegPass().apply(ctx, module)
        functions = {function.symbol: function for function in editable_functions(module)}
        calls = {
            name: [o.symbol for o in ops_of(f) if isinstance(o, mir.CallOp)] for name, f in functions.items()
        }
        search = _Search(mir.Layouts(module))
        found = {
            name: list(search.escapes(functions[name])) for group in callees_first(calls) for name in group
        }
        if errors := dict.fromkeys(error for name in functions for error in found[name]):
            raise CompileError(*errors)


class _Search:
    def __init__(self, layouts: mir.Layouts) -> None:
        self.layouts = layouts
        self.returned: dict[str, set[Argument]] = {}
        self.kept: dict[str, dict[tuple[Argument, Argument | None], None]] = {}
        """For each function, the arguments that it stores: behind another argument or, for None, in a static."""

    def escapes(self, function: mir.FuncOp) -> Iterator[Diagnostic]:
        tracer = Tracer(function, self.layouts, self.returned)
        returned = self.returned[function.symbol] = set[Argument]()
        kept: dict[tuple[Argument, Argument | None], None] = {}
        for op in ops_of(function):
            if isinstance(op, mir.ReturnOp) and op.operands:
                origins = tracer.origins(Part(op.operands[0]))
                returned |= origins.arguments
                yield from _report(op, origins, "is returned")
            for place, content in self._writes(op, tracer):
                homes = [None] if place is None else _lasting_homes(place, tracer)
                if homes:
                    origins = tracer.origins(content)
                    kept |= {(a, home): None for a in sorted_arguments(origins.arguments) for home in homes}
                    yield from _report(op, origins, "is stored where it outlives the frame")
        self.kept[function.symbol] = kept

    def _writes(self, op: Operation, tracer: Tracer) -> Iterator[tuple[Part | None, Part]]:
        if write := tracer.write(op):
            yield Part(write[0]), write[1]
        for content, home in self.kept.get(op.symbol, ()) if isinstance(op, mir.CallOp) else ():
            place = home and Part(op.operands[home.position], home.path)
            yield place, Part(op.operands[content.position], content.path)


def _lasting_homes(place: Part, tracer: Tracer) -> list[Argument | None]:
    origins = tracer.origins(place)
    return [None] if origins.static else [*sorted_arguments(origins.arguments)]


def _report(op: Operation, origins: Origins, how: str) -> Iterator[Diagnostic]:
    if origins.slot:
        # A variable's storage begins at its declaration, but its slot is made on entry to the function.
        users = (use.operation for use in origins.slot.results[0].uses)
        declaration = next((user for user in users if isinstance(user, mir.StorageLiveOp)), origins.slot)
        note = Diagnostic.note("the slot is declared here", position_of(declaration))
        yield Diagnostic(f"the address of a stack slot {how}", position_of(op), (note,))
