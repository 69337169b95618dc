"""Rewrites the atomics that make LLVM's NVPTX target abort."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass

from ...analysis.derivation import Roots
from ...dialects.llvm.atomics import AtomicRMWOp, FenceOp
from ...dialects.llvm.attributes import ORDERINGS
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.memory import LoadOp, StoreOp, Synchronizing
from ...dialects.llvm.parameters import drop_fact
from ...dialects.llvm.rewriting import defined_functions, ops_in, replace
from ...dialects.llvm.symbols import FuncOp
from ...dialects.llvm.types import bit_width

_ONE_THREAD = StringAttr("singlethread")
_AFTER_FENCE = {LoadOp: "acquire", StoreOp: "release", AtomicRMWOp: "acq_rel"}


@dataclass(frozen=True)
class LegalizeForNvptxPass(ModulePass):
    """Remove the `singlethread` scope, and `noalias` from a kernel parameter that is loaded from atomically.

    A fence within one thread only restrains the compiler, as empty assembly that clobbers memory does.
    A wider scope and a lost `noalias` each only promise less.
    A `seq_cst` load, store or update of 128 bits becomes the fence and the access that PTX has for it.
    """

    name = "legalize-for-nvptx"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        roots = Roots()
        for function in defined_functions(op):
            for access in ops_in(function, Synchronizing):
                if "ordering" in access.properties and _is_atomic_load(access) and function.is_kernel:
                    _drop_noalias(function, roots.of(access.operands[0]))
                if access.syncscope == _ONE_THREAD and isinstance(access, FenceOp):
                    Builder.ahead_of(access).inline_asm("", "~{memory}")
                    replace(access, ())
                elif access.syncscope == _ONE_THREAD:
                    access.syncscope = StringAttr("block")
                if isinstance(access, LoadOp | StoreOp | AtomicRMWOp) and access.ordering == "seq_cst":
                    _fence_if_wide(access)


def _fence_if_wide(access: LoadOp | StoreOp | AtomicRMWOp) -> None:
    value = access.result if isinstance(access, LoadOp) else access.value
    if bit_width(value.type) == 128:
        Builder.ahead_of(access).fence("seq_cst", access.syncscope.data if access.syncscope else None)
        access.properties["ordering"] = ORDERINGS.encode(_AFTER_FENCE[type(access)])


def _is_atomic_load(op: Synchronizing) -> bool:
    return isinstance(op, LoadOp) and op.ordering != "not_atomic"


def _drop_noalias(kernel: FuncOp, roots: Collection[SSAValue] | None) -> None:
    for argument in kernel.body.blocks[0].args:
        if roots is None or argument in roots:
            drop_fact(kernel, "llvm.noalias", argument.index)
