"""NVPTX fills and copies memory one byte at a time, unless the length is known and short."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass

from ....analysis.interfaces.questions import Operator, computation_of, constant_of
from ....dialects.llvm.attributes import integer_attr, integer_of
from ....dialects.llvm.intrinsics import MemmoveOp
from ....dialects.llvm.memory import AllocaOp, GEPOp
from ....dialects.llvm.rewriting import ops_in
from ....dialects.scope import Scope
from ..read_back import functions_to_improve
from .accesses import (
    BULK_OPS,
    WIDEST,
    Bulk,
    displacement_by,
    is_plain_bulk,
    pointers_of,
    slot_size,
    stated_alignment,
)
from .words import Plan, expand


@dataclass(frozen=True)
class ExpandBulkMemoryPass(ModulePass):
    """Turn `memcpy`, `memmove` and `memset` into loads and stores that are as wide as the alignment allows.

    The same bytes are read and written, and no others. A stack slot that one of them names is aligned to 16 bytes.
    Volatile ones stay.
    """

    name = "expand-bulk-memory"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        scope = Scope(op)
        for function in functions_to_improve(op, self.name):
            for bulk in reversed(ops_in(function, *BULK_OPS)):
                if is_plain_bulk(bulk):
                    expand(bulk, _plan(bulk, scope))


def _plan(op: Bulk, scope: Scope) -> Plan:
    alignments = [
        max(stated_alignment(op, index), _align_in_slot(pointer, scope))
        for index, pointer in enumerate(pointers_of(op))
    ]
    align = min(WIDEST, *alignments)
    return Plan(align, min(align, divisor_of(op.operands[2])), may_overlap=isinstance(op, MemmoveOp))


def _align_in_slot(pointer: SSAValue, scope: Scope) -> int:
    """Aligns the slot that `pointer` is an offset from, if any, and says what that gives the pointer."""
    align = WIDEST
    while isinstance(pointer.owner, GEPOp):
        displacement = displacement_by(pointer.owner, scope)
        if not displacement.is_known:
            return 1
        for number in (displacement.constant, *(scale for _, scale in displacement.terms)):
            align = min(align, _lowest_bit(number))
        pointer = displacement.base
    slot = pointer.owner
    if not isinstance(slot, AllocaOp) or slot_size(slot) < WIDEST:
        return 1
    slot.properties["alignment"] = integer_attr(max(integer_of(slot.alignment, 1), WIDEST))
    return align


def _lowest_bit(number: int) -> int:
    return min(number & -number or WIDEST, WIDEST)


def divisor_of(length: SSAValue, depth: int = 4) -> int:
    """A power of two that divides it, up to `WIDEST`. Its own operands nearly always show the size of an element."""
    if (known := constant_of(length)) is not None:
        return _lowest_bit(known)
    if depth == 0 or (computation := computation_of(length)) is None:
        return 1
    divisors = [divisor_of(operand, depth - 1) for operand in computation.operands]
    match computation.operator:
        case Operator.SHL if (shift := constant_of(computation.operands[1])) is not None:
            return _lowest_bit(divisors[0] << min(shift, WIDEST))
        case Operator.MUL:
            return _lowest_bit(divisors[0] * divisors[1])
        case Operator.AND:
            return max(divisors)
        case Operator.ADD | Operator.SUB | Operator.UMIN | Operator.UMAX | Operator.UCAST | Operator.SCAST:
            return min(divisors)
        case Operator.SELECT:
            return min(divisors[1:])
        case _:
            return 1
