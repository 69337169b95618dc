"""Questions about the ops that use a pointer."""

from __future__ import annotations

from typing import TypeGuard

from xdsl.ir import Operation, SSAValue

from ....analysis.interfaces.llvm_memory import size_of
from ....analysis.interfaces.memory import (
    POINTER_SIZE,
    UNBOUNDED,
    Displacement,
    displacement_of,
    pointer_sources,
)
from ....analysis.interfaces.questions import Operator, computation_of, constant_of, signed_constant_of
from ....dialects.llvm.attributes import integer_of
from ....dialects.llvm.casts import PtrToIntOp
from ....dialects.llvm.constants import PoisonOp, UndefOp, ZeroOp
from ....dialects.llvm.intrinsics import MemcpyOp, MemmoveOp, MemsetOp
from ....dialects.llvm.memory import AllocaOp, GEPOp, LoadOp, StoreOp
from ....dialects.llvm.parameters import facts_at
from ....dialects.llvm.types import bit_width, ptr
from ....dialects.scope import Scope

Transfer = LoadOp | StoreOp
Bulk = MemcpyOp | MemmoveOp | MemsetOp
BULK_OPS = (MemcpyOp, MemmoveOp, MemsetOp)

WIDEST = 16
"""The most bytes that one instruction loads or stores."""
REGISTER_BYTES = 4
MOST_REGISTERS = 64
"""For one array, or for several that share pointers."""
_MOST_OPERANDS_SEEN = 32


def is_plain_transfer(op: Operation) -> TypeGuard[Transfer]:
    return isinstance(op, Transfer) and op.volatile is None and op.ordering == "not_atomic"


def is_plain_bulk(op: Operation) -> TypeGuard[Bulk]:
    return isinstance(op, Bulk) and not op.flag_value


def moved_value(op: Transfer) -> SSAValue:
    return op.result if isinstance(op, LoadOp) else op.value


def bytes_moved(op: Transfer) -> int | None:
    """None for a type that has padding, such as `i1`."""
    type_ = moved_value(op).type
    if type_ == ptr:
        return POINTER_SIZE
    return size_of(type_) if 0 < bit_width(type_) == 8 * size_of(type_) else None


def pointers_of(op: Bulk) -> list[SSAValue]:
    """The target, and the source if there is one."""
    return list(op.operands[: 1 if isinstance(op, MemsetOp) else 2])


def stated_alignment(op: Bulk, index: int) -> int:
    return integer_of(facts_at(op, "arg_attrs", index).get("llvm.align"), 1)


def slot_size(slot: AllocaOp) -> int:
    count = constant_of(slot.count)
    return UNBOUNDED if count is None else count * size_of(slot.elem_type)


def is_small(slot: AllocaOp) -> bool:
    return slot_size(slot) <= MOST_REGISTERS * REGISTER_BYTES


def displacement_by(op: GEPOp, scope: Scope) -> Displacement:
    """With no term whose index is a constant."""
    displacement = displacement_of(op, scope)
    assert displacement is not None
    counts = [(signed_constant_of(index), index, scale) for index, scale in displacement.terms]
    return displacement._replace(
        constant=displacement.constant
        + sum(count * scale for count, _, scale in counts if count is not None),
        terms=[(index, scale) for count, index, scale in counts if count is None],
    )


def constant_offset(pointer: SSAValue, scope: Scope) -> tuple[SSAValue, int]:
    """The pointer that it is a known offset from, which may be itself, and that offset."""
    step = displacement_by(pointer.owner, scope) if isinstance(pointer.owner, GEPOp) else None
    return (step.base, step.constant) if step and step.is_known and not step.terms else (pointer, 0)


def sources_of_offset(pointer: SSAValue) -> list[SSAValue]:
    """The values that its offset is computed from, as far as they are not constant."""
    sources: list[SSAValue] = []
    pending = [pointer]
    for value in pending:
        owner, computation = value.owner, computation_of(value)
        if len(pending) > _MOST_OPERANDS_SEEN:
            return [value]
        if isinstance(owner, Operation) and pointer_sources(owner):
            pending += owner.operands
        elif computation is not None:
            pending += computation.operands
        elif not isinstance(owner, AllocaOp):
            sources.append(value)
    return sources


def is_null(pointer: SSAValue) -> bool:
    """Or undefined, which may as well be null."""
    return isinstance(pointer.owner, ZeroOp | UndefOp | PoisonOp)


def measured_against(cast: PtrToIntOp) -> list[SSAValue] | None:
    """The pointers that this address is subtracted from or by, or None if more of it shows.

    A test of its alignment shows nothing, since a slot may lie at any multiple of `WIDEST`.
    """
    others: list[SSAValue] = []
    for use in cast.result.uses:
        user = use.operation
        if _operator_of(user) is Operator.SUB:
            other = user.operands[1 - use.index].owner
            if not isinstance(other, PtrToIntOp):
                return None
            others.append(other.value)
        elif not _tests_alignment(user):
            return None
    return others


def _operator_of(op: Operation) -> Operator | None:
    computation = computation_of(op.results[0]) if op.results else None
    return computation.operator if computation else None


def _tests_alignment(op: Operation, depth: int = 3) -> bool:
    """Whether only the lowest bits of its operands matter."""
    operator = _operator_of(op)
    if operator is Operator.AND and (mask := constant_of(op.operands[1])) is not None:
        return mask < WIDEST
    if depth == 0 or operator not in (Operator.OR, Operator.UCAST):
        return False
    return all(_tests_alignment(use.operation, depth - 1) for use in op.results[0].uses)
