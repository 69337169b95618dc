"""Which of a kernel's arguments its accesses may reach."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from xdsl.ir import BlockArgument, Operation

from ..dialects import mir
from ..dialects.effects import ANYWHERE, Effects
from .allocations import Allocation, Kind
from .call_graph import CallGraph
from .frames import Program, describe
from .interfaces.symbols import call_of
from .origins import Origins


@dataclass
class ArgumentUses:
    """Indexes of a kernel's parameters. It errs toward yes, but does not follow the pointers in what they point to."""

    accessed: set[int] = field(default_factory=set[int])
    """Also those whose address an op that may touch any memory can have learnt."""
    written: set[int] = field(default_factory=set[int])
    """Through an operand that an op says it writes. Assembly names none, so it makes no argument writable."""


def argument_uses(
    program: Program, kernel: Operation, counts: Callable[[Effects], bool] = lambda _: True
) -> ArgumentUses:
    """By the ops that the kernel reaches and whose effects count. A call of a declaration is not among them."""
    origins, uses = Origins(program, [kernel]), ArgumentUses()
    escaped = _indexes(origins.escaped)
    for frame in origins.frames:
        for op, effects, _ in frame.flow.analysis(describe).values():
            if not (effects.reads or effects.writes) or not counts(effects) or call_of(op):
                continue
            for places, writes in ((effects.reads, False), (effects.writes, True)):
                if places is ANYWHERE:
                    uses.accessed |= escaped
                    continue
                targets = [
                    origin.allocation for index in places for origin in origins.of(op.operands[index], frame)
                ]
                reached = _indexes(targets)
                if any(target.kind is Kind.EXPOSED for target in targets):
                    reached |= escaped
                uses.accessed |= reached
                if writes:
                    uses.written |= reached
    return uses


def _indexes(allocations: Iterable[Allocation]) -> set[int]:
    sources = (allocation.source for allocation in allocations if allocation.kind is Kind.ARGUMENT)
    return {source.index for source in sources if isinstance(source, BlockArgument)}


def atomic_uses(graph: CallGraph) -> dict[mir.FuncOp, ArgumentUses]:
    """For each kernel that can reach an atomic operation at all."""
    atomic = graph.having(lambda effects: effects.atomic, but_for_calls=True)
    kernels = [item for item in graph.with_callers(atomic) if isinstance(item, mir.FuncOp) and item.is_kernel]
    program = Program(graph.scope)
    return {kernel: argument_uses(program, kernel, lambda effects: effects.atomic) for kernel in kernels}
