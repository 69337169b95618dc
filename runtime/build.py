"""One program's code for each device, compiled when it is first needed and kept in the cache.

Where kernels have variants, the source is read and lowered once, and the general code and each variant are made from
that. The cache keeps a snapshot of the source for the same purpose, so none of them depends on the source's files.
"""

from __future__ import annotations

import contextlib
import copy
import dataclasses
from collections.abc import Callable, Generator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from .. import loading, pipeline, roads
from ..errors import CompileError, DeviceError
from ..facts import Plan, Specialization
from ..options import Options
from ..outline import Outline, Roots
from ..plumbing.cache import digest
from ..plumbing.inputs import observe
from ..signature import ModuleInterface
from ..stages import Compilation
from .entries import Entries, Extensions, contents_for, interface_in, source_in
from .gpu_code import GpuCode
from .source import Source
from .storage import cache
from .storage.container import Container

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp

    from ..checker import Machine


Device = Literal["cuda", "cpu"]


class _Basis:
    """What the general code and the variants for one device and architecture are made from."""

    def __init__(
        self,
        entry: Container,
        key: str | None,
        options: Options,
        lower: Callable[[ModuleOp, Options], pipeline.Lowered],
        fresh: list[pipeline.Lowered],
    ) -> None:
        """`fresh` holds the lowered module, unless the entry comes from the cache."""
        self.options = dataclasses.replace(options, arch=entry.contents["arch"])
        self.interface = interface_in(entry)
        self.plan = Plan.from_json(entry.contents["plan"])
        self.needs_general_code: bool = entry.contents["may_be_refused"] or self.plan.may_wait_for_host
        self._snapshot = source_in(entry)
        self.key = key and digest(key, self._snapshot.data)
        """Stands for all of this in the cache."""
        self._lower = lower
        self._fresh = fresh
        self._kept: pipeline.Lowered | None = None

    def lowered(self) -> pipeline.Lowered:
        with contextlib.suppress(IndexError):
            fresh = self._fresh.pop()
            # Most kernels get one variant. Where there is one kernel, a copy of its module would be wasted.
            # A source that was a module has no snapshot to be lowered from again.
            if len(self.interface.kernels) == 1 and not self.needs_general_code and self._snapshot.data:
                return fresh._replace(is_disposable=True)
            self._kept = fresh
        self._kept = self._kept or self._lower(self._snapshot.restore(), self.options)
        return self._kept


