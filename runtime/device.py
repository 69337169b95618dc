"""The interface that `cpu`, `check` and `cuda` share."""

from __future__ import annotations

import abc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..facts import Specialization
from ..signature import Dim3, KernelSignature, ModuleInterface
from .arguments.arrays import HOST
from .arguments.binding import Binder
from .arguments.marshaller import Marshaller
from .arguments.packet import Region
from .arguments.type_table import TypeTable
from .geometry import Geometry
from .repeats.memo import Memo


class Settings(NamedTuple):
    """What `configure` sets."""

    shared_bytes: int = 0
    stream: int | None = None
    stream_owner: object = None
    epilogue: Callable[..., Any] | None = None
    background: Callable[[], Any] | None = None
    schedule: tuple[tuple[str, Any], ...] = ()
    """Fields of the checker's `Schedule`."""


class Entry:
    """One kernel, with all that can be worked out before it is launched."""

    def __init__(self, types: TypeTable, signature: KernelSignature) -> None:
        self.types = types
        self.signature = signature
        self.marshaller = Marshaller(types, signature)
        self.memo = Memo(types, signature, self.marshaller)
        self.binder = Binder(signature.name, [parameter.name for parameter in signature.parameters])
        self.geometry = Geometry(signature)
        self.defaults = Settings(self.geometry.default_shared_bytes)
        self.latest: tuple[str, Specialization | None] | None = None
        """The architecture and the variant of its latest launch."""


@dataclass(slots=True)
class Packet:
    """A launch that has passed every check which does not depend on the device."""

    entry: Entry
    grid: Dim3
    block: Dim3
    settings: Settings
    data: bytes
    regions: list[Region]
    written: Sequence[object] = ()
    """The tensors of PyTorch that the kernel may write."""
    has_handle: bool = True
    """False for `enqueue`."""


class Work(abc.ABC):
    """A launch that a device has accepted."""

    host_regions: Sequence[Region] = ()
    """The caller's host memory that it has yet to read or write."""
    queue: object = None
    """Launches with the same queue touch host memory in the order of their starts."""
    is_for_caller = False
    """Whether the thread that submitted it must go on to call `run`."""
    ended_on_host = False
    """Whether its outcome is wholly in this process's memory, so that a forked child has it too."""

    def run(self) -> None:
        raise NotImplementedError

    def stop(self) -> bool:
        """Make it end soon, if the device can, and say whether it can."""
        return False

    @abc.abstractmethod
    def wait(self, seconds: float) -> bool:
        """Whether it has ended, after waiting at most that long. Many threads may wait at once."""

    @abc.abstractmethod
    def finish(self) -> object:
        """Once it has ended: copy back, and raise its error. It is called again only after an interrupt."""


class Ended(Work):
    """There is nothing to wait for."""

    ended_on_host = True

    def __init__(self, error: BaseException | None = None) -> None:
        self._error = error

    def wait(self, seconds: float) -> bool:
        return True

    def finish(self) -> None:
        if self._error:
            raise self._error


class Repeat(abc.ABC):
    """A device's way to launch one kernel again, in the same shape, with arguments that need no further check."""

    ordinal: int

    @abc.abstractmethod
    def launch(self, stream: int, data: bytes, numbers: object, is_tracked: bool) -> Work | bool:
        """Gives the work if it `is_tracked`, and else True. False means that the longer way must be taken.

        If `numbers` equals an earlier launch's, only floats and the high bits of addresses have changed since.
        """

    @abc.abstractmethod
    def launch_holding(
        self,
        stream: int,
        data: bytes,
        numbers: object,
        is_tracked: bool,
        storages: Sequence[tuple[object, bool]],
        held: tuple[object, ...],
    ) -> Work | bool:
        """The same, and keeps `held` alive. `storages` has each `Array.storage`, with whether it is written."""


class Program(abc.ABC):
    """Compiled code on a device, with its own statics."""

    name: str
    interface: ModuleInterface

    @abc.abstractmethod
    def submit(self, packet: Packet, blocking: bool) -> Work:
        """Raise `LaunchError`, or set the launch going. If `blocking`, the caller is about to wait for it."""

    def enqueue_untracked(
        self, entry: Entry, grid: Dim3, block: Dim3, settings: Settings, data: bytes, regions: list[Region]
    ) -> bool:
        """Launch with no handle, if the device itself keeps the arguments alive and remembers a panic."""
        return False

    def start_plain(
        self, entry: Entry, grid: Dim3, block: Dim3, settings: Settings, data: bytes, regions: list[Region]
    ) -> Work | None:
        """Launch at less cost than `submit`, if there is nothing to load, copy, order or run beside it."""
        return None

    def repeat(
        self, entry: Entry, grid: Dim3, block: Dim3, settings: Settings, regions: list[Region]
    ) -> Repeat | None:
        """For a launch that has just been made, if another like it would need nothing but the driver's call."""
        return None

    @abc.abstractmethod
    def write_static(self, symbol: str, data: bytes) -> None:
        """No launch is pending."""


class NoThreads(Program):
    """Stands in for a program in a launch over nothing."""

    def __init__(self, program: Program) -> None:
        self.name = program.name
        self.interface = program.interface

    def submit(self, packet: Packet, blocking: bool) -> Work:
        return Ended()

    def write_static(self, symbol: str, data: bytes) -> None:
        raise NotImplementedError


def place_of(region: Region) -> str:
    return "the host" if region.gpu == HOST else f"cuda:{region.gpu}" if region.gpu >= 0 else "a GPU"
