"""The `cuda` device: chooses the GPU and the stream, orders a launch after its producers, and follows it."""

from __future__ import annotations

import contextlib
import functools
import threading
import weakref

import numpy as np

from ...errors import DeviceError, Error, LaunchError
from ...facts import Specialization
from ...signature import Dim3
from .. import jobs
from ..arguments.arrays import HOST, TORCH_STREAM, torch_stream_getter
from ..arguments.known_valid import validated
from ..arguments.packet import Region, address_of
from ..build import Build
from ..device import Ended, Entry, Packet, Program, Repeat, Settings, Work, place_of
from ..variants import Variants
from . import graphs
from .discovery import ANY_GPU, require_gpu
from .driver import cu, current_streams, is_capturing
from .gpu import Gpu, open_gpu
from .memory import DeviceMemory
from .module import Function, Module, retire, unload_if_many_are_retired
from .repeat import CudaRepeat
from .staging import Staging, as_staged, to_be_staged
from .trails import TRAILS
from .work import CudaWork

_current_context = cu.cuCtxGetCurrent
_capture_status = cu.cuStreamIsCapturing
_NOT_CAPTURING = (cu.CUresult.CUDA_SUCCESS, cu.CUstreamCaptureStatus.CU_STREAM_CAPTURE_STATUS_NONE)


