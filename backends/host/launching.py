"""Running one launch on the calling thread and, if it lasts, on the other cores too.

Native code returns to Python after each time slice, which is where Ctrl-C and cancellation take effect.
"""

from __future__ import annotations

import contextlib
import ctypes
import functools
import itertools
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, wait

from ...errors import Deadlock, DeviceError
from ...plumbing.daemons import Daemons, NoThread
from .arenas import ArenaPool
from .faults import describe_fault
from .printing import vprintf
from .scheduler.records import Launch, Status, Worker

Work = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64)

_SOLO_NANOSECONDS = 200_000
"""A launch shorter than this is not worth waking other threads for."""
_SLICE_NANOSECONDS = 50_000_000
_PANIC_GRACE_SECONDS = 1.0
"""After a panic the other threads have this long, since they may be spinning on the one that stopped."""

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
_arenas = ArenaPool(2 * CORES)
_launch_numbers = itertools.count(1)
_helpers = Daemons("xmir-cpu", max(CORES - 1, 1))


class RunningLaunch:
    def __init__(
        self,
        symbol: str,
        record: Launch,
        work: Callable[[int, int], int],
        slot_shift: int,
        panic_record: int,
        check_for_stop: Callable[[], None],
    ) -> None:
        self._symbol = symbol
        self._record = record
        self._work = work
        self._slot_shift = slot_shift
        self._panic_record = panic_record
        self._check_for_stop = check_for_stop
        self._helpers: list[Future[None]] = []
        self._give_up_at: float | None = None
        record.workers = CORES
        record.panic_record = panic_record
        record.number = next(_launch_numbers)

    def run(self) -> None:
        try:
            self._run_worker(0)
            working = [helper for helper in self._helpers if not helper.cancel()]
            while working:
                working = wait(working, _SLICE_NANOSECONDS / 1e9).not_done
        finally:
            self._record.stop = True
            self._join()
        for helper in self._helpers:
            if not helper.cancelled():
                helper.result()

    def _join(self) -> None:
        """Helpers use the caller's memory, so not even a second Ctrl-C may leave one behind."""
        while not all(helper.cancel() or helper.done() for helper in self._helpers):
            with contextlib.suppress(KeyboardInterrupt):
                wait([helper for helper in self._helpers if not helper.cancelled()])

    def _recruit(self) -> None:
        record = self._record
        unclaimed = record.clusters // record.resident_clusters - record.claimed[0]
        with contextlib.suppress(NoThread):
            for number in range(1, min(CORES, unclaimed + 1)):
                self._helpers.append(_helpers.submit(functools.partial(self._run_worker, number)))

    def _run_worker(self, number: int) -> None:
        record = self._record
        blocks = record.resident_clusters * record.cluster_blocks
        try:
            arena = _arenas.take(self._slot_shift, blocks * record.block_threads, blocks)
            worker = Worker(ctypes.addressof(record), number, arena.stacks, arena.areas)
            try:
                self._drive(worker, alone=number == 0)
            finally:
                _arenas.give_back(arena)
        except BaseException:
            record.stop = True
            raise

    def _drive(self, worker: Worker, alone: bool) -> None:
        address = ctypes.addressof(worker)
        while not self._record.stop:
            status = self._work(address, _SOLO_NANOSECONDS if alone else _SLICE_NANOSECONDS)
            if status == Status.FINISHED:
                return
            if status == Status.PRINTING:
                worker.details[0] = vprintf(worker.details[0], worker.details[1])
            elif status != Status.PAUSED:
                # What follows a panic is its consequence; the panic is the error to report.
                if not self._has_panicked():
                    fault = describe_fault(Status(status), worker, self._record, self._slot_shift)
                    error = Deadlock if status == Status.DEADLOCK else DeviceError
                    raise error(f"kernel {self._symbol}: {fault}")
                self._record.stop = True
            elif alone:
                alone = False
                self._recruit()
            self._check_for_end()

    def _has_panicked(self) -> bool:
        return bool(self._panic_record and ctypes.c_uint32.from_address(self._panic_record).value)

    def _check_for_end(self) -> None:
        self._check_for_stop()
        if self._has_panicked():
            if self._give_up_at is None:
                self._give_up_at = time.monotonic() + _PANIC_GRACE_SECONDS
            elif time.monotonic() > self._give_up_at:
                self._record.stop = True
