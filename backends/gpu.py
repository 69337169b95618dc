"""From a module of the `llvm` and `nvvm` dialects, once the legalizers have run, to code for the GPU."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, cast

from xdsl.dialects.builtin import ModuleOp

from ..dialects.llvm.metadata import rounds_of
from ..dialects.llvm.symbols import LINKED_LATE, GlobalValue, passed_through
from ..dialects.locations import error_at
from ..dialects.ptx import Program, UnreadablePtx, parse_ptx
from ..dialects.ptx_names import FORWARD
from ..errors import Diagnostic
from ..lowering.reader import Unreadable, inherit, read_llvm_ir
from ..lowering.text import Flavor, Output, print_with_origins
from ..options import Options
from . import blame, worker
from .nvidia import libnvvm, nvjitlink, nvptx, optimizer, ptxas, targets
from .nvidia.ptxas import Resources
from .ptxas_remarks import remarks_on
from .rejection import Rejected
from .tools import LIBDEVICE, LIBNVVM, NVJITLINK, PTXAS

_BACKEND_OF_TARGET = {"llvm": "llvm", "llvm-opt": "llvm", "nvvm": "libnvvm", "ltoir": "libnvvm"}


class GpuCode(NamedTuple):
    ptx: str
    cubin: bytes
    resources: dict[str, Resources]
    """By kernel."""
    remarks: list[Diagnostic]


class Generated(NamedTuple):
    """What assembling needs besides the PTX."""

    output: Output
    """The text that the PTX was made from, by which an error finds the user's line."""
    unlinked: list[nvjitlink.Input]


def backend_for(target: str, options: Options) -> str:
    """Some targets belong to one back end, whichever the options name."""
    return _BACKEND_OF_TARGET.get(target, options.backend)


def is_ready(options: Options) -> bool:
    """Whether the tools are there, and sure to know the architecture."""
    return bool(targets.every_ptxas_knows(options) and PTXAS.locate() and LIBDEVICE.locate())


def write(module: ModuleOp, target: str, options: Options) -> str | bytes:
    """Text for the targets `llvm`, `llvm-opt` and `nvvm`, and bytes for `ltoir`."""
    options = replace(options, backend=backend_for(target, options))
    output = _print(module, options)
    return _ltoir(output, options) if target == "ltoir" else output.text


def optimize(module: ModuleOp, options: Options, rounds: int, *, link_libdevice: bool = True) -> ModuleOp:
    """A new module, with that many rounds of LLVM's optimiser behind it."""
    remaining = range(rounds_of(module), rounds)
    return (
        _run_rounds(module, options, remaining, rounds, link_libdevice=link_libdevice)
        if remaining
        else module
    )


def simplify_again(module: ModuleOp, options: Options) -> ModuleOp:
    """A new module, for one that has had LLVM's first round. This time LLVM may peel trips off a loop."""
    return _run_rounds(module, options, [optimizer.AGAIN], 1, link_libdevice=False)


def _run_rounds(
    module: ModuleOp, options: Options, rounds: Sequence[int], behind: int, *, link_libdevice: bool
) -> ModuleOp:
    worker.warm_up()
    # Only by their lines can errors and remarks find the ops that come back.
    output = _print(module, replace(options, backend="llvm", line_info=True))
    try:
        held = _linked_late(output) if behind == 1 else frozenset[str]()
        libdevice = _libdevice(output, held) if link_libdevice else None
        text = worker.run(nvptx.optimize, output.text, options, libdevice, rounds, held)
        optimized = read_llvm_ir(text, behind, output.line_table.paths)
    except Rejected as rejection:
        raise blame.for_llvm_ir(rejection, output) from None
    except Unreadable as error:
        raise blame.for_llvm_ir(Rejected("cannot read LLVM's output", str(error)), output) from None
    locations = {output.names[symbol]: op.location for symbol, op in output.symbols.items()}
    for op in optimized.ops:
        op.location = locations.get(cast(GlobalValue, op).symbol, op.location)
    return inherit(optimized, module)


