"""What users launch: `kernels.name[grid, block].configure(...)(arguments)`."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NoReturn

import numpy as np

from ..errors import LaunchError
from ..signature import Dim3, KernelSignature
from . import jobs
from .arguments.elements import numpy_dtype
from .arguments.refusal import Refusal
from .arguments.type_table import TypeTable
from .arguments.values import POINTER_KINDS, pack
from .build import Build
from .device import Entry, Packet, Program, Settings
from .geometry import dim3
from .handle import Handle
from .kernel_code import KernelCode
from .pending import Pending
from .stream import stream_handle

_UNSET: Any = object()


class Launch(Handle):
    """A kernel with its grid and block. It never changes, so it may be kept and used from any thread."""

    __slots__ = ("_block", "_entry", "_grid", "_program", "_settings")

    def __init__(self, program: Program, entry: Entry, grid: Dim3, block: Dim3, settings: Settings) -> None:
        self._program = program
        self._entry = entry
        self._grid = grid
        self._block = block
        self._settings = settings

    def configure(
        self,
        *,
        stream: object = None,
        shared_bytes: int | None = None,
        epilogue: Callable[..., Any] | None = None,
        background: Callable[[], Any] | None = None,
        seed: int | None = None,
        blocks: Iterable[int | tuple[int, ...]] | None = None,
        step_limit: int | None = _UNSET,
    ) -> Launch:
        """A launch like this one, with more settings.

        `background()` runs on another thread beside the kernel. `epilogue()` runs after both, and is given
        the background's result if there is one. `seed`, `blocks` and `step_limit` matter only on `check`.
        """
        size, handle, owner, old_epilogue, old_background, schedule = self._settings
        if stream is not None:
            handle, owner = stream_handle(stream), stream
        if shared_bytes is not None:
            size = self._entry.geometry.check_shared(shared_bytes)
        epilogue = old_epilogue if epilogue is None else _function("epilogue", epilogue)
        background = old_background if background is None else _function("background", background)
        if seed is not None:
            schedule += (("seed", _count("seed", seed)),)
        if blocks is not None:
            schedule += (("blocks", self._chosen_blocks(blocks)),)
        if step_limit is not _UNSET:
            schedule += (("step_limit", None if step_limit is None else _count("step_limit", step_limit)),)
        settings = Settings(size, handle, owner, epilogue, background, schedule)
        return Launch(self._program, self._entry, self._grid, self._block, settings)

    def _chosen_blocks(self, blocks: Any) -> tuple[Dim3, ...]:
        chosen = [dim3(index, "a block's index", 0) for index in blocks] if np.iterable(blocks) else []
        if not chosen:
            raise LaunchError(f"expected blocks to list at least one block's index, got {blocks!r}")
        for index in chosen:
            if not all(0 <= at < extent for at, extent in zip(index, self._grid, strict=True)):
                raise LaunchError(f"block {index} is outside the grid {self._grid}")
        return tuple(dict.fromkeys(chosen))

    def __call__(self, *arguments: Any) -> Any:
        """Start, then finalize."""
        return self._start(arguments, True).finalize()

    def start(self, *arguments: Any) -> Pending:
        """Set the launch going, and return. This waits only if too much is pending already."""
        return self._start(arguments, False)

    def enqueue(self, *arguments: Any) -> None:
        """Set the launch going with no handle. `xmir.synchronize` waits for it, and raises its error."""
        entry, settings = self._entry, self._settings
        data, regions, written = entry.marshaller.marshal(arguments, settings.stream)
        if not self._program.enqueue_untracked(entry, self._grid, self._block, settings, data, regions):
            packet = Packet(
                entry, self._grid, self._block, settings, data, regions, written, has_handle=False
            )
            self._submit(packet, arguments, False)
        elif written:
            entry.marshaller.mark_written(written)

    def _start(self, arguments: tuple[Any, ...], blocking: bool) -> Pending:
        program, entry, settings = self._program, self._entry, self._settings
        data, regions, written = entry.marshaller.marshal(arguments, settings.stream)
        if (blocking or jobs.has_room()) and (
            work := program.start_plain(entry, self._grid, self._block, settings, data, regions)
        ):
            if written:
                entry.marshaller.mark_written(written)
            return Pending(jobs.follow(work, (program, arguments)))
        packet = Packet(entry, self._grid, self._block, settings, data, regions, written)
        return self._submit(packet, arguments, blocking)

    def _submit(self, packet: Packet, arguments: tuple[Any, ...], blocking: bool) -> Pending:
        job = jobs.Job((self._program, packet, arguments))
        pending = Pending(job)
        job.start(self._program, packet, blocking)
        return pending


def _function(name: str, value: Any) -> Callable[..., Any]:
    if not callable(value):
        raise LaunchError(f"expected {name} to be a function, got {value!r}")
    return value


def _count(name: str, value: Any) -> int:
    if not hasattr(value, "__index__") or value < 0:
        raise LaunchError(f"expected {name} to be a whole number, got {value!r}")
    return int(value)


class Kernel(Handle, KernelCode):
    """One compiled kernel. Index it with a grid and a block to launch it."""

    def __init__(self, build: Build, program: Program, types: TypeTable, signature: KernelSignature) -> None:
        self._build = build
        self._program = program
        self._types = types
        self._signature = signature
        self._latest: tuple[object, Launch] | None = None
        """A loop often asks for one linear shape again and again."""

    def __getitem__(self, shape: tuple[int | tuple[int, ...], int | tuple[int, ...]]) -> Launch:
        is_linear = type(shape) is tuple and len(shape) == 2 and type(shape[0]) is type(shape[1]) is int
        if is_linear and (latest := self._latest) and shape == latest[0]:
            return latest[1]
        entry = self._entry
        grid, block = entry.geometry.check(shape)
        launch = Launch(self._program, entry, grid, block, entry.defaults)
        if is_linear:
            self._latest = shape, launch
        return launch

    def __call__(self, *arguments: object) -> NoReturn:
        raise LaunchError(f"a launch needs its shape: call `{self.name}[grid, block](...)`")

    @property
    def name(self) -> str:
        return self._signature.name

    @property
    def device(self) -> str:
        """Where it runs: `cpu`, `check`, `cuda`, or `cuda:N`."""
        return self._program.name

    @property
    def signature(self) -> str:
        """As Rust spells it."""
        parameters = (f"{one.name}: {self._types[one.type].name}" for one in self._signature.parameters)
        return f"fn {self.name}({', '.join(parameters)})"

    def dtype(self, parameter: str) -> np.dtype[Any]:
        """The dtype, at rustc's layout, of a parameter's elements, or of the parameter if it is no pointer."""
        found = [one for one in self._signature.parameters if one.name == parameter]
        if not found:
            raise LaunchError(f"`{self.signature}` has no parameter `{parameter}`")
        layout = self._types[found[0].type]
        if layout.kind in POINTER_KINDS:
            layout = self._types[layout.element]
        return numpy_dtype(
            self._types, self._types[layout.element] if layout.kind in ("slice", "str") else layout
        )

    def __repr__(self) -> str:
        return f"<xmir.Kernel `{self.signature}` on {self.device}>"


class Kernels(Handle):
    """The kernels of one module, by attribute or by full name. It has no other attributes, so none can clash."""

    __slots__ = ("__dict__", "__module_state", "__weakref__")

    def __init__(self, build: Build, program: Program) -> None:
        types = TypeTable(program.interface.types)
        kernels = {one.name: Kernel(build, program, types, one) for one in program.interface.kernels}
        self.__module_state = (build, program, kernels)
        for short_name, candidates in _by_short_name(kernels).items():
            exact = kernels.get(short_name)
            if exact or len(candidates) == 1:
                vars(self)[short_name] = exact or candidates[0]

    def __getitem__(self, name: str) -> Kernel:
        kernels = self.__module_state[2]
        if found := kernels.get(name) or vars(self).get(name):
            return found
        wanted = "".join(str(name).split()).removeprefix("crate::")
        matches = [
            one for one in kernels.values() if f"::{''.join(one.name.split())}".endswith(f"::{wanted}")
        ]
        if len(matches) != 1:
            raise KeyError(_no_such_kernel(str(name), kernels))
        return matches[0]

    def __getattr__(self, name: str) -> Kernel:
        if name.startswith(("__", "_Kernels__")):
            raise AttributeError(name)
        raise AttributeError(_no_such_kernel(name, self.__module_state[2]))

    def __contains__(self, name: str) -> bool:
        try:
            self[name]
        except KeyError:
            return False
        return True

    def __iter__(self) -> Iterator[str]:
        return iter(self.__module_state[2])

    def __len__(self) -> int:
        return len(self.__module_state[2])

    def __dir__(self) -> list[str]:
        return list(vars(self))

    def __repr__(self) -> str:
        _, program, kernels = self.__module_state
        return f"<xmir.Kernels on {program.name}: {', '.join(kernels) or 'none'}>"


def parts_of(kernels: object) -> tuple[Build, Program]:
    if not isinstance(kernels, Kernels):
        raise TypeError(f"expected what xmir.compile or xmir.load returns, got a {type(kernels).__name__}")
    build, program, _ = object.__getattribute__(kernels, "_Kernels__module_state")
    return build, program


def _short_name(name: str) -> str:
    return re.sub(r"(::)?<.*", "", name).rpartition("::")[2].removeprefix("r#")


def _by_short_name(kernels: dict[str, Kernel]) -> dict[str, list[Kernel]]:
    groups: dict[str, list[Kernel]] = {}
    for name, kernel in kernels.items():
        groups.setdefault(_short_name(name), []).append(kernel)
    return groups


def _no_such_kernel(name: str, kernels: dict[str, Kernel]) -> str:
    if candidates := _by_short_name(kernels).get(name):
        return f"`{name}` could be any of {[one.name for one in candidates]}; index with the full name"
    shown = list(kernels) if len(kernels) <= 10 else difflib.get_close_matches(name, list(kernels), 5, 0)
    hint = " (an instance of a generic kernel is compiled only if `instantiate` names it)" * ("<" in name)
    return f"no kernel is named `{name}`{hint}; the module has {', '.join(shown) or 'none'}"


def set_constant(kernels: Kernels, name: str, value: object) -> None:
    """Set a `ConstantMemory` static for later launches. This first waits for those that are pending."""
    program = parts_of(kernels)[1]
    statics, types = program.interface.statics, TypeTable(program.interface.types)
    found = [one for one in statics if one.name == name] or [
        one for one in statics if _short_name(one.name) == name
    ]
    if len(found) != 1:
        names = ", ".join(one.name for one in found or statics) or "none"
        raise LaunchError(f"expected one static in constant memory to be named `{name}`; there is {names}")
    try:
        data = pack(types, types[found[0].type], value)
    except Refusal as refusal:
        raise LaunchError(f"constant `{name}{refusal.path}`: {refusal.reason}") from None
    jobs.wait_for_all()
    program.write_static(found[0].symbol, data)
