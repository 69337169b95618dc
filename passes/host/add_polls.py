"""Lets a thread spin on what another thread of its core will write."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.passes import ModulePass

from ...dialects.effects import WORST, effects_of
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.calls import CallIntrinsicOp
from ...dialects.llvm.intrinsics import IntrinsicOperation
from ...dialects.llvm.memory import Synchronizing
from ...dialects.llvm.rewriting import Declarations, defined_functions, ops_in
from .symbols import call_scheduler


@dataclass(frozen=True)
class AddPollsPass(ModulePass):
    """Before each read by which a thread may be waiting, give the scheduler a chance to run the others.

    A block's threads take turns on one core, so without it a spin would never end.
    """

    name = "host-add-polls"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        declarations = Declarations(op)
        for function in defined_functions(op):
            for access in ops_in(function, Synchronizing, IntrinsicOperation, CallIntrinsicOp):
                if _may_be_waiting(access):
                    call_scheduler(declarations, Builder.ahead_of(access), "poll")


def _may_be_waiting(op: Operation) -> bool:
    effects = effects_of(op)
    is_ignored = bool(op.results) and op.results[0].first_use is None
    # An intrinsic of which nothing is known waits, if at all, inside its model.
    return effects.polls and effects is not WORST and not is_ignored
