"""A launch that a GPU has accepted."""

from __future__ import annotations

from typing import Any

from ..device import Work
from .driver import call, cu, failure
from .gpu import NOT_READY, poll
from .module import Function, is_filled
from .staging import Staging

_SUCCESS = cu.CUresult.CUDA_SUCCESS


class CudaWork(Work):
    def __init__(self, function: Function, staging: Staging | None, record: int, event: Any) -> None:
        self._function = function
        self._staging = staging
        self._record = record
        self._event = event
        self._status: Any = NOT_READY

    def precede(self, stream: int) -> None:
        if (event := self._event) is not None:
            call(cu.cuStreamWaitEvent, stream, event, 0)

    @property
    def is_over(self) -> bool:
        return self._status is not NOT_READY

    def has_succeeded(self) -> bool:
        """As far as the driver knows, which is nothing of panics."""
        return self.wait(0) and not self._status

    def finish_if_clean(self) -> bool:
        """In place of `wait` and `finish`, if it copies nothing, and a later launch on its stream has succeeded."""
        record, gpu = self._record, self._function.gpu
        if record and is_filled(record):
            return False
        self._status = _SUCCESS
        event, self._event, self._record = self._event, None, 0
        gpu.release_event(event)
        if record:
            gpu.release_record(record, is_clean=True)
        return True

    def wait(self, seconds: float) -> bool:
        event = self._event
        if self._status is NOT_READY and (status := poll(event, seconds)) is not NOT_READY:
            self._status = status
        return self._status is not NOT_READY

    def finish(self) -> None:
        if self._status:
            raise failure(self._status, "waiting for the launch")
        gpu, staging, record, panic = self._function.gpu, self._staging, self._record, None
        if staging or (record and is_filled(record)):
            with gpu.current():
                panic = self._function.module.panic_in(record) if record else None
                if staging:
                    staging.copy_back()
                    staging.release()
        event, self._event, self._record, self._staging = self._event, None, 0, None
        self.host_regions = ()
        if event is not None:
            gpu.release_event(event)
        if record:
            gpu.release_record(record, is_clean=panic is None)
        if panic:
            raise panic
