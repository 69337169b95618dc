"""Widens a `bf16` that shares a register with its neighbour in one instruction, where ptxas would take two."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, VectorType, i16, i32
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass

from ...dialects.llvm.aggregates import ExtractElementOp
from ...dialects.llvm.arithmetic import ShlOp
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.casts import ZExtOp
from ...dialects.llvm.memory import constant_index
from ...dialects.llvm.rewriting import ops_in, replace
from .read_back import functions_to_improve


@dataclass(frozen=True)
class PackHighHalvesPass(ModulePass):
    """Where a vector's 16-bit lane is extended and shifted into the high half of a word, pack it there beside a zero.

    The bits are the same. ptxas makes one instruction of the packing, but keeps the extension and the shift apart.
    A value that is no lane is left alone, since its load has extended it already.
    """

    name = "pack-high-halves"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for function in functions_to_improve(op, self.name):
            for shift in ops_in(function, ShlOp):
                if (lane := _lane_moved_up(shift)) is not None:
                    build = Builder.ahead_of(shift)
                    halves = build.insert_element(build.zero(VectorType(i16, [2])), lane, 1)
                    replace(shift, [build.cast("bitcast", halves, i32)])


def _lane_moved_up(shift: ShlOp) -> SSAValue | None:
    extension = shift.lhs.owner
    if not isinstance(extension, ZExtOp) or shift.result.type != i32 or constant_index(shift.rhs) != 16:
        return None
    (lane,) = extension.operands
    return lane if lane.type == i16 and isinstance(lane.owner, ExtractElementOp) else None
