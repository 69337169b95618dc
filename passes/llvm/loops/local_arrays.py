"""Finds the loops that alone keep a local array in memory.

An array lives in registers only if every index into it is a constant. That is so, after unrolling, if each index is
computed from the counters of loops of constant length.
"""

from __future__ import annotations

from xdsl.ir import Block, BlockArgument, SSAValue

from ....analysis.derivation import derives, uses_through
from ....analysis.interfaces.memory import displacement_of
from ....analysis.interfaces.questions import computation_of
from ....analysis.loops import Loop, Loops
from ....dialects.llvm.calls import CallOp
from ....dialects.llvm.memory import AllocaOp
from ....dialects.llvm.types import ArrayType
from .finding import size_of
from .lengths import Lengths

_LARGEST_ARRAY = 512
"""In bytes: half of the registers that a thread can have."""
_MOST_OPS = 6000
"""In all the copies that one function gets for this."""


def loops_over_arrays(loops: Loops, lengths: Lengths) -> set[Loop]:
    """Those to unroll whole."""
    chosen: set[Loop] = set()
    for op in loops.flow.entry.ops:
        if type(op) is not AllocaOp or not _fits_in_registers(op):
            continue
        needed = _loops_indexing(op.results[0], loops)
        if not needed or any(lengths.most_trips(loop) is None for loop in needed):
            continue
        if _ops_after_unrolling(chosen | needed, lengths) <= _MOST_OPS:
            chosen |= needed
    return chosen


def _fits_in_registers(slot: AllocaOp) -> bool:
    """The slots of Rust's variables are arrays of bytes."""
    return isinstance(slot.elem_type, ArrayType) and slot.elem_type.length <= _LARGEST_ARRAY


def _loops_indexing(array: SSAValue, loops: Loops) -> set[Loop] | None:
    """None if unrolling cannot make all its indexes constant."""
    indexes: list[SSAValue] = []
    found: set[Loop] = set()
    for use in uses_through(array):
        op = use.operation
        if type(op) is CallOp:
            return None
        if op.successors:
            # A pointer that walks over it.
            found.update(loop for block in op.successors if (loop := _headed_by(block, loops)))
        elif derives(use):
            if (displacement := displacement_of(op, loops.flow.scope)) is None:
                return None
            indexes += (index for index, _ in displacement.terms)
    counting = _loops_behind(indexes, loops)
    return None if counting is None else found | counting


def _loops_behind(indexes: list[SSAValue], loops: Loops) -> set[Loop] | None:
    """The loops whose counters these are computed from. None if anything else goes into them."""
    found: set[Loop] = set()
    seen, pending = set(indexes), list(indexes)
    while pending:
        value = pending.pop()
        if computation := computation_of(value):
            sources = computation.operands
        elif isinstance(value, BlockArgument) and (loop := _headed_by(value.block, loops)):
            found.add(loop)
            sources = [edge.arguments[value.index] for edge in loops.flow.edges_into[loop.header]]
        else:
            return None
        pending += (source for source in sources if source not in seen)
        seen.update(sources)
    return found


def _headed_by(block: Block, loops: Loops) -> Loop | None:
    loop = loops.innermost(block)
    return loop if loop and loop.header is block else None


def _ops_after_unrolling(unrolled: set[Loop], lengths: Lengths) -> int:
    def ops_of(loop: Loop) -> int:
        # LLVM may itself unroll an inner loop of constant length.
        return (lengths.most_trips(loop) or 1) * (size_of(loop) + sum(map(ops_of, loop.children)))

    def is_outermost(loop: Loop) -> bool:
        return not any(other is not loop and loop.header in other for other in unrolled)

    return sum(map(ops_of, filter(is_outermost, unrolled)))
