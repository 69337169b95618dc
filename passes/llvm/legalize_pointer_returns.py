"""Makes functions return generic pointers only."""

from __future__ import annotations

from dataclasses import dataclass
from typing import cast

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ...dialects.llvm.builder import Builder
from ...dialects.llvm.calls import CallOp
from ...dialects.llvm.control_flow import ReturnOp
from ...dialects.llvm.parameters import drop_fact
from ...dialects.llvm.rewriting import defined_functions, ops_in, replace
from ...dialects.llvm.symbols import AddressOfOp, FuncOp, GlobalValue
from ...dialects.llvm.types import GENERIC, FunctionType, PointerType, ptr
from ...dialects.locations import error_at


@dataclass(frozen=True)
class LegalizePointerReturnsPass(ModulePass):
    """Make each function that returns a pointer into one address space return a generic pointer.

    libNVVM and LLVM declare a 64-bit return slot for a 32-bit pointer, which ptxas rejects. Casting to
    generic before each return, and back after each call, gives the same pointer.
    """

    name = "legalize-pointer-returns"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        functions = {f.symbol: f for f in defined_functions(op) if _returns_specific_pointer(f)}
        if not functions:
            return
        uses = [
            use
            for symbol in op.ops
            if isinstance(symbol, GlobalValue)
            for use in ops_in(symbol, CallOp, AddressOfOp)
            if use.symbol in functions
        ]
        for use in uses:
            if isinstance(use, AddressOfOp):
                result = functions[use.symbol].function_type.result
                raise error_at(use, f"cannot take the address of @{use.symbol}, which returns {result}")
        for function in functions.values():
            _return_generic(function)
        for use in uses:
            _cast_result_back(cast(CallOp, use))


def _returns_specific_pointer(function: FuncOp) -> bool:
    result = function.function_type.result
    return isinstance(result, PointerType) and result.address_space != GENERIC


def _generic(signature: FunctionType) -> FunctionType:
    return FunctionType.of(signature.inputs, ptr, variadic=signature.variadic)


def _return_generic(function: FuncOp) -> None:
    function.function_type = _generic(function.function_type)
    drop_fact(function, "llvm.returned")
    for block in function.body.blocks:
        if isinstance(end := block.last_op, ReturnOp):
            end.operands = [Builder.ahead_of(end).cast("addrspacecast", end.operands[0], ptr)]


def _cast_result_back(call: CallOp) -> None:
    build = Builder.ahead_of(call)
    generic = build.op(CallOp, call.operands, (ptr,), call.properties)
    generic.attributes = call.attributes
    if call.var_callee_type is not None:
        generic.var_callee_type = _generic(call.var_callee_type)
    drop_fact(generic, "llvm.returned")
    replace(call, [build.cast("addrspacecast", generic.results[0], call.results[0].type)])
