"""Translates the exporter's program into the `mir` dialect.

What cannot be compiled becomes `mir.unsupported`, so that a later pass can report all of it at once.
"""

from __future__ import annotations

import contextlib

from xdsl.dialects.builtin import ModuleOp, UnitAttr

from ...dialects import mir
from ...dialects.limits import headroom
from ...dialects.sources import AS_WRITTEN_ATTRIBUTE
from ...errors import CompileError, Diagnostic
from ...options import Options
from ..schema import Program, Root
from .functions import build_function, build_kernel
from .names import entry_symbol, without_lifetimes
from .refusals import Unsupported
from .unit import Declaration, Unit

__all__ = ["translate"]


def translate(program: Program, options: Options) -> ModuleOp:
    with headroom():
        unit = Unit(program, checked=options.imports_as_written)
        functions: list[mir.FuncOp] = []
        for symbol, root in _name_roots(unit).items():
            if unit.program["roots"]:
                functions.append(build_kernel(unit, root, symbol))
            else:
                function = program["functions"][root["function"]]
                declared = Declaration(symbol, unit.signature(function))
                functions.append(build_function(unit, function, declared, private=False))
        for allocation in program["constants"]:
            with contextlib.suppress(Unsupported):  # It is refused where an instance uses it.
                unit.statics.symbol(allocation)
        while unit.pending:
            function_id, declared = unit.pending.popleft()
            functions.append(build_function(unit, program["functions"][function_id], declared))
        marks = {AS_WRITTEN_ATTRIBUTE: UnitAttr()} if unit.checked else {}
        return ModuleOp([*unit.types.definitions, *unit.statics.ops, *functions], marks)


def _name_roots(unit: Unit) -> dict[str, Root]:
    roots: dict[str, Root] = {}
    clashes: list[Diagnostic] = []
    exported = [
        Root(function=function, name=unit.program["functions"][function]["name"], facts=[])
        for function in unit.program["device_functions"]
    ]
    for root in unit.program["roots"] or exported:
        root["name"] = without_lifetimes(root["name"])
        symbol = entry_symbol(root["name"])
        unit.names.reserve(symbol)
        first = roots.setdefault(symbol, root)
        if first["function"] != root["function"]:
            here, there = (
                unit.spans.position(unit.program["functions"][r["function"]]["span"]) for r in (root, first)
            )
            message = (
                f"`{root['name']}` and `{first['name']}` would both have the symbol `{symbol}`; rename one"
            )
            clashes.append(Diagnostic(message, here, (Diagnostic.note(f"`{first['name']}` is here", there),)))
    if clashes:
        raise CompileError(*clashes)
    return roots
