"""From the user's source to the exported program."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import CompileError, Diagnostic, Position
from ..options import Options
from ..outline import Roots
from ..plumbing.inputs import Inputs, observe
from . import RustSource, missing_mir
from .crates import load_crate
from .diagnostics import FAILED_CONSTANT, RustcError, is_in_library
from .host_code import without_host_code
from .host_code.reached import refuse_host_code
from .instances import Instance, add_instances, adopt_instances, blame_instances
from .mir_passes import NOT_INLINING
from .rustc import Crate
from .scanner.items import SourceTree
from .scanner.tokens import words_of
from .schema import Program
from .support import Support, load_support

_ROOT_FLAGS = {Roots.ALL: [], Roots.OUTLINED: ["--outline"], Roots.INSTANCES: ["--only-requested"]}


@dataclass(frozen=True)
class Exported:
    program: Program
    inputs: Inputs


def _export_once(support: Support, crate: Crate, request: Sequence[str]) -> tuple[Program, Inputs]:
    try:
        return support.export(crate, *request)
    except CompileError as error:
        failed = (it for it in error.diagnostics if isinstance(it, RustcError) and it.code == FAILED_CONSTANT)
        if any(is_in_library(note.position) for it in failed for note in it.notes):
            # A constant that failed in a library has lost its caller's line if rustc inlined it.
            support.export(replace(crate, flags=(*crate.flags, *NOT_INLINING)), *request)
        raise


def _export_whole(support: Support, crate: Crate, roots: Roots = Roots.ALL) -> tuple[Program, Inputs]:
    request = [part for name in crate.kernel_dependencies for part in ("--kernels-of", name)]
    request += _ROOT_FLAGS[roots]
    # A library of kernels counts even if no device code names it.
    forced = {f"force:{name}": it for name, it in crate.externs.items() if it.kernel_crates}
    crate = replace(crate, externs={**crate.externs, **forced})
    crate, program, inputs = without_host_code(crate, lambda it: (it, *_export_once(support, it, request)))
    refuse_host_code(program)
    missing_mir.use_replacements(program)
    if missing_mir.lacks_core(program) and support.toolchain.core_source.exists():
        # The functions to come may call any method of the program's vtables.
        program, inputs = support.export(crate, *request, "--whole-vtables")
        missing_mir.use_replacements(program)
        missing_mir.use_rebuilt_core(program, support)
    missing_mir.explain_the_rest(program, support)
    return program, inputs


def _path_in(crate: Crate, path: str) -> str:
    first, _, rest = path.partition("::")
    return rest if first.removeprefix("r#") == crate.name else path


def _nothing_to_compile(program: Program, crate: Crate) -> CompileError:
    errors: list[Diagnostic] = []
    for kernel in program["generic_kernels"]:
        file, line, column, _ = program["spans"][kernel["span"]]
        name = kernel["name"]
        problem = f"the kernel `{name}` is generic: name an instance, as in --instantiate '{name}::<...>'"
        errors.append(Diagnostic(problem, Position(program["files"][file], line, column)))
    nothing = Diagnostic("found no `#[kernel]` function and no `fn main`", Position(str(crate.root)))
    return CompileError(*errors or [nothing])


def _export_with_instances(
    support: Support, crate: Crate, texts: Sequence[str], roots: Roots
) -> tuple[Program, Inputs]:
    """Without `texts`, those of the host code, less any that mean nothing outside the function that names them."""
    instances: list[Instance] = []
    extended = crate
    if texts or crate.launched:
        tree = SourceTree(crate.root, crate.overlays)
        instances = add_instances(tree, texts or crate.launched)
        extended = replace(crate, overlays=tree.overlays())
    try:
        program, inputs = _export_whole(support, extended, roots)
    except CompileError as error:
        failed = {it.text for it in instances for problem in error.diagnostics if it.holds(problem.position)}
        if texts or not failed:
            raise blame_instances(error, instances) from None
        rest = tuple(text for text in crate.launched if text not in failed)
        return _export_with_instances(support, replace(crate, launched=rest), (), roots)
    for kernel in (*program["roots"], *program["generic_kernels"]):
        kernel["name"] = _path_in(crate, kernel["name"])
    adopt_instances(program, instances)
    return program, inputs


def _export_imported_main(support: Support, crate: Crate) -> tuple[Program, Inputs] | None:
    """rustc sees a library, so it does not follow `use m::f as main`. Add a kernel that calls it."""
    tree = SourceTree(crate.root, crate.overlays)
    imports = (item for item in tree.root.children if item.kind == "use")
    if not tree.root.body_end or not any("main" in words_of(item.tokens) for item in imports):
        return None
    file, end = tree.root.body_end
    file.insert(end, "\n#[xmir::kernel] fn __xmir_main() -> impl Sized { main() }")
    program, inputs = _export_whole(support, replace(crate, overlays=tree.overlays()))
    program["roots"][0]["name"] = "main"
    for kernel in program["generic_kernels"]:
        kernel["name"] = _path_in(crate, kernel["name"])
    return program, inputs


def export_program(
    source: Path | RustSource, options: Options, *flags: str, roots: Roots = Roots.ALL
) -> Exported:
    support = load_support()
    crate, inputs = load_crate(support, source, options)
    crate = replace(crate, flags=(*crate.flags, *flags))
    program, read = _export_with_instances(support, crate, options.instantiate, roots)
    if not program["roots"] and not program["device_functions"]:
        if with_main := _export_imported_main(support, crate):
            program, read = with_main
        elif not (roots is Roots.OUTLINED and program["generic_kernels"]):
            raise _nothing_to_compile(program, crate)
    if isinstance(source, RustSource):
        read = read.without(crate.root)
    # A prebuilt library is not among the files that rustc says it has read.
    libraries = observe(files=[it.path for it in crate.externs.values() if it.path in it.inputs.files])
    return Exported(program, read | inputs | libraries.held_since(crate.read_since))
