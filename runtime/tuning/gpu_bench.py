"""Times a launch on a GPU, by events."""

from __future__ import annotations

import contextlib
import statistics
from collections.abc import Generator, Sequence
from typing import Any

from ...errors import LaunchError
from ..arguments.arrays import HOST, TORCH_STREAM, torch_stream_getter
from ..arguments.packet import Region
from ..cuda.driver import call, cu, is_capturing
from ..cuda.gpu import Gpu
from ..cuda.memory import DeviceMemory
from ..launch import Launch
from ..stream import stream_handle
from .benches import Bench, Restore, kept_on_host, repeated, written_among

_FLUSHES = 8
"""Together they outlast the host's work for a launch, so that the GPU never waits for it between the two events."""


class GpuBench(Bench):
    def __init__(self, gpu: Gpu, stream: object) -> None:
        self._gpu = gpu
        self._stream = None if stream is None else stream_handle(stream)
        self.model = call(cu.cuDeviceGetName, 256, gpu.ordinal).partition(b"\0")[0].decode()

    def require_ready(self, kernel: str) -> None:
        with self._gpu.current():
            if self._gpu.is_seen_capturing() or is_capturing(self._stream or 0):
                raise LaunchError(
                    f"`{kernel}` has not been tuned for these arguments, and cannot be while a graph is being "
                    "captured; call it once before the capture"
                )

    def measure(self, launch: Launch, values: Sequence[Any], regions: Sequence[Region]) -> float:
        gpu, stream = self._gpu, self._stream_for(regions)
        launch = launch.configure(stream=stream)
        flush_bytes = 2 * call(
            cu.cuDeviceGetAttribute, cu.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, gpu.ordinal
        )
        with (
            gpu.current(),
            self._event() as before,
            self._event() as after,
            kept_on_host(regions) as restore_host,
        ):
            scratch = DeviceMemory(gpu, flush_bytes)
            with self._kept_on_gpu(regions, stream) as restore_gpu:

                def run() -> float:
                    restore_host()
                    restore_gpu()
                    # Every run starts with a cold cache.
                    for _ in range(_FLUSHES):
                        call(cu.cuMemsetD8Async, scratch.address, 0, flush_bytes, stream)
                    call(cu.cuEventRecord, before, stream)
                    pending = launch.start(*values)
                    call(cu.cuEventRecord, after, stream)
                    pending.finalize()
                    call(cu.cuEventSynchronize, after)
                    return call(cu.cuEventElapsedTime, before, after) / 1000

                return statistics.median(repeated(run))

    def _stream_for(self, regions: Sequence[Region]) -> int:
        """The one that the launch would choose."""
        named = [self._stream, *(region.stream for region in regions)]
        first = next((stream for stream in named if stream is not None), 0)
        return torch_stream_getter()(self._gpu.ordinal) if first == TORCH_STREAM else first

    @contextlib.contextmanager
    def _event(self) -> Generator[Any]:
        event = call(cu.cuEventCreate, 0)
        try:
            yield event
        finally:
            cu.cuEventDestroy(event)

    @contextlib.contextmanager
    def _kept_on_gpu(self, regions: Sequence[Region], stream: int) -> Generator[Restore]:
        written = [region for region in written_among(regions) if region.gpu != HOST]
        copies = [(region, DeviceMemory(self._gpu, region.end - region.start)) for region in written]
        self._gpu.wait_for_all()

        def restore() -> None:
            for region, copy in copies:
                call(cu.cuMemcpyDtoDAsync, region.start, copy.address, region.end - region.start, stream)

        for region, copy in copies:
            call(cu.cuMemcpyDtoDAsync, copy.address, region.start, region.end - region.start, stream)
        try:
            yield restore
        finally:
            restore()
            self._gpu.wait_for_stream(stream)
