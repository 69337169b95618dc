"""A module on one GPU, and the launch of its functions."""

from __future__ import annotations

import ctypes
import math
import os
import threading
from typing import Any

from ...errors import DeviceError, KernelPanic, LaunchError
from ...signature import PANIC_RECORD_SIZE, Dim3, ModuleInterface
from .. import jobs
from ..arguments.packet import Frame
from ..device import Entry
from ..geometry import require_shared_fits
from ..panics import decode_panic
from .driver import call, cu, failure
from .gpu import Gpu

_PORTABLE_CLUSTER_SIZE = 8
_MOST_RETIRED = 32
_SHAPE_REFUSED = {1, 701, 720, 912}
"""An invalid value, too many resources, too large a cooperative launch, an invalid cluster."""


class Function:
    def __init__(self, module: Module, entry: Entry) -> None:
        signature, contract = entry.signature, entry.signature.contract
        if module.gpu.capability < contract.min_compute_capability:
            needed, found = contract.min_compute_capability, module.gpu.capability
            raise LaunchError(
                f"`{signature.name}` needs a GPU of sm_{needed} or later, and this is sm_{found}"
            )
        self.module = module
        self.gpu = module.gpu
        self._name = signature.name
        self._handle = call(cu.cuModuleGetFunction, module.handle, signature.symbol.encode())
        self._max_threads = self._get("MAX_THREADS_PER_BLOCK")
        self._max_dynamic_shared = self._get("MAX_DYNAMIC_SHARED_SIZE_BYTES")
        if math.prod(contract.cluster or ()) > _PORTABLE_CLUSTER_SIZE:
            self._set("NON_PORTABLE_CLUSTER_SIZE_ALLOWED", 1)
        self._cooperative = contract.cooperative
        self._new_frame = entry.marshaller.new_frame
        self._frames: list[Frame] = []
        self.can_panic = signature.can_panic
        self.shared_record = self.gpu.take_record() if signature.can_panic else 0
        """Serves every launch that has no job, and so every replay of a graph."""

    def _get(self, name: str) -> int:
        return call(
            cu.cuFuncGetAttribute, getattr(cu.CUfunction_attribute, f"CU_FUNC_ATTRIBUTE_{name}"), self._handle
        )

    def _set(self, name: str, value: int) -> None:
        call(
            cu.cuFuncSetAttribute,
            self._handle,
            getattr(cu.CUfunction_attribute, f"CU_FUNC_ATTRIBUTE_{name}"),
            value,
        )

    def require_fit(self, block: Dim3, shared_bytes: int) -> None:
        if (threads := math.prod(block)) > self._max_threads:
            raise LaunchError(
                f"`{self._name}`: a block of {threads} threads is beyond the device's limit of {self._max_threads}, "
                f"at {self._get('NUM_REGS')} registers a thread; #[launch_bounds] makes it use fewer"
            )
        if shared_bytes > self._max_dynamic_shared:
            static = self._get("SHARED_SIZE_BYTES")
            require_shared_fits(self._name, shared_bytes, static, self.gpu.shared_limit)
            self._set("MAX_DYNAMIC_SHARED_SIZE_BYTES", self.gpu.shared_limit - static)
            self._max_dynamic_shared = self.gpu.shared_limit - static

    def launch(
        self, grid: Dim3, block: Dim3, shared_bytes: int, stream: int, data: bytes, record: int
    ) -> None:
        (gx, gy, gz), (bx, by, bz) = grid, block
        if shared_bytes > self._max_dynamic_shared or bx * by * bz > self._max_threads:
            self.require_fit(block, shared_bytes)
        # The driver reads the frame without the GIL, so each thread that is here needs its own.
        try:
            frame = self._frames.pop()
        except IndexError:
            frame = self._new_frame()
        frame.data[:] = data
        frame.panic_record.value = record
        if self._cooperative:
            (status,) = cu.cuLaunchCooperativeKernel(
                self._handle, gx, gy, gz, bx, by, bz, shared_bytes, stream, frame.table
            )
        else:
            (status,) = cu.cuLaunchKernel(
                self._handle, gx, gy, gz, bx, by, bz, shared_bytes, stream, frame.table, 0
            )
        self._frames.append(frame)
        if status:
            error = failure(status, f"launching `{self._name}` with grid {grid} and block {block}")
            raise LaunchError(str(error)) if int(status) in _SHAPE_REFUSED else error


