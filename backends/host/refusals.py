"""What the `cpu` device cannot model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from xdsl.ir import Operation

from ...analysis.references import Reached, References
from ...dialects.llvm.calls import CallIntrinsicOp, CallOp, InlineAsmOp
from ...dialects.llvm.symbols import AddressOfOp, FuncOp, GlobalOp, GlobalValue
from ...dialects.locations import inlined_at, position_of
from ...dialects.nvvm.base import NVVMOperation
from ...dialects.nvvm.threads import Barrier0Op, BarrierOp
from ...errors import CompileError, Diagnostic, is_users
from . import libm
from .models import model_of
from .shared_memory import is_shared


def refuse_unmodelled(
    references: References[GlobalValue], kernels: Sequence[str], statics: Sequence[str]
) -> dict[str, list[Diagnostic]]:
    """The kernels that only a GPU can run, and why. Raises if that is all of them, or if anything else is wrong."""
    reached = references.reach([*kernels, *statics])
    offences = {
        name: [
            (op, reason)
            for op in references.body(name).ops
            if (reason := _needs_gpu(op) or _unavailable(op, references))
        ]
        for name in reached
    }
    if not any(offences.values()):
        return {}

    def explain(part: Reached) -> list[Diagnostic]:
        found = (_locate(reason, op, part) for name in part for op, reason in offences[name])
        return list(dict.fromkeys(found))

    refused = {kernel: why for kernel in kernels if (why := explain(references.reach([kernel])))}
    only_needs_gpu = all(_needs_gpu(op) for found in offences.values() for op, _ in found)
    if len(refused) == len(kernels) or not only_needs_gpu or explain(references.reach(statics)):
        raise CompileError(*explain(reached))
    return refused


def _needs_gpu(op: Operation) -> str | None:
    if isinstance(op, InlineAsmOp) and op.asm_string.data.strip():
        return f"the cpu device cannot run inline PTX (`{op.asm_string.data.split()[0]} ...`)"
    if isinstance(op, CallIntrinsicOp | NVVMOperation) and not isinstance(op, Barrier0Op | BarrierOp):
        name = op.intrin.data if isinstance(op, CallIntrinsicOp) else op.intrinsic
        if name.startswith("llvm.nvvm.") and model_of(name) is None:
            return f"the cpu device does not model `{name}`"
    return None


def _unavailable(op: Operation, references: References[GlobalValue]) -> str | None:
    if isinstance(op, CallOp | AddressOfOp) and op.symbol is not None:
        target = references.symbols[op.symbol]
        if is_shared(target):
            if isinstance(op.parent_op(), GlobalOp):
                return f"a static cannot hold the address of `{op.symbol}`, which is in shared memory"
        elif target.is_declaration:
            return _missing(target)
    return None


def _missing(declaration: GlobalValue) -> str | None:
    name = declaration.symbol
    if isinstance(declaration, FuncOp):
        model = model_of(name)
        if model is not None and len(declaration.function_type.inputs) < model.operands:
            return f"expected `{name}` to be declared with {model.operands} parameters"
        if model is not None or libm.is_provided(name):
            return None
    return f"`{name}` is not defined, and the cpu device has no model of it"


def _locate(message: str, op: Operation, reached: Reached) -> Diagnostic:
    """At the innermost line of the user's own on the way to `op`, with the calls that lead there."""
    chain = [at for step in _chain(op, reached) for at in (position_of(step), *inlined_at(step)) if at]
    start = next((i for i, position in enumerate(chain) if is_users(position)), 0)
    notes = tuple(Diagnostic.note("reached from here", position) for position in chain[start + 1 :])
    return Diagnostic(message, chain[start] if chain else None, notes)


def _chain(op: Operation | None, reached: Reached) -> Iterator[Operation]:
    while op is not None:
        yield op
        owner = op.parent_op()
        op = reached[owner.symbol] if isinstance(owner, GlobalValue) else None
