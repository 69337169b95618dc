"""Tells the scheduler where constant memory is."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, i64
from xdsl.ir import Block, SSAValue
from xdsl.passes import ModulePass

from ...dialects.llvm.builder import Builder
from ...dialects.llvm.definitions import global_variable
from ...dialects.llvm.types import CONSTANT
from .conventions import CONSTANT_RANGES
from .sizes import size_of
from .symbols import visible_statics


@dataclass(frozen=True)
class ListConstantsPass(ModulePass):
    """Add a table of the address and size of each static in constant memory.

    The host has one address space, so only this table can say whether a generic pointer points there.
    """

    name = "host-list-constants"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        table = global_variable(CONSTANT_RANGES, 0, 8, linkage="external", constant=True)
        table.body.add_block(Block())
        build = Builder(table.body.block)
        words: list[SSAValue] = []
        for static in visible_statics(op):
            if static.address_space == CONSTANT:
                words.append(build.cast("ptrtoint", build.address_of(static.symbol, CONSTANT), i64))
                words.append(build.constant(size_of(static.global_type), i64))
        whole = build.struct([*words, build.constant(0, i64)])
        build.ret(whole)
        table.global_type = whole.type
        op.body.block.add_op(table)
