"""Groups the stack slots of a function with the pointers into them.

Slots whose pointers meet, in a select, a block's argument or a comparison, are one group. It is found by flooding
from a slot along definitions and uses alike, so each pointer is visited once.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from xdsl.ir import Block, BlockArgument, Operation, SSAValue, Use

from ....analysis.flow import Flow
from ....analysis.interfaces.memory import pointer_sources
from ....dialects.llvm.arithmetic import FreezeOp
from ....dialects.llvm.calls import CallOp, InlineAsmOp
from ....dialects.llvm.casts import PtrToIntOp
from ....dialects.llvm.comparisons import ICmpOp, SelectOp
from ....dialects.llvm.intrinsics import AssumeOp, LifetimeMarker
from ....dialects.llvm.memory import AllocaOp, GEPOp, MemoryAccess, StoreOp, constant_index
from ....dialects.llvm.types import ptr
from .accesses import (
    REGISTER_BYTES,
    Bulk,
    Transfer,
    bytes_moved,
    displacement_by,
    is_null,
    is_plain_bulk,
    is_plain_transfer,
    measured_against,
)

DERIVING_OPS = (GEPOp, SelectOp, FreezeOp)


class Reason(Enum):
    """Why a slot must be real memory."""

    CALLED = "it is passed to a call that is not inlined"
    ASSEMBLY = "its address is passed to assembly"
    STORED = "a reference to it is stored in memory"
    MIXED = "a reference points either to it or to other memory"
    ORDERED = "it is accessed with a volatile or atomic operation"
    OTHER = "its address is used"


class Obstacle(NamedTuple):
    reason: Reason
    op: Operation


@dataclass
class SlotGroup:
    slots: list[AllocaOp] = field(default_factory=list[AllocaOp])
    pointers: dict[SSAValue, None] = field(default_factory=dict[SSAValue, None])
    """The slots' own too."""
    transfers: list[Transfer] = field(default_factory=list[Transfer])
    bulk: dict[Bulk, None] = field(default_factory=dict[Bulk, None])
    observers: dict[ICmpOp | PtrToIntOp, None] = field(default_factory=dict[ICmpOp | PtrToIntOp, None])
    """They compare and subtract the group's pointers."""
    hints: dict[Operation, None] = field(default_factory=dict[Operation, None])
    obstacles: list[Obstacle] = field(default_factory=list[Obstacle])

    @property
    def narrowest(self) -> int:
        """The bytes of its smallest load or store."""
        return min((bytes_moved(op) or 1 for op in self.transfers), default=REGISTER_BYTES)

    @property
    def is_fixed(self) -> bool:
        """Whether every access is at a known offset. The code generator keeps such a slot in registers."""
        if self.obstacles or self.bulk or self.observers:
            return False
        return all(_is_fixed(pointer.owner) for pointer in self.pointers)


def _is_fixed(definition: Operation | Block) -> bool:
    if isinstance(definition, GEPOp):
        return all(constant_index(index) is not None for index in definition.indices)
    return isinstance(definition, AllocaOp)


def slot_groups(flow: Flow, slots: list[AllocaOp]) -> list[SlotGroup]:
    """The groups that these slots are in."""
    groups: list[SlotGroup] = []
    seen = set[AllocaOp]()
    for slot in slots:
        if slot not in seen:
            groups.append(_Flood(flow, slot).group)
            seen.update(groups[-1].slots)
    return groups


class _Flood:
    def __init__(self, flow: Flow, slot: AllocaOp) -> None:
        self._flow = flow
        self.group = SlotGroup()
        self._pending: list[SSAValue] = []
        self._add(slot.result, slot)
        for pointer in self._pending:
            self._follow_definition(pointer)
            for use in pointer.uses:
                self._follow_use(pointer, use)

    def _add(self, pointer: SSAValue, meeting: Operation) -> None:
        if pointer in self.group.pointers or is_null(pointer):
            return
        is_merged = isinstance(pointer, BlockArgument) and pointer.block is not self._flow.entry
        if pointer.type == ptr and (is_merged or isinstance(pointer.owner, (AllocaOp, *DERIVING_OPS))):
            self.group.pointers[pointer] = None
            self._pending.append(pointer)
        else:
            self._block(Reason.MIXED, meeting)

    def _block(self, reason: Reason, op: Operation) -> None:
        self.group.obstacles.append(Obstacle(reason, op))

    def _follow_definition(self, pointer: SSAValue) -> None:
        owner = pointer.owner
        if isinstance(pointer, BlockArgument):
            for edge in self._flow.edges_into[pointer.block]:
                assert edge.source.last_op is not None
                self._add(edge.arguments[pointer.index], edge.source.last_op)
        elif isinstance(owner, AllocaOp):
            self.group.slots.append(owner)
            if owner.parent is not self._flow.entry:
                self._block(Reason.OTHER, owner)
        elif isinstance(owner, Operation):
            for source in pointer_sources(owner):
                self._add(source, owner)

    def _follow_use(self, pointer: SSAValue, use: Use) -> None:
        op, group = use.operation, self.group
        if op.successors and op.parent is not None:
            for edge in self._flow.edges_from[op.parent]:
                for argument, passed in zip(edge.target.args, edge.arguments, strict=True):
                    if passed is pointer:
                        self._add(argument, op)
        elif isinstance(op, GEPOp) and not displacement_by(op, self._flow.scope).is_known:
            self._block(Reason.OTHER, op)
        elif isinstance(op, DERIVING_OPS):
            self._add(op.results[0], op)
        elif isinstance(op, StoreOp) and use.index != op.POINTER_OPERAND:
            self._block(Reason.STORED, op)
        elif is_plain_transfer(op) and bytes_moved(op):
            group.transfers.append(op)
        elif is_plain_bulk(op):
            group.bulk[op] = None
        elif isinstance(op, LifetimeMarker | AssumeOp):
            group.hints[op] = None
        elif isinstance(op, ICmpOp):
            group.observers[op] = None
            self._add(op.operands[1 - use.index], op)
        elif isinstance(op, PtrToIntOp) and (others := measured_against(op)) is not None:
            group.observers[op] = None
            for other in others:
                self._add(other, op)
        else:
            self._block(_reason_for(op), op)


def _reason_for(op: Operation) -> Reason:
    if isinstance(op, CallOp):
        return Reason.CALLED
    if isinstance(op, InlineAsmOp):
        return Reason.ASSEMBLY
    return Reason.ORDERED if isinstance(op, MemoryAccess) and not is_plain_transfer(op) else Reason.OTHER
