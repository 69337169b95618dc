"""Branches and panics."""

from __future__ import annotations

from xdsl.ir import Block, SSAValue

from ...dialects import mir
from ...dialects.llvm.attributes import Unroll
from ..emitter import Emitter, lowers
from ..panics import emit_panic

_ALMOST_ALWAYS = (2000, 1)


def _edges(emitter: Emitter, op: mir.BranchOp) -> list[tuple[Block, list[SSAValue]]]:
    return [
        (emitter.blocks[block], [part for value in arguments for part in emitter.held[value]])
        for block, arguments in op.edges
    ]


@lowers(mir.BrOp)
def br(emitter: Emitter, op: mir.BrOp) -> None:
    ((block, arguments),) = _edges(emitter, op)
    # LLVM would merge an empty latch into an inner loop's exit, and lose the hint with it. Support
    # routines have no inner loops, and must stay pure.
    if op.unroll is not None and op.parent_op() not in emitter.unit.support.values():
        emitter.build.void_intrinsic("llvm.sideeffect")
    emitter.build.br(block, arguments, unroll=_unroll(op.number("unroll")))


def _unroll(count: int | None) -> Unroll | None:
    if count is None:
        return None
    return Unroll(full=True) if count == 0 else Unroll(disable=True) if count == 1 else Unroll(times=count)


@lowers(mir.CondBrOp)
def cond_br(emitter: Emitter, op: mir.CondBrOp) -> None:
    (if_true, true_arguments), (if_false, false_arguments) = _edges(emitter, op)
    emitter.build.cond_br(emitter.scalar(op.selector), if_true, if_false, true_arguments, false_arguments)


@lowers(mir.SwitchOp)
def switch(emitter: Emitter, op: mir.SwitchOp) -> None:
    *edges, default = _edges(emitter, op)
    cases = [(value, *edge) for value, edge in zip(op.values, edges, strict=True)]
    emitter.build.switch(emitter.scalar(op.selector), *default, cases)


@lowers(mir.UnreachableOp)
def unreachable(emitter: Emitter, op: mir.UnreachableOp) -> None:
    emitter.build.unreachable()


@lowers(mir.PanicOp)
def panic(emitter: Emitter, op: mir.PanicOp) -> None:
    emit_panic(emitter, op)


@lowers(mir.AssertOp)
def assert_(emitter: Emitter, op: mir.AssertOp) -> None:
    build = emitter.build
    holds, fails = build.new_block(), build.new_block()
    build.cond_br(emitter.scalar(op.condition), holds, fails, weights=_ALMOST_ALWAYS)
    build.block = fails
    emit_panic(emitter, op)
    build.block = holds
