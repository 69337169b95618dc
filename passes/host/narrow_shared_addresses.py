"""Gives shared pointers the small addresses that they have on a GPU."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, i64
from xdsl.passes import ModulePass

from ...dialects.llvm.builder import Builder
from ...dialects.llvm.casts import IntToPtrOp, PtrToIntOp
from ...dialects.llvm.rewriting import Declarations, defined_functions, ops_in, replace
from ...dialects.llvm.types import SHARED, PointerType
from .symbols import call_scheduler

_CLUSTER_SHARED = 7
_SHARED_POINTERS = (PointerType(SHARED), PointerType(_CLUSTER_SHARED))


@dataclass(frozen=True)
class NarrowSharedAddressesPass(ModulePass):
    """Make the integer of a shared pointer count from the cluster's first block.

    Kernels keep such an address in 32 bits, which a pointer of the host does not fit.
    """

    name = "host-narrow-shared-addresses"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        declarations = Declarations(op)
        for function in defined_functions(op):
            for cast in ops_in(function, PtrToIntOp, IntToPtrOp):
                build, value, result = Builder.ahead_of(cast), cast.value, cast.result.type
                if value.type in _SHARED_POINTERS:
                    pointer = build.cast("ptrtoint", value, i64)
                    address = call_scheduler(declarations, build, "to_shared_address", pointer)
                    replace(cast, [build.resize(address, result)])
                elif result in _SHARED_POINTERS:
                    address = build.resize(value, i64)
                    pointer = call_scheduler(declarations, build, "from_shared_address", address)
                    replace(cast, [build.cast("inttoptr", pointer, result)])
