"""Which bytes of which slots the pointers of a group may point to."""

from __future__ import annotations

import math
from typing import NamedTuple

from xdsl.ir import BlockArgument, Operation, SSAValue

from ....analysis.flow import Flow, block_of
from ....analysis.interfaces.memory import pointer_sources
from ....analysis.interfaces.questions import computation_of, width_of
from ....analysis.intervals import Interval, apply
from ....analysis.solver import Cell, Solver
from ....dialects.llvm.attributes import integer_of
from ....dialects.llvm.memory import AllocaOp, GEPOp
from .accesses import displacement_by, slot_size
from .groups import SlotGroup

_FAR = 1 << 16
"""Past any slot that is worth the question. An offset beyond it counts as unbounded, and may have wrapped."""
_DEEPEST_INDEX = 32
_MOST_JOINS = 16


class Place(NamedTuple):
    slot: AllocaOp
    offset: int


class _Offsets(NamedTuple):
    """Those from `low` to `high` that differ from `member` by a multiple of `step`. With a step of 0, that one."""

    member: int
    step: int
    low: float
    high: float

    @staticmethod
    def only(offset: int) -> _Offsets:
        return _Offsets(offset, 0, offset, offset)

    def plus(self, other: _Offsets) -> _Offsets:
        step = math.gcd(self.step, other.step)
        return _Offsets(self.member + other.member, step, self.low + other.low, self.high + other.high)

    def join(self, other: _Offsets) -> _Offsets:
        step = math.gcd(self.step, other.step, self.member - other.member)
        return _Offsets(self.member, step, min(self.low, other.low), max(self.high, other.high))

    def widened(self, joined: _Offsets) -> _Offsets:
        low = self.low if joined.low == self.low else -math.inf
        return joined._replace(low=low, high=self.high if joined.high == self.high else math.inf)

    def holds(self, offset: int) -> bool:
        return self.low <= offset <= self.high and (offset - self.member) % (self.step or 1) == 0


_Targets = dict[AllocaOp, _Offsets]


class Places:
    """For a group with no obstacle."""

    def __init__(self, flow: Flow, group: SlotGroup) -> None:
        self._flow = flow
        self._solver = Solver()
        self._cells = {pointer: Cell[_Targets]({}) for pointer in group.pointers}
        self._intervals: dict[SSAValue, Interval] = {}
        for pointer in sorted(group.pointers, key=lambda pointer: flow.position[block_of(pointer)]):
            self._solver.add(self._update, pointer)
        self._solver.solve()

    def of(self, pointer: SSAValue, size: int, align: int) -> list[Place]:
        """Where an access of that size and alignment can be, unless it is UB."""
        return [
            Place(slot, offset)
            for slot, offsets in self._cells[pointer].fact.items()
            for offset in range(0, slot_size(slot) - size + 1, min(align, integer_of(slot.alignment, 1)))
            if offsets.holds(offset)
        ]

    def _update(self, pointer: SSAValue) -> None:
        old = self._cells[pointer].fact
        new = dict(old)
        for slot, offsets in self._incoming(pointer):
            new[slot] = new[slot].join(offsets) if slot in new else offsets
        if isinstance(pointer, BlockArgument) and self._solver.repeats > _MOST_JOINS:
            new |= {slot: offsets.widened(new[slot]) for slot, offsets in old.items()}
        self._solver.write(self._cells[pointer], new)

    def _incoming(self, pointer: SSAValue) -> list[tuple[AllocaOp, _Offsets]]:
        owner, added = pointer.owner, _Offsets.only(0)
        if isinstance(owner, AllocaOp):
            return [(owner, added)]
        if isinstance(pointer, BlockArgument):
            sources = [edge.arguments[pointer.index] for edge in self._flow.edges_into[pointer.block]]
        else:
            assert isinstance(owner, Operation)
            sources = pointer_sources(owner)
            if isinstance(owner, GEPOp):
                added = self._added_by(owner)
        cells = (self._cells[source] for source in sources if source in self._cells)
        return [(slot, at.plus(added)) for cell in cells for slot, at in self._solver.read(cell).items()]

    def _added_by(self, op: GEPOp) -> _Offsets:
        displacement = displacement_by(op, self._flow.scope)
        added = _Offsets.only(displacement.constant)
        for index, scale in displacement.terms:
            low, high = (scale * bound for bound in self._interval(index).bounds(signed=True))
            if low >= -_FAR and high <= _FAR:
                added = added.plus(_Offsets(low, scale if low < high else 0, low, high))
            elif "inbounds" in op.flags:
                added = added.plus(_Offsets(0, scale, low, high))
            else:
                # Wrapping keeps only powers of two.
                added = added.plus(_Offsets(0, scale & -scale, -math.inf, math.inf))
        return added

    def _interval(self, value: SSAValue, depth: int = _DEEPEST_INDEX) -> Interval:
        """By its operands alone. `Ranges` knows more, but looks at the whole function."""
        if value not in self._intervals:
            width, computation = width_of(value.type) or 1, computation_of(value)
            if depth and computation and all(width_of(operand.type) for operand in computation.operands):
                operands = [self._interval(operand, depth - 1) for operand in computation.operands]
                self._intervals[value] = apply(computation, operands, width)
            else:
                self._intervals[value] = Interval.full(width)
        return self._intervals[value]
