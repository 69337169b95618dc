"""Decides tests of a shared address's alignment."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ...analysis.divisibility import Divisibility
from ...analysis.flow import Flow
from ...dialects.llvm.arithmetic import AndOp
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.casts import PtrToIntOp, TruncOp
from ...dialects.llvm.rewriting import ops_in, replace
from ...dialects.llvm.symbols import FuncOp, GlobalOp
from ...dialects.llvm.types import SHARED, bit_width, is_integer
from ...dialects.scope import Scope
from .read_back import functions_to_improve


@dataclass(frozen=True)
class FoldSharedAlignmentPass(ModulePass):
    """Replace a mask or a truncation by a constant, where `Divisibility` knows each bit that it keeps.

    LLVM forgets a static's alignment when its address becomes generic, so a wide access to shared memory would keep its
    test and its fallback. It reads only functions that turn an address into a number, beside shared memory.
    """

    name = "fold-shared-alignment"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if not any(isinstance(symbol, GlobalOp) and symbol.address_space == SHARED for symbol in op.ops):
            return
        scope = Scope(op)
        for function in functions_to_improve(op, self.name):
            if ops_in(function, PtrToIntOp):
                _fold(function, Divisibility(Flow(function.body, scope)))


def _fold(function: FuncOp, divisibility: Divisibility) -> None:
    facts = {op: divisibility.of(op.results[0]) for op in ops_in(function, AndOp, TruncOp, PtrToIntOp)}
    for op, low in facts.items():
        type_ = op.results[0].type
        if low and is_integer(type_) and low.known >= bit_width(type_):
            replace(op, [Builder.ahead_of(op).constant(low.remainder, type_)])
