"""Keeps small arrays in registers although an index or a pointer into them is chosen at run time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, cast

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, BlockArgument, Operation, OpResult
from xdsl.passes import ModulePass

from ....analysis.flow import Flow, block_of, edges_of
from ....analysis.interfaces.questions import constant_of
from ....analysis.loops import Loops
from ....dialects.effects import effects_of
from ....dialects.llvm.attributes import integer_of
from ....dialects.llvm.branches import branch_of, redirect
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.intrinsics import MemmoveOp
from ....dialects.llvm.memory import AllocaOp, StoreOp
from ....dialects.llvm.rewriting import ops_in, replace
from ....dialects.llvm.symbols import FuncOp
from ....dialects.scope import Scope
from ..read_back import functions_to_improve
from .accesses import (
    BULK_OPS,
    MOST_REGISTERS,
    REGISTER_BYTES,
    Bulk,
    bytes_moved,
    constant_offset,
    is_small,
    pointers_of,
    slot_size,
    stated_alignment,
)
from .expand_bulk_memory import divisor_of
from .groups import SlotGroup, slot_groups
from .numbering import rewrite_with_selects
from .places import Places
from .words import Plan, expand

_MOST_NEW_OPS = 4096
_TRIPS = 8
"""What a loop is taken to make."""


@dataclass(frozen=True)
class PromoteSlotsPass(ModulePass):
    """Give every access to a small stack slot a constant offset, so that the code generator keeps it in registers.

    A load becomes a choice among the places that it may read. A store rewrites each place that it may reach, with
    its old value unless the address is that one. This is legal because nothing else sees the slot or its address,
    and an access outside it would be UB. It is done if that costs at most `budget` instructions for each word that
    would have been loaded or stored.
    """

    name = "promote-slots"
    budget: int = 8

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        scope = Scope(op)
        for function in functions_to_improve(op, self.name):
            if slots := list(filter(is_small, ops_in(function, AllocaOp))):
                self._promote(function, scope, slots)

    def _promote(self, function: FuncOp, scope: Scope, slots: list[AllocaOp]) -> None:
        flow = Flow(function.body, scope)
        if len(flow.order) != len(function.body.blocks):
            return
        groups = _candidates(flow, slots)

        def refresh() -> tuple[Flow, list[SlotGroup]]:
            changed = Flow(function.body, scope)
            return changed, _candidates(changed, [slot for group in groups for slot in group.slots])

        stores = {op for group in groups for op in group.transfers if isinstance(op, StoreOp)}
        if stores and _store_on_edges(flow, stores):
            flow, groups = refresh()
        groups = [group for group in groups if self._pays(flow, group)]
        if plans := {op: _plan(op, group) for group in groups for op in group.bulk}:
            for bulk in reversed(ops_in(function, *BULK_OPS)):
                if bulk in plans:
                    expand(bulk, plans[bulk])
            flow, groups = refresh()
        # All are asked first, since rewriting one changes the edges that `flow` knows.
        for group, places in [(group, Places(flow, group)) for group in groups]:
            rewrite_with_selects(flow, group, places)

    def _pays(self, flow: Flow, group: SlotGroup) -> bool:
        loops = flow.analysis(Loops)
        new_ops = spent = saved = 0
        for access in _accesses(group, Places(flow, group)):
            words = -(-access.size // REGISTER_BYTES)
            # A store also compares the address with each place.
            each = words + 1 if access.writes else words
            cost = access.repeats * max(access.places - 1, 0) * each
            loop = loops.innermost(cast(Block, access.op.parent))
            weight = _TRIPS**loop.depth if loop else 1
            new_ops += cost
            spent += weight * cost
            saved += weight * access.repeats * words
        return new_ops <= _MOST_NEW_OPS and spent <= self.budget * saved


class _Access(NamedTuple):
    op: Operation
    size: int
    places: int
    writes: bool
    repeats: int = 1


def _accesses(group: SlotGroup, places: Places) -> Iterator[_Access]:
    """With those that fills and copies would become."""
    for op in group.transfers:
        size = bytes_moved(op) or 1
        found = places.of(op.pointer, size, integer_of(op.alignment, 1))
        yield _Access(op, size, len(found), writes=isinstance(op, StoreOp))
    for op in group.bulk:
        unit, length = _plan(op, group).unit, constant_of(op.operands[2])
        for index, pointer in enumerate(pointers_of(op)):
            if pointer not in group.pointers:
                continue
            if length is None:
                units = max(map(slot_size, group.slots)) // unit
                # On average it covers half of the slot.
                yield _Access(op, unit, units, writes=index == 0, repeats=units // 2)
            else:
                found = places.of(pointer, length, unit)
                yield _Access(op, unit, len(found), writes=index == 0, repeats=length // unit)


def _narrowest(group: SlotGroup) -> int:
    return min((bytes_moved(op) or 1 for op in group.transfers), default=REGISTER_BYTES)


def _candidates(flow: Flow, slots: list[AllocaOp]) -> list[SlotGroup]:
    def fits(group: SlotGroup) -> bool:
        return sum(map(slot_size, group.slots)) <= MOST_REGISTERS * min(_narrowest(group), REGISTER_BYTES)

    return [group for group in slot_groups(flow, slots) if not group.obstacles and fits(group)]


def _plan(op: Bulk, group: SlotGroup) -> Plan:
    pointers = pointers_of(op)
    alignments = (stated_alignment(op, index) for index in range(len(pointers)))
    element = _narrowest(group)
    unit = min(element & -element, divisor_of(op.operands[2]), *alignments)
    may_overlap = isinstance(op, MemmoveOp) and all(pointer in group.pointers for pointer in pointers)
    return Plan(unit, unit, may_overlap, widens=False)


def _store_on_edges(flow: Flow, stores: set[StoreOp]) -> bool:
    """Moves the stores with which a block starts onto its edges, if those say where they go and so need no select."""
    changed = False
    for block in flow.order[1:]:
        edges = flow.edges_into[block]
        if not block.args or any(map(flow.goes_back, edges)):
            continue
        if not (moving := _leading_stores(block, stores, flow.scope)):
            continue
        for edge in edges:
            branch = branch_of(edge.source)
            passed = edges_of(edge.source)[edge.index].arguments
            build = Builder.ahead_of(branch)
            if len(branch.successors) > 1:
                build = Builder(build.new_block(), branch.location)
                redirect(branch, edge.index, build.block, ())
                build.br(block, passed)
                build.before = build.block.last_op
            for store, argument, offset in moving:
                build.location = store.location
                value = store.value
                if isinstance(value, BlockArgument) and value.block is block:
                    value = passed[value.index]
                address = build.gep(passed[argument.index], [offset], inbounds=True)
                build.store(value, address, integer_of(store.alignment) or None)
        for store, _, _ in moving:
            replace(store, ())
        changed = True
    return changed


def _leading_stores(
    block: Block, stores: set[StoreOp], scope: Scope
) -> list[tuple[StoreOp, BlockArgument, int]]:
    """Each with the block's argument that it stores through, and its offset from that."""
    found: list[tuple[StoreOp, BlockArgument, int]] = []
    for op in block.ops:
        if not isinstance(op, StoreOp):
            effects = effects_of(op)
            if effects.reads or effects.writes or effects.volatile:
                break
            continue
        base, offset = constant_offset(op.address, scope)
        is_computed_here = isinstance(op.value, OpResult) and block_of(op.value) is block
        if (
            op not in stores
            or is_computed_here
            or not (isinstance(base, BlockArgument) and base.block is block)
        ):
            break
        found.append((op, base, offset))
    return found
