"""Keeps every launch's belongings alive until it is over, bounds how many are pending, and loses no error.

A job is *settled* once the device and the background work are done and results are copied back. It is
*concluded* once its epilogue has run too. A job that nobody will finalize is an *orphan*: a thread of ours
concludes it, and its error waits for `synchronize`.
"""

from __future__ import annotations

import atexit
import collections
import os
import queue
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from ..errors import LaunchError
from .arguments.packet import Region
from .device import Packet, Program, Work

MAX_PENDING = 256
MAX_PENDING_BYTES = 256 << 20
"""Of host arrays, since those are what we copy."""
MIN_PENDING = 4
"""However large launches are, this many may overlap."""
_ERRORS_SHOWN = 8
_ORPHAN_BATCH_SECONDS = 0.002


class Job:
    """Owns all that a launch, its background work and its epilogue touch."""

    def __init__(self, program: Program, packet: Packet, arguments: Sequence[object]) -> None:
        self._belongings: object = (program, packet, arguments)
        self._epilogue = packet.settings.epilogue
        self._background: Future[Any] | None = None
        self._settling = threading.Lock()
        self._concluding = threading.RLock()
        self.host_bytes = 0
        for region in packet.regions:
            if region.copied:
                self.host_bytes += region.end - region.start
        self.regions: Sequence[Region] = packet.regions
        self.work: Work | None = None
        """None before the start, and once settled."""
        self.state = _state
        """In a forked child this is still the parent's, which alone can finish the job."""
        self.concluded = False
        self.result: object = None
        self.error: BaseException | None = None

    def start(self, program: Program, packet: Packet, *, blocking: bool) -> None:
        background = packet.settings.background
        try:
            if not blocking:
                _state.make_room(self.host_bytes)
            self.work = program.submit(packet, blocking=blocking and not background)
        except BaseException:
            self.concluded = True
            raise
        if background:
            self._background = _state.background_threads.submit(background)
        _state.add(self)

    def settle(self, *, wait: bool = True) -> bool:
        """Whether the job is settled now."""
        if not self._settling.acquire(wait):
            return False
        try:
            work, background = self.work, self._background
            if work is None:
                return True
            if not wait and not ((background is None or background.done()) and work.is_ready()):
                return False
            background_error = background.exception() if background else None
            try:
                self.result = work.finish()
            except Exception as error:
                self.error = error
                if background_error:
                    error.add_note(f"the background work failed too: {background_error!r}")
            else:
                self.error = background_error
            self.work, self.regions = None, ()
            _state.remove(self)
            return True
        finally:
            self._settling.release()

    def conclude(self) -> None:
        self.settle()
        with self._concluding:
            if self.concluded:
                return
            epilogue, self._epilogue = self._epilogue, None
            try:
                if self.error is None:
                    inputs = (self._background.result(),) if self._background else ()
                    self.result = epilogue(*inputs) if epilogue else inputs[0] if inputs else self.result
            except BaseException as error:
                # An epilogue never runs twice, so even an interrupt in it is the launch's outcome.
                self.error = error
            self.concluded = True
            self._belongings = self._background = None


class _Thread(threading.local):
    is_ours = False
    """Whether it runs background work, or an orphan's epilogue."""


