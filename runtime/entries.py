"""Gets one program's compiled entries: from the cache if it has them, and otherwise by compiling."""

from __future__ import annotations

import contextlib
import dataclasses
import gc
import sys
import time
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from .. import loading
from ..dialects.limits import headroom
from ..errors import Diagnostic, NeedsArchitecture, warn_of
from ..options import Options
from ..outline import Outline, Roots
from ..plumbing.inputs import Inputs, observe
from ..signature import ModuleInterface
from .source import Source
from .storage import cache
from .storage.container import Container

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp

Device = Literal["cuda", "cpu", "check"]


class Extensions(NamedTuple):
    """A user's additions to the compiler. Only a key of the user's can tell the cache when they change."""

    passes: Any = ()
    intrinsics: Sequence[Any] = ()
    cache_key: str | None = None

    @property
    def keywords(self) -> dict[str, Any]:
        return {"passes": self.passes, "intrinsics": self.intrinsics}


class Entries:
    def __init__(
        self, extensions: Extensions, roots: Roots, outline: Outline, *, is_arch_chosen: bool
    ) -> None:
        self.outline = outline
        """If that is empty, the first entry gives it."""
        self.reported: set[Diagnostic] = set()
        """Each warning is given once, however many entries have it."""
        self._extensions = extensions
        self._roots = roots
        self._is_arch_chosen = is_arch_chosen

    def from_source(
        self,
        device: Device,
        source: Source,
        options: Options,
        make: Callable[[ModuleOp, Options], Container],
        *,
        keep_source: bool = False,
    ) -> tuple[Container, str | None]:
        """With its key, if it has one. `source_in` gives back a source that is kept."""
        main_file = observe(files=[source.path] if source.path else [])

        def compile_it(located: Options) -> tuple[Container, Inputs]:
            loaded = source.load(options, self._roots)
            entry = self._make(make, loaded.module, located)
            entry.contents["outline"] = loaded.outline
            if keep_source:
                name, is_rust, data = loaded.snapshot
                entry = Container(
                    {**entry.contents, "source": [name, is_rust]}, {**entry.blobs, "source": data}
                )
            return entry, main_file | loaded.inputs

        def key_for(linked: Inputs) -> str | None:
            """With the contents of the named files, so that going back to an earlier version of one is a hit."""
            if not self.is_cached(source):
                return None
            folder = source.surroundings.folder if options.extern else None
            settings = options, self._roots.name, self._is_arch_chosen, folder, self._extensions.cache_key
            tools = _tools_key(device), source.toolchain
            return cache.key_of(device, keep_source, source.key, linked | main_file, settings, tools)

        entry, key = self._get(device, source, options, key_for, compile_it)
        if self.outline == Outline():
            self.outline = Outline.from_json(entry.contents["outline"])
        return entry, key

    def derived(
        self,
        device: Device,
        name: object,
        source: Source,
        options: Options,
        make: Callable[[Options], Container],
    ) -> Container:
        """One that is made from another, and reads only the files to link. With no `name` it is not cached."""

        def key_for(linked: Inputs) -> str | None:
            return None if name is None else cache.key_of(name, linked, _tools_key(device))

        return self._get(device, source, options, key_for, lambda located: (make(located), Inputs()))[0]

    def is_cached(self, source: Source) -> bool:
        passes, intrinsics, user_key = self._extensions
        return bool(source.key) and (user_key is not None or not (passes or intrinsics))

    def _get(
        self,
        device: Device,
        source: Source,
        options: Options,
        key_for: Callable[[Inputs], str | None],
        compile_it: Callable[[Options], tuple[Container, Inputs]],
    ) -> tuple[Container, str | None]:
        """`key_for` is given the files to link, and `compile_it` says what else it has read."""
        started = time.time_ns()
        links = tuple(map(source.surroundings.locate, options.link))
        linked = observe(files=links)
        key = key_for(linked)
        if key and (hit := cache.read(key, source.surroundings.environment)):
            entry, inputs = hit
            source.admit(inputs)
        else:
            if device != "check":
                from ..backends.worker import warm_up

                warm_up()
            with _collector_paused_in_capture(), headroom():
                entry, inputs = compile_it(dataclasses.replace(options, link=links))
            held = linked.held_since(started)
            source.admit(held)
            if key:
                cache.write(key, entry, linked | held | inputs)
        news = [remark for remark in remarks_in(entry) if remark not in self.reported]
        self.reported.update(news)
        warn_of(news)
        return entry, key

    def _make(
        self, make: Callable[[ModuleOp, Options], Container], module: ModuleOp, options: Options
    ) -> Container:
        try:
            return make(module, options)
        except NeedsArchitecture as error:
            # Some instructions exist on one GPU alone. If the user chose no architecture, that is the one we have.
            specific = f"{options.arch}a"
            if self._is_arch_chosen or specific not in error.architectures:
                raise
        return make(module, dataclasses.replace(options, arch=specific))


def contents_for(arch: str, interface: ModuleInterface, remarks: Iterable[Diagnostic]) -> dict[str, Any]:
    """What every entry has."""
    return {"arch": arch, "interface": interface.to_json(), "remarks": list(map(dataclasses.asdict, remarks))}


def interface_in(entry: Container) -> ModuleInterface:
    return ModuleInterface.from_json(entry.contents["interface"])


def remarks_in(entry: Container) -> list[Diagnostic]:
    return [Diagnostic.from_json(fields) for fields in entry.contents.get("remarks", ())]


def source_in(entry: Container) -> loading.Snapshot:
    name, is_rust = entry.contents["source"]
    return loading.Snapshot(name, is_rust, entry.blobs["source"])


@contextlib.contextmanager
def _collector_paused_in_capture() -> Generator[None]:
    """A compile would start it, and a dead graph of PyTorch's that is freed during a capture spoils the capture."""
    pauses = gc.isenabled() and _is_torch_capturing()
    if pauses:
        gc.disable()
    try:
        yield
    finally:
        if pauses:
            gc.enable()


def _is_torch_capturing() -> bool:
    cuda = getattr(sys.modules.get("torch"), "cuda", None)
    try:
        return bool(cuda and cuda.is_initialized() and cuda.is_current_stream_capturing())
    except RuntimeError:
        # A fault has cost the GPU its context, which is just when one compiles for `check`.
        return False


def _tools_key(device: Device) -> str:
    if device == "cuda":
        from ..backends.tools import tools_key

        return tools_key()
    if device == "cpu":
        from ..backends.host import host_key

        return host_key()
    return ""
