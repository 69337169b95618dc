"""From the user's source to the exported program."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import CompileError, Diagnostic, Position
from ..options import Options
from . import RustSource, missing_mir
from .crates import load_crate
from .instances import Instance, add_instances, adopt_instances, blame_instances
from .rustc import Crate, Inputs
from .scanner.items import SourceTree
from .schema import Program
from .support import Support, load_support


@dataclass(frozen=True)
class Exported:
    program: Program
    inputs: Inputs


def _export_whole(support: Support, crate: Crate) -> tuple[Program, Inputs]:
    request = [part for name in crate.kernel_dependencies for part in ("--kernels-of", name)]
    # A library of kernels counts even if no device code names it.
    forced = {f"force:{name}": it for name, it in crate.externs.items() if it.kernel_crates}
    crate = replace(crate, externs={**crate.externs, **forced})
    program, inputs = support.export(crate, *request)
    missing_mir.use_replacements(program)
    if missing_mir.lacks_core(program) and support.toolchain.core_source.exists():
        # The functions to come may call any method of the program's vtables.
        program, inputs = support.export(crate, *request, "--whole-vtables")
        missing_mir.use_replacements(program)
        missing_mir.use_rebuilt_core(program, support)
    missing_mir.explain_the_rest(program, support)
    return program, inputs


def _without_crate(path: str) -> str:
    return path.partition("::")[2]


def _nothing_to_compile(program: Program, crate: Crate) -> CompileError:
    errors: list[Diagnostic] = []
    for path, span in program["generic_kernels"]:
        file, line, column, _ = program["spans"][span]
        name = _without_crate(path)
        problem = f"the kernel `{name}` is generic: name an instance, as in --instantiate '{name}::<...>'"
        errors.append(Diagnostic(problem, Position(program["files"][file], line, column)))
    nothing = Diagnostic("found no `#[kernel]` function and no `fn main`", Position(str(crate.root)))
    return CompileError(*errors or [nothing])


def export_program(source: Path | RustSource, options: Options) -> Exported:
    support = load_support()
    crate, inputs = load_crate(support, source, options)
    instances: list[Instance] = []
    if options.instantiate:
        tree = SourceTree(crate.root, crate.overlays)
        instances = add_instances(tree, options.instantiate)
        crate = replace(crate, overlays=tree.overlays())
    try:
        program, read = _export_whole(support, crate)
    except CompileError as error:
        raise blame_instances(error, instances) from None

    for root in program["roots"]:
        root["name"] = _without_crate(root["name"])
    adopt_instances(program, instances)
    if not program["roots"] and not program["device_functions"]:
        raise _nothing_to_compile(program, crate)
    if isinstance(source, RustSource):
        read = replace(read, files=tuple(file for file in read.files if file != crate.root.absolute()))
    return Exported(program, read | inputs)
