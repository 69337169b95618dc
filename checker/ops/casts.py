"""Conversions of pointers, and transmutes. The numeric casts are with the arithmetic."""

from __future__ import annotations

from ...dialects import mir
from .. import memory
from ..allocation import Pointer
from ..meanings import Acts, Computes, Meaning, defines
from ..program import Program
from ..values import WidePointer, unchanged


@defines(mir.PtrCastOp)
def ptr_cast(program: Program, op: mir.PtrCastOp) -> Meaning:
    """The pointer keeps its provenance."""
    layouts = program.types.layouts

    def drop_metadata(wide: WidePointer) -> Pointer:
        return wide[0]

    becomes_thin = layouts.is_wide(op.source.type) and not layouts.is_wide(op.result.type)
    return Computes(drop_metadata if becomes_thin else unchanged)


@defines(mir.ExposeAddressOp)
def expose_address(program: Program, op: mir.ExposeAddressOp) -> Meaning:
    return Acts(memory.expose)


@defines(mir.FromExposedOp)
def from_exposed(program: Program, op: mir.FromExposedOp) -> Meaning:
    """Which exposed provenance it has is decided at each use."""

    def wildcard(address: int) -> Pointer:
        return Pointer(int(address), wildcard=True)

    return Computes(wildcard)


@defines(mir.TransmuteOp)
def transmute(program: Program, op: mir.TransmuteOp) -> Meaning:
    return Computes(program.types.transmuter(op.source.type, op.result.type))
