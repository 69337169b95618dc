"""Finds the loads that give an integer field of a kernel's parameter, just as its launcher passed it."""

from __future__ import annotations

from xdsl.ir import SSAValue

from ...analysis.interfaces.questions import width_of
from ...analysis.sums import Sum, distance
from ...dialects.effects import effects_of
from ...dialects.llvm.fields import fields_of
from ...dialects.llvm.memory import GEPOp, LoadOp
from ...dialects.llvm.parameters import facts_at
from ...dialects.llvm.symbols import FuncOp
from ...dialects.scope import Scope


def field_reads(kernel: FuncOp, scope: Scope) -> dict[SSAValue, int]:
    """Each with its slot. LLVM's first round has marked `readonly` the parameters that nothing writes."""
    found: dict[SSAValue, int] = {}
    for field in fields_of(kernel).values():
        if "llvm.readonly" not in facts_at(kernel, "arg_attrs", field.parameter):
            continue
        for address in _addresses(kernel.body.blocks[0].args[field.parameter], field.offset, scope):
            for op in (use.operation for use in address.uses):
                is_plain_load = type(op) is LoadOp and effects_of(op).is_removable
                if is_plain_load and width_of(op.results[0].type) == 8 * field.size:
                    found[op.results[0]] = field.slot
    return found


def _addresses(base: SSAValue, offset: int, scope: Scope) -> list[SSAValue]:
    moved = (use.operation.results[0] for use in base.uses if type(use.operation) is GEPOp)
    return [each for each in (base, *moved) if distance(base, each, scope) == Sum({}, offset)]
