"""Finds the loops of a module, at little cost where it has none, and says what they hold."""

from __future__ import annotations

from collections.abc import Iterator

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, Region

from ....analysis.checks import is_fallback
from ....analysis.flow import Flow
from ....analysis.loops import Loop, Loops
from ....dialects.dominance import successors_of
from ....dialects.effects import effects_of
from ....dialects.llvm.calls import CallOp
from ....dialects.llvm.rewriting import defined_functions
from ....dialects.llvm.symbols import FuncOp
from ....dialects.scope import Scope


def loops_in(module: ModuleOp) -> Iterator[Loops]:
    """For each function that may have any. One that is still text has none to see."""
    scope = Scope(module)
    for function in defined_functions(module):
        if _jumps_back(function.body):
            yield Flow(function.body, scope).analysis(Loops)


def _jumps_back(body: Region) -> bool:
    """In whatever order the blocks stand, a cycle has an edge that goes against it."""
    seen: set[Block] = set()
    for block in body.blocks:
        seen.add(block)
        if not seen.isdisjoint(successors_of(block)):
            return True
    return False


def is_in_fallback(loop: Loop | None) -> bool:
    while loop is not None and not is_fallback(loop):
        loop = loop.parent
    return loop is not None


def size_of(loop: Loop) -> int:
    """Its ops, but for those of inner loops."""
    return sum(len(block.ops) for block in loop.own_blocks)


def meets_other_threads(loop: Loop) -> bool:
    """Whether it holds a barrier or a warp's operation, or may."""
    return any(_meets_others(op, loop.flow.scope) for block in loop.blocks for op in block.ops)


def _meets_others(op: Operation, scope: Scope) -> bool:
    # A call gets the worst effects, but LLVM has taken `convergent` off each function that it saw not to need it.
    if type(op) is CallOp and op.symbol is not None:
        return scope.lookup(op.symbol, FuncOp, "a function").convergent is not None
    return effects_of(op).convergent is not None
