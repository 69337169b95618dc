"""Bounds the size of a function, since LLVM's code generator and ptxas take time that grows with its square."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ....dialects.effects import WORST, effects_of
from ....dialects.llvm.calls import CallIntrinsicOp, InlineAsmOp
from ....dialects.llvm.memory import AllocaOp
from ....dialects.llvm.rewriting import ops_in
from ....dialects.llvm.symbols import FuncOp, GlobalValue
from ....dialects.remarks import remark_at
from ..read_back import functions_to_improve
from .outlining import Outliner
from .pieces import pieces_of, weight_of


@dataclass(frozen=True)
class SplitHugeFunctionsPass(ModulePass):
    """Move runs of about `piece` instructions out of a function of over `size`, each into a function of its own.

    A run has one way in and, panics aside, one way out, so a call in its place does the same. A division counts
    as the instructions that it becomes. A run stays if it would pass too many values, and a function stays whole
    if it has volatile assembly, whose state may not survive a call.
    """

    name = "split-huge-functions"
    size: int = 8192
    piece: int = 2048

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        taken = {symbol.symbol for symbol in op.ops if isinstance(symbol, GlobalValue)}
        for function in functions_to_improve(op, self.name):
            weight = sum(weight_of(each) for block in function.body.blocks for each in block.ops)
            if weight <= self.size or _must_stay_whole(function):
                continue
            names = (name for n in count() if (name := f"{function.symbol}_part{n}") not in taken)
            outliner = Outliner(function)
            # From the end, so that each op moves to a new block once.
            for piece, name in reversed(list(zip(pieces_of(function, self.piece), names, strict=False))):
                outliner.outline(piece, name)
                taken.add(name)
            if outliner.parts:
                outliner.finish()
                message = f"@{function.symbol} has about {weight:,} instructions"
                remark_at(function, f"{message}, so it was split into {len(outliner.parts) + 1} functions")


def _must_stay_whole(function: FuncOp) -> bool:
    unknown = (effects_of(op) for op in ops_in(function, InlineAsmOp, CallIntrinsicOp))
    if any(effects is WORST or effects.volatile for effects in unknown):
        return True
    # A slot lives as long as the function that makes it.
    return any(slot.parent is not function.body.first_block for slot in ops_in(function, AllocaOp))
