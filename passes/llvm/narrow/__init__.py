"""Computes 64-bit integers in 32 bits, which is all that a GPU's registers and adders have."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, i64
from xdsl.ir import Operation
from xdsl.passes import ModulePass

from ....analysis.flow import Flow
from ....analysis.ranges import Ranges
from ....dialects.llvm.arithmetic import BinaryOperation
from ....dialects.llvm.rewriting import ops_in
from ....dialects.scope import Scope
from ..read_back import functions_to_improve
from .parameters import narrow_fields, narrow_parameters
from .plan import Plan
from .rewrite import Rewrite


@dataclass(frozen=True)
class NarrowIntegersPass(ModulePass):
    """Compute counters, indices, comparisons, clamps and divisions in 32 bits, wherever ranges prove that enough.

    The low bits of a sum, a product or a bitwise op depend only on the low bits of its operands. So an index that
    is known to fit where it is used is computed in 32 bits from end to end, whatever its parts may be. Any other
    op is narrowed only if its operands fit. An assumption that bounds an index is dropped once it has served.

    An address that moves by a fixed step in a loop keeps its 64-bit arithmetic, which LLVM turns into one pointer.
    """

    name = "narrow-integers"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        scope = Scope(op)
        for function in functions_to_improve(op, self.name):
            if function.is_kernel:
                narrow_parameters(function)
                narrow_fields(function, scope)
            if not any(each.result.type == i64 for each in ops_in(function, BinaryOperation)):
                continue
            flow = Flow(function.body, scope)
            # LLVM leaves no block that cannot be reached, and no analysis says what one needs.
            if len(flow.order) == len(function.body.blocks):
                wide = (
                    value for op in ops_in(function, Operation) for value in op.operands if value.type == i64
                )
                Rewrite(Plan(Ranges(flow, about=wide))).apply()
