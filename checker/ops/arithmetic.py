"""Constants, arithmetic and comparisons. The rules for scalars are in `dialects/mir/scalars.py`."""

from __future__ import annotations

from xdsl.ir import Operation

from ...dialects import mir
from ...dialects.mir import scalars
from ..allocation import Contents, Pointer
from ..indeterminate import UNDEF
from ..meanings import Computes, Constant, Meaning, defines
from ..program import Program
from ..values import Value, WidePointer, split


@defines(mir.ConstantOp)
def constant(program: Program, op: mir.ConstantOp) -> Meaning:
    return Constant(mir.constant_value(op.value, op.result.type))


@defines(mir.UndefOp)
def undef(program: Program, op: mir.UndefOp) -> Meaning:
    """For a union, and a type with no bytes, uninitialised memory is an ordinary value."""
    type_ = program.types.representation(op.result.type)
    layout = program.types.layouts.of(op.result.type)
    if layout.inhabited and (type_.opaque or layout.is_union or layout.size == 0):
        return Constant(type_.decode(Contents(type_.size), 0))
    return Constant(UNDEF)


@defines(mir.AddOp, mir.SubOp, mir.MulOp, mir.DivOp, mir.RemOp, mir.NegOp)
@defines(mir.AddOverflowOp, mir.SubOverflowOp, mir.MulOverflowOp, mir.ThreeWayOp)
@defines(mir.AndOp, mir.OrOp, mir.XorOp, mir.NotOp, mir.ShlOp, mir.ShrOp)
@defines(mir.IntCastOp, mir.FloatCastOp, mir.IntToFloatOp, mir.FloatToIntOp)
def on_scalars(program: Program, op: Operation) -> Meaning:
    rule = scalars.rule_of(op)
    assert rule is not None
    return Computes(rule)


@defines(mir.CmpOp)
def compare(program: Program, op: mir.CmpOp) -> Meaning:
    if mir.is_scalar(op.lhs.type):
        return on_scalars(program, op)
    comparison = scalars.COMPARISONS[op.predicate.data]

    def compare_pointers(a: Pointer | WidePointer, b: Pointer | WidePointer) -> bool:
        return comparison(_numbers(a), _numbers(b))

    return Computes(compare_pointers)


def _numbers(value: Pointer | WidePointer) -> tuple[int, int]:
    """The address, then the metadata. Provenance plays no part in a comparison."""
    pointer, metadata = split(value)
    return pointer.address, metadata.address if isinstance(metadata, Pointer) else metadata or 0


@defines(mir.SelectOp)
def select(program: Program, op: mir.SelectOp) -> Meaning:
    def choose(condition: bool, if_true: Value, if_false: Value) -> Value:
        return if_true if condition else if_false

    return Computes(choose)
