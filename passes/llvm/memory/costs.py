"""Whether selects cost less than local memory, in instructions.

The figures are from an H100. A load from local memory is cheap. A store is not, least of all when the lanes of a warp
store to different places: counting into 16 bins took 3.3 times as long there as with selects.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from xdsl.ir import Block, BlockArgument, Operation, SSAValue

from ....analysis.flow import Flow
from ....analysis.induction import inductions_of, is_fixed
from ....analysis.interfaces.questions import (
    Computation,
    Operator,
    computation_of,
    constant_of,
    signed_constant_of,
)
from ....analysis.loops import Loop, Loops
from ....dialects.llvm.attributes import integer_of
from ....dialects.llvm.intrinsics import MemmoveOp
from ....dialects.llvm.memory import StoreOp
from .accesses import (
    REGISTER_BYTES,
    Bulk,
    bytes_moved,
    pointers_of,
    slot_size,
    sources_of_offset,
    stated_alignment,
)
from .expand_bulk_memory import divisor_of
from .groups import SlotGroup
from .places import Places
from .words import Plan

_LOAD = 3
_STORE = 12
_MOST_SCATTERED = 16
"""Places. A longer array is more often a stack, at whose top the lanes stay close together."""
_TRIPS = 16
"""What a loop is taken to make."""
_MOST_NEW_OPS = 4096


class _Access(NamedTuple):
    op: Operation
    size: int
    places: int
    writes: bool
    scatters: bool = False
    """Whether the lanes of a warp are likely to differ in the place."""
    repeats: int = 1

    @property
    def words(self) -> int:
        return math.ceil(self.size / REGISTER_BYTES)

    @property
    def by_selects(self) -> int:
        if self.places <= 1:
            return 0
        # A store also compares the address with each place.
        return self.places * (self.words + 1) if self.writes else (self.places - 1) * self.words

    @property
    def in_memory(self) -> float:
        if not self.scatters or not 1 < self.places <= _MOST_SCATTERED:
            return self.words * (_STORE if self.writes else _LOAD)
        return self.words * (40 * math.sqrt(self.places) if self.writes else _LOAD + self.places / 3)


def selects_pay(flow: Flow, group: SlotGroup) -> bool:
    loops = flow.analysis(Loops)
    new_ops, gain = 0, 0.0
    for access in _accesses(flow, group):
        loop = loops.innermost(cast(Block, access.op.parent))
        runs = access.repeats * (_TRIPS**loop.depth if loop else 1)
        new_ops += access.repeats * access.by_selects
        gain += runs * (access.in_memory - access.by_selects)
    return new_ops <= _MOST_NEW_OPS and gain >= 0


def loop_counters(flow: Flow) -> set[SSAValue]:
    return {induction.variable for loop in flow.analysis(Loops) for induction in inductions_of(loop)}


def _same_in_all_lanes(flow: Flow) -> set[SSAValue]:
    """A guess, which only a cost rests on: the function's parameters, its loops' counters, and the tops of stacks."""
    tops = (variable for loop in flow.analysis(Loops) for variable in _tops_of_stacks(loop))
    return {*flow.entry.args, *loop_counters(flow), *tops}


def _tops_of_stacks(loop: Loop) -> Iterator[SSAValue]:
    """The variables that some trips raise by a constant and others lower, with their starts and their merges."""
    for variable in loop.header.args:
        values: list[SSAValue] = [variable]
        directions: set[bool] = set()
        for value in values:
            if (earlier := _one_step_before(value, loop)) is None:
                break
            sources, step = earlier
            values += (source for source in sources if source not in values)
            directions.update([step > 0] if step else [])
        else:
            yield from values if len(directions) == 2 else ()


def _one_step_before(value: SSAValue, loop: Loop) -> tuple[Sequence[SSAValue], int] | None:
    """What it may be made from within the loop, and the constant that is added. None if it is made otherwise."""
    if is_fixed(loop, value):
        return (), 0
    if isinstance(value, BlockArgument):
        return [edge.arguments[value.index] for edge in loop.flow.edges_into[value.block]], 0
    match computation_of(value):
        case Computation(Operator.SELECT, (_, *choices)):
            return choices, 0
        case Computation(Operator.ADD, (old, amount)) if step := signed_constant_of(amount):
            return [old], step
        case _:
            return None


def _accesses(flow: Flow, group: SlotGroup) -> Iterator[_Access]:
    """With those that fills and copies would become."""
    places = Places(flow, group)
    for op in group.transfers:
        size = bytes_moved(op) or 1
        count = len(places.of(op.pointer, size, integer_of(op.alignment, 1)))
        scatters = count > 1 and not flow.analysis(_same_in_all_lanes).issuperset(
            sources_of_offset(op.pointer)
        )
        yield _Access(op, size, count, isinstance(op, StoreOp), scatters)
    for op in group.bulk:
        unit, length = plan_within(op, group).unit, constant_of(op.operands[2])
        for index, pointer in enumerate(pointers_of(op)):
            if pointer not in group.pointers:
                continue
            if length is None:
                count = max(map(slot_size, group.slots)) // unit
                # On average it covers half of the slot.
                yield _Access(op, unit, count, writes=index == 0, repeats=count // 2)
            else:
                count = len(places.of(pointer, length, unit))
                yield _Access(op, unit, count, writes=index == 0, repeats=length // unit)


def plan_within(op: Bulk, group: SlotGroup) -> Plan:
    """For a fill or a copy of a group that will be in registers: by its elements."""
    pointers = pointers_of(op)
    alignments = (stated_alignment(op, index) for index in range(len(pointers)))
    element = group.narrowest
    unit = min(element & -element, divisor_of(op.operands[2]), *alignments)
    may_overlap = isinstance(op, MemmoveOp) and all(pointer in group.pointers for pointer in pointers)
    return Plan(unit, unit, may_overlap, widens=False)