class Build:
    def __init__(
        self,
        source: Source | None,
        options: Options,
        archs: Sequence[str],
        extensions: Extensions,
        *,
        unoptimised: Source | None = None,
        prebuilt: Sequence[GpuCode] = (),
        roots: Roots = Roots.OUTLINED,
        outline: Outline | None = None,
    ) -> None:
        """With no `archs`, code is made for whichever GPU asks.

        A saved module has `unoptimised`, `prebuilt` and `outline`.
        """
        self.options = options
        self.archs = tuple(archs)
        self.extensions = extensions
        self.failures: dict[tuple[str, Specialization], Exception] = {}
        """The variants that could not be compiled, each with its architecture or `cpu`."""
        self._source = source
        self._unoptimised = unoptimised or source
        self._prebuilt = {code.arch: code for code in prebuilt}
        self._gpu_code: dict[tuple[str, Specialization | None], GpuCode] = {
            (code.arch, None): code for code in prebuilt
        }
        self._cpu_code: dict[Specialization | None, Container] = {}
        self._has_variants = True
        self._bases: dict[tuple[Device, str], _Basis] = {}
        self._roots = roots
        self._entries = Entries(extensions, roots, outline or Outline(), is_arch_chosen=bool(archs))
        self._entries.reported.update(remark for code in prebuilt for remark in code.remarks)
        self.instances: dict[str, Build] = {}
        """Of its generic kernels, by name: those that were made at their first use."""
        self.winners: dict[str, int] = {}
        """What `autotune` has found: for each contest, the index of the best configuration."""

    def instance(self, request: str) -> Build | None:
        """Of one instance of a generic kernel, alone. None if there is no Rust to make it from."""
        if not (self._source and self._source.is_rust):
            return None
        options = dataclasses.replace(self.options, instantiate=(request,))
        return Build(self._source, options, self.archs, self.extensions, roots=Roots.INSTANCES)

    def without_variants(self) -> Build:
        """It shares this one's general code."""
        general = copy.copy(self)
        general._has_variants = False
        return general

    @property
    def cpu_variants(self) -> list[Specialization]:
        """Those that have been compiled."""
        return [variant for variant in self._cpu_code if variant]

    @property
    def outline(self) -> Outline:
        """Known once there is code for some device."""
        return self._entries.outline

    @property
    def input_files(self) -> tuple[Path, ...]:
        return self._source.seen.files if self._source else ()

    def cache_slot(self, name: str) -> cache.Slot | None:
        """For something that holds of this program alone. None if its code is not cached either."""
        source = self._source
        if source is None or not self._entries.is_cached(source):
            return None
        main_file = observe(files=[source.path] if source.path else [])
        key = cache.key_of(
            name, source.key, main_file, self.options, self.extensions.cache_key, source.toolchain
        )
        return cache.Slot(key, source.seen, source.surroundings.environment)

    def specializes(self, device: Device) -> bool:
        """A user's pass on lowered code could add state, or expect to see the whole module."""
        options, passes = self.options, self.extensions.passes
        is_wanted = device == "cuda" if options.specialize is None else options.specialize
        has_late_passes = isinstance(passes, Mapping) and bool(set(self.extensions.passes) - {*roads.STAGES})
        return is_wanted and options.opt_level >= 2 and options.backend == "llvm" and not has_late_passes

    def plan(self, device: Device, arch: str) -> Plan:
        if not (self._has_variants and self.specializes(device)):
            return Plan()
        if device == "cuda" and arch in self._prebuilt:
            return self._prebuilt[arch].plan
        return self._basis(device, arch).plan

    def check_for_gpu(self, arch: str) -> ModuleInterface:
        """Raises what compiling the general code would. It makes that only if nothing less will tell."""
        if self.specializes("cuda") and arch not in self._prebuilt:
            basis = self._basis("cuda", arch)
            if not basis.needs_general_code:
                return basis.interface
        return self.gpu_code(arch).interface

    def gpu_code(self, arch: str, variant: Specialization | None = None) -> GpuCode:
        """By default the general code of the whole module."""
        if (arch, variant) not in self._gpu_code:

            def make(source: ModuleOp | pipeline.Lowered, options: Options) -> Container:
                code = pipeline.for_cuda(source, options, variant=variant, **self.extensions.keywords)
                plan = source.plan if isinstance(source, pipeline.Lowered) else Plan()
                return GpuCode(options.arch, **code._asdict(), plan=plan).pack()

            self._gpu_code[arch, variant] = GpuCode.unpack(self._code("cuda", arch, variant, make))
        return self._gpu_code[arch, variant]

    def has_gpu_variant(self, arch: str, variant: Specialization) -> bool:
        """It is compiled here. A saved module may be on a machine with no compiler."""
        if (arch, variant) not in self.failures:
            with self.noting_failure(arch, variant):
                self.gpu_code(arch, variant)
        return (arch, variant) in self._gpu_code

    @contextlib.contextmanager
    def noting_failure(self, target: str, variant: Specialization) -> Generator[None]:
        try:
            yield
        except (CompileError, ImportError) as error:
            self.failures[target, variant] = error.with_traceback(None)

    def arch_for(self, capability: int) -> str:
        """The architecture whose code such a GPU runs."""
        if not self.archs:
            return f"sm_{capability}"
        newest_first = sorted(self.archs, key=lambda arch: (_capability(arch), arch), reverse=True)
        older = [arch for arch in newest_first if _capability(arch) <= capability]
        usable = [arch for arch in older if _cubin_runs(arch, capability)]
        usable += [arch for arch in older if arch[-1].isdigit()]
        if not usable:
            raise DeviceError(
                f"the module is built for {', '.join(self.archs)}, and cannot run on this sm_{capability} GPU"
            )
        return usable[0]

    def image_for(self, capability: int, variant: Specialization | None = None) -> bytes:
        """A cubin that runs on such a GPU, or else PTX that its driver can compile."""
        arch = self.arch_for(capability)
        code = self.gpu_code(arch, variant)
        return code.cubin if _cubin_runs(arch, capability) else code.ptx.encode() + b"\0"

    def cpu_code(self, variant: Specialization | None = None) -> tuple[bytes, ModuleInterface]:
        def make(source: ModuleOp | pipeline.Lowered, options: Options) -> Container:
            code = pipeline.for_cpu(source, options, variant=variant, **self.extensions.keywords)
            return Container(contents_for(options.arch, code.interface, code.remarks), {"image": code.image})

        if variant not in self._cpu_code:
            self._cpu_code[variant] = self._code("cpu", self.options.arch, variant, make)
        entry = self._cpu_code[variant]
        return entry.blobs["image"], interface_in(entry)

    def check_code(self) -> tuple[Callable[[], Machine], ModuleInterface]:
        fresh: list[pipeline.CheckCode] = []

        def make(module: ModuleOp, options: Options) -> Container:
            from ..dialects.printing import print_module

            fresh.append(code := pipeline.for_check(module, options, **self.extensions.keywords))
            text = print_module(code.module, locations=True) if self._entries.is_cached(source) else ""
            contents = contents_for(options.arch, code.interface, code.remarks)
            return Container(contents, {"mir": text.encode()})

        def new_machine() -> Machine:
            from ..checker import Machine

            if not fresh:
                module = loading.load(loading.MlirSource(entry.blobs["mir"].decode()), options).module
                chosen = dataclasses.replace(options, arch=entry.contents["arch"])
                fresh.append(pipeline.for_check(module, chosen, intrinsics=self.extensions.intrinsics))
            return Machine(fresh[0].module, fresh[0].intrinsics)

        options = dataclasses.replace(self.options, as_written=True)
        source = self._require(self._unoptimised)
        entry, _ = self._entries.from_source("check", source, options, make)
        return new_machine, interface_in(entry)

    def mir_text(self, *, unoptimised: bool) -> str | None:
        """With the user's passes applied. None if there is no `mir` that has all their effects."""
        from ..dialects.printing import print_module

        source, passes = self._unoptimised if unoptimised else self._source, self.extensions.passes
        first = roads.STAGES[0]
        if source is None or (isinstance(passes, Mapping) and set(self.extensions.passes) - {first}):
            return None
        options = dataclasses.replace(self.options, as_written=True) if unoptimised else self.options
        module = source.load(options, self._roots).module
        compilation = Compilation(options, intrinsics=self.extensions.intrinsics)
        module = pipeline.as_module(pipeline.finish(module, compilation, self.extensions.passes))
        return print_module(module, locations=True)

    def _code(
        self,
        device: Device,
        arch: str,
        variant: Specialization | None,
        make: Callable[[ModuleOp | pipeline.Lowered, Options], Container],
    ) -> Container:
        source = self._require(self._source)
        if variant is None and not self.specializes(device):
            options = dataclasses.replace(self.options, arch=arch)
            return self._entries.from_source(device, source, options, make)[0]
        basis = self._basis(device, arch)
        # A variant reaches nothing that is linked.
        options = dataclasses.replace(basis.options, link=()) if variant else basis.options
        name = basis.key and (basis.key, variant)
        return self._entries.derived(
            device, name, source, options, lambda located: make(basis.lowered(), located)
        )

    def _basis(self, device: Device, arch: str) -> _Basis:
        if (device, arch) in self._bases:
            return self._bases[device, arch]
        fresh: list[pipeline.Lowered] = []

        def make(module: ModuleOp, options: Options) -> Container:
            from ..backends.gpu import is_ready

            fresh.append(lowered := lower(module, options))
            has_additions = self.extensions.passes or self.extensions.intrinsics or options.link
            contents = contents_for(options.arch, lowered.interface, lowered.remarks) | {
                "plan": dataclasses.asdict(lowered.plan),
                "may_be_refused": bool(lowered.may_be_refused or has_additions or not is_ready(options)),
            }
            return Container(contents, {})

        def lower(module: ModuleOp, options: Options) -> pipeline.Lowered:
            return pipeline.lower_for_variants(module, device, options, **self.extensions.keywords)

        asked = dataclasses.replace(self.options, arch=arch)
        source = self._require(self._source)
        entry, key = self._entries.from_source(device, source, asked, make, keep_source=True)
        basis = _Basis(entry, key, asked, lower, fresh)
        saved = self._prebuilt.get(arch) if device == "cuda" else None
        if saved and (_as_lowered(saved.interface), saved.plan) != (basis.interface, basis.plan):
            raise CompileError("this release of xmir would compile the saved module differently")
        return self._bases.setdefault((device, arch), basis)

    def _require(self, source: Source | None) -> Source:
        if source is None:
            raise CompileError(
                f"the saved module holds only code for {', '.join(self.archs)}: its passes changed more than `mir`"
            )
        return source


def _as_lowered(interface: ModuleInterface) -> ModuleInterface:
    """Without what later passes add."""
    kernels = (dataclasses.replace(kernel, relocated_shared=0) for kernel in interface.kernels)
    return dataclasses.replace(interface, kernels=tuple(kernels))


def _cubin_runs(arch: str, capability: int) -> bool:
    """On a GPU that is not older."""
    same_family = _capability(arch) // 10 == capability // 10
    return _capability(arch) == capability or (same_family and not arch.endswith("a"))


def _capability(arch: str) -> int:
    return Options(arch=arch).compute_capability
