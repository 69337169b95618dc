"""A buffer's memory on a GPU."""

from __future__ import annotations

from typing import Any, Protocol

from ..arguments.known_valid import KnownValid
from .driver import call, cu, is_capturing
from .gpu import Gpu


def whole_words(size: int) -> int:
    """What to allocate: an atomic on one or two bytes works on the whole word that holds them."""
    return size + -size % 4


class Use(Protocol):
    """A launch that was given some memory."""

    @property
    def is_over(self) -> bool: ...

    def precede(self, stream: int) -> None:
        """Make later work on `stream` wait for it."""


class DeviceMemory:
    """Whoever launches on it keeps it alive, so it is idle when it is dropped, unless it was exported."""

    address = 0
    exported = False
    """Whether another library, or a graph, may have queued work on it."""
    only_stream: int | None = None
    """That of every launch since its last write, and of that one, if they have had the same."""

    def __init__(self, gpu: Gpu, size: int) -> None:
        self.gpu = gpu
        self.known = KnownValid()
        self._size = size
        self._last_write: dict[int, Use] = {}
        self._reads: dict[int, Use] = {}
        """On each stream, the latest since that write."""
        if size:
            with gpu.current():
                self.address = gpu.allocate(whole_words(size))

    def would_race(self, stream: int, writes: bool) -> bool:
        """Whether `order_before` has anything to do."""
        for uses in (self._last_write, self._reads) if writes else (self._last_write,):
            for other in tuple(uses):
                if other != stream and not uses[other].is_over:
                    return True
        return False

    def order_before(self, stream: int, writes: bool) -> None:
        """Make a launch on `stream` wait for those on other streams that it would race with."""
        for uses in (self._last_write, self._reads) if writes else (self._last_write,):
            for other, use in list(uses.items()):
                if other != stream:
                    use.precede(stream)

    def note_use(self, stream: int, writes: bool, use: Use) -> None:
        if writes:
            self.known.note_write()
            self._last_write, self._reads, self.only_stream = {stream: use}, {}, stream
        else:
            if self.only_stream != stream:
                self.only_stream = None if self._last_write or self._reads else stream
            self._reads[stream] = use

    def clear(self) -> None:
        if self._size:
            with self.gpu.current():
                call(cu.cuMemsetD8Async, self.address, 0, self._size, self.gpu.transfer_stream)
                call(cu.cuStreamSynchronize, self.gpu.transfer_stream)

    def export(self) -> None:
        self.exported = self.known.is_exposed = True

    def export_to(self, stream: int) -> bool:
        """Makes `stream` wait for the launches so far. One that is capturing a graph cannot, which gives False."""
        self.export()
        with self.gpu.current():
            if is_capturing(stream):
                return False
            self.order_before(stream, writes=True)
            return True

    def upload(self, destination: int, source: int, size: int) -> None:
        self._transfer(cu.cuMemcpyHtoDAsync, destination, source, size)

    def download(self, destination: int, source: int, size: int) -> None:
        self._transfer(cu.cuMemcpyDtoHAsync, destination, source, size)

    def _transfer(self, function: Any, destination: int, source: int, size: int) -> None:
        if size:
            with self.gpu.current():
                if self.exported:
                    self.gpu.wait_for_all()
                self.gpu.transfer(function, destination, source, size)

    def __del__(self) -> None:
        if self.address and self.exported:
            self.gpu.retire(self.address, self._size)
        elif self.address:
            self.gpu.free(self.address)
