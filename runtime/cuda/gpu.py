"""One GPU: its primary context, and the pools that keep allocation off the path of a launch."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import os
import sys
import threading
from typing import Any

from ...errors import DeviceError
from ...signature import PANIC_RECORD_SIZE
from .driver import call, cu, initialise

_RECORD_STRIDE = 64
_RECORDS_PER_PAGE = 1024
_KEPT_DEVICE_BYTES = 1 << 30
_RELAXED = cu.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED
_MAPPED = cu.CU_MEMHOSTALLOC_PORTABLE | cu.CU_MEMHOSTALLOC_DEVICEMAP


class _Current:
    """Makes a GPU's context current, and restores the caller's.

    It also lifts the ban on allocating and waiting that holds while any thread captures a graph: we never
    wait on the stream that is being captured.
    """

    __slots__ = ("_gpu", "_mode")

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu

    def __enter__(self) -> None:
        call(cu.cuCtxPushCurrent, self._gpu.context)
        self._mode = cu.cuThreadExchangeStreamCaptureMode(_RELAXED)[1]

    def __exit__(self, *_: object) -> None:
        if self._mode is not None:
            cu.cuThreadExchangeStreamCaptureMode(self._mode)
        cu.cuCtxPopCurrent()


class Gpu:
    """Its methods need its context to be current, except for those that say otherwise."""

    def __init__(self, ordinal: int) -> None:
        self.ordinal = ordinal
        self._device = call(cu.cuDeviceGet, ordinal)
        self.context = call(cu.cuDevicePrimaryCtxRetain, self._device)
        self.context_handle = int(self.context)
        self.capability = 10 * self._attribute("COMPUTE_CAPABILITY_MAJOR")
        self.capability += self._attribute("COMPUTE_CAPABILITY_MINOR")
        self.shared_limit = self._attribute("MAX_SHARED_MEMORY_PER_BLOCK_OPTIN")
        self._process = os.getpid()
        self._events: list[Any] = []
        self._records: list[int] = []
        with self.current():
            self.transfer_stream = call(cu.cuStreamCreate, int(cu.CUstream_flags.CU_STREAM_NON_BLOCKING))
            """For copies that must not wait for launches."""

    def _attribute(self, name: str) -> int:
        attribute = getattr(cu.CUdevice_attribute, f"CU_DEVICE_ATTRIBUTE_{name}")
        return call(cu.cuDeviceGetAttribute, attribute, self._device)

    def current(self) -> _Current:
        return _Current(self)

    @property
    def is_inherited(self) -> bool:
        """A forked child must leave its parent's resources alone."""
        return os.getpid() != self._process

    @functools.cached_property
    def pool(self) -> Any:
        """Stream-ordered memory. The pool is our own, so that its settings affect no other library."""
        properties = cu.CUmemPoolProps()
        properties.allocType = cu.CUmemAllocationType.CU_MEM_ALLOCATION_TYPE_PINNED
        properties.location.type = cu.CUmemLocationType.CU_MEM_LOCATION_TYPE_DEVICE
        properties.location.id = self.ordinal
        pool, names = call(cu.cuMemPoolCreate, properties), cu.CUmemPool_attribute
        call(
            cu.cuMemPoolSetAttribute,
            pool,
            names.CU_MEMPOOL_ATTR_RELEASE_THRESHOLD,
            cu.cuuint64_t(_KEPT_DEVICE_BYTES),
        )
        # Else an allocation on one stream may wait for a kernel on another.
        call(cu.cuMemPoolSetAttribute, pool, names.CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES, 0)
        return pool

    def new_stream(self) -> int:
        """From any context. The stream is ordered with the default one, so the two may share buffers."""
        with self.current():
            return int(call(cu.cuStreamCreate, 0))

    def destroy_stream(self, stream: int) -> None:
        """From any context."""
        if not self.is_inherited:
            cu.cuStreamDestroy(stream)

    def free(self, address: int, *, wait: bool) -> None:
        """From any context, and from a finalizer: so it fails silently, and waits only if it must."""
        if not sys.is_finalizing() and not self.is_inherited:
            with contextlib.suppress(DeviceError), self.current():
                if wait:
                    call(cu.cuCtxSynchronize)
                call(cu.cuMemFreeAsync, address, self.transfer_stream)

    def record_event(self, stream: int) -> Any:
        try:
            event = self._events.pop()
        except IndexError:
            event = call(cu.cuEventCreate, int(cu.CUevent_flags.CU_EVENT_DISABLE_TIMING))
        call(cu.cuEventRecord, event, stream)
        return event

    def release_event(self, event: Any) -> None:
        self._events.append(event)

    def order(self, producer: int, consumer: int) -> None:
        event = self.record_event(producer)
        call(cu.cuStreamWaitEvent, consumer, event, 0)
        self.release_event(event)

    def take_record(self) -> int:
        """A zeroed panic record. It is in mapped host memory, so reading it takes no copy."""
        try:
            return self._records.pop()
        except IndexError:
            size = _RECORD_STRIDE * _RECORDS_PER_PAGE
            with self.current():
                page = int(call(cu.cuMemHostAlloc, size, _MAPPED))
            ctypes.memset(page, 0, size)
            self._records.extend(range(page + _RECORD_STRIDE, page + size, _RECORD_STRIDE))
            return page

    def release_record(self, record: int) -> None:
        ctypes.memset(record, 0, PANIC_RECORD_SIZE)
        self._records.append(record)

    def read(self, address: int, size: int) -> bytes | None:
        """None if the address is not global memory."""
        data, stream = ctypes.create_string_buffer(size), self.transfer_stream
        failed = cu.cuMemcpyDtoHAsync(ctypes.addressof(data), address, size, stream)[0]
        return None if failed or cu.cuStreamSynchronize(stream)[0] else data.raw

    def reserve_stack(self, size: int) -> None:
        """The limit is the context's, and other code may need more, so it only grows."""
        if size > call(cu.cuCtxGetLimit, cu.CUlimit.CU_LIMIT_STACK_SIZE):
            try:
                call(cu.cuCtxSetLimit, cu.CUlimit.CU_LIMIT_STACK_SIZE, size)
            except DeviceError as error:
                raise DeviceError(
                    f"the GPU cannot give each thread a stack of {size} bytes: {error}"
                ) from None


_gpus: dict[int, Gpu] = {}
_opening = threading.Lock()
os.register_at_fork(after_in_child=_gpus.clear)


def open_gpu(ordinal: int | None) -> Gpu:
    """With no ordinal, the GPU of the caller's context, or else the first."""
    if ordinal not in _gpus:
        initialise()
        if ordinal is None:
            ordinal = int(call(cu.cuCtxGetDevice)) if int(call(cu.cuCtxGetCurrent)) else 0
        with _opening:
            if ordinal not in _gpus:
                _gpus[ordinal] = Gpu(ordinal)
    return _gpus[ordinal]
