"""One GPU: its primary context, and the pools that keep allocation off the path of a launch."""

from __future__ import annotations

import collections
import contextlib
import ctypes
import functools
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from ...errors import DeviceError, Error, LaunchError
from ...signature import PANIC_RECORD_SIZE, PANIC_RECORD_STRIDE
from .. import exiting, jobs, waiting
from .driver import call, cu, current_streams, failure, initialise, is_capturing

_T = TypeVar("_T")

_RECORDS_PER_PAGE = 1024
_KEPT_DEVICE_BYTES = 1 << 30
_MOST_RETIRED_BYTES = 64 << 20
_LAUNCHES_IN_BATCH = 128
_BATCHES_AHEAD = 4
"""The driver queues about 1,000 launches for a stream. Then it blocks, and Ctrl-C cannot end that."""
_SPIN_SECONDS = 0.001
_NAP_SECONDS = 0.00005
_FIRST_DRIVER_WITH_CONTEXT_EVENTS = 12050
NOT_READY = cu.CUresult.CUDA_ERROR_NOT_READY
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


def poll(event: Any, seconds: float) -> Any:
    """An event's status, after waiting for at most that long. This needs no context to be current."""
    mode = cu.cuThreadExchangeStreamCaptureMode(_RELAXED)[1]
    try:
        query, started = cu.cuEventQuery, time.perf_counter()
        while (status := query(event)[0]) is NOT_READY and (
            waited := time.perf_counter() - started
        ) < seconds:
            if waited > _SPIN_SECONDS:
                time.sleep(_NAP_SECONDS)
        # The driver writes what kernels have printed only in a call that may wait. This one returns at once.
        return status or cu.cuEventSynchronize(event)[0]
    finally:
        if mode is not None:
            cu.cuThreadExchangeStreamCaptureMode(mode)


class _Backlog:
    """One thread's launches on one stream, of those that have no job."""

    def __init__(self) -> None:
        self.room = 0
        """How many more belong to the latest batch."""
        self.batch_starts: collections.deque[Any] = collections.deque()


