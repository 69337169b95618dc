"""The interface that `cpu`, `check` and `cuda` share."""

from __future__ import annotations

import abc
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..signature import Dim3, KernelSignature, ModuleInterface
from .arguments.arrays import HOST
from .arguments.marshaller import Marshaller
from .arguments.packet import Region
from .arguments.type_table import TypeTable
from .geometry import Geometry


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
        self.signature = signature
        self.marshaller = Marshaller(types, signature)
        self.geometry = Geometry(signature)
        self.defaults = Settings(self.geometry.default_shared_bytes)


class Packet(NamedTuple):
    """A launch that has passed every check which does not depend on the device."""

    entry: Entry
    grid: Dim3
    block: Dim3
    settings: Settings
    data: bytes
    regions: list[Region]
    has_handle: bool = True
    """False for `enqueue`."""


class Work(abc.ABC):
    """A launch that a device has accepted."""

    host_regions: Sequence[Region] = ()
    """The caller's host memory that it has yet to read or write."""
    queue: object = None
    """Launches with the same queue touch host memory in the order of their starts."""

    @abc.abstractmethod
    def is_ready(self) -> bool:
        """Whether `finish` would return without waiting."""

    @abc.abstractmethod
    def finish(self) -> object:
        """Wait, copy back and raise the launch's error. It is called again only after an interrupt."""


class Program(abc.ABC):
    """Compiled code on a device, with its own statics."""

    name: str
    interface: ModuleInterface

    @abc.abstractmethod
    def submit(self, packet: Packet, *, blocking: bool) -> Work:
        """Raise `LaunchError`, or set the launch going. If `blocking`, the caller is about to wait for it."""

    def enqueue_untracked(
        self, entry: Entry, grid: Dim3, block: Dim3, settings: Settings, data: bytes, regions: list[Region]
    ) -> bool:
        """Launch with no handle, if the device itself keeps the arguments alive and remembers a panic."""
        return False

    @abc.abstractmethod
    def write_static(self, symbol: str, data: bytes) -> None:
        """No launch is pending."""


def place_of(region: Region) -> str:
    return "the host" if region.gpu == HOST else f"cuda:{region.gpu}" if region.gpu >= 0 else "a GPU"
