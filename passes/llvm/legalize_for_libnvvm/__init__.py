"""Rewrites what libNVVM rejects, or accepts and then gets wrong."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ....dialects.llvm.arithmetic import FNegOp, FreezeOp
from ....dialects.llvm.calls import CallIntrinsicOp
from ....dialects.llvm.comparisons import FCmpOp
from ....dialects.llvm.intrinsics import IntrinsicOperation, MemcpyOp
from ....dialects.llvm.memory import AllocaOp, Synchronizing
from ....dialects.llvm.rewriting import Declarations, defined_functions, ops_in
from ....dialects.nvvm.base import NVVMOperation
from . import atomics, comparisons, constants, copies, freezes, intrinsics, ptx


@dataclass(frozen=True)
class LegalizeForLibnvvmPass(ModulePass):
    """Expand the intrinsics that libNVVM lacks, and turn ordered atomics and fences into inline PTX.

    libNVVM rejects some atomics and silently relaxes the rest, so the only one left is what it always
    emits: a relaxed update at device scope. One side of a comparison of floats is hidden from it,
    since it would find a constant NaN equal to itself. A volatile copy becomes a loop, or its reads would be
    plain ones. A copy into part of a slot becomes a `memmove`, or the rest of the slot could be lost.
    A slot that is copied becomes words, or a pointer in it could get the wrong type.
    Private constants become generic, or loads from a copy of one could lose their alignment.
    A `freeze` becomes a move that it cannot see through. The result suits both of its dialects.
    """

    name = "legalize-for-libnvvm"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        constants.make_generic(op)
        declarations = Declarations(op)
        for function in defined_functions(op):
            for access in reversed(ops_in(function, Synchronizing)):
                atomics.rewrite(access)
            for call in reversed(ops_in(function, CallIntrinsicOp, IntrinsicOperation)):
                if copies.is_volatile_copy(call):
                    copies.rewrite(call)
                elif isinstance(call, MemcpyOp):
                    copies.guard_partial_copy(call)
            for freeze in ops_in(function, FreezeOp):
                freezes.rewrite(freeze)
            for slot in ops_in(function, AllocaOp):
                copies.type_as_words(slot)
            for negation in ops_in(function, FNegOp):
                intrinsics.rewrite_negation(negation)
            # Second, since a loop that stands for an atomic may use intrinsics.
            for call in ops_in(function, CallIntrinsicOp, IntrinsicOperation, NVVMOperation):
                if not ptx.rewrite(call):
                    intrinsics.rewrite(call, declarations)
            for comparison in ops_in(function, FCmpOp):
                comparisons.hide_operand(comparison)
