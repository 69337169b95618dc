"""The `cuda` device: chooses the GPU and the stream, orders a launch after its producers, and follows it."""

from __future__ import annotations

import sys
import threading
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from ...errors import LaunchError
from ...signature import Dim3, ModuleInterface
from .. import jobs
from ..arguments.arrays import HOST, TORCH_STREAM
from ..arguments.packet import Region, address_of
from ..device import Entry, Packet, Program, Settings, Work, place_of
from .discovery import ANY_GPU, require_gpu
from .driver import call, cu, is_capturing
from .gpu import open_gpu
from .module import Function, Module, retire, unload_if_many_are_retired
from .staging import Staging

_current_context = cu.cuCtxGetCurrent


def _torch_stream(ordinal: int) -> int:
    return sys.modules["torch"]._C._cuda_getCurrentRawStream(ordinal)


class _CudaWork(Work):
    def __init__(self, function: Function, staging: Staging | None, record: int, event: Any) -> None:
        self._function = function
        self._staging = staging
        self._record = record
        self._event = event

    def is_ready(self) -> bool:
        with self._function.gpu.current():
            return cu.cuEventQuery(self._event)[0] != cu.CUresult.CUDA_ERROR_NOT_READY

    def finish(self) -> None:
        gpu, staging = self._function.gpu, self._staging
        with gpu.current():
            call(cu.cuEventSynchronize, self._event)
            panic = self._function.module.panic_in(self._record) if self._record else None
            if staging:
                staging.copy_back()
                staging.release()
        event, record, self._event, self._record = self._event, self._record, None, 0
        gpu.release_event(event)
        if record:
            gpu.release_record(record)
        if panic:
            raise panic


class _Captured(Work):
    """Nothing runs until the graph is replayed."""

    def is_ready(self) -> bool:
        return True

    def finish(self) -> None:
        pass


