"""LLVM text to host objects. LLVM may abort, so these run in its worker process."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from ...errors import CompileError
from . import libm, wrappers
from .checkpoints import add_checkpoints
from .image import own_symbol
from .machine import Machine, llvm
from .models import Model, model_of
from .scheduler import bulk, collectives, fibers, floats, queries, threads
from .scheduler.primitives import CONSTANT_RANGES
from .scheduler.translator import translate

_CONSTANT_POINTER = "ptr addrspace(4)"
_FLOAT_ROUTINES = {
    "__extendhfsf2": ("half", "float"),
    "__extendhfdf2": ("half", "double"),
    "__truncsfhf2": ("float", "half"),
    "__truncdfhf2": ("double", "half"),
    "__truncsfbf2": ("float", "bfloat"),
    "__truncdfbf2": ("double", "bfloat"),
}
_BULK_ROUTINES = {
    "memcpy": (bulk.copy_in_pieces, "ptr"),
    "memmove": (bulk.copy_in_pieces, "ptr"),
    "memset": (bulk.fill_in_pieces, "i32"),
}
"""Each with the type of its second parameter."""
_FORMATS = {"half": floats.HALF, "bfloat": floats.BFLOAT, "float": floats.SINGLE, "double": floats.DOUBLE}


def entry_symbol(number: int) -> str:
    return f"xmir.entry.{number}"


def static_symbol(number: int) -> str:
    return f"xmir.static.{number}"


def scheduler_text(machine: Machine) -> str:
    modules = (bulk, collectives, fibers, floats, queries, threads)
    roots = [f for m in modules for f in vars(m).values() if getattr(f, "__module__", None) == m.__name__]
    parts = [translate(roots, machine.architecture, inline_only=False)]
    for name, (source, result) in _FLOAT_ROUTINES.items():
        model = Model(floats.convert_float, (*_FORMATS[source], *_FORMATS[result]))
        parts.append(
            wrappers.define(name, result, [source], wrappers.call_model(model, result, [source]), "")
        )
    for name, (function, source) in _BULK_ROUTINES.items():
        parameters = ["ptr", source, "i64"]
        body = wrappers.call_model(Model(function), "ptr", parameters)
        parts.append(wrappers.define(name, "ptr", parameters, body, ""))
    return "\n".join(parts)


def compile_scheduler(machine: Machine) -> bytes:
    """Every process pays for this once, so it gets only the passes that matter to such plain code."""
    generator = _Generator(machine, 1)
    module = generator.parse(scheduler_text(machine))
    passes = llvm.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, generator.pass_builder())
    return generator.target.emit_object(module)


def compile_kernels(
    text: str, kernels: Sequence[str], statics: Sequence[str], machine: Machine, opt_level: int
) -> bytes:
    """The nth kernel gets `entry_symbol(n)`, and the nth static `static_symbol(n)`."""
    generator = _Generator(machine, opt_level)
    try:
        return generator.target.emit_object(generator.prepare(text, kernels, statics))
    except RuntimeError as error:
        raise CompileError(f"LLVM refused the code for the cpu device: {str(error).strip()[:400]}") from None


class _Generator:
    def __init__(self, machine: Machine, opt_level: int) -> None:
        self.architecture = machine.architecture
        self.opt_level = opt_level
        self.target = machine.target_machine(opt_level)
        self.context = llvm.create_context()

    def parse(self, text: str) -> Any:
        header = f'target datalayout = "{self.target.target_data}"\ntarget triple = "{self.target.triple}"\n'
        return llvm.parse_assembly(header + text, self.context)

    def prepare(self, text: str, kernels: Sequence[str], statics: Sequence[str]) -> Any:
        module = self.parse(text)
        module.verify()
        self.link_entries(module, kernels, statics)
        self.link_models(module)
        for function in module.functions:
            if not function.is_declaration:
                # This also gives each function the attribute group that `add_checkpoints` extends.
                function.add_function_attribute("nounwind")
                if not function.name.startswith("xmir.entry."):
                    function.linkage = "internal"
        self.optimise(module)
        module = llvm.parse_assembly(
            add_checkpoints(str(module), functools.cache(self.size_of)), self.context
        )
        self.link_models(module)
        passes = llvm.create_new_module_pass_manager()
        passes.add_always_inliner_pass()
        passes.add_sroa_pass()
        passes.run(module, self.pass_builder())
        return module

    def link_entries(self, module: Any, kernels: Sequence[str], statics: Sequence[str]) -> None:
        """Rename all that the module defines, so that a kernel called `sin` is not taken for the C function."""
        functions = {function.name: function for function in module.functions if not function.is_declaration}
        variables = {variable.name: variable for variable in module.global_variables}
        for name, value in (functions | variables).items():
            value.name = own_symbol(name)
        parts = [wrappers.ENTRY_PREAMBLE]
        for number, name in enumerate(kernels):
            kernel = functions[name]
            kernel.name, kernel.linkage = f"xmir.kernel.{number}", "external"
            parameters = [(str(p.type), [a.decode() for a in p.attributes]) for p in kernel.arguments]
            parts.append(wrappers.kernel_entry(entry_symbol(number), kernel.name, parameters))
        ranges: list[str] = []
        for number, name in enumerate(statics):
            static = variables[name]
            static.name, static.linkage = static_symbol(number), "external"
            if str(static.type) == _CONSTANT_POINTER:
                size = self.target.target_data.get_abi_size(static.global_value_type)
                parts.append(f"@{static.name} = external addrspace(4) global i8")
                ranges += [f"i64 ptrtoint ({_CONSTANT_POINTER} @{static.name} to i64)", f"i64 {size}"]
        parts.append(
            f"@{CONSTANT_RANGES} = constant [{len(ranges) + 1} x i64] [{', '.join([*ranges, 'i64 0'])}]"
        )
        module.link_in(self.parse("\n".join(parts)))

    def link_models(self, module: Any) -> None:
        """Define each intrinsic, host primitive and libdevice function that the module declares."""
        models: list[Model] = []
        library_functions: set[str] = set()
        definitions: dict[str, str] = {}
        for function in list(module.functions):
            name = function.name
            model = model_of(name)
            if not function.is_declaration or not (model or libm.is_provided(name)):
                continue
            result, *parameters = map(str, function.global_value_type.elements)
            if model:
                models.append(model)
                body = wrappers.call_model(model, result, parameters)
            else:
                body = libm.define(name, result, parameters, library_functions)
            function.name = f"xmir.model.{name}"
            definitions[function.name] = wrappers.define(function.name, result, parameters, body)
        scheduler = translate([model.function for model in models], self.architecture, inline_only=True)
        declarations = [f"declare {function}" for function in sorted(library_functions)]
        module.link_in(self.parse("\n".join([scheduler, *declarations, *definitions.values()])))
        for name in definitions:
            module.get_function(name).linkage = "internal"

    def size_of(self, kind: str) -> int:
        probe = self.parse(f"@probe = external global {kind}")
        return self.target.target_data.get_abi_size(probe.get_global_variable("probe").global_value_type)

    def pass_builder(self) -> Any:
        tuning = llvm.create_pipeline_tuning_options(self.opt_level)
        tuning.slp_vectorization = self.opt_level > 2
        return llvm.create_pass_builder(self.target, tuning)

    def optimise(self, module: Any) -> None:
        builder = self.pass_builder()
        builder.getModulePassManager().run(module, builder)
