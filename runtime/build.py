"""One program's code for each device, compiled when it is first needed and kept in the cache."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import loading, pipeline, roads
from ..dialects.limits import headroom
from ..errors import CompileError, DeviceError, NeedsArchitecture
from ..options import Options
from ..plumbing.inputs import Inputs, observe
from ..signature import ModuleInterface
from ..stages import Compilation
from .source import Source
from .storage import cache
from .storage.container import Container

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp

    from ..checker import Machine


class GpuCode(NamedTuple):
    arch: str
    cubin: bytes
    ptx: str
    resources: Mapping[str, Sequence[int]]
    """By symbol: registers, static shared bytes, local bytes."""
    interface: ModuleInterface

    def pack(self) -> Container:
        contents = {
            "arch": self.arch,
            "resources": dict(self.resources),
            "interface": self.interface.to_json(),
        }
        return Container(contents, {"cubin": self.cubin, "ptx": self.ptx.encode()})

    @staticmethod
    def unpack(packed: Container) -> GpuCode:
        contents, blobs = packed
        interface = ModuleInterface.from_json(contents["interface"])
        return GpuCode(
            contents["arch"], blobs["cubin"], blobs["ptx"].decode(), contents["resources"], interface
        )


class Extensions(NamedTuple):
    """A user's additions to the compiler. Only a key of the user's can tell the cache when they change."""

    passes: Any = ()
    intrinsics: Sequence[Any] = ()
    cache_key: str | None = None

    @property
    def keywords(self) -> dict[str, Any]:
        return {"passes": self.passes, "intrinsics": self.intrinsics}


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
    ) -> None:
        """With no `archs`, code is made for whichever GPU asks. A saved module has `unoptimised` and `prebuilt`."""
        self.options = options
        self.archs = tuple(archs)
        self.extensions = extensions
        self._source = source
        self._unoptimised = unoptimised or source
        self._gpu_code = {code.arch: code for code in prebuilt}

    @property
    def input_files(self) -> tuple[Path, ...]:
        return self._source.seen.files if self._source else ()

    def gpu_code(self, arch: str) -> GpuCode:
        if arch not in self._gpu_code:
            from ..backends.tools import tools_key

            def make(module: ModuleOp, options: Options) -> Container:
                code = pipeline.for_cuda(module, options, **self.extensions.keywords)
                return GpuCode(options.arch, code.cubin, code.ptx, code.resources, code.interface).pack()

            options = dataclasses.replace(self.options, arch=arch)
            self._gpu_code[arch] = GpuCode.unpack(
                self._entry(("cuda", tools_key()), self._source, options, make)
            )
        return self._gpu_code[arch]

    def first_gpu_code(self) -> GpuCode:
        return self.gpu_code(self.options.arch)

    def image_for(self, capability: int) -> bytes:
        """A cubin that runs on such a GPU, or else PTX that its driver can compile."""
        if not self.archs:
            return self.gpu_code(f"sm_{capability}").cubin
        newest_first = sorted(self.archs, key=lambda arch: (_capability(arch), arch), reverse=True)
        older = [arch for arch in newest_first if _capability(arch) <= capability]
        for arch in older:
            same_family = _capability(arch) // 10 == capability // 10
            if _capability(arch) == capability or (same_family and not arch.endswith("a")):
                return self.gpu_code(arch).cubin
        for arch in older:
            if arch[-1].isdigit():
                return self.gpu_code(arch).ptx.encode() + b"\0"
        raise DeviceError(
            f"the module is built for {', '.join(self.archs)}, and cannot run on this sm_{capability} GPU"
        )

    def cpu_code(self) -> tuple[bytes, ModuleInterface]:
        from ..backends.host import host_key

        def make(module: ModuleOp, options: Options) -> Container:
            code = pipeline.for_cpu(module, options, **self.extensions.keywords)
            return Container({"interface": code.interface.to_json()}, {"image": code.image})

        entry = self._entry(("cpu", host_key()), self._source, self.options, make)
        return entry.blobs["image"], ModuleInterface.from_json(entry.contents["interface"])

    def check_code(self) -> tuple[Callable[[], Machine], ModuleInterface]:
        fresh: list[pipeline.CheckCode] = []

        def make(module: ModuleOp, options: Options) -> Container:
            from ..dialects.printing import print_module

            fresh.append(code := pipeline.for_check(module, options, **self.extensions.keywords))
            text = print_module(code.module, locations=True) if self._is_cached(self._unoptimised) else ""
            return Container(
                {"arch": options.arch, "interface": code.interface.to_json()}, {"mir": text.encode()}
            )

        def new_machine() -> Machine:
            from ..checker import Machine

            if not fresh:
                module = loading.load(loading.MlirSource(entry.blobs["mir"].decode()), options).module
                chosen = dataclasses.replace(options, arch=entry.contents["arch"])
                fresh.append(pipeline.for_check(module, chosen, intrinsics=self.extensions.intrinsics))
            return Machine(fresh[0].module, fresh[0].intrinsics)

        options = dataclasses.replace(self.options, as_written=True)
        entry = self._entry(("check",), self._unoptimised, options, make)
        return new_machine, ModuleInterface.from_json(entry.contents["interface"])

    def mir_text(self, *, unoptimised: bool) -> str | None:
        """With the user's passes applied. None if there is no `mir` that has all their effects."""
        from ..dialects.printing import print_module

        source, passes = self._unoptimised if unoptimised else self._source, self.extensions.passes
        first = roads.STAGES[0]
        if source is None or (isinstance(passes, Mapping) and set(self.extensions.passes) - {first}):
            return None
        options = dataclasses.replace(self.options, as_written=True) if unoptimised else self.options
        module = source.load(options).module
        compilation = Compilation(options, intrinsics=self.extensions.intrinsics)
        module = pipeline.as_module(pipeline.finish(module, compilation, self.extensions.passes))
        return print_module(module, locations=True)

    def _is_cached(self, source: Source | None) -> bool:
        passes, intrinsics, user_key = self.extensions
        return bool(source and source.key) and (user_key is not None or not (passes or intrinsics))

    def _entry(
        self,
        kind: tuple[object, ...],
        source: Source | None,
        options: Options,
        make: Callable[[ModuleOp, Options], Container],
    ) -> Container:
        if source is None:
            raise CompileError(
                f"the saved module holds only code for {', '.join(self.archs)}: its passes changed more than `mir`"
            )
        started = time.time_ns()
        links = tuple(map(source.surroundings.locate, options.link))
        linked = observe(files=links)
        named = linked | observe(files=[source.path] if source.path else [])
        key = self._key(kind, source, options, named) if self._is_cached(source) else None
        if key and (hit := cache.read(key, source.surroundings.environment)):
            entry, inputs = hit
            source.admit(inputs)
            return entry
        if kind[0] != "check":
            from ..backends.worker import warm_up

            warm_up()
        with headroom():
            loaded = source.load(options)
            entry = self._make(make, loaded.module, dataclasses.replace(options, link=links))
        linked = linked.held_since(started)
        source.admit(linked)
        if key:
            cache.write(key, entry, named | linked | loaded.inputs)
        return entry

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
        settings = options, bool(self.archs), source.surroundings.folder if options.extern else None
        return cache.key_of(kind, source.key, named, settings, source.toolchain, self.extensions.cache_key)


def _capability(arch: str) -> int:
    return Options(arch=arch).compute_capability
