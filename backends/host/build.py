"""From an LLVM-dialect module to an image."""

from __future__ import annotations

import functools

from xdsl.dialects.builtin import ModuleOp

from ...analysis.references import References
from ...dialects.llvm.symbols import FuncOp, GlobalOp, GlobalValue
from ...dialects.llvm.types import CONSTANT
from ...lowering.text import Flavor, print_llvm_ir
from ...options import Options
from .. import worker
from . import codegen
from .adapt import Adapter
from .image import Image, Kernel
from .large_statics import take_out_large
from .machine import Machine, this_machine
from .refusals import refuse_unmodelled
from .shared_memory import is_shared, lay_out_shared


def build(module: ModuleOp, options: Options, machine: Machine | None = None) -> Image:
    worker.warm_up()
    machine = machine or this_machine()
    symbols = {op.symbol: op for op in module.ops if isinstance(op, GlobalValue)}
    references = References(symbols)
    kernels = [name for name, op in symbols.items() if isinstance(op, FuncOp) and _is_entry(op)]
    statics = [name for name, op in symbols.items() if isinstance(op, GlobalOp) and _host_can_reach(op)]
    refused = refuse_unmodelled(references, kernels, statics)
    kernels = [name for name in kernels if name not in refused]
    reached = references.reach([*kernels, *statics])
    shared = lay_out_shared(references, kernels)
    adapter = Adapter(module, shared)
    for name, op in symbols.items():
        if name not in reached or is_shared(op):
            op.detach()
        elif isinstance(op, FuncOp):
            adapter.adapt(op)
        elif op.address_space == CONSTANT:
            # The host writes it.
            op.properties.pop("constant", None)
    mapped = take_out_large([op for op in module.ops if isinstance(op, GlobalOp)])
    statics = [name for name in statics if name not in mapped]
    text = print_llvm_ir(module, _flavor(machine, options))
    code = worker.run(codegen.compile_kernels, text, kernels, statics, machine, options.opt_level)
    return Image(
        {
            name: Kernel(codegen.entry_symbol(i), shared.static_bytes[name], shared.dynamic_start[name])
            for i, name in enumerate(kernels)
        },
        {name: codegen.static_symbol(i) for i, name in enumerate(statics)},
        refused,
        _scheduler(machine),
        code,
        mapped,
    )


def _flavor(machine: Machine, options: Options) -> Flavor:
    layout = str(machine.target_machine(0).target_data)
    return Flavor(triple=machine.triple, data_layout=layout, gpu=False, fuse=options.fp_contract == "fast")


def _is_entry(function: FuncOp) -> bool:
    return function.is_kernel and not function.is_declaration


def _host_can_reach(static: GlobalOp) -> bool:
    if static.is_declaration or is_shared(static):
        return False
    return static.constant is None or static.linkage == "external" or static.address_space == CONSTANT


@functools.cache
def _scheduler(machine: Machine) -> bytes:
    return worker.run(codegen.compile_scheduler, machine)
