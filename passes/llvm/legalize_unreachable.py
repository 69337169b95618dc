"""Ends the blocks that end in `unreachable`, so that ptxas sees no way out of them."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation
from xdsl.passes import ModulePass

from ...dialects.llvm.builder import Builder
from ...dialects.llvm.calls import CallOp, InlineAsmOp
from ...dialects.llvm.control_flow import UnreachableOp
from ...dialects.llvm.intrinsics import TrapOp
from ...dialects.llvm.rewriting import defined_functions
from ...dialects.nvvm.builder import exit_thread
from ...dialects.nvvm.threads import ExitOp


@dataclass(frozen=True)
class LegalizeUnreachablePass(ModulePass):
    """Put `nvvm.exit` before each `unreachable` that follows a call; with `everywhere`, before all.

    PTX has no `unreachable`, so such a block falls into the next one, and ptxas may then take a barrier
    there for divergent. The exit never runs. A block with no call needs none when optimising, since LLVM
    deletes it, which an exit would prevent.
    """

    name = "legalize-unreachable"
    everywhere: bool = False

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for function in defined_functions(op):
            for block in function.body.blocks:
                if isinstance(end := block.last_op, UnreachableOp) and self._falls_through(block, end):
                    exit_thread(Builder.ahead_of(end))

    def _falls_through(self, block: Block, end: Operation) -> bool:
        if isinstance(end.prev_op, ExitOp | TrapOp):
            return False
        return self.everywhere or any(isinstance(op, CallOp | InlineAsmOp) for op in block.ops)
