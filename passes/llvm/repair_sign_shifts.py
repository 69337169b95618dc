"""Keeps NVPTX from losing the sign of a shift into the sign bit."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern, op_type_rewrite_pattern

from ...dialects.llvm.arithmetic import OVERFLOW_FLAGS, ShlOp
from ...dialects.llvm.attributes import integer_attr, integer_of
from ...dialects.llvm.memory import constant_index
from ...dialects.llvm.rewriting import rewrite_each
from ...dialects.llvm.types import bit_width, scalar_of
from .read_back import functions_to_repair

_WIDENED_BY_MULTIPLYING = (16, 32)


class DropSignedPromise(RewritePattern):
    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: ShlOp, rewriter: PatternRewriter) -> None:
        flags, width = integer_of(op.overflow), bit_width(scalar_of(op.result.type))
        if not flags & OVERFLOW_FLAGS["nsw"] or width not in _WIDENED_BY_MULTIPLYING:
            return
        # The code generator may yet find a constant in a vector's lane, or behind a value.
        if constant_index(op.rhs) in (width - 1, None):
            op.overflow = integer_attr(flags & ~OVERFLOW_FLAGS["nsw"], 32)
            rewriter.notify_op_modified(op)


@dataclass(frozen=True)
class RepairSignShiftsPass(ModulePass):
    """Take `nsw` off each 16-bit and 32-bit `shl` that may shift by one less than its width.

    NVPTX widens `shl nsw` to a signed multiplication, whose factor is then negative. Without the flag, the
    shift only promises less. This follows LLVM's optimiser, which would infer the flag again.
    """

    name = "repair-sign-shifts"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for function in functions_to_repair(op, self.name, "shl", "nsw"):
            rewrite_each(function, ShlOp, DropSignedPromise())
