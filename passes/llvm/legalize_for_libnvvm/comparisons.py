"""Comparisons of floats, which libNVVM folds wrongly when both sides are the same constant NaN."""

from __future__ import annotations

from xdsl.dialects.builtin import IntegerType

from ....dialects.llvm.builder import Builder
from ....dialects.llvm.comparisons import FCmpOp
from ....dialects.llvm.constants import ConstantOp
from ....dialects.llvm.types import bit_width, is_float

_CONSTRAINTS = {16: "=h,h", 32: "=r,r", 64: "=l,l"}


def hide_operand(comparison: FCmpOp) -> None:
    """libNVVM leaves `NaN * 2.0` as an expression, and takes any expression to equal itself.

    Which values will become such constants is not known here. ptxas removes the move that hides one.
    """
    left, right = comparison.operands
    if not is_float(right.type) or isinstance(left.owner, ConstantOp) or isinstance(right.owner, ConstantOp):
        return
    build, width = Builder.ahead_of(comparison), bit_width(right.type)
    bits = build.cast("bitcast", right, IntegerType(width))
    (hidden,) = build.inline_asm(
        f"mov.b{width} $0, $1;", _CONSTRAINTS[width], [bits], bits.type, side_effects=False, exact=True
    )
    comparison.operands[1] = build.cast("bitcast", hidden, right.type)
