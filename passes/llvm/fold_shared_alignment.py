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
from ...dialects.llvm.casts import PtrToIntOp
from ...dialects.llvm.memory import constant_index
from ...dialects.llvm.rewriting import ops_in, replace
from ...dialects.llvm.symbols import GlobalOp
from ...dialects.llvm.types import SHARED
from ...dialects.scope import Scope
from .read_back import functions_to_improve


@dataclass(frozen=True)
class FoldSharedAlignmentPass(ModulePass):
    """Replace `x & mask` by a constant where `Divisibility` knows each bit that the mask keeps.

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
                divisibility = Divisibility(Flow(function.body, scope))
                folded = {masking: _kept_bits(masking, divisibility) for masking in ops_in(function, AndOp)}
                for masking, bits in folded.items():
                    if bits is not None:
                        replace(masking, [Builder.ahead_of(masking).constant(bits, masking.result.type)])


def _kept_bits(masking: AndOp, divisibility: Divisibility) -> int | None:
    mask = constant_index(masking.rhs)
    low = divisibility.of(masking.lhs) if mask is not None and mask > 0 else None
    return low.remainder & mask if low and mask and mask.bit_length() <= low.known else None