def generate_ptx(module: ModuleOp, options: Options, *, link: bool) -> tuple[Program, Generated]:
    """With `link`, LTO-IR is linked here if all of `options.link` is that, so that calls of it are inlined."""
    worker.warm_up()
    output = _print(module, options)
    ptx = _ptx(output, options)
    program = _read(ptx, output)
    blame.refuse_unknown_intrinsics(program, output, options)
    others = _inputs(options) if link else []
    if others and options.backend == "libnvvm" and not _cycles(output) and all(one.is_lto for one in others):
        ours = nvjitlink.Input("xmir.ltoir", _ltoir(output, options))
        try:
            linked = worker.run(nvjitlink.link_to_ptx, [ours, *others], options, NVJITLINK.path())
        except Rejected as rejection:
            raise blame.for_ptx(rejection, ptx, output) from None
        program, others = _read(linked, output), []
    targets.name_target(program, options)
    return program, Generated(output, others)


def _read(ptx: str, output: Output) -> Program:
    try:
        return parse_ptx(ptx, "<generated PTX>")
    except UnreadablePtx as error:
        raise blame.for_unreadable_ptx(error, ptx, output) from None


def assemble(program: Program, options: Options, generated: Generated | None) -> GpuCode:
    """`generated` is None for PTX that was read from a file."""
    ptx = str(program)
    try:
        if options.link:
            ours = nvjitlink.Input("xmir.ptx", ptx.encode() + b"\0")
            others = generated.unlinked if generated else _inputs(options)
            cubin, report = worker.run(nvjitlink.link_to_cubin, [ours, *others], options, NVJITLINK.path())
        else:
            cubin, report = ptxas.assemble(ptx, options)
    except Rejected as rejection:
        if generated is None:
            raise blame.for_ptx_file(rejection, program) from None
        raise blame.for_ptx(rejection, ptx, generated.output) from None
    return GpuCode(ptx, cubin, report.resources, remarks_on(program, report, generated and generated.output))


def _inputs(options: Options) -> list[nvjitlink.Input]:
    return [nvjitlink.Input.read(name) for name in options.link]


def flavor_for(options: Options) -> Flavor:
    flavor = Flavor(fuse=options.fp_contract == "fast", lines=options.line_info)
    if options.backend == "llvm":
        return replace(flavor, data_layout=targets.LLVM_DATA_LAYOUT)
    opaque = options.compute_capability >= targets.FIRST_WITH_OPAQUE_POINTERS
    return replace(
        flavor, data_layout=targets.LIBNVVM_DATA_LAYOUT, reader="nvvm-opaque" if opaque else "nvvm-typed"
    )


def _print(module: ModuleOp, options: Options) -> Output:
    targets.require_known(options)
    return print_with_origins(module, flavor_for(options))


def _linked_late(output: Output) -> frozenset[str]:
    return frozenset(name for name, op in output.symbols.items() if (LINKED_LATE, None) in passed_through(op))


def _libdevice(output: Output, held: frozenset[str] = frozenset()) -> Path | None:
    used = any(
        name.startswith(nvptx.LIBDEVICE_PREFIX) and op.is_declaration and name not in held
        for name, op in output.symbols.items()
    )
    return LIBDEVICE.path() if used else None


def _run_libnvvm(output: Output, options: Options, *, lto: bool) -> bytes:
    return worker.run(libnvvm.compile_nvvm_ir, output.text, options, LIBNVVM.path(), _libdevice(output), lto)


def _ptx(output: Output, options: Options) -> str:
    try:
        if options.backend == "llvm":
            return worker.run(nvptx.generate_ptx, output.text, options, _libdevice(output))
        return _run_libnvvm(output, options, lto=False).rstrip(b"\0").decode(errors="replace")
    except Rejected as rejection:
        raise blame.for_llvm_ir(rejection, output) from None


def _cycles(output: Output) -> list[GlobalValue]:
    return [op for name, op in output.symbols.items() if name.endswith(FORWARD)]


def _ltoir(output: Output, options: Options) -> bytes:
    for declaration in _cycles(output):
        raise error_at(declaration, "LTO-IR cannot hold statics that refer to each other in a cycle")
    try:
        return _run_libnvvm(output, options, lto=True)
    except Rejected as rejection:
        raise blame.for_llvm_ir(rejection, output) from None
