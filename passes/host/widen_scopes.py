"""Gives every atomic and fence the scope of the whole system."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern, op_type_rewrite_pattern

from ...dialects.llvm.memory import Synchronizing
from ...dialects.llvm.rewriting import defined_functions, rewrite_each


class DropScope(RewritePattern):
    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: Synchronizing, rewriter: PatternRewriter) -> None:
        op.syncscope = None
        rewriter.notify_op_modified(op)


@dataclass(frozen=True)
class WidenScopesPass(ModulePass):
    """Take the scope off each atomic and fence, which leaves that of the whole system.

    On the host, a GPU's scopes would order nothing. A wider scope only promises more.
    """

    name = "host-widen-scopes"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for function in defined_functions(op):
            rewrite_each(function, Synchronizing, DropScope())
