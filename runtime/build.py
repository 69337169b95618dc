"""One program's code for each device, compiled when it is first needed and kept in the cache.

Where kernels have variants, the source is read and lowered once, and the general code and each variant are made from
that. The cache keeps the `mir` for the same purpose, so none of them depends on the source's files.
"""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import time
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from .. import loading, pipeline, roads
from ..dialects.limits import headroom
from ..errors import CompileError, DeviceError, Diagnostic, NeedsArchitecture, warn_of
from ..facts import Plan, Specialization
from ..options import Options
from ..outline import Outline, Roots
from ..plumbing.cache import digest
from ..plumbing.inputs import Inputs, observe
from ..signature import ModuleInterface
from ..stages import Compilation
from .gpu_code import GpuCode, remarks_in
from .source import Source
from .storage import cache
from .storage.container import Container

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp

    from ..checker import Machine

Device = Literal["cuda", "cpu"]


class Extensions(NamedTuple):
    """A user's additions to the compiler. Only a key of the user's can tell the cache when they change."""

    passes: Any = ()
    intrinsics: Sequence[Any] = ()
    cache_key: str | None = None

    @property
    def keywords(self) -> dict[str, Any]:
        return {"passes": self.passes, "intrinsics": self.intrinsics}


class _Basis(NamedTuple):
    """What the general code and the variants for one device and architecture are made from."""

    options: Options
    interface: ModuleInterface
    plan: Plan
    may_be_refused: bool
    key: str | None
    """Stands for all of this in the cache."""
    lowered: Callable[[], pipeline.Lowered]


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
    ) -> None:
        """With no `archs`, code is made for whichever GPU asks. A saved module has `unoptimised` and `prebuilt`."""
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
        self._bases: dict[tuple[Device, str], _Basis] = {}
        self._reported = {remark for code in prebuilt for remark in code.remarks}
        self._roots = roots
        self.outline = Outline()
        """Known once there is code for some device."""
        self.instances: dict[str, Build] = {}
        """Of its generic kernels, by name: those that were made at their first use."""

    def instance(self, request: str) -> Build | None:
        """Of one instance of a generic kernel, alone. None if there is no Rust to make it from."""
        if not (self._source and self._source.is_rust):
            return None
        options = dataclasses.replace(self.options, instantiate=(request,))
        return Build(self._source, options, self.archs, self.extensions, roots=Roots.INSTANCES)

    @property
    def input_files(self) -> tuple[Path, ...]:
        return self._source.seen.files if self._source else ()

    def specializes(self, device: Device) -> bool:
        """A user's pass on lowered code could add state, or expect to see the whole module."""
        options, passes = self.options, self.extensions.passes
        is_wanted = device == "cuda" if options.specialize is None else options.specialize
        has_late_passes = isinstance(passes, Mapping) and bool(set(self.extensions.passes) - {*roads.STAGES})
        return is_wanted and options.opt_level >= 2 and options.backend == "llvm" and not has_late_passes

    def plan(self, device: Device, arch: str) -> Plan:
        if not self.specializes(device):
            return Plan()
        if device == "cuda" and arch in self._prebuilt:
            return self._prebuilt[arch].plan
        return self._basis(device, arch).plan

    def check_for_gpu(self, arch: str) -> ModuleInterface:
        """Raises what compiling the general code would. It makes that only if nothing less will tell."""
        if self.specializes("cuda") and arch not in self._prebuilt:
            basis = self._basis("cuda", arch)
            if not (basis.may_be_refused or basis.plan.may_wait_for_host):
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
            return Container(_contents(options, code.interface, code.remarks), {"image": code.image})

        entry = self._code("cpu", self.options.arch, variant, make)
        return entry.blobs["image"], ModuleInterface.from_json(entry.contents["interface"])

    def check_code(self) -> tuple[Callable[[], Machine], ModuleInterface]:
        fresh: list[pipeline.CheckCode] = []

        def make(module: ModuleOp, options: Options) -> Container:
            fresh.append(code := pipeline.for_check(module, options, **self.extensions.keywords))
            contents = _contents(options, code.interface, code.remarks)
            return Container(contents, {"mir": self._text_for_cache(self._unoptimised, code.module)})

        def new_machine() -> Machine:
            from ..checker import Machine

            if not fresh:
                chosen = dataclasses.replace(options, arch=entry.contents["arch"])
                fresh.append(
                    pipeline.for_check(_mir_in(entry), chosen, intrinsics=self.extensions.intrinsics)
                )
            return Machine(fresh[0].module, fresh[0].intrinsics)

        options = dataclasses.replace(self.options, as_written=True)
        entry, _ = self._from_source(("check",), self._unoptimised, options, make)
        return new_machine, ModuleInterface.from_json(entry.contents["interface"])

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

    def _is_cached(self, source: Source | None) -> bool:
        passes, intrinsics, user_key = self.extensions
        return bool(source and source.key) and (user_key is not None or not (passes or intrinsics))

    def _text_for_cache(self, source: Source | None, module: ModuleOp) -> bytes:
        from ..dialects.printing import print_module

        is_kept = self._is_cached(source) and cache.is_on()
        return print_module(module, locations=True).encode() if is_kept else b""

    def _code(
        self,
        device: Device,
        arch: str,
        variant: Specialization | None,
        make: Callable[[ModuleOp | pipeline.Lowered, Options], Container],
    ) -> Container:
        if variant is None and not self.specializes(device):
            options = dataclasses.replace(self.options, arch=arch)
            return self._from_source((device, _tools_key(device)), self._source, options, make)[0]
        basis, source = self._basis(device, arch), self._require(self._source)
        # A variant reaches nothing that is linked.
        options = dataclasses.replace(basis.options, link=()) if variant else basis.options

        def compile_it(options: Options) -> tuple[Container, Inputs]:
            _warm_up()
            return make(basis.lowered(), options), Inputs()

        def key_for(linked: Inputs) -> str | None:
            return basis.key and cache.key_of(basis.key, variant, linked)

        return self._cached(source, options, key_for, compile_it)[0]

    def _basis(self, device: Device, arch: str) -> _Basis:
        if (device, arch) in self._bases:
            return self._bases[device, arch]
        fresh: list[pipeline.Lowered] = []

        def make(module: ModuleOp, options: Options) -> Container:
            from ..backends.gpu import is_ready

            fresh.append(lowered := lower(module, options))
            has_additions = self.extensions.passes or self.extensions.intrinsics or options.link
            contents = _contents(options, lowered.interface, lowered.remarks) | {
                "plan": dataclasses.asdict(lowered.plan),
                "may_be_refused": bool(lowered.may_be_refused or has_additions or not is_ready(options)),
            }
            return Container(contents, {"mir": self._text_for_cache(self._source, module)})

        def lower(module: ModuleOp, options: Options) -> pipeline.Lowered:
            return pipeline.lower_for_variants(module, device, options, **self.extensions.keywords)

        asked = dataclasses.replace(self.options, arch=arch)
        entry, key = self._from_source(("basis", device, _tools_key(device)), self._source, asked, make)
        contents = entry.contents
        options = dataclasses.replace(asked, arch=contents["arch"])
        basis = _Basis(
            options,
            ModuleInterface.from_json(contents["interface"]),
            Plan.from_json(contents["plan"]),
            contents["may_be_refused"],
            cache.key_of(key, digest(entry.blobs["mir"])) if key and entry.blobs["mir"] else None,
            functools.cache(lambda: fresh[0] if fresh else lower(_mir_in(entry), options)),
        )
        saved = self._prebuilt.get(arch) if device == "cuda" else None
        if saved and (saved.interface, saved.plan) != (basis.interface, basis.plan):
            raise CompileError("this release of xmir would compile the saved module differently")
        return self._bases.setdefault((device, arch), basis)

    def _require(self, source: Source | None) -> Source:
        if source is None:
            raise CompileError(
                f"the saved module holds only code for {', '.join(self.archs)}: its passes changed more than `mir`"
            )
        return source

    def _from_source(
        self,
        kind: tuple[object, ...],
        given: Source | None,
        options: Options,
        make: Callable[[ModuleOp, Options], Container],
    ) -> tuple[Container, str | None]:
        source = self._require(given)
        main_file = observe(files=[source.path] if source.path else [])

        def compile_it(located: Options) -> tuple[Container, Inputs]:
            if kind[0] != "check":
                _warm_up()
            loaded = source.load(options, self._roots)
            entry = self._make(make, loaded.module, located)
            entry.contents["outline"] = loaded.outline
            return entry, main_file | loaded.inputs

        def key_for(linked: Inputs) -> str | None:
            return self._key(kind, source, options, linked | main_file) if self._is_cached(source) else None

        entry, key = self._cached(source, options, key_for, compile_it)
        # A saved module has its outline beside its `mir`.
        if self.outline == Outline():
            self.outline = Outline.from_json(entry.contents["outline"])
        return entry, key

    def _cached(
        self,
        source: Source,
        options: Options,
        key_for: Callable[[Inputs], str | None],
        compile_it: Callable[[Options], tuple[Container, Inputs]],
    ) -> tuple[Container, str | None]:
        """The entry and its key. `key_for` is given the files to link, and `compile_it` says what else it read."""
        started = time.time_ns()
        links = tuple(map(source.surroundings.locate, options.link))
        linked = observe(files=links)
        key = key_for(linked)
        if key and (hit := cache.read(key, source.surroundings.environment)):
            entry, inputs = hit
            source.admit(inputs)
        else:
            with headroom():
                entry, inputs = compile_it(dataclasses.replace(options, link=links))
            held = linked.held_since(started)
            source.admit(held)
            if key:
                cache.write(key, entry, linked | held | inputs)
        self._report(remarks_in(entry))
        return entry, key

    def _report(self, remarks: Iterable[Diagnostic]) -> None:
        """Each warning is given once, however many pieces of code have it."""
        news = [remark for remark in remarks if remark not in self._reported]
        self._reported.update(news)
        warn_of(news)

    def _make(
        self, make: Callable[[ModuleOp, Options], Container], module: ModuleOp, options: Options
    ) -> Container:
        try:
            return make(module, options)
        except NeedsArchitecture as error:
            # Some instructions exist on one GPU alone. If the user chose no architecture, that is the one we have.
            specific = f"{options.arch}a"
            if self.archs or specific not in error.architectures:
                raise
        return make(module, dataclasses.replace(options, arch=specific))

    def _key(self, kind: tuple[object, ...], source: Source, options: Options, named: Inputs) -> str:
        """With the contents of the `named` files, so that going back to an earlier version of one is a hit."""
        settings = (
            options,
            self._roots.name,
            bool(self.archs),
            source.surroundings.folder if options.extern else None,
        )
        return cache.key_of(kind, source.key, named, settings, source.toolchain, self.extensions.cache_key)


def _contents(options: Options, interface: ModuleInterface, remarks: Sequence[Diagnostic]) -> dict[str, Any]:
    return {
        "arch": options.arch,
        "interface": interface.to_json(),
        "remarks": list(map(dataclasses.asdict, remarks)),
    }


def _mir_in(entry: Container) -> ModuleOp:
    return loading.load(loading.MlirSource(entry.blobs["mir"].decode()), Options()).module


def _tools_key(device: Device) -> str:
    if device == "cpu":
        from ..backends.host import host_key

        return host_key()
    from ..backends.tools import tools_key

    return tools_key()


def _warm_up() -> None:
    from ..backends.worker import warm_up

    warm_up()


def _cubin_runs(arch: str, capability: int) -> bool:
    """On a GPU that is not older."""
    same_family = _capability(arch) // 10 == capability // 10
    return _capability(arch) == capability or (same_family and not arch.endswith("a"))


def _capability(arch: str) -> int:
    return Options(arch=arch).compute_capability
