"""Replaces one op by constants, or by values that already exist."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from ...dialects import mir
from .constants import evaluate
from .editing import builder_before, constant_of, erase, replace

_NEUTRAL: dict[type[Operation], int] = {
    mir.AddOp: 0,
    mir.SubOp: 0,
    mir.MulOp: 1,
    mir.DivOp: 1,
    mir.AndOp: -1,
    mir.OrOp: 0,
    mir.XorOp: 0,
    mir.ShlOp: 0,
    mir.ShrOp: 0,
}
_ABSORBING: dict[type[Operation], int] = {mir.MulOp: 0, mir.AndOp: 0, mir.OrOp: -1}
_COMMUTATIVE = (mir.AddOp, mir.MulOp, mir.AndOp, mir.OrOp, mir.XorOp)


def fold(op: Operation, layouts: mir.Layouts) -> bool:
    if isinstance(op, mir.AssertOp) and constant_of(op.condition):
        erase(op)
        return True
    if not (isinstance(op, mir.MirOp) and op.operands and op.results):
        return False
    known = [number for operand in op.operands if (number := constant_of(operand)) is not None]
    results: Sequence[SSAValue | int] | None = evaluate(op, known) if len(known) == len(op.operands) else None
    if results is None:
        simpler = _identity(op) if type(op) in _NEUTRAL else _look_through(op, layouts)
        if simpler is None or simpler is op.results[0]:
            return False
        results = [simpler]
    builder = builder_before(op, layouts)
    typed = zip(results, op.result_types, strict=True)
    replace(
        op, [builder.constant(value, type_) if isinstance(value, int) else value for value, type_ in typed]
    )
    return True


def _identity(op: Operation) -> SSAValue | int | None:
    """None of these holds for floats, with their signed zeros and NaNs."""
    lhs, rhs = op.operands
    if mir.is_float(lhs.type):
        return None
    if isinstance(op, _COMMUTATIVE) and constant_of(lhs) is not None:
        lhs, rhs = rhs, lhs
    number = constant_of(rhs)
    if number == mir.wrap(_NEUTRAL[type(op)], rhs.type):
        return lhs
    if type(op) in _ABSORBING and number == mir.wrap(_ABSORBING[type(op)], rhs.type):
        return rhs
    if lhs is rhs and isinstance(op, mir.AndOp | mir.OrOp):
        return lhs
    return 0 if lhs is rhs and isinstance(op, mir.SubOp | mir.XorOp) else None


def _look_through(op: mir.MirOp, layouts: mir.Layouts) -> SSAValue | int | None:
    """What `op` gives, from the op that made its first operand."""
    source, type_ = op.operands[0], op.results[0].type
    maker = source.owner
    match op, maker:
        case mir.SelectOp(), mir.ConstantOp():
            return op.if_true if maker.value else op.if_false
        case mir.SelectOp(), _ if op.if_true is op.if_false:
            return op.if_true
        case mir.ExtractOp(), mir.AggregateOp() if op.number("variant") == maker.number("variant"):
            return maker.operands[op.index.data]
        case mir.DiscriminantOp(), mir.AggregateOp():
            return mir.wrap(layouts.variant(source.type, maker.number("variant")).discriminant, type_)
        case mir.MetadataOp(), mir.WidePtrOp():
            return maker.metadata
        case mir.OffsetOp(), _ if constant_of(op.count) == 0:
            return source
        case ((mir.PtrCastOp() | mir.IntCastOp() | mir.TransmuteOp()), _) if source.type == type_:
            return source
        case (mir.NotOp(), mir.NotOp()) | (mir.NegOp(), mir.NegOp()) | (mir.PtrCastOp(), mir.PtrCastOp()):
            return maker.source if maker.source.type == type_ else None
        case mir.IntCastOp(), mir.IntCastOp() if maker.source.type == type_:
            return maker.source if mir.bit_width(source.type) >= mir.bit_width(type_) else None
        case _:
            return None
