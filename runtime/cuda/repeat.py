"""Launches a loaded function in one shape, where that takes nothing but the driver's call."""

from __future__ import annotations

import weakref
from collections.abc import Sequence

from ...signature import Dim3
from .. import jobs
from ..arguments.arrays import Array
from ..device import Entry, Program, Repeat
from . import direct
from .driver import current_streams
from .memory import DeviceMemory
from .module import Function
from .trails import TRAILS
from .work import CudaWork


class CudaRepeat(Repeat):
    def __init__(
        self, program: Program, function: Function, entry: Entry, grid: Dim3, block: Dim3, shared_bytes: int
    ) -> None:
        self.ordinal = function.gpu.ordinal
        # The program leads here, and its module should be retired as soon as the user drops it.
        self._program = weakref.ref(program)
        self._function = function
        self._entry = entry
        self._config = direct.config(grid, block, shared_bytes, entry.signature.contract.cooperative)
        self._current_context, self._is_capturing, self._launch = direct.driver()

    def launch(
        self, stream: int, data: bytes, is_tracked: bool, waits_for_room: bool = False
    ) -> CudaWork | bool:
        function = self._function
        gpu = function.gpu
        try:
            call = function.calls.pop()
        except IndexError:
            call = direct.Call(self._entry.marshaller.new_frame())
        try:
            answer = call.answer
            self._current_context(call.answer_pointer)
            if answer.value != gpu.context_handle:
                return False
            call.config[:] = self._config
            if stream:
                call.stream.value = stream
                answer.value = 0
                if self._is_capturing(call.stream, call.answer_pointer) or answer.value:
                    return False
            if waits_for_room or not is_tracked:
                gpu.make_room_for_untracked(stream)
            if is_tracked:
                record = gpu.take_record() if function.can_panic else 0
            else:
                function.module.has_untracked_launches = True
                record = function.shared_record
            call.data[:] = data
            call.record.value = record
            failed = self._launch(call.config_pointer, function.pointer, call.table, None)
        finally:
            function.calls.append(call)
        if failed:
            # Nothing has run, and the longer way will say why.
            if is_tracked and record:
                gpu.release_record(record, is_clean=True)
            return False
        self._entry.latest = function.origin
        return CudaWork(function, None, record, gpu.record_event(stream)) if is_tracked else True

    def launch_holding(
        self, stream: int, data: bytes, is_tracked: bool, arrays: Sequence[tuple[Array, bool]], others: object
    ) -> CudaWork | bool:
        buffers: list[tuple[DeviceMemory, bool]] = []
        for array, writes in arrays:
            if isinstance(memory := array.storage, DeviceMemory):
                is_shared = memory.exported and (stream or any(current_streams(self.ordinal)))
                if is_shared or memory.would_race(stream, writes):
                    return False
                buffers.append((memory, writes))
        work = self.launch(stream, data, True, not is_tracked)
        if type(work) is not CudaWork:
            return False
        TRAILS.add(self.ordinal, stream, (work, is_tracked, arrays, (others, self._program())))
        jobs.note_launch()
        for memory, writes in buffers:
            memory.note_use(stream, writes, work)
        return work if is_tracked else True