class _State:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._pending: dict[Job, None] = {}
        self._pending_bytes = 0
        self._orphans: collections.deque[Job] = collections.deque()
        self._reaping = threading.Lock()
        self._wake: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._reaper: threading.Thread | None = None
        self._reaper_idle = True
        self._errors: list[BaseException] = []
        self._errors_not_shown = 0
        self.this_thread = _Thread()
        self.background_threads = ThreadPoolExecutor(None, "xmir-background", self._mark_as_ours)

    def _mark_as_ours(self) -> None:
        self.this_thread.is_ours = True

    def add(self, job: Job) -> None:
        with self._lock:
            self._pending[job] = None
            self._pending_bytes += job.host_bytes

    def remove(self, job: Job) -> None:
        with self._lock:
            if job in self._pending:
                del self._pending[job]
                self._pending_bytes -= job.host_bytes

    def pending(self) -> list[Job]:
        with self._lock:
            return list(self._pending)

    def _is_full(self, size: int) -> bool:
        count = len(self._pending)
        return count >= MAX_PENDING or (
            count >= MIN_PENDING and self._pending_bytes + size > MAX_PENDING_BYTES
        )

    def make_room(self, size: int) -> None:
        if self._reaper is None:
            self._start_reaper()
        # Pending jobs may be waiting for our own threads, so those never wait for room.
        if self.this_thread.is_ours:
            return
        while self._is_full(size):
            jobs = self.pending()
            if not sum(job.settle(wait=False) for job in jobs) and jobs:
                jobs[0].settle()
        if len(self._orphans) > MAX_PENDING:
            self.reap(len(self._orphans) - MAX_PENDING)

    def _start_reaper(self) -> None:
        with self._lock:
            if self._reaper is None:
                self._reaper = threading.Thread(target=self._reap_forever, name="xmir-reaper", daemon=True)
                self._reaper.start()

    def adopt(self, job: Job) -> None:
        """This runs in finalizers, which can interrupt any code, so it takes no lock."""
        self._orphans.append(job)
        if self._reaper_idle:
            self._reaper_idle = False
            self._wake.put(None)

    def _reap_forever(self) -> None:
        self._mark_as_ours()
        while True:
            self._wake.get()
            # Waking for each launch would take the interpreter from the thread that launches.
            time.sleep(_ORPHAN_BATCH_SECONDS)
            self._reaper_idle = True
            self.reap(len(self._orphans))

    def reap(self, count: int) -> None:
        for _ in range(count):
            with self._reaping:
                if not self._orphans:
                    return
                job, was_ours = self._orphans[0], self.this_thread.is_ours
                self.this_thread.is_ours = True
                try:
                    job.conclude()
                finally:
                    self.this_thread.is_ours = was_ours
                if job.error:
                    self.report(job.error)
                # Only now does it leave the queue, so that `synchronize` cannot overlook it.
                self._orphans.popleft()

    def report(self, error: BaseException) -> None:
        with self._lock:
            if len(self._errors) < _ERRORS_SHOWN:
                self._errors.append(error)
            else:
                self._errors_not_shown += 1

    def wait_for_all(self) -> None:
        if self.this_thread.is_ours:
            raise LaunchError("background work, or an epilogue with no handle, cannot wait for every launch")
        for job in self.pending():
            job.settle()
        self.reap(len(self._orphans))
        for hook in _hooks:
            hook()

    def take_error(self) -> BaseException | None:
        with self._lock:
            errors, self._errors = self._errors, []
            not_shown, self._errors_not_shown = self._errors_not_shown, 0
        for other in errors[1:]:
            errors[0].add_note(f"another launch failed too: {type(other).__name__}: {other}")
        if not_shown:
            errors[0].add_note(f"and so did {not_shown} more")
        return errors[0] if errors else None


_state = _State()
_hooks: list[Callable[[], None]] = []


def adopt(job: Job) -> None:
    """Nobody will finalize `job`."""
    job.state.adopt(job)


def report(error: BaseException) -> None:
    """Keep an error for `synchronize`."""
    _state.report(error)


def on_synchronize(hook: Callable[[], None]) -> None:
    """`hook` waits for launches that have no job, and reports their errors."""
    _hooks.append(hook)


def wait_for_all() -> None:
    _state.wait_for_all()


def wait_for_users_of(owner: object) -> None:
    for job in _state.pending():
        if any(region.owner is owner for region in job.regions):
            job.settle()


def order_after_pending(regions: Sequence[Region], own_queue: object) -> list[Region]:
    """Wait for launches that still use the same host memory, unless `own_queue` orders them: give those regions."""
    in_use: list[Region] = []
    for job in _state.pending() if regions else ():
        if (work := job.work) is None:
            continue
        shared = [mine for theirs in work.host_regions for mine in regions if mine.conflicts_with(theirs)]
        if shared and not job.settle(wait=own_queue is None or work.queue is not own_queue):
            in_use += shared
    return in_use


def synchronize() -> None:
    """Wait for every launch, and raise the first error that no handle is left to raise.

    Those are the errors of `enqueue` and of dropped handles. Further ones are notes on the first.
    """
    _state.wait_for_all()
    if error := _state.take_error():
        raise error


def _print_unseen_errors() -> None:
    try:
        synchronize()
    except Exception as error:
        lines = [f"{type(error).__name__}: {error}", *getattr(error, "__notes__", ())]
        print("xmir: a launch failed, and nothing waited for it:", *lines, sep="\n  ", file=sys.stderr)


def _forget_parent() -> None:
    global _state
    _state = _State()


atexit.register(_print_unseen_errors)
os.register_at_fork(after_in_child=_forget_parent)
