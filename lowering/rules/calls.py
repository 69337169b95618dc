"""Calls, returns and intrinsics."""

from __future__ import annotations

from ...dialects import mir
from ..calling import emit_call, emit_return
from ..emitter import Emitter, lowers
from ..intrinsic_api import Emit, pack, unpack
from ..representation import Held


@lowers(mir.CallOp)
def call(emitter: Emitter, op: mir.CallOp) -> Held | None:
    unit = emitter.unit
    with_record = unit.graph.items[op.symbol] in unit.takes_record
    return emit_call(emitter, op, unit.symbol(op.symbol), op.operands, with_record=with_record)


@lowers(mir.CallIndirectOp)
def call_indirect(emitter: Emitter, op: mir.CallIndirectOp) -> Held | None:
    with_record = emitter.unit.pointers_take_record
    return emit_call(emitter, op, emitter.scalar(op.callee), op.arguments, with_record=with_record)


@lowers(mir.ReturnOp)
def return_(emitter: Emitter, op: mir.ReturnOp) -> None:
    emit_return(emitter, next(iter(op.operands), None))


@lowers(mir.IntrinsicOp)
def intrinsic(emitter: Emitter, op: mir.IntrinsicOp) -> list[Held]:
    row, call = emitter.unit.intrinsics[op.intrinsic], Emit(emitter, op)
    lower = row.host if call.on_host and row.host else row.lower
    outcome = lower(call, *(unpack(emitter, value.type, emitter.held[value]) for value in op.operands))
    values = [outcome] if len(op.results) == 1 else outcome if op.results else []
    return [pack(emitter, result.type, value) for result, value in zip(op.results, values, strict=True)]
