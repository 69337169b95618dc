"""Says what is left in local memory, and why."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.passes import ModulePass

from ....analysis.flow import Flow
from ....dialects.llvm.memory import AllocaOp
from ....dialects.llvm.rewriting import ops_in
from ....dialects.remarks import remark_at, users_position_of
from ....dialects.scope import Scope
from ..read_back import functions_to_improve
from .accesses import slot_size, sources_of_offset
from .costs import loop_counters
from .groups import SlotGroup, slot_groups


@dataclass(frozen=True)
class RemarkLocalMemoryPass(ModulePass):
    """Give a remark for each stack slot that the code generator will leave in local memory. It changes nothing."""

    name = "remark-local-memory"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        scope = Scope(op)
        for function in functions_to_improve(op, self.name):
            if slots := ops_in(function, AllocaOp):
                flow = Flow(function.body, scope)
                order = {op: index for index, op in enumerate(function.walk())}
                for group in slot_groups(flow, slots):
                    if not group.is_fixed:
                        _remark(flow, group, order)


def _remark(flow: Flow, group: SlotGroup, order: dict[Operation, int]) -> None:
    reason = _reason(flow, group, order)
    for slot in group.slots:
        # A slot has no line of its own. Its life starts where it is declared.
        uses = (use.operation for use in slot.result.uses)
        first = min(uses, key=order.__getitem__, default=slot)
        remark_at(first, f"an array or value of {slot_size(slot)} bytes is in local memory, since {reason}")


def _reason(flow: Flow, group: SlotGroup, order: dict[Operation, int]) -> str:
    if group.obstacles:
        obstacle = min(group.obstacles, key=lambda obstacle: order[obstacle.op])
        return f"{obstacle.reason.value}{_at_line(obstacle.op)}"
    in_loops: list[Operation] = []
    for access in sorted(group.transfers, key=order.__getitem__):
        for source in sources_of_offset(access.pointer):
            if source not in flow.analysis(loop_counters):
                return f"it is indexed at run time{_at_line(access)}"
            in_loops.append(access)
    if in_loops:
        return f"it is indexed{_at_line(in_loops[0])} by a loop that is not unrolled"
    return f"it is filled or copied as a block{_at_line(next(iter(group.bulk), group.slots[0]))}"


def _at_line(op: Operation) -> str:
    position = users_position_of(op)
    return f" at line {position.line}" if position else ""