class _Backlogs(threading.local):
    def __init__(self) -> None:
        self.by_stream: collections.defaultdict[int, _Backlog] = collections.defaultdict(_Backlog)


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
        self.backlogs = _Backlogs()
        self.calls_aside: list[object] = []
        """Those that have not returned. While one waits for a kernel, the driver may block every other call."""
        self._retired: collections.deque[tuple[int, int]] = collections.deque()
        """The address and size of memory that was dropped while another library may have had work queued on it."""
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

    def allocate(self, size: int) -> int:
        """Memory that is ready for the transfer stream."""
        if sum(size for _, size in list(self._retired)) > _MOST_RETIRED_BYTES:
            self.free_retired()
        return int(call(cu.cuMemAllocFromPoolAsync, size, self.pool, self.transfer_stream))

    def free(self, address: int) -> None:
        """Idle memory. From any context, and from a finalizer: so it fails silently, and never waits."""
        if not sys.is_finalizing() and not self.is_inherited:
            with contextlib.suppress(DeviceError), self.current():
                call(cu.cuMemFreeAsync, address, self.transfer_stream)

    def retire(self, address: int, size: int) -> None:
        """Free memory that may be in use, later: waiting in a finalizer would break any thread's graph capture."""
        self._retired.append((address, size))

    def free_retired(self, patience: float | None = None) -> None:
        if self._retired and not self.is_seen_capturing():
            self.wait_for_all(patience)

    def is_seen_capturing(self) -> bool:
        """The driver cannot say whether any stream captures a graph, so this asks about the likely ones."""
        return any(map(is_capturing, current_streams(self.ordinal)))

    def _take_event(self) -> Any:
        try:
            return self._events.pop()
        except IndexError:
            return call(cu.cuEventCreate, int(cu.CUevent_flags.CU_EVENT_DISABLE_TIMING))

    def record_event(self, stream: int) -> Any:
        event = self._take_event()
        if status := cu.cuEventRecord(event, stream)[0]:
            raise failure(status, "cuEventRecord")
        return event

    def release_event(self, event: Any) -> None:
        self._events.append(event)

    def order(self, producer: int, consumer: int) -> None:
        event = self.record_event(producer)
        call(cu.cuStreamWaitEvent, consumer, event, 0)
        self.release_event(event)

    def _wait_for_event(self, event: Any, patience: float | None = None) -> bool:
        if patience is None:
            waiting.wait(lambda seconds: poll(event, seconds) is not NOT_READY)
        if (status := poll(event, patience or 0)) and status is not NOT_READY:
            raise failure(status, "waiting for the GPU")
        return not status

    def wait_for_stream(self, stream: int) -> None:
        event = self.record_event(stream)
        self._wait_for_event(event)
        self.release_event(event)

    def wait_for_all(self, patience: float | None = None) -> bool:
        """Wait for the work of every stream and library. Gives False if that takes more than `patience` seconds."""
        if self.is_seen_capturing():
            raise LaunchError("a stream is capturing a graph, so nothing can wait for the whole GPU")
        retired: list[tuple[int, int]] = []
        with contextlib.suppress(IndexError):
            while True:
                retired.append(self._retired.popleft())
        try:
            if not self._wait_for_context(patience):
                return False
            while retired:
                self.free(retired.pop()[0])
            return True
        finally:
            self._retired.extend(retired)

    def _wait_for_context(self, patience: float | None) -> bool:
        if call(cu.cuDriverGetVersion) < _FIRST_DRIVER_WITH_CONTEXT_EVENTS:
            if patience is None:
                self.call_aside(lambda: call(cu.cuCtxSynchronize))
            return patience is None
        event = self._take_event()
        call(cu.cuCtxRecordEvent, self.context, event)
        has_ended = self._wait_for_event(event, patience)
        self.release_event(event)
        return has_ended

    def call_aside(self, function: Callable[[], _T]) -> _T:
        """From any context. It is for calls in which the driver may wait for kernels, deaf to Ctrl-C."""

        def in_context() -> _T:
            self.calls_aside.append(function)
            try:
                with self.current():
                    return function()
            finally:
                self.calls_aside.remove(function)

        return waiting.call_aside(in_context)

    def make_room_for_untracked(self, stream: int) -> None:
        backlog = self.backlogs.by_stream[stream]
        if not backlog.room:
            jobs.note_untracked_launches()
            if len(backlog.batch_starts) > _BATCHES_AHEAD:
                self._wait_for_event(backlog.batch_starts[0])
                self.release_event(backlog.batch_starts.popleft())
            backlog.batch_starts.append(self.record_event(stream))
            backlog.room = _LAUNCHES_IN_BATCH
        backlog.room -= 1

    def transfer(self, function: Any, target: int, source: int, size: int) -> None:
        """Copy to or from the host's ordinary memory, beside any launches. The driver blocks for each piece."""
        for offset, count in waiting.pieces(size):
            call(function, target + offset, source + offset, count, self.transfer_stream)
        call(cu.cuStreamSynchronize, self.transfer_stream)

    def take_record(self) -> int:
        """A zeroed panic record. It is in mapped host memory, so reading it takes no copy."""
        try:
            return self._records.pop()
        except IndexError:
            size = PANIC_RECORD_STRIDE * _RECORDS_PER_PAGE
            with self.current():
                page = int(call(cu.cuMemHostAlloc, size, _MAPPED))
            ctypes.memset(page, 0, size)
            self._records.extend(range(page + PANIC_RECORD_STRIDE, page + size, PANIC_RECORD_STRIDE))
            return page

    def release_record(self, record: int, *, is_clean: bool) -> None:
        if not is_clean:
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


def opened_gpus() -> list[Gpu]:
    return list(_gpus.values())


def _is_idle(gpu: Gpu) -> bool:
    with gpu.current():
        return gpu.wait_for_all(waiting.SLICE_SECONDS)


def _leave_running_kernels() -> None:
    """CUDA's runtime, which PyTorch and CuPy load, would wait for them in its exit handler."""
    for gpu in opened_gpus():
        with contextlib.suppress(Error):
            if gpu.calls_aside or not _is_idle(gpu):
                exiting.skip_native_exit_handlers()


jobs.on_giving_up.append(_leave_running_kernels)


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
