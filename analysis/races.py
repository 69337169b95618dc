"""Whether a read can meet another thread's write.

Barriers cut a run into phases, and only accesses in one phase can race. A phase is named by its opening barrier, or
by the kernel's entry, and each point lies in the phases whose opening reaches it past no further barrier. A block's
barriers cut the phases of shared memory, and only the grid's cut those of any other. Allocations are not told apart by
element. This takes each barrier to be reached by its whole group, which is what `Uniformity` goes on to ask.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from xdsl.ir import Block, Operation

from ..dialects.effects import ANYWHERE, Effects, Group, Places
from .allocations import Allocation, Kind
from .frames import CallFrame, describe
from .interfaces.symbols import call_of, returns, static_of
from .origins import Origins
from .solver import Cell, Solver

_ANY = Allocation(Kind.OUTSIDE)
_EVERY_WRITE = None


class Races:
    def __init__(self, origins: Origins) -> None:
        self._origins = origins
        self._phases: dict[Group, _Phases] = {}

    def may_meet_write(self, frame: CallFrame, op: Operation, reads: Places) -> bool:
        for allocation in _allocations(self._origins, frame, op, reads):
            static = static_of(allocation.source) if isinstance(allocation.source, Operation) else None
            group = Group.BLOCK if static and static.is_shared else Group.GRID
            if group not in self._phases:
                self._phases[group] = _Phases(self._origins, group)
            if self._phases[group].is_written(allocation, frame, op):
                return True
        return False


def _allocations(origins: Origins, frame: CallFrame, op: Operation, places: Places) -> Iterator[Allocation]:
    """Those that other threads can reach too."""
    if places is ANYWHERE:
        yield _ANY
        return
    for index in places:
        for allocation, _, _ in origins.of(op.operands[index], frame):
            if allocation.kind is not Kind.SLOT:
                yield _ANY if allocation.source is None else allocation


class _Phases:
    """A set of phases is a number, with a bit for each."""

    def __init__(self, origins: Origins, group: Group) -> None:
        self._group = group
        self._solver = Solver()
        self._count = 0
        self._at_start = defaultdict[tuple[CallFrame, Block], Cell[int]](lambda: Cell(0))
        self._at_return = defaultdict[CallFrame, Cell[int]](lambda: Cell(0))
        self._at_access: dict[tuple[CallFrame, Operation], Cell[int]] = {}
        self._writes: list[tuple[CallFrame, Operation, Places]] = []
        for root in origins.roots:
            self._at_start[root, root.flow.entry] = self._open()
        for frame in origins.frames:
            for block in frame.flow.order:
                self._add_block(frame, block)
        self._solver.solve()

        self._written = defaultdict[Allocation | None, int](int)
        for frame, op, places in self._writes:
            for allocation in _allocations(origins, frame, op, places):
                for key in (allocation, _EVERY_WRITE):
                    self._written[key] |= self._at_access[frame, op].fact

    def is_written(self, allocation: Allocation, frame: CallFrame, op: Operation) -> bool:
        written = self._written[_EVERY_WRITE if allocation == _ANY else allocation] | self._written[_ANY]
        return bool(written & self._at_access[frame, op].fact)

    def _open(self) -> Cell[int]:
        self._count += 1
        return Cell(1 << self._count)

    def _add_block(self, frame: CallFrame, block: Block) -> None:
        described, phases = frame.flow.analysis(describe), self._at_start[frame, block]
        for op in block.ops:
            effects = described[op].effects
            if call_of(op):
                phases = self._add_call(frame, op, phases)
            elif returns(op):
                self._solver.add(self._carry, phases, self._at_return[frame])
            elif self._cuts(effects):
                phases = self._open()
            elif effects.reads or effects.writes:
                self._at_access[frame, op] = phases
                if effects.writes and not _only_orders(effects):
                    self._writes.append((frame, op, effects.writes))
        for edge in frame.flow.edges_from[block]:
            self._solver.add(self._carry, phases, self._at_start[frame, edge.target])

    def _add_call(self, frame: CallFrame, op: Operation, before: Cell[int]) -> Cell[int]:
        after = Cell(0)
        for callee in frame.callees.get(op, {}).values():
            if callee is None:
                self._at_access[frame, op] = before
                self._writes.append((frame, op, ANYWHERE))
                self._solver.add(self._carry, before, after)
            else:
                self._solver.add(self._carry, before, self._at_start[callee, callee.flow.entry])
                self._solver.add(self._carry, self._at_return[callee], after)
        return after

    def _cuts(self, effects: Effects) -> bool:
        # A cluster's barrier has two halves, and what lies between them belongs to the phases on both sides.
        return effects.orders and effects.waits_for in (self._group, Group.GRID)

    def _carry(self, source: Cell[int], target: Cell[int]) -> None:
        self._solver.write(target, target.fact | self._solver.read(source))


def _only_orders(effects: Effects) -> bool:
    """A barrier or a fence counts as writing all memory, since others' writes appear there. It makes none itself."""
    return effects.orders and effects.writes is ANYWHERE and not effects.volatile
