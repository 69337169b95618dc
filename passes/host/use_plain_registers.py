"""Lets empty assembly compile for the host."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.passes import ModulePass
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern, op_type_rewrite_pattern

from ...dialects.llvm.calls import InlineAsmOp
from ...dialects.llvm.rewriting import defined_functions, rewrite_each

_PTX_REGISTER_CLASSES = frozenset("bchlfd")
_MODIFIERS = "=&*"


class UsePlainRegisters(RewritePattern):
    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: InlineAsmOp, rewriter: PatternRewriter) -> None:
        if not op.asm_string.data.strip():
            op.constraints = StringAttr(",".join(map(_plain, op.constraints.data.split(","))))
            rewriter.notify_op_modified(op)


@dataclass(frozen=True)
class UsePlainRegistersPass(ModulePass):
    """Give the operands of empty assembly general registers, in place of PTX's classes.

    It is there only to hinder the optimiser, as in `black_box`, so any register will do.
    """

    name = "host-use-plain-registers"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for function in defined_functions(op):
            rewrite_each(function, InlineAsmOp, UsePlainRegisters())


def _plain(constraint: str) -> str:
    kind = constraint.lstrip(_MODIFIERS)
    return constraint.removesuffix(kind) + "r" if kind in _PTX_REGISTER_CLASSES else constraint
