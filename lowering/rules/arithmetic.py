"""Constants, arithmetic and comparisons. Signedness leaves the types here, as the instruction is chosen."""

from __future__ import annotations

from xdsl.dialects.builtin import i1, i8
from xdsl.ir import SSAValue

from ...dialects import mir
from ...dialects.llvm.types import StructType
from .. import numbers
from ..emitter import Emitter, lowers
from ..representation import Held, scalar_type


@lowers(mir.ConstantOp)
def constant(emitter: Emitter, op: mir.ConstantOp) -> SSAValue:
    type_ = op.result.type
    if mir.is_float(type_):
        return emitter.build.float_bits(op.value, type_)
    return emitter.build.constant(op.value, scalar_type(type_))


@lowers(mir.UndefOp)
def undef(emitter: Emitter, op: mir.UndefOp) -> Held:
    return emitter.undefined(emitter.shape(op.result))


def _operands(emitter: Emitter, op: mir.MirOp) -> list[SSAValue]:
    return [emitter.scalar(operand) for operand in op.operands]


@lowers(mir.AddOp, mir.SubOp, mir.MulOp, mir.AndOp, mir.OrOp, mir.XorOp)
def binary(emitter: Emitter, op: mir.MirOp) -> SSAValue:
    lhs, rhs = _operands(emitter, op)
    opcode, type_ = op.name.removeprefix("mir."), op.results[0].type
    if mir.is_float(type_):
        return emitter.build.binary(f"f{opcode}", lhs, rhs)
    flags = ["nsw" if mir.is_signed(type_) else "nuw"] if op.flag("unchecked") else []
    return emitter.build.binary(opcode, lhs, rhs, *flags)


@lowers(mir.DivOp, mir.RemOp)
def divide(emitter: Emitter, op: mir.DivOp | mir.RemOp) -> SSAValue:
    (lhs, rhs), signed = _operands(emitter, op), mir.is_signed(op.result.type)
    if isinstance(op, mir.RemOp):
        return numbers.remainder(emitter, lhs, rhs, signed)
    if mir.is_float(op.result.type):
        return emitter.build.binary("fdiv", lhs, rhs)
    return numbers.quotient(emitter, lhs, rhs, signed)


@lowers(mir.ShlOp, mir.ShrOp)
def shift(emitter: Emitter, op: mir.ShlOp | mir.ShrOp) -> SSAValue:
    build, type_ = emitter.build, op.result.type
    value, amount = _operands(emitter, op)
    amount = build.resize(amount, value.type)
    if not op.flag("unchecked"):
        amount = build.binary("and", amount, build.constant(mir.bit_width(type_) - 1, value.type))
    opcode = "shl" if isinstance(op, mir.ShlOp) else "ashr" if mir.is_signed(type_) else "lshr"
    return build.binary(opcode, value, amount)


@lowers(mir.NegOp)
def negate(emitter: Emitter, op: mir.NegOp) -> SSAValue:
    build, value = emitter.build, emitter.scalar(op.source)
    return (
        build.fneg(value)
        if mir.is_float(op.result.type)
        else build.binary("sub", build.constant(0, value.type), value)
    )


@lowers(mir.NotOp)
def invert(emitter: Emitter, op: mir.NotOp) -> SSAValue:
    value = emitter.scalar(op.source)
    return emitter.build.binary("xor", value, emitter.build.constant(-1, value.type))


@lowers(mir.AddOverflowOp, mir.SubOverflowOp, mir.MulOverflowOp)
def overflowing(emitter: Emitter, op: mir.MirOp) -> list[Held]:
    build, operands = emitter.build, _operands(emitter, op)
    sign = "s" if mir.is_signed(op.results[0].type) else "u"
    opcode = op.name.removeprefix("mir.").removesuffix("_overflow")
    pair = build.intrinsic(
        f"llvm.{sign}{opcode}.with.overflow", operands, StructType.of((operands[0].type, i1))
    )
    return [(build.extract_value(pair, 0),), (build.extract_value(pair, 1),)]


def _integer_predicate(predicate: str, signed: bool) -> str:
    return predicate if predicate in ("eq", "ne") else ("s" if signed else "u") + predicate


@lowers(mir.CmpOp)
def compare(emitter: Emitter, op: mir.CmpOp) -> SSAValue:
    build, predicate, type_ = emitter.build, op.predicate.data.value, op.lhs.type
    lhs, rhs = emitter.held[op.lhs], emitter.held[op.rhs]
    if mir.is_float(type_):
        return build.fcmp("une" if predicate == "ne" else f"o{predicate}", lhs[0], rhs[0])
    predicate = _integer_predicate(predicate, mir.is_signed(type_))
    result = build.icmp(predicate, lhs[0], rhs[0])
    if len(lhs) == 1:
        return result
    return build.select(build.icmp("eq", lhs[0], rhs[0]), build.icmp(predicate, lhs[1], rhs[1]), result)


@lowers(mir.ThreeWayOp)
def three_way(emitter: Emitter, op: mir.ThreeWayOp) -> SSAValue:
    build, operands = emitter.build, _operands(emitter, op)
    greater, less = (
        build.cast(
            "zext", build.icmp(_integer_predicate(predicate, mir.is_signed(op.lhs.type)), *operands), i8
        )
        for predicate in ("gt", "lt")
    )
    return build.binary("sub", greater, less)


@lowers(mir.SelectOp)
def select(emitter: Emitter, op: mir.SelectOp) -> Held:
    pairs = zip(emitter.held[op.if_true], emitter.held[op.if_false], strict=True)
    return tuple(emitter.build.select(emitter.scalar(op.condition), *pair) for pair in pairs)
