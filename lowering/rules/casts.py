"""Conversions between types."""

from __future__ import annotations

from xdsl.dialects.builtin import i64
from xdsl.ir import SSAValue

from ...dialects import mir
from ...dialects.llvm.types import ptr
from .. import numbers
from ..emitter import Emitter, lowers
from ..representation import Held, scalar_type


@lowers(mir.IntCastOp)
def int_cast(emitter: Emitter, op: mir.IntCastOp) -> SSAValue:
    signed = mir.is_signed(op.source.type)
    return emitter.build.resize(emitter.scalar(op.source), scalar_type(op.result.type), signed=signed)


@lowers(mir.FloatCastOp)
def float_cast(emitter: Emitter, op: mir.FloatCastOp) -> SSAValue:
    return numbers.resize_float(emitter.build, emitter.scalar(op.source), op.result.type)


@lowers(mir.IntToFloatOp)
def int_to_float(emitter: Emitter, op: mir.IntToFloatOp) -> SSAValue:
    return numbers.int_to_float(
        emitter, emitter.scalar(op.source), mir.is_signed(op.source.type), op.result.type
    )


@lowers(mir.FloatToIntOp)
def float_to_int(emitter: Emitter, op: mir.FloatToIntOp) -> SSAValue:
    return numbers.float_to_int(emitter, emitter.scalar(op.source), op.result.type)


@lowers(mir.PtrCastOp)
def ptr_cast(emitter: Emitter, op: mir.PtrCastOp) -> Held:
    return emitter.held[op.source][: len(emitter.shape(op.result).parts)]


@lowers(mir.ExposeAddressOp)
def expose_address(emitter: Emitter, op: mir.ExposeAddressOp) -> SSAValue:
    return emitter.build.cast("ptrtoint", emitter.scalar(op.source), i64)


@lowers(mir.FromExposedOp)
def from_exposed(emitter: Emitter, op: mir.FromExposedOp) -> SSAValue:
    return emitter.build.cast("inttoptr", emitter.scalar(op.source), ptr)


@lowers(mir.TransmuteOp)
def transmute(emitter: Emitter, op: mir.TransmuteOp) -> Held:
    return emitter.reinterpret(emitter.held[op.source], emitter.shape(op.source), emitter.shape(op.result))
