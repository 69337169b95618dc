"""Gives shared pointers the small addresses that they have on a GPU."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, i64
from xdsl.passes import ModulePass
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern, op_type_rewrite_pattern

from ...dialects.llvm.builder import Builder
from ...dialects.llvm.casts import IntToPtrOp, PtrToIntOp
from ...dialects.llvm.rewriting import Declarations, defined_functions, rewrite_each
from ...dialects.llvm.types import SHARED, PointerType
from .symbols import call_scheduler

_CLUSTER_SHARED = 7
_SHARED_POINTERS = (PointerType(SHARED), PointerType(_CLUSTER_SHARED))


@dataclass
class NarrowAddress(RewritePattern):
    declarations: Declarations

    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: PtrToIntOp, rewriter: PatternRewriter) -> None:
        if op.value.type in _SHARED_POINTERS:
            build = Builder.ahead_of(op)
            pointer = build.cast("ptrtoint", op.value, i64)
            address = call_scheduler(self.declarations, build, "to_shared_address", pointer)
            rewriter.replace(op, (), [build.resize(address, op.result.type)])


@dataclass
class WidenAddress(RewritePattern):
    declarations: Declarations

    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: IntToPtrOp, rewriter: PatternRewriter) -> None:
        if op.result.type in _SHARED_POINTERS:
            build = Builder.ahead_of(op)
            address = build.resize(op.value, i64)
            pointer = call_scheduler(self.declarations, build, "from_shared_address", address)
            rewriter.replace(op, (), [build.cast("inttoptr", pointer, op.result.type)])


@dataclass(frozen=True)
class NarrowSharedAddressesPass(ModulePass):
    """Make the integer of a shared pointer count from the cluster's first block.

    Kernels keep such an address in 32 bits, which a pointer of the host does not fit.
    """

    name = "host-narrow-shared-addresses"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        declarations = Declarations(op)
        for function in defined_functions(op):
            # Narrowing leaves a cast of the host's pointer, so each pattern runs only once.
            rewrite_each(function, PtrToIntOp, NarrowAddress(declarations))
            rewrite_each(function, IntToPtrOp, WidenAddress(declarations))
