"""The road from a module to a device's code, as a list of stages.

xDSL, llvmlite and each stage are imported when first needed, so that a cached kernel launches without them.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from .dialects.limits import headroom
from .dialects.sources import VERSION_ATTRIBUTE
from .errors import CompileError, Diagnostic
from .options import Options
from .passes.registry import PASSES

if TYPE_CHECKING:
    from xdsl.context import Context
    from xdsl.dialects.builtin import ModuleOp
    from xdsl.passes import ModulePass

    from .intrinsics.table import Intrinsic, Table
    from .signature import ModuleInterface

TARGETS = ("mlir", "llvm", "nvvm", "ptx", "cubin", "ltoir")
CODEGEN = "codegen"
"""Names the place after the last stage and before the legalizers, for users' passes."""


UserPasses: TypeAlias = "Sequence[ModulePass] | Mapping[str, Sequence[ModulePass]]"
"""Passes to run first, or passes to run before each named stage or legalizer."""


@dataclass(frozen=True)
class Stage:
    """One step from module to module. It may change its input, or return a new module."""

    name: str
    description: str
    apply: Callable[[ModuleOp, Compilation], ModuleOp]
    ours: bool = True

    @staticmethod
    def of(module_pass: ModulePass, *, ours: bool = False) -> Stage:
        def apply(module: ModuleOp, compilation: Compilation) -> ModuleOp:
            from xdsl.utils.exceptions import DiagnosticException

            try:
                module_pass.apply(compilation.context, module)
            except DiagnosticException as error:
                raise CompileError(f"pass '{module_pass.name}' failed: {error}") from error
            return module

        return Stage(module_pass.name, module_pass.__doc__ or "", apply, ours)

    def verify_result(self, module: ModuleOp) -> None:
        from .dialects.verify import verify_module

        try:
            verify_module(module)
        except CompileError as error:
            if self.ours:
                raise AssertionError(f"the pass left an invalid module:\n{error}") from None
            raise CompileError(*error.diagnostics, Diagnostic.note(f"after pass '{self.name}'")) from None


class Compilation:
    """What the stages of one module share. `device` is None for code that other hosts launch."""

    def __init__(
        self,
        options: Options | None = None,
        *,
        device: Literal["cuda", "cpu"] | None = None,
        intrinsics: Sequence[Intrinsic] = (),
        context: Context | None = None,
    ) -> None:
        from .dialects.context import new_context

        self.options = options or Options()
        self.device = device
        self.context = context or new_context()
        self.interface: ModuleInterface | None = None
        """Set by `lower-to-llvm`."""
        self._user_intrinsics = intrinsics
        self._last = ""

    @cached_property
    def intrinsics(self) -> Table:
        from .intrinsics.table import intrinsic_table

        return intrinsic_table(self._user_intrinsics)

    def run(self, step: Stage | str, module: ModuleOp) -> ModuleOp:
        step = stage(step) if isinstance(step, str) else step
        if step in (_REFUSE, _LOWER) and _is_lowered(module):
            return module
        with headroom():
            if step is _LOWER and self._last != _REFUSE.name:
                _REFUSE.apply(module, self)
            self._last = step.name
            return step.apply(module, self)

    def require_complete(self, module: ModuleOp) -> None:
        """Refuse Rust that has no `mir` now, or the text would pass for a program until somebody compiles it."""
        from .dialects.printing import SOURCE_ATTRIBUTE

        if SOURCE_ATTRIBUTE in module.attributes and any(
            op.name == "mir.unsupported" for op in module.walk()
        ):
            self.run(_REFUSE, module)

    def remaining(self, module: ModuleOp) -> tuple[Stage, ...]:
        """The stages that `module` still needs, whatever the device."""
        return () if _is_lowered(module) else STAGES

    def finish(self, module: ModuleOp, passes: UserPasses = (), *, stop_at: str | None = None) -> ModuleOp:
        """Run the remaining stages on a copy of `module`, with the user's passes between them."""
        stages = self.remaining(module)
        places = [*(step.name for step in stages), CODEGEN]
        before = passes if isinstance(passes, Mapping) else {places[0]: passes}
        known = [*(step.name for step in STAGES), CODEGEN, *LEGALIZERS]
        if unknown := before.keys() - known:
            raise CompileError(
                f"expected passes to go before one of {', '.join(known)}, got {min(unknown)!r}"
            )
        with headroom():
            # The stages up to the lowering only read the module, and the lowering builds a new one.
            if any(before.values()) or _LOWER not in stages:
                module = module.clone()
            for place in places:
                module = self._run_users(before.get(place, ()), module)
                if place in (stop_at, CODEGEN):
                    break
                module = self.run(place, module)
        return module

    def legalizers(self, target: str) -> list[Stage]:
        """What a finished module needs before `generate` makes GPU code of it."""
        from .backends.gpu import backend_for

        unwanted = _FOR_LIBNVVM if backend_for(target, self.options) == "llvm" else _FOR_NVPTX
        settings = {_UNREACHABLE: "{everywhere=true}"} if self.options.opt_level == 0 else {}
        return [stage(name + settings.get(name, "")) for name in LEGALIZERS if name != unwanted]

    def legalize(self, module: ModuleOp, target: str, passes: UserPasses = ()) -> ModuleOp:
        """Run the legalizers on what `finish` gave, with the user's passes between them."""
        for step in self.legalizers(target):
            if isinstance(passes, Mapping):
                module = self._run_users(passes.get(step.name, ()), module)
            module = self.run(step, module)
        return module

    def _run_users(self, passes: Sequence[ModulePass], module: ModuleOp) -> ModuleOp:
        for step in map(Stage.of, passes):
            module = self.run(step, module)
            step.verify_result(module)
        return module