class CudaProgram(Program):
    """Nothing here starts the driver before the first launch. Each GPU then gets its own copy of the module."""

    def __init__(self, build: Build, ordinal: int | None, stack_bytes: int | None) -> None:
        self.name = "cuda" if ordinal is None else f"cuda:{ordinal}"
        self.interface = build.check_for_gpu(build.options.arch)
        self._build = build
        self._ordinal = ordinal
        self._stack_bytes = stack_bytes
        self._statics: dict[str, bytes] = {}
        self._modules: dict[int, Module] = {}
        self._variants: dict[tuple[Entry, int], Variants[Function]] = {}
        self._functions: dict[tuple[Entry, int, Specialization | None], Function] = {}
        self._loading = threading.Lock()
        weakref.finalize(self, retire, self._modules).atexit = False

    def _shortcut(
        self, entry: Entry, grid: Dim3, block: Dim3, settings: Settings, data: bytes, regions: list[Region]
    ) -> tuple[Function, int] | None:
        """The function and the stream, if a launch needs nothing but the driver's one call."""
        if not regions or settings.epilogue or settings.background:
            return None
        ordinal = regions[0].gpu
        for region in regions:
            if region.stream != TORCH_STREAM or region.gpu != ordinal or region.validate:
                return None
        variants = self._variants.get((entry, ordinal))
        function = variants and variants.find(grid, block, data)
        if function is None or int(_current_context()[1] or 0) != function.gpu.context_handle:
            return None
        stream = torch_stream_getter()(ordinal)
        if settings.stream is not None and settings.stream != stream:
            return None
        # If asking fails, the longer way reports it.
        return None if stream and _capture_status(stream) != _NOT_CAPTURING else (function, stream)

    def enqueue_untracked(
        self, entry: Entry, grid: Dim3, block: Dim3, settings: Settings, data: bytes, regions: list[Region]
    ) -> bool:
        # PyTorch reuses a freed tensor's memory only in the order of its stream, so on that stream
        # nothing need be kept alive.
        if not (found := self._shortcut(entry, grid, block, settings, data, regions)):
            return False
        function, stream = found
        function.gpu.make_room_for_untracked(stream)
        function.module.has_untracked_launches = True
        function.launch(grid, block, settings.shared_bytes, stream, data, function.shared_record)
        return True

    def start_plain(
        self, entry: Entry, grid: Dim3, block: Dim3, settings: Settings, data: bytes, regions: list[Region]
    ) -> Work | None:
        if not (found := self._shortcut(entry, grid, block, settings, data, regions)):
            return None
        function, stream = found
        gpu = function.gpu
        record = gpu.take_record() if function.can_panic else 0
        try:
            function.launch(grid, block, settings.shared_bytes, stream, data, record)
        except Error:
            if record:
                gpu.release_record(record, is_clean=True)
            raise
        return CudaWork(function, None, record, gpu.record_event(stream))

    def repeat(
        self, entry: Entry, grid: Dim3, block: Dim3, settings: Settings, regions: list[Region]
    ) -> Repeat | None:
        ordinal = regions[0].gpu if regions else open_gpu(self._ordinal).ordinal
        if any(region.gpu != ordinal or region.validate for region in regions):
            return None
        variants = self._variants.get((entry, ordinal))
        shape = grid, block, settings.shared_bytes
        return variants and CudaRepeat(self, open_gpu(ordinal), variants, entry, shape)

    def submit(self, packet: Packet, blocking: bool) -> Work:
        settings, regions = packet.settings, packet.regions
        if not self._modules:
            require_gpu(self._ordinal)
        gpu = open_gpu(self._choose_gpu(packet))
        streams = (
            torch_stream_getter()(one.gpu) if one.stream == TORCH_STREAM else one.stream for one in regions
        )
        producers = [stream for stream in dict.fromkeys(streams) if stream is not None]
        stream = settings.stream if settings.stream is not None else producers[0] if producers else 0
        on_host = to_be_staged(regions)
        jobs.order_after_pending(on_host, None)
        with gpu.current():
            capturing = [one for one in dict.fromkeys([stream, *producers]) if is_capturing(one)]
            function = self._function_for(packet, on_host, gpu, bool(capturing))
            function.require_fit(packet.block, settings.shared_bytes)
            if capturing:
                return _capture(function, packet, stream if settings.stream else capturing[0], capturing)
            work = self._launch_in_order(function, packet, stream, producers, on_host)
        work.host_regions = [region for region in on_host if region.role.writable]
        return work

    def _launch_in_order(
        self, function: Function, packet: Packet, stream: int, producers: list[int], on_host: list[Region]
    ) -> Work:
        """To each array's own stream, the launch looks as if it had been made there."""
        gpu, buffers = function.gpu, _buffers_among(packet.regions)
        if any(memory.exported for memory, _ in buffers) and not gpu.is_seen_capturing():
            producers = list(dict.fromkeys([*producers, 0, *current_streams(gpu.ordinal)]))
        others = [producer for producer in producers if producer != stream]
        with validated(packet.regions, functools.partial(_read_back_and_validate, gpu, producers)):
            for other in others:
                gpu.order(other, stream)
            for memory, writes in buffers:
                memory.order_before(stream, writes)
            work = self._launch(function, packet, stream, Staging(gpu, stream, on_host) if on_host else None)
            for memory, writes in buffers:
                memory.note_use(stream, writes, work)
        for other in others:
            work.precede(other)
        return work

    def _launch(self, function: Function, packet: Packet, stream: int, staging: Staging | None) -> CudaWork:
        gpu = function.gpu
        record = gpu.take_record() if function.can_panic else 0
        try:
            data = staging.copy_in(packet.data) if staging else packet.data
            function.launch(packet.grid, packet.block, packet.settings.shared_bytes, stream, data, record)
            if staging:
                staging.queue_copy_out()
            return CudaWork(function, staging, record, gpu.record_event(stream))
        except BaseException:
            # No handle will own these, and they may go only once the stream is past them.
            with contextlib.suppress(DeviceError):
                if staging:
                    staging.discard_outputs()
                jobs.adopt_remains(
                    CudaWork(function, staging, record, gpu.record_event(stream)), (self, packet)
                )
            raise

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

    def _function_for(self, packet: Packet, on_host: list[Region], gpu: Gpu, capturing: bool) -> Function:
        entry = packet.entry

        def load_variant(variant: Specialization) -> tuple[Function, str] | None:
            arch = self._build.arch_for(gpu.capability)
            if not self._build.has_gpu_variant(arch, variant):
                return None
            function = self._load(entry, variant, gpu, capturing)
            tests = self._build.gpu_code(arch, variant).interface.launch_tests
            return (function, tests) if function.takes(packet.block) else None

        variants = self._variants.get((entry, gpu.ordinal)) or self._new_variants(entry, gpu, capturing)
        data = as_staged(packet.data, on_host) if on_host else packet.data
        return variants.resolve(
            packet.grid,
            packet.block,
            data,
            load_variant,
            lambda: self._load(entry, None, gpu, capturing),
            _is_busy,
        )

    def _new_variants(self, entry: Entry, gpu: Gpu, capturing: bool) -> Variants[Function]:
        plan = self._build.plan("cuda", self._build.arch_for(gpu.capability))
        if plan.may_wait_for_host:
            # Loading waits for running kernels, and one of those may be waiting for this launch. So a kernel's
            # first launch loads all that it will ever need.
            self._load(entry, None, gpu, capturing)
        return self._variants.setdefault((entry, gpu.ordinal), Variants(entry, plan))

    def _load(self, entry: Entry, variant: Specialization | None, gpu: Gpu, capturing: bool) -> Function:
        if function := self._functions.get((entry, gpu.ordinal, variant)):
            return function
        image = self._build.image_for(gpu.capability, variant)
        if gpu.ordinal not in self._modules and not capturing:
            unload_if_many_are_retired(gpu)
        return gpu.call_aside(lambda: self._load_now(entry, variant, gpu, image))

    def _load_now(self, entry: Entry, variant: Specialization | None, gpu: Gpu, image: bytes) -> Function:
        ordinal = gpu.ordinal
        with self._loading:
            if ordinal not in self._modules:
                if self._stack_bytes:
                    gpu.reserve_stack(self._stack_bytes)
                self._modules[ordinal] = Module(gpu, self._build.arch_for(gpu.capability), self.interface)
            module = self._modules[ordinal]
            if variant not in module.images:
                module.load(variant, image, self._statics)
            if (entry, ordinal, variant) not in self._functions:
                relocated = self._build.gpu_code(module.arch, variant).relocated_shared(
                    entry.signature.symbol
                )
                self._functions[entry, ordinal, variant] = Function(module, entry, variant, relocated)
            return self._functions[entry, ordinal, variant]

    def write_static(self, symbol: str, data: bytes) -> None:
        with self._loading:
            self._statics[symbol] = data
            for module in self._modules.values():
                with module.gpu.current():
                    module.write_static(symbol, data)


