"""From a module of the `llvm` dialect, once the host's passes have run, to an image."""

from __future__ import annotations

import functools

from xdsl.dialects.builtin import ModuleOp

from ...dialects.llvm.rewriting import defined_functions
from ...dialects.llvm.symbols import FuncOp, passed_through
from ...dialects.llvm.unread import unread_body
from ...dialects.remarks import remark_at
from ...errors import Diagnostic
from ...lowering.reader import Unreadable, inherit, read_llvm_ir
from ...lowering.text import Flavor, print_llvm_ir
from ...options import Options
from ...passes.host.conventions import DYNAMIC_START, EXPORTED, SHARED_BYTES, MappedStatic
from ...passes.host.symbols import symbols_of
from .. import worker
from . import codegen
from .image import Image, Kernel
from .machine import Machine, this_machine


def write(module: ModuleOp, options: Options) -> str:
    machine = this_machine()
    layout = str(machine.target_machine(0).target_data)
    flavor = Flavor(triple=machine.triple, data_layout=layout, gpu=False, fuse=options.fp_contract == "fast")
    return print_llvm_ir(module, flavor)


def optimize(module: ModuleOp, options: Options) -> ModuleOp:
    """A new module, or the same if LLVM's result cannot be read: code without checkpoints must not run."""
    text = worker.run(codegen.optimize, write(module, options), this_machine(), options.opt_level)
    try:
        optimized = read_llvm_ir(text, rounds=1)
        for unread in filter(None, map(unread_body, defined_functions(optimized))):
            raise Unreadable(unread.reason.data)
    except Unreadable as error:
        remark_at(module, f"the code for cpu is not optimised, since LLVM's result cannot be read: {error}")
        return module
    return inherit(optimized, module)


def build_image(
    module: ModuleOp, options: Options, refused: dict[str, list[Diagnostic]], mapped: dict[str, MappedStatic]
) -> bytes:
    """Native code for `HostProgram`, valid wherever `host_key()` is the same."""
    machine, symbols = this_machine(), symbols_of(module)
    code = worker.run(codegen.compile_kernels, write(module, options), machine, options.opt_level)
    kernels: dict[str, Kernel] = {}
    statics: dict[str, str] = {}
    for symbol in (*symbols, *mapped):
        if symbol.startswith(EXPORTED):
            name = symbol.removeprefix(EXPORTED)
            if isinstance(entry := symbols.get(symbol), FuncOp):
                kernels[name] = _kernel(entry)
            else:
                statics[name] = symbol
    return Image(kernels, statics, refused, _scheduler(machine), code, mapped).to_bytes()


def _kernel(entry: FuncOp) -> Kernel:
    needs = {key: value for key, value in passed_through(entry) if value is not None}
    return Kernel(entry.symbol, int(needs[SHARED_BYTES]), int(needs[DYNAMIC_START]))


@functools.cache
def _scheduler(machine: Machine) -> bytes:
    return worker.run(codegen.compile_scheduler, machine)
