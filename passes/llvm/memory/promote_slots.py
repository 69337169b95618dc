"""Keeps small arrays in registers although an index or a pointer into them is chosen at run time."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, BlockArgument, OpResult
from xdsl.passes import ModulePass

from ....analysis.flow import Flow, block_of, edges_of
from ....dialects.effects import effects_of
from ....dialects.llvm.attributes import integer_of
from ....dialects.llvm.branches import branch_of, redirect
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.memory import AllocaOp, StoreOp
from ....dialects.llvm.rewriting import ops_in, replace
from ....dialects.llvm.symbols import FuncOp
from ....dialects.scope import Scope
from ..read_back import functions_to_improve
from .accesses import (
    BULK_OPS,
    MOST_REGISTERS,
    REGISTER_BYTES,
    constant_offset,
    is_small,
    slot_size,
)
from .costs import plan_within, selects_pay
from .groups import SlotGroup, slot_groups
from .numbering import rewrite_with_selects
from .places import Places
from .words import expand


@dataclass(frozen=True)
class PromoteSlotsPass(ModulePass):
    """Give every access to a small stack slot a constant offset, so that the code generator keeps it in registers.

    A load becomes a choice among the places that it may read. A store rewrites each place that it may reach, with
    its old value unless the address is that one. This is legal because nothing else sees the slot or its address,
    and an access outside it would be UB. It is done where the selects cost less than local memory.
    """

    name = "promote-slots"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        scope = Scope(op)
        for function in functions_to_improve(op, self.name):
            if slots := list(filter(is_small, ops_in(function, AllocaOp))):
                _promote(function, scope, slots)


def _promote(function: FuncOp, scope: Scope, slots: list[AllocaOp]) -> None:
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
    groups = [group for group in groups if selects_pay(flow, group)]
    if plans := {op: plan_within(op, group) for group in groups for op in group.bulk}:
        for bulk in reversed(ops_in(function, *BULK_OPS)):
            if bulk in plans:
                expand(bulk, plans[bulk])
        flow, groups = refresh()
    # All are asked first, since rewriting one changes the edges that `flow` knows.
    for group, places in [(group, Places(flow, group)) for group in groups]:
        rewrite_with_selects(flow, group, places)


def _candidates(flow: Flow, slots: list[AllocaOp]) -> list[SlotGroup]:
    def fits(group: SlotGroup) -> bool:
        return sum(map(slot_size, group.slots)) <= MOST_REGISTERS * min(group.narrowest, REGISTER_BYTES)

    return [group for group in slot_groups(flow, slots) if not group.obstacles and fits(group)]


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