class Module:
    """Its methods need the GPU's context to be current."""

    def __init__(self, gpu: Gpu, image: bytes, interface: ModuleInterface) -> None:
        self.gpu = gpu
        self.handle = call(cu.cuModuleLoadData, image)
        self._interface = interface
        self.functions: list[Function] = []
        self.has_untracked_launches = False
        self.captured: dict[int, object] | None = None
        """Once a graph holds a launch, its arguments. A graph can be replayed at any time, so nothing is freed."""
        self.retired = False
        with _lock:
            _modules.append(self)

    def function(self, entry: Entry) -> Function:
        self.functions.append(function := Function(self, entry))
        return function

    def write_static(self, symbol: str, data: bytes) -> None:
        status, address, _ = cu.cuModuleGetGlobal(self.handle, symbol.encode())
        # A static that no kernel reads may have been left out.
        if data and status != cu.CUresult.CUDA_ERROR_NOT_FOUND:
            if status:
                raise failure(status, "cuModuleGetGlobal")
            call(cu.cuMemcpyHtoDAsync, address, data, len(data), self.gpu.transfer_stream)
            call(cu.cuStreamSynchronize, self.gpu.transfer_stream)

    def panic_in(self, record: int) -> KernelPanic | None:
        if not ctypes.c_uint32.from_address(record).value:
            return None
        return decode_panic(
            ctypes.string_at(record, PANIC_RECORD_SIZE), self._interface.panic_sites, self.gpu.read
        )

    def report_untracked_panics(self) -> None:
        for function in self.functions:
            if function.shared_record and (panic := self.panic_in(function.shared_record)):
                ctypes.memset(function.shared_record, 0, PANIC_RECORD_SIZE)
                jobs.report(panic)

    def unload(self) -> None:
        for function in self.functions:
            if function.shared_record:
                self.gpu.release_record(function.shared_record)
        self.functions.clear()
        cu.cuModuleUnload(self.handle)


_modules: list[Module] = []
_lock = threading.RLock()


def _collect() -> None:
    """Wait for launches that have no job, report their panics, and unload modules that nothing can launch."""
    with _lock:
        for gpu in {module.gpu for module in _modules}:
            modules = [module for module in _modules if module.gpu is gpu]
            retired = [module for module in modules if module.retired and module.captured is None]
            untracked = [module for module in modules if module.has_untracked_launches]
            for module in untracked:
                module.has_untracked_launches = module.captured is not None
            _modules[:] = [module for module in _modules if module not in retired]
            if untracked or retired:
                _collect_on(gpu, untracked, retired)


def _collect_on(gpu: Gpu, untracked: list[Module], retired: list[Module]) -> None:
    try:
        with gpu.current():
            call(cu.cuCtxSynchronize)
            for module in untracked:
                module.report_untracked_panics()
            for module in retired:
                module.unload()
    except DeviceError as error:
        if untracked:
            jobs.report(error)


def unload_if_many_are_retired() -> None:
    """Unloading waits for the GPU, so it happens in batches, or in `synchronize`."""
    if sum(module.retired and module.captured is None for module in _modules) >= _MOST_RETIRED:
        _collect()


def retire(modules: dict[Any, Module]) -> None:
    for module in modules.values():
        module.retired = True


jobs.on_synchronize(_collect)
os.register_at_fork(after_in_child=_modules.clear)
