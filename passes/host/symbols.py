"""What the host's passes ask of a module's symbols, and do to them."""

from __future__ import annotations

from collections.abc import Mapping

from xdsl.dialects.builtin import ModuleOp, StringAttr, SymbolRefAttr, i64
from xdsl.ir import SSAValue

from ...dialects.llvm.builder import Builder
from ...dialects.llvm.calls import CallOp
from ...dialects.llvm.rewriting import Declarations, defined_functions, ops_in
from ...dialects.llvm.symbols import AddressOfOp, FuncOp, GlobalOp, GlobalValue
from ...dialects.llvm.types import CONSTANT, SHARED
from .conventions import SCHEDULER


def symbols_of(module: ModuleOp) -> dict[str, GlobalValue]:
    return {op.symbol: op for op in module.ops if isinstance(op, GlobalValue)}


def kernels_of(module: ModuleOp) -> list[FuncOp]:
    return [function for function in defined_functions(module) if function.is_kernel]


def is_shared(symbol: GlobalValue) -> bool:
    return symbol.address_space == SHARED


def visible_statics(module: ModuleOp) -> list[GlobalOp]:
    """Those that Python may read or write."""
    return [
        op
        for op in module.ops
        if isinstance(op, GlobalOp) and not op.is_declaration and not is_shared(op)
        if op.constant is None or op.linkage == "external" or op.address_space == CONSTANT
    ]


def rename(module: ModuleOp, names: Mapping[str, str]) -> None:
    """Renames symbols and their uses, all at once."""
    references = {old: SymbolRefAttr(new) for old, new in names.items()}
    for name, symbol in symbols_of(module).items():
        if name in names:
            symbol.sym_name = StringAttr(names[name])
        for use in ops_in(symbol, CallOp, AddressOfOp):
            if (old := use.symbol) in references:
                use.properties["callee" if isinstance(use, CallOp) else "global_name"] = references[old]


def call_scheduler(declarations: Declarations, build: Builder, name: str, *words: SSAValue | int) -> SSAValue:
    """Calls the function of that name in `backends/host/scheduler/`."""
    arguments = [build.constant(word, i64) if isinstance(word, int) else word for word in words]
    return declarations.call(build, SCHEDULER + name, arguments, i64)
