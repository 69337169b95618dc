"""Rewrites the atomics that make LLVM's NVPTX target abort."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass

from ...analysis.derivation import Roots
from ...dialects.llvm.atomics import FenceOp
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.memory import LoadOp, Synchronizing
from ...dialects.llvm.parameters import drop_fact
from ...dialects.llvm.rewriting import defined_functions, ops_in, replace
from ...dialects.llvm.symbols import FuncOp

_ONE_THREAD = StringAttr("singlethread")


@dataclass(frozen=True)
class LegalizeForNvptxPass(ModulePass):
    """Remove the `singlethread` scope, and `noalias` from a kernel parameter that is loaded from atomically.

    A fence within one thread only restrains the compiler, as empty assembly that clobbers memory does.
    A wider scope and a lost `noalias` each only promise less.
    """

    name = "legalize-for-nvptx"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        roots = Roots()
        for function in defined_functions(op):
            for access in ops_in(function, Synchronizing):
                if "ordering" in access.properties and _is_atomic_load(access) and function.is_kernel:
                    _drop_noalias(function, roots.of(access.operands[0]))
                if access.syncscope != _ONE_THREAD:
                    continue
                if isinstance(access, FenceOp):
                    Builder.ahead_of(access).inline_asm("", "~{memory}")
                    replace(access, ())
                else:
                    access.syncscope = StringAttr("block")


def _is_atomic_load(op: Synchronizing) -> bool:
    return isinstance(op, LoadOp) and op.ordering != "not_atomic"


def _drop_noalias(kernel: FuncOp, roots: Collection[SSAValue] | None) -> None:
    for argument in kernel.body.blocks[0].args:
        if roots is None or argument in roots:
            drop_fact(kernel, "llvm.noalias", argument.index)
