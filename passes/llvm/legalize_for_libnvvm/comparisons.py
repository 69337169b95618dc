"""Comparisons of floats, which libNVVM folds wrongly when both sides are the same constant NaN."""

from __future__ import annotations

from ....dialects.llvm.builder import Builder
from ....dialects.llvm.comparisons import FCmpOp
from ....dialects.llvm.constants import ConstantOp
from ....dialects.llvm.types import is_float
from .freezes import hidden


def hide_operand(comparison: FCmpOp) -> None:
    """libNVVM leaves `NaN * 2.0` as an expression, and takes any expression to equal itself.

    Which values will become such constants is not known here.
    """
    left, right = comparison.operands
    if not is_float(right.type) or isinstance(left.owner, ConstantOp) or isinstance(right.owner, ConstantOp):
        return
    comparison.operands[1] = hidden(Builder.ahead_of(comparison), right)
