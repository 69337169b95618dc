"""What the ops of `mir` answer."""

from __future__ import annotations

from collections.abc import Callable

from xdsl.ir import Operation, SSAValue

from ...dialects import mir
from .memory import is_pointer
from .questions import (
    PREDICATES,
    Branching,
    Computation,
    Operator,
    aborts,
    branching_of,
    computes,
    condition_assured_by,
    width_of,
)


def _bits(number: int, value: SSAValue) -> int:
    return number % (1 << mir.bit_width(value.type))


@branching_of.register
def _(op: mir.BranchOp) -> Branching:
    arguments = [edge.arguments for edge in op.edges]
    if isinstance(op, mir.SwitchOp):
        return Branching(op.selector, [*(_bits(case, op.selector) for case in op.values), None], arguments)
    if isinstance(op, mir.CondBrOp):
        return Branching(op.selector, (1, 0), arguments)
    return Branching(None, (None,), arguments)


@aborts.register
def _(op: mir.PanicOp | mir.UnreachableOp | mir.UnsupportedOp) -> bool:
    return True


@condition_assured_by.register
def _(op: mir.AssertOp) -> SSAValue:
    return op.condition


@width_of.register
def _(type_: mir.CharType) -> int:
    return mir.bit_width(type_)


@computes.register
def _(op: mir.ConstantOp) -> Computation:
    return Computation(Operator.CONSTANT, bits=_bits(op.value, op.result))


@computes.register
def _(op: mir.CmpOp) -> Computation | None:
    if mir.is_float(op.lhs.type):
        return None
    predicate = PREDICATES[op.predicate.data]._replace(signed=mir.is_signed(op.lhs.type))
    return Computation(Operator.COMPARE, tuple(op.operands), predicate=predicate)


@computes.register
def _(op: mir.TransmuteOp) -> Computation | None:
    return (
        Computation(Operator.UCAST, (op.source,))
        if width_of(op.source.type) or is_pointer(op.source.type)
        else None
    )


def _by_signedness(unsigned: Operator, signed: Operator) -> Callable[[mir.MirOp], Computation]:
    def answer(op: mir.MirOp) -> Computation:
        is_signed = mir.is_signed(op.operands[0].type)
        # On a shift, `unchecked` speaks of the amount alone.
        exact = op.flag("unchecked") and isinstance(op, mir.AddOp | mir.SubOp | mir.MulOp)
        return Computation(
            signed if is_signed else unsigned,
            tuple(op.operands),
            no_unsigned_wrap=exact and not is_signed,
            no_signed_wrap=exact and is_signed,
        )

    return answer


_OPERATORS: dict[type[Operation], tuple[Operator, ...]] = {
    mir.AddOp: (Operator.ADD,),
    mir.AddOverflowOp: (Operator.ADD,),
    mir.SubOp: (Operator.SUB,),
    mir.SubOverflowOp: (Operator.SUB,),
    mir.MulOp: (Operator.MUL,),
    mir.MulOverflowOp: (Operator.MUL,),
    mir.NegOp: (Operator.NEG,),
    mir.DivOp: (Operator.UDIV, Operator.SDIV),
    mir.RemOp: (Operator.UREM, Operator.SREM),
    mir.AndOp: (Operator.AND,),
    mir.OrOp: (Operator.OR,),
    mir.XorOp: (Operator.XOR,),
    mir.NotOp: (Operator.NOT,),
    mir.ShlOp: (Operator.SHL,),
    mir.ShrOp: (Operator.LSHR, Operator.ASHR),
    mir.IntCastOp: (Operator.UCAST, Operator.SCAST),
    mir.ExposeAddressOp: (Operator.UCAST,),
    mir.SelectOp: (Operator.SELECT,),
}
"""One operator, or one for unsigned operands and one for signed ones."""

for _kind, _operators in _OPERATORS.items():
    computes.register(_by_signedness(_operators[0], _operators[-1]), _kind)
