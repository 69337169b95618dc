"""Decides what Python can reach, and keeps the module's names apart from the C library's."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block
from xdsl.passes import ModulePass

from ...dialects.llvm.attributes import LinkageAttr
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.symbols import GlobalOp
from ...dialects.llvm.types import CONSTANT
from .conventions import EXPORTED
from .symbols import kernels_of, rename, symbols_of, visible_statics


@dataclass(frozen=True)
class ExportSymbolsPass(ModulePass):
    """Name kernels and the statics that Python can see `export.NAME`, and all other definitions `local.NAME`.

    So a function called `sin` is not taken for the C library's. Only the first kind stays external. Constant
    memory becomes writable, since Python writes it.
    """

    name = "host-export-symbols"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        statics = visible_statics(op)
        exported = {*kernels_of(op), *statics}
        defined = [symbol for symbol in symbols_of(op).values() if not symbol.is_declaration]
        for symbol in defined:
            symbol.linkage_attr = LinkageAttr("external" if symbol in exported else "internal")
        for static in statics:
            if static.is_declaration:
                _start_undefined(static)
            if static.address_space == CONSTANT:
                static.constant = None
        rename(op, {s.symbol: (EXPORTED if s in exported else "local.") + s.symbol for s in defined})


def _start_undefined(static: GlobalOp) -> None:
    """An external global without a value would be a declaration."""
    static.body.add_block(Block())
    build = Builder(static.body.block, static.location)
    build.ret(build.undef(static.global_type))
