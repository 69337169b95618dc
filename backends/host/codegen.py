"""LLVM's optimiser and code generator, for the host. LLVM may abort, so these run in its worker process."""

from __future__ import annotations

from typing import Any

from ...errors import CompileError
from .machine import Machine, llvm
from .scheduler import bulk, collectives, fibers, floats, queries, threads
from .scheduler.library import library_text
from .scheduler.translator import symbol_of, translate

_SCHEDULER = {
    symbol_of(function): function
    for module in (bulk, collectives, fibers, floats, queries, threads)
    for function in vars(module).values()
    if getattr(function, "__module__", None) == module.__name__
}


def compile_scheduler(machine: Machine) -> bytes:
    """Every process pays for this once, so it gets only the passes that matter to such plain code."""
    generator = _Generator(machine, 1)
    functions = translate(_SCHEDULER.values(), machine.architecture, inline_only=False)
    module = generator.parse(functions + library_text())
    passes = _inlining_passes()
    passes.add_simplify_cfg_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, generator.pass_builder())
    return generator.target.emit_object(module)


def optimize(text: str, machine: Machine, opt_level: int) -> str:
    generator = _Generator(machine, opt_level)
    module, builder = generator.link_with_scheduler(text), generator.pass_builder()
    builder.getModulePassManager().run(module, builder)
    return str(module)


def compile_kernels(text: str, machine: Machine, opt_level: int) -> bytes:
    generator = _Generator(machine, opt_level)
    module = generator.link_with_scheduler(text)
    _inlining_passes().run(module, generator.pass_builder())
    return generator.target.emit_object(module)


def _inlining_passes() -> Any:
    """They put the scheduler's inline functions in their callers, and its variables in registers."""
    passes = llvm.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.add_sroa_pass()
    return passes


class _Generator:
    def __init__(self, machine: Machine, opt_level: int) -> None:
        self.architecture = machine.architecture
        self.opt_level = opt_level
        self.target = machine.target_machine(opt_level)
        self.context = llvm.create_context()

    def parse(self, text: str) -> Any:
        header = f'target datalayout = "{self.target.target_data}"\ntarget triple = "{self.target.triple}"\n'
        return llvm.parse_assembly(header + text, self.context)

    def link_with_scheduler(self, text: str) -> Any:
        """The module, with the bodies of the scheduler's inline functions that it calls."""
        try:
            program = self.parse(text)
            program.verify()
            called = [_SCHEDULER[f.name] for f in program.functions if f.name in _SCHEDULER]
            # Of two declarations LLVM keeps the first, and only the scheduler's have its functions' attributes.
            module = self.parse(translate(called, self.architecture, inline_only=True))
            module.link_in(program)
        except RuntimeError as error:
            reason = str(error).strip()[:400]
            raise CompileError(f"LLVM refused the code for the cpu device: {reason}") from None
        return module

    def pass_builder(self) -> Any:
        tuning = llvm.create_pipeline_tuning_options(self.opt_level)
        tuning.slp_vectorization = self.opt_level > 2
        return llvm.create_pass_builder(self.target, tuning)
