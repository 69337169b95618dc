"""Rewriting the ops whose meaning on the host is not the GPU's."""

from __future__ import annotations

import re
from collections.abc import Sequence

from xdsl.dialects.builtin import ModuleOp, StringAttr, i64
from xdsl.ir import Attribute, SSAValue

from ...analysis.references import reachable_ops
from ...dialects.llvm.atomics import AtomicRMWOp, CmpXchgOp
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.calls import InlineAsmOp
from ...dialects.llvm.casts import IntToPtrOp, PtrToIntOp
from ...dialects.llvm.definitions import function
from ...dialects.llvm.memory import LoadOp, Synchronizing
from ...dialects.llvm.rewriting import replace
from ...dialects.llvm.symbols import AddressOfOp, FuncOp
from ...dialects.llvm.types import SHARED, PointerType
from .models import inserted_name
from .scheduler import queries, threads
from .scheduler.language import Function
from .shared_memory import CLUSTER_SHARED, SharedLayout

_SHARED_POINTERS = (PointerType(SHARED), PointerType(CLUSTER_SHARED))


class Adapter:
    def __init__(self, module: ModuleOp, shared: SharedLayout) -> None:
        self._module = module
        self._shared = shared
        self._declared: set[str] = set()

    def adapt(self, body: FuncOp) -> None:
        body.properties.pop("CConv", None)
        body.attributes = {name: value for name, value in body.attributes.items() if "nvvm." not in name}
        for op in reachable_ops(body):
            if isinstance(op, Synchronizing):
                # Other scopes would order nothing on the host.
                op.properties.pop("syncscope", None)
                if _may_be_waiting(op):
                    self._call(Builder.ahead_of(op), threads.poll, [], None)
            elif isinstance(op, AddressOfOp) and op.result.type in _SHARED_POINTERS:
                replace(op, [self._shared_static(Builder.ahead_of(op), op.symbol)])
            elif isinstance(op, PtrToIntOp) and op.value.type in _SHARED_POINTERS:
                build = Builder.ahead_of(op)
                pointer = build.cast("ptrtoint", op.value, i64)
                (address,) = self._call(build, queries.to_shared_address, [pointer], i64)
                replace(op, [build.resize(address, op.result.type)])
            elif isinstance(op, IntToPtrOp) and op.result.type in _SHARED_POINTERS:
                build = Builder.ahead_of(op)
                (pointer,) = self._call(
                    build, queries.from_shared_address, [build.resize(op.value, i64)], i64
                )
                replace(op, [build.cast("inttoptr", pointer, op.result.type)])
            elif isinstance(op, InlineAsmOp):
                # It is empty, and there to hinder the optimiser: any register will do.
                op.constraints = StringAttr(re.sub(r"\b[bchlfd]\b", "r", op.constraints.data))

    def _shared_static(self, build: Builder, symbol: str) -> SSAValue:
        if (offset := self._shared.offsets.get(symbol)) is None:
            return self._call(build, queries.dynamic_shared, [], PointerType(SHARED))[0]
        return self._call(build, queries.shared_at, [build.constant(offset, i64)], PointerType(SHARED))[0]

    def _call(
        self, build: Builder, callee: Function, arguments: Sequence[SSAValue], result: Attribute | None
    ) -> Sequence[SSAValue]:
        name = inserted_name(callee)
        if name not in self._declared:
            self._declared.add(name)
            self._module.body.block.add_op(function(name, [a.type for a in arguments], result, define=False))
        return build.call(name, arguments, result)


def _may_be_waiting(op: Synchronizing) -> bool:
    """Whether `op` reads memory in a way that lets it see another thread's write."""
    if isinstance(op, LoadOp):
        return op.volatile is not None or op.ordering != "not_atomic"
    return isinstance(op, AtomicRMWOp | CmpXchgOp) and op.result.first_use is not None