class CudaProgram(Program):
    """Nothing here starts the driver before the first launch. Each GPU then gets its own copy of the module."""

    def __init__(
        self,
        image_for: Callable[[int], bytes],
        interface: ModuleInterface,
        ordinal: int | None,
        stack_bytes: int | None,
    ) -> None:
        self.name = "cuda" if ordinal is None else f"cuda:{ordinal}"
        self.interface = interface
        self._image_for = image_for
        self._ordinal = ordinal
        self._stack_bytes = stack_bytes
        self._statics: dict[str, bytes] = {}
        self._modules: dict[int, Module] = {}
        self._functions: dict[tuple[Entry, int], Function] = {}
        self._loading = threading.Lock()
        weakref.finalize(self, retire, self._modules).atexit = False

    def _shortcut(
        self, entry: Entry, settings: Settings, regions: list[Region]
    ) -> tuple[Function, int] | None:
        """The function and the stream, if a launch needs no loading, copying, ordering or change of context."""
        if not regions:
            return None
        ordinal = regions[0].gpu
        for region in regions:
            if region.stream != TORCH_STREAM or region.gpu != ordinal or region.validate:
                return None
        function = self._functions.get((entry, ordinal))
        if function is None or int(_current_context()[1] or 0) != function.gpu.context_handle:
            return None
        stream = _torch_stream(ordinal)
        return (function, stream) if settings.stream in (None, stream) else None

    def enqueue_untracked(
        self, entry: Entry, grid: Dim3, block: Dim3, settings: Settings, data: bytes, regions: list[Region]
    ) -> bool:
        # PyTorch reuses a freed tensor's memory only in the order of its stream, so on that stream
        # nothing need be kept alive.
        if (
            settings.epilogue
            or settings.background
            or not (found := self._shortcut(entry, settings, regions))
        ):
            return False
        function, stream = found
        module = function.module
        if stream and module.captured is None and is_capturing(stream):
            module.captured = {}
        function.launch(grid, block, settings.shared_bytes, stream, data, function.shared_record)
        module.has_untracked_launches = True
        return True

    def submit(self, packet: Packet, *, blocking: bool) -> Work:
        entry, settings, regions = packet.entry, packet.settings, packet.regions
        if (found := self._shortcut(entry, settings, regions)) and not is_capturing(found[1]):
            return _launch(found[0], packet, found[1], None)
        if not self._modules:
            require_gpu(self._ordinal)
        gpu = open_gpu(self._choose_gpu(packet))
        streams = (_torch_stream(one.gpu) if one.stream == TORCH_STREAM else one.stream for one in regions)
        producers = [stream for stream in dict.fromkeys(streams) if stream is not None]
        stream = settings.stream if settings.stream is not None else producers[0] if producers else 0
        on_host = [region for region in regions if region.gpu == HOST and region.start < region.end]
        jobs.order_after_pending(on_host, None)
        with gpu.current():
            capturing = is_capturing(stream)
            function = self._functions.get((entry, gpu.ordinal)) or self._load(entry, gpu.ordinal, capturing)
            function.require_fit(packet.block, settings.shared_bytes)
            if capturing:
                return self._capture(function, packet, stream)
            _validate_contents(function, packet, producers)
            for producer in producers:
                if producer != stream:
                    gpu.order(producer, stream)
            work = _launch(function, packet, stream, Staging(gpu, stream, on_host) if on_host else None)
        work.host_regions = [region for region in on_host if region.role.writable]
        return work

    def _choose_gpu(self, packet: Packet) -> int | None:
        ordinal, decided_by = self._ordinal, f"the kernel runs on {self.name}"
        for region in packet.regions:
            if region.gpu == ANY_GPU or region.copied or region.gpu == ordinal:
                continue
            if region.gpu == HOST or ordinal is not None:
                reason = f"the array is on {place_of(region)}, and {decided_by}"
                raise packet.entry.marshaller.refuse(region.role.argument, reason)
            ordinal, decided_by = region.gpu, f"`{region.role.argument}` is on {place_of(region)}"
        of_stream = _gpu_of_stream(packet.settings.stream_owner)
        if of_stream is not None and ordinal not in (None, of_stream):
            raise LaunchError(
                f"`{packet.entry.signature.name}`: the stream is on cuda:{of_stream}, and {decided_by}"
            )
        return of_stream if ordinal is None else ordinal

    def _load(self, entry: Entry, ordinal: int, capturing: bool) -> Function:
        with self._loading:
            if ordinal not in self._modules:
                gpu = open_gpu(ordinal)
                if not capturing:
                    unload_if_many_are_retired()
                if self._stack_bytes:
                    gpu.reserve_stack(self._stack_bytes)
                module = Module(gpu, self._image_for(gpu.capability), self.interface)
                self._modules[ordinal] = module
                for symbol, data in self._statics.items():
                    module.write_static(symbol, data)
            if (entry, ordinal) not in self._functions:
                self._functions[entry, ordinal] = self._modules[ordinal].function(entry)
            return self._functions[entry, ordinal]

    def _capture(self, function: Function, packet: Packet, stream: int) -> Work:
        settings, module = packet.settings, function.module
        if packet.has_handle or settings.epilogue or settings.background:
            raise LaunchError(
                f"`{packet.entry.signature.name}`: the stream is capturing a graph, so nothing can wait for "
                "this launch; use `enqueue`, with no epilogue or background work"
            )
        for region in packet.regions:
            if (region.copied and region.start < region.end) or region.validate:
                reason = "a graph cannot copy an array from the host, nor check its values"
                raise packet.entry.marshaller.refuse(region.role.argument, reason)
        if module.captured is None:
            module.captured = {}
        module.captured |= {id(one.owner): one.owner for one in packet.regions if one.stream != TORCH_STREAM}
        function.launch(
            packet.grid, packet.block, settings.shared_bytes, stream, packet.data, function.shared_record
        )
        module.has_untracked_launches = True
        return _Captured()

    def write_static(self, symbol: str, data: bytes) -> None:
        with self._loading:
            self._statics[symbol] = data
            for module in self._modules.values():
                with module.gpu.current():
                    module.write_static(symbol, data)


def _launch(function: Function, packet: Packet, stream: int, staging: Staging | None) -> Work:
    gpu = function.gpu
    record = gpu.take_record() if function.can_panic else 0
    try:
        data = staging.copy_in(packet.data) if staging else packet.data
        function.launch(packet.grid, packet.block, packet.settings.shared_bytes, stream, data, record)
        if staging:
            staging.queue_copy_out()
        return _CudaWork(function, staging, record, gpu.record_event(stream))
    except BaseException:
        # No handle will own these, so they may go only once the stream is past them.
        cu.cuStreamSynchronize(stream)
        if staging:
            staging.release()
        if record:
            gpu.release_record(record)
        raise


def _gpu_of_stream(stream: object) -> int | None:
    """Our streams and PyTorch's name their device."""
    kind, _, ordinal = str(getattr(stream, "device", "")).partition(":")
    return int(ordinal) if kind == "cuda" and ordinal.isdigit() else None


def _validate_contents(function: Function, packet: Packet, producers: list[int]) -> None:
    """Only the host can check for invalid values, so such arrays are read back first."""
    for region in packet.regions:
        if region.validate:
            jobs.wait_for_users_of(region.owner)
            for producer in producers:
                call(cu.cuStreamSynchronize, producer)
            contents, stream = np.empty(region.end - region.start, np.uint8), function.gpu.transfer_stream
            call(cu.cuMemcpyDtoHAsync, address_of(contents), region.start, contents.size, stream)
            call(cu.cuStreamSynchronize, stream)
            region.validate(contents)
