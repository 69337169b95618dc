"""Hands the panic record down to the helpers that look for a panic.

The lowering gives it only to helpers that can panic, and the optimiser may have changed their parameters since.
"""

from __future__ import annotations

from xdsl.ir import SSAValue

from ....dialects.llvm.attributes import LinkageAttr
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.calls import CallOp, no_bundles
from ....dialects.llvm.parameters import facts_at, store_facts
from ....dialects.llvm.rewriting import ops_in
from ....dialects.llvm.symbols import FuncOp
from ....dialects.llvm.types import FunctionType, ptr
from .sites import Survey


def pass_record(survey: Survey) -> dict[FuncOp, SSAValue]:
    """The record in each function that has one. A kernel that is not watched passes a null pointer."""
    names = survey.with_callers(function.symbol for function in survey.sites)
    # If one function that a pointer may name takes it, all must.
    if not names.isdisjoint(survey.address_taken):
        names = survey.with_callers([*names, *survey.address_taken])
    functions = [function for name, function in survey.functions.items() if name in names]
    records: dict[FuncOp, SSAValue] = {kernel: kernel.body.blocks[0].args[-1] for kernel in survey.watched}
    records.update((function, _add_parameter(function)) for function in functions if not function.is_kernel)
    for function in functions:
        for call in ops_in(function, CallOp):
            if not names.isdisjoint(survey.waits.callees(call)):
                _add_argument(call, records.get(function) or Builder.ahead_of(call).zero(ptr))
    return records


def _add_parameter(function: FuncOp) -> SSAValue:
    signature = function.function_type
    _lengthen_facts(function, len(signature.inputs))
    function.function_type = FunctionType.of([*signature.inputs, ptr], signature.result)
    # No other code knows to pass it.
    function.linkage_attr = LinkageAttr("internal")
    return function.body.blocks[0].insert_arg(ptr, len(signature.inputs))


def _add_argument(call: CallOp, record: SSAValue) -> None:
    _lengthen_facts(call, len(call.arguments))
    call.operands = [*call.operands, record]
    call.properties.update(no_bundles(len(call.operands)))


def _lengthen_facts(op: FuncOp | CallOp, count: int) -> None:
    store_facts(op.properties, "arg_attrs", [facts_at(op, "arg_attrs", index) for index in range(count + 1)])
