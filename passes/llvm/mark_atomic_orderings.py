"""Carries the ordering and scope of `atomicrmw` past LLVM's code generator, which drops both."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern, op_type_rewrite_pattern

from ...dialects.llvm.atomics import AtomicRMWOp
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.rewriting import ptx_scope, rewrite_each
from ...dialects.ptx_names import ORDER_MARK
from .read_back import functions_to_repair


class MarkOrdering(RewritePattern):
    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: AtomicRMWOp, rewriter: PatternRewriter) -> None:
        Builder.ahead_of(op).inline_asm(f"{ORDER_MARK}.{op.ordering}.{ptx_scope(op)};", "~{memory}")


@dataclass(frozen=True)
class MarkAtomicOrderingsPass(ModulePass):
    """Put a mark that states its ordering and scope before each `atomicrmw`, for `ptx-order-atomics` to read.

    Inline PTX for the update itself would hide its pointer from address-space inference. Every update is
    marked, whatever its width and operation, so nothing rests on how LLVM expands it. A mark has side effects,
    so the code generator keeps it just ahead of its update; the optimiser would not, so this runs after it.
    A mark is no instruction of PTX, so ptxas refuses code in which one was left unread.
    """

    name = "mark-atomic-orderings"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for function in functions_to_repair(op, self.name, "atomicrmw"):
            rewrite_each(function, AtomicRMWOp, MarkOrdering())
