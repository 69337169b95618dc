"""A buffer's memory on a GPU."""

from __future__ import annotations

from typing import Any

from .driver import call, cu
from .gpu import Gpu


def whole_words(size: int) -> int:
    """What to allocate: an atomic on one or two bytes works on the whole word that holds them."""
    return size + -size % 4


class DeviceMemory:
    """Whoever launches on it keeps it alive, so it is idle when it is dropped, unless it was exported."""

    address = 0
    exported = False
    """Whether another library may have queued work on it."""

    def __init__(self, gpu: Gpu, size: int) -> None:
        self.gpu = gpu
        self._size = size
        if size:
            with gpu.current():
                self.address = int(
                    call(cu.cuMemAllocFromPoolAsync, whole_words(size), gpu.pool, gpu.transfer_stream)
                )

    def clear(self) -> None:
        self._transfer(cu.cuMemsetD8Async, self.address, 0)

    def upload(self, source: int) -> None:
        self._transfer(cu.cuMemcpyHtoDAsync, self.address, source)

    def download(self, destination: int) -> None:
        self._transfer(cu.cuMemcpyDtoHAsync, destination, self.address)

    def _transfer(self, function: Any, destination: int, source: int) -> None:
        if self._size:
            with self.gpu.current():
                if self.exported:
                    call(cu.cuCtxSynchronize)
                call(function, destination, source, self._size, self.gpu.transfer_stream)
                call(cu.cuStreamSynchronize, self.gpu.transfer_stream)

    def __del__(self) -> None:
        if self.address:
            self.gpu.free(self.address, wait=self.exported)
