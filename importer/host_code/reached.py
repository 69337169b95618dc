"""Refuses a program in which device code reaches a stand-in."""

from __future__ import annotations

from dataclasses import replace

from ...errors import CompileError, Diagnostic
from ..call_chains import CallChains
from ..schema import Program
from .stand_ins import reasons_in


def refuse_host_code(program: Program) -> None:
    """The exporter has exported only what the roots reach."""
    reached = [
        (index, error)
        for index, function in enumerate(program["functions"])
        for attribute in function["attributes"]
        for error in reasons_in(attribute)
    ]
    if not reached:
        return
    # The translator brings in xDSL, which exporting does not need otherwise.
    from ..translate.spans import Spans

    roots = [*program["roots"], *(root for _, root in program["requested"] if root)]
    chains = CallChains(program, [*(root["function"] for root in roots), *program["device_functions"]])
    spans = Spans(program)
    errors: dict[Diagnostic, Diagnostic] = {}
    for index, error in reached:
        calls = [position for step in chains.steps_to(index) for position in spans.in_users_code(step.span)]
        # The first is the stand-in's own.
        notes = (Diagnostic.note("device code reaches it from here", call) for call in calls[1:])
        errors.setdefault(error, replace(error, notes=(*error.notes, *notes)))
    raise CompileError(*errors.values())
