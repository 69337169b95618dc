"""Gives the loops over iterator adapters the shape of those written by hand, with LLVM's help."""

from __future__ import annotations

from collections.abc import Callable

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import SSAValue

from ....analysis.induction import is_fixed
from ....analysis.loops import Loop
from ....dialects.llvm.memory import GEPOp
from .adapters import adapted_shapes, conditions_on, passed_by, truth_of
from .finding import loops_in, size_of
from .join_filtered import filtered_shape, join
from .nest_flattened import is_flattened, nest
from .split_chained import is_chained, split
from .split_structs import split_structs

_MOST_LEVELS = 4
"""Of adapters that are stacked, each shows only once the one after it is undone."""
_LARGEST_PEELED = 75


def reshape_loops(module: ModuleOp, simplify: Callable[[ModuleOp], ModuleOp]) -> ModuleOp:
    """`simplify` gives a new module. It must promote the stack slots in which a loop's variables are left."""
    for level in range(_MOST_LEVELS):
        all_loops = [loop for loops in loops_in(module) for loop in loops]
        changed: set[Loop] = set()
        for loop in reversed(all_loops):
            # What is known of a loop is stale once a loop inside it has changed.
            if not changed.isdisjoint(loop.children) or _reshape(loop):
                changed.add(loop)
        # This comes second, since simplifying may hide a shape that another loop has now.
        if changed:
            all_loops = [loop for loops in loops_in(module) for loop in loops]
        had_structs = [split_structs(loop) for loop in all_loops]
        if not (changed or any(had_structs)) and (level or not any(map(_treats_first_trip_apart, all_loops))):
            break
        module = simplify(module)
    return module


def _reshape(loop: Loop) -> bool:
    if filtered := filtered_shape(loop):
        join(filtered)
        return True
    for shape in adapted_shapes(loop):
        if is_flattened(shape):
            nest(shape)
            return True
        if is_chained(shape):
            split(shape)
            return True
    return False


def _treats_first_trip_apart(loop: Loop) -> bool:
    """Whether it starts by testing a variable that is one constant on every trip but the first, or steps by one."""
    if loop.children or len(loop.back_edges) != 1 or size_of(loop) > _LARGEST_PEELED:
        return False
    later, edge = passed_by(loop.back_edges[0]), loop.flow.edges_from[loop.header][0]
    if any(_is_stride(variable, passed, loop) for variable, passed in later.items()):
        return True
    return edge.case is not None and any(
        truth_of(value, later) is not None for value, _ in conditions_on(edge)
    )


def _is_stride(variable: SSAValue, passed: SSAValue, loop: Loop) -> bool:
    """As that of `step_by` over a slice, which is 0 at first."""
    users = (use.operation for use in variable.uses)
    moves_pointer = any(type(op) is GEPOp and op.operands[0] in loop.header.args for op in users)
    return moves_pointer and is_fixed(loop, passed)