def _is_busy() -> bool:
    return any(
        isinstance(work, CudaWork) and not work.wait(0)
        for work in (*jobs.pending_works(), *TRAILS.newest_works())
    )


def _buffers_among(regions: list[Region]) -> list[tuple[DeviceMemory, bool]]:
    """Each with whether it is written."""
    return [(one.storage, one.role.writable) for one in regions if isinstance(one.storage, DeviceMemory)]


def _capture(function: Function, packet: Packet, stream: int, capturing: list[int]) -> Work:
    """Nothing runs until the graph is replayed. If only the arrays' stream is capturing, the launch's joins it."""
    settings, gpu = packet.settings, function.gpu
    if packet.has_handle or settings.epilogue or settings.background:
        raise LaunchError(
            f"`{packet.entry.signature.name}`: the stream is capturing a graph, so nothing can wait for "
            "this launch; use `enqueue`, with no epilogue or background work"
        )
    for region in packet.regions:
        if (region.copied and region.start < region.end) or region.validate:
            reason = "a graph cannot copy an array from the host, nor check its values"
            raise packet.entry.marshaller.refuse(region.role.argument, reason)
    graph = graphs.captured_by(capturing[0])
    # As for its own operators, PyTorch's tensors are the user's to keep, and their memory the graph's to reuse.
    graph.hold(one.owner for one in packet.regions if one.stream != TORCH_STREAM)
    for memory, _ in _buffers_among(packet.regions):
        memory.export()
    function.module.graphs.add(graph)
    function.module.has_untracked_launches = True
    others = [other for other in capturing if other != stream]
    for other in others:
        gpu.order(other, stream)
    function.launch(
        packet.grid, packet.block, settings.shared_bytes, stream, packet.data, function.shared_record
    )
    for other in others:
        gpu.order(stream, other)
    return Ended()


def _gpu_of_stream(stream: object) -> int | None:
    """Our streams and PyTorch's name their device."""
    kind, _, ordinal = str(getattr(stream, "device", "")).partition(":")
    return int(ordinal) if kind == "cuda" and ordinal.isdigit() else None


def _read_back_and_validate(gpu: Gpu, producers: list[int], region: Region) -> None:
    """Only the host can check for invalid values."""
    assert region.validate
    jobs.wait_for_users_of(region.owner)
    for producer in producers:
        gpu.wait_for_stream(producer)
    contents = np.empty(region.end - region.start, np.uint8)
    gpu.transfer(cu.cuMemcpyDtoHAsync, address_of(contents), region.start, contents.size)
    region.validate(contents)