def _is_lowered(module: ModuleOp) -> bool:
    dialects = {op.dialect_name() for op in module.ops}
    return "llvm" in dialects and "mir" not in dialects


def _refuse(module: ModuleOp, compilation: Compilation) -> ModuleOp:
    from .passes.mir.refusals import check_supported

    check_supported(module, compilation.intrinsics, compilation.options)
    return module


def _lower(module: ModuleOp, compilation: Compilation) -> ModuleOp:
    from .lowering.conversion import lower_to_llvm
    from .lowering.target import Target

    target = {None: Target.STANDALONE, "cuda": Target.CUDA, "cpu": Target.CPU}[compilation.device]
    lowered = lower_to_llvm(module, compilation.intrinsics, compilation.options, target)
    compilation.interface = lowered.interface
    lowered.module.attributes.pop(VERSION_ATTRIBUTE, None)
    return lowered.module


_REFUSE = Stage(
    "mir-check-supported", "Report all that entry points reach and that cannot be compiled.", _refuse
)
_LOWER = Stage("lower-to-llvm", "Convert `mir` to the `llvm` and `nvvm` dialects.", _lower)
STAGES = (_REFUSE, _LOWER)

_UNREACHABLE, _FOR_NVPTX, _FOR_LIBNVVM = "legalize-unreachable", "legalize-for-nvptx", "legalize-for-libnvvm"
LEGALIZERS = (
    "legalize-math",
    "legalize-stack-atomics",
    "legalize-pointer-returns",
    "legalize-global-cycles",
    _UNREACHABLE,
    _FOR_NVPTX,
    _FOR_LIBNVVM,
)
"""What follows the stages on the way to a GPU, in order. The last two are each for one back end."""


def stage_names() -> list[str]:
    """Of our stages and passes."""
    return sorted({*(step.name for step in STAGES), *PASSES})


def has_stage(name: str) -> bool:
    from .dialects.context import plugins

    return name in stage_names() or name in plugins().all_passes


