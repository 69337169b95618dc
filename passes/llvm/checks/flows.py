"""Which of a loop's values depend on which."""

from __future__ import annotations

from collections.abc import Iterable

from xdsl.ir import SSAValue

from ....analysis.flow import edges_of
from ....analysis.loops import Loop
from ....dialects.effects import effects_of


def computed_from(loop: Loop, sources: Iterable[SSAValue]) -> set[SSAValue]:
    """The sources, and the values that the loop computes from them, on this trip or a later one."""
    pending = list(sources)
    found = set(pending)
    while pending:
        value = pending.pop()
        for use in value.uses:
            block = use.operation.parent
            if block is None or block not in loop:
                continue
            edges = edges_of(block) if use.operation.successors else ()
            pairs = (pair for edge in edges for pair in zip(edge.arguments, edge.target.args, strict=False))
            for result in (
                *use.operation.results,
                *(argument for passed, argument in pairs if passed is value),
            ):
                if result not in found:
                    found.add(result)
                    pending.append(result)
    return found


def loaded_in(loop: Loop) -> set[SSAValue]:
    """What the loop reads from memory, and computes from that."""
    reads = (op for block in loop.blocks for op in block.ops if effects_of(op).reads)
    return computed_from(loop, (result for op in reads for result in op.results))
