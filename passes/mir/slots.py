"""Finds every access to a stack slot, if its address goes nowhere else."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from ...analysis.derivation import uses_through
from ...dialects import mir
from ...dialects.effects import effects_of
from .editing import constant_of


class Step(NamedTuple):
    """A field or an element. The position is None for an index that is not a constant in bounds."""

    position: int | None
    variant: int | None = None
    in_union: bool = False


class Access(NamedTuple):
    op: mir.AccessOp
    path: tuple[Step, ...]
    writes: bool


@dataclass
class SlotUses:
    slot: mir.AllocaOp
    accesses: list[Access] = field(default_factory=list[Access])
    """A copy within the slot is here twice."""
    markers: list[Operation] = field(default_factory=list[Operation])
    pointers: dict[SSAValue, tuple[Step, ...]] = field(default_factory=dict[SSAValue, tuple[Step, ...]])
    """The slot and each pointer derived from it, with the path to the place."""


def uses_of(slot: mir.AllocaOp, layouts: mir.Layouts) -> SlotUses | None:
    """None if the address escapes, or an access is volatile or atomic."""
    uses = SlotUses(slot, pointers={slot.result: ()})
    for use in uses_through(slot.result):
        op = use.operation
        path = uses.pointers[op.operands[use.index]]
        if isinstance(op, mir.StorageLiveOp | mir.StorageDeadOp):
            uses.markers.append(op)
        elif isinstance(op, mir.AccessOp):
            effects = effects_of(op)
            is_place = use.index == len(op.operands) - 1
            if effects.volatile or not (is_place or isinstance(op, mir.CopyOp)):
                return None
            uses.accesses.append(Access(op, path, writes=is_place and bool(effects.writes)))
        elif (steps := projection_steps(op, layouts)) is not None:
            uses.pointers[op.results[0]] = path + steps
        else:
            return None
    return uses


def projection_steps(op: Operation, layouts: mir.Layouts) -> tuple[Step, ...] | None:
    """From the place of its first operand to that of its result, if `op` is a projection or a reborrow."""
    match op:
        case mir.FieldOp():
            return (Step(op.index.data, op.number("variant"), layouts.of(mir.pointee_of(op.base)).is_union),)
        case mir.IndexOp():
            array, index = mir.pointee_of(op.base), constant_of(op.index)
            in_bounds = isinstance(array, mir.ArrayType) and index is not None and index < array.length
            return (Step(index if in_bounds else None),)
        case mir.BorrowOp() | mir.RetagOp() | mir.PtrCastOp():
            return () if mir.pointee_of(op.result) == mir.pointee_of(op.source) else None
        case _:
            return None
