"""What the ops of `llvm` answer."""

from __future__ import annotations

from functools import cache

from xdsl.ir import Attribute, Operation, SSAValue

from ...dialects.llvm import arithmetic, calls, casts, comparisons, constants, control_flow, intrinsics
from ...dialects.llvm.attributes import ConstantRangeAttr, integer_of
from ...dialects.llvm.parameters import facts_at
from ...dialects.llvm.types import bit_width
from ...dialects.nvvm.registers import REGISTERS, SpecialRegisterOp
from ...dialects.xdsl_internals import operands_of
from .questions import (
    PREDICATES,
    Branching,
    Computation,
    Operator,
    Predicate,
    aborts,
    branching_of,
    computes,
    geometry_read_by,
    promised_bounds,
)


def _bits(number: int, value: SSAValue) -> int:
    return number % (1 << bit_width(value.type))


@branching_of.register
def _(op: control_flow.Branch) -> Branching:
    arguments = [values for _, values in op.edges()]
    if isinstance(op, control_flow.SwitchOp):
        return Branching(op.value, [None, *(_bits(case, op.value) for case in op.values)], arguments)
    if isinstance(op, control_flow.CondBrOp):
        return Branching(op.condition, (1, 0), arguments)
    return Branching(None, (None,), arguments)


@aborts.register
def _(op: control_flow.UnreachableOp) -> bool:
    return True


def bounds_in(attribute: Attribute | None) -> range | None:
    if not isinstance(attribute, ConstantRangeAttr):
        return None
    width, low, high = attribute.data
    return range(low, low + (high - low) % (1 << width))


@promised_bounds.register
def _(op: SpecialRegisterOp) -> range | None:
    return bounds_in(op.range)


_GEOMETRY = {
    REGISTERS[f"{name}.{axis}"]: f"{name}.{axis}"
    for name in ("tid", "ntid", "ctaid", "nctaid")
    for axis in "xyz"
}


@geometry_read_by.register
def _(op: SpecialRegisterOp) -> str | None:
    return _GEOMETRY.get(type(op))


@promised_bounds.register
def _(op: calls.CallOp | calls.CallIntrinsicOp) -> range | None:
    return bounds_in(facts_at(op, "res_attrs", 0).get("llvm.range"))


@computes.register
def _(op: constants.ConstantOp) -> Computation:
    return Computation(Operator.CONSTANT, bits=_bits(integer_of(op.properties["value"]), op.results[0]))


@computes.register
def _(op: constants.ZeroOp) -> Computation:
    return Computation(Operator.CONSTANT, bits=0)


@cache
def _predicate(name: str) -> Predicate:
    # `eq` and `ne`, or a letter for the signedness and then the relation.
    signedness, relation = name[:-2], name[-2:]
    return PREDICATES[relation]._replace(signed=signedness == "s")


@computes.register
def _(op: comparisons.ICmpOp) -> Computation:
    return Computation(Operator.COMPARE, tuple(operands_of(op)), predicate=_predicate(op.predicate))


_OPERATORS: dict[type[Operation], Operator] = {
    arithmetic.AddOp: Operator.ADD,
    arithmetic.SubOp: Operator.SUB,
    arithmetic.MulOp: Operator.MUL,
    arithmetic.UDivOp: Operator.UDIV,
    arithmetic.SDivOp: Operator.SDIV,
    arithmetic.URemOp: Operator.UREM,
    arithmetic.SRemOp: Operator.SREM,
    arithmetic.AndOp: Operator.AND,
    arithmetic.OrOp: Operator.OR,
    arithmetic.XOrOp: Operator.XOR,
    arithmetic.ShlOp: Operator.SHL,
    arithmetic.LShrOp: Operator.LSHR,
    arithmetic.AShrOp: Operator.ASHR,
    casts.TruncOp: Operator.UCAST,
    casts.ZExtOp: Operator.UCAST,
    casts.PtrToIntOp: Operator.UCAST,
    casts.SExtOp: Operator.SCAST,
    comparisons.SelectOp: Operator.SELECT,
}


def _arithmetic(op: Operation) -> Computation:
    if "isDisjoint" in op.properties:
        return Computation(Operator.ADD, tuple(operands_of(op)), no_unsigned_wrap=True, no_signed_wrap=True)
    if not op.properties:
        return Computation(_OPERATORS[type(op)], tuple(operands_of(op)))
    flags = arithmetic.overflow_flags(op)
    return Computation(
        _OPERATORS[type(op)],
        tuple(operands_of(op)),
        no_unsigned_wrap="nuw" in flags,
        no_signed_wrap="nsw" in flags,
    )


computes.register(_arithmetic, *_OPERATORS)

_INTRINSICS = {
    "llvm.umin": Operator.UMIN,
    "llvm.umax": Operator.UMAX,
    "llvm.smin": Operator.SMIN,
    "llvm.smax": Operator.SMAX,
    "llvm.uadd.sat": Operator.UADD_SAT,
    "llvm.usub.sat": Operator.USUB_SAT,
}
"""LLVM reserves these names, so each stands for an operation as an op's class does."""


@computes.register
def _(op: intrinsics.IntrinsicOperation | calls.CallIntrinsicOp) -> Computation | None:
    name = op.intrin.data if isinstance(op, calls.CallIntrinsicOp) else op.intrinsic
    operator = _INTRINSICS.get(name.removesuffix(f".i{bit_width(op.results[0].type)}"))
    return Computation(operator, tuple(operands_of(op))) if operator and len(op.operands) == 2 else None
