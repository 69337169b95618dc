"""Divides short integers in 32 bits."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, i32
from xdsl.passes import ModulePass

from ...analysis.interfaces.questions import constant_of, width_of
from ...dialects.llvm.arithmetic import SDivOp, SRemOp, UDivOp, URemOp
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.rewriting import ops_in, replace
from .read_back import functions_to_improve

_OPCODES = {UDivOp: "udiv", URemOp: "urem", SDivOp: "sdiv", SRemOp: "srem"}


@dataclass(frozen=True)
class WidenDivisionsPass(ModulePass):
    """Extend the operands of a division or remainder of fewer than 32 bits, unless its divisor is a constant.

    ptxas calls a routine for each short one. It expands those of 32 bits in place, and they share a divisor's
    reciprocal. This follows LLVM's optimiser, which shortens a division wherever ranges allow.
    """

    name = "widen-divisions"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for function in functions_to_improve(op, self.name):
            for division in ops_in(function, *_OPCODES):
                type_ = division.result.type
                if (width_of(type_) or 32) < 32 and constant_of(division.rhs) is None:
                    build, signed = Builder.ahead_of(division), isinstance(division, SDivOp | SRemOp)
                    lhs, rhs = (build.resize(each, i32, signed=signed) for each in division.operands)
                    replace(division, [build.resize(build.binary(_OPCODES[type(division)], lhs, rhs), type_)])