def stage(spec: str) -> Stage:
    """A stage, a pass of ours or a pass of any installed package, from `name` or `name{option=value}`."""
    name = spec.partition("{")[0].strip()
    for step in STAGES:
        if step.name == name:
            if spec.removeprefix(name).strip("{ }"):
                raise CompileError(f"pass '{name}' takes no options")
            return step
    if not has_stage(name):
        raise CompileError(f"'{name}' does not refer to a registered pass")

    from xdsl.utils.arg_spec import parse_pipeline
    from xdsl.utils.exceptions import ArgSpecParseError

    from .dialects.context import plugins

    pass_class = (PASSES.get(name) or plugins().all_passes[name])()
    try:
        return Stage.of(pass_class.from_spec(next(parse_pipeline(spec))), ours=name in PASSES)
    except (ArgSpecParseError, ValueError) as error:
        raise CompileError(f"invalid options for pass '{name}': {error}") from None


def generate(module: ModuleOp, target: str, options: Options) -> str | bytes:
    """Code for the GPU, from a module that has been through the stages and the legalizers for `target`."""
    from .backends import gpu

    with headroom():
        return gpu.generate(module, target, options)


def emit(
    module: ModuleOp,
    target: str,
    options: Options,
    *,
    passes: UserPasses = (),
    intrinsics: Sequence[Intrinsic] = (),
) -> str | bytes:
    """What `mir-opt -t` writes: bytes for `cubin` and `ltoir`, and text otherwise."""
    from .dialects.printing import print_module

    if target not in TARGETS:
        raise CompileError(f"expected a target among {', '.join(TARGETS)}, got {target!r}")
    compilation = Compilation(options, intrinsics=intrinsics)
    if target == "mlir":
        module = compilation.finish(module, passes, stop_at=STAGES[0].name)
        compilation.require_complete(module)
        return print_module(module)
    return generate(compilation.legalize(compilation.finish(module, passes), target, passes), target, options)


class CudaCode(NamedTuple):
    cubin: bytes
    ptx: str
    resources: Mapping[str, Sequence[int]]
    interface: ModuleInterface


class CpuCode(NamedTuple):
    image: bytes
    interface: ModuleInterface


class CheckCode(NamedTuple):
    module: ModuleOp
    intrinsics: Table
    interface: ModuleInterface


def _lower_for(
    compilation: Compilation, module: ModuleOp, passes: UserPasses
) -> tuple[ModuleOp, ModuleInterface]:
    lowered = compilation.finish(module, passes)
    if compilation.interface is None:
        raise CompileError(
            "expected `mir`, which says what a kernel takes, got the llvm dialect; emit compiles that"
        )
    return lowered, compilation.interface


def for_cuda(
    module: ModuleOp, options: Options, *, passes: UserPasses = (), intrinsics: Sequence[Intrinsic] = ()
) -> CudaCode:
    from .backends import gpu

    compilation = Compilation(options, device="cuda", intrinsics=intrinsics)
    with headroom():
        lowered, interface = _lower_for(compilation, module, passes)
        code = gpu.build(compilation.legalize(lowered, "cubin", passes), options)
    return CudaCode(code.cubin, code.ptx, code.resources, interface)


def for_cpu(
    module: ModuleOp, options: Options, *, passes: UserPasses = (), intrinsics: Sequence[Intrinsic] = ()
) -> CpuCode:
    from .backends.host import build_image

    with headroom():
        lowered, interface = _lower_for(
            Compilation(options, device="cpu", intrinsics=intrinsics), module, passes
        )
        return CpuCode(build_image(lowered, options), interface)


def for_check(
    module: ModuleOp, options: Options, *, passes: UserPasses = (), intrinsics: Sequence[Intrinsic] = ()
) -> CheckCode:
    """The checker runs `mir`, so passes that come after the lowering do not run."""
    from .analysis.call_graph import CallGraph
    from .analysis.pointer_uses import atomic_uses
    from .dialects.mir import Layouts
    from .lowering.describe import describe_module

    compilation = Compilation(options, intrinsics=intrinsics)
    with headroom():
        module = compilation.finish(module, passes, stop_at=_LOWER.name)
        layouts, graph = Layouts(module), CallGraph(module)
        writes = {kernel.symbol: uses.written for kernel, uses in atomic_uses(graph, layouts).items()}
        interface = describe_module(
            module, layouts=layouts, atomic_writes=writes, cooperative=graph.reaching_grid_barrier()
        )
        return CheckCode(module, compilation.intrinsics, interface)
