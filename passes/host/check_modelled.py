"""Refuses what the `cpu` device cannot model."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from ...analysis.references import Reached, References
from ...dialects.llvm.calls import CallIntrinsicOp, CallOp, InlineAsmOp
from ...dialects.llvm.intrinsics import IntrinsicOperation
from ...dialects.llvm.rewriting import ops_in
from ...dialects.llvm.symbols import AddressOfOp, FuncOp, GlobalOp, GlobalValue
from ...dialects.locations import inlined_at, position_of
from ...dialects.nvvm.base import NVVMOperation
from ...dialects.remarks import remark_at
from ...errors import CompileError, Diagnostic, is_users
from .models import IntrinsicCall, Models, intrinsic_of, signature_of
from .symbols import is_shared, kernels_of, symbols_of, visible_statics

_NVPTX_INTRINSICS = "llvm.nvvm."
_SUSPECTS = (InlineAsmOp, CallOp, AddressOfOp, CallIntrinsicOp, IntrinsicOperation, NVVMOperation)


class _Offence(NamedTuple):
    op: Operation
    reason: str
    runs_on_gpu: bool = False


def check_modelled(module: ModuleOp, models: Models) -> dict[str, list[Diagnostic]]:
    """Removes the kernels that only a GPU can run, and says why each went."""
    references = References(symbols_of(module))
    kernels = [kernel.symbol for kernel in kernels_of(module)]
    statics = [static.symbol for static in visible_statics(module)]
    reached = references.reach([*kernels, *statics])
    offences = {name: list(_offences(name, references, models)) for name in reached}
    if not any(offences.values()):
        return {}

    def explain(part: Reached) -> list[Diagnostic]:
        return list(dict.fromkeys(_locate(offence, part) for name in part for offence in offences[name]))

    refused = {kernel: why for kernel in kernels if (why := explain(references.reach([kernel])))}
    only_needs_gpu = all(offence.runs_on_gpu for found in offences.values() for offence in found)
    if len(refused) == len(kernels) or not only_needs_gpu or explain(references.reach(statics)):
        raise CompileError(*explain(reached))
    for name, why in refused.items():
        remark_at(references.symbols[name], f"@{name} is left out: {why[0].message}")
        references.symbols[name].detach()
    return refused


def _offences(name: str, references: References[GlobalValue], models: Models) -> Iterator[_Offence]:
    body = references.body(name)
    suspects = set(ops_in(references.symbols[name], *_SUSPECTS))
    for op in filter(suspects.__contains__, body.ops):
        if isinstance(op, InlineAsmOp):
            if words := op.asm_string.data.split():
                yield _Offence(op, f"the cpu device cannot run inline PTX (`{words[0]} ...`)", True)
        elif isinstance(op, CallOp | AddressOfOp):
            if op.symbol is not None:
                yield from _in_reference(op, references.symbols[op.symbol], models)
        elif isinstance(op, IntrinsicCall):
            yield from _in_intrinsic(op, models)


def _in_intrinsic(op: IntrinsicCall, models: Models) -> Iterator[_Offence]:
    name = intrinsic_of(op)
    if (model := models(name)) is None:
        if name.startswith(_NVPTX_INTRINSICS):
            yield _Offence(op, f"the cpu device does not model `{name}`", True)
    elif not model.accepts(signature := signature_of(op)):
        yield _Offence(op, f"the cpu device has no model of `{name}` as {signature}")


def _in_reference(op: Operation, target: GlobalValue, models: Models) -> Iterator[_Offence]:
    name = target.symbol
    if is_shared(target):
        if isinstance(op.parent_op(), GlobalOp):
            yield _Offence(op, f"a static cannot hold the address of `{name}`, which is in shared memory")
    elif target.is_declaration:
        if not isinstance(target, FuncOp) or (model := models(name)) is None:
            yield _Offence(op, f"`{name}` is not defined, and the cpu device has no model of it")
        elif not model.accepts(target.function_type):
            yield _Offence(op, f"the cpu device has no model of `{name}` as {target.function_type}")


def _locate(offence: _Offence, reached: Reached) -> Diagnostic:
    """At the innermost line of the user's own on the way to it, with the calls that lead there."""
    steps = _chain(offence.op, reached)
    chain = [at for step in steps for at in (position_of(step), *inlined_at(step)) if at]
    start = next((i for i, position in enumerate(chain) if is_users(position)), 0)
    notes = tuple(Diagnostic.note("reached from here", position) for position in chain[start + 1 :])
    return Diagnostic(offence.reason, chain[start] if chain else None, notes)


def _chain(op: Operation | None, reached: Reached) -> Iterator[Operation]:
    while op is not None:
        yield op
        owner = op.parent_op()
        op = reached[owner.symbol] if isinstance(owner, GlobalValue) else None
