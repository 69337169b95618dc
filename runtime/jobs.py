"""Keeps every launch's belongings alive until it is over, bounds how many are pending, and loses no error.

A job is *settled* once the device and the background work are done and results are copied back. It is
*concluded* once its epilogue has run too. A job that nobody will finalize is an *orphan*: a thread of ours
concludes it, and its error waits for `synchronize`.
"""

from __future__ import annotations

import collections
import contextlib
import functools
import os
import queue
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any

from ..errors import DeviceError, LaunchError
from ..plumbing.daemons import Daemons, NoThread
from . import exiting, waiting
from .arguments.packet import Region
from .copies import copied_bytes
from .device import Ended, Packet, Program, Work

MAX_PENDING = 256
MAX_PENDING_BYTES = 256 << 20
"""Of host arrays, since those are what we copy."""
MIN_PENDING = 4
"""However large launches are, this many may overlap."""
_ERRORS_SHOWN = 8
_ORPHAN_BATCH_SECONDS = 0.002
_STOPPING_SECONDS = 0.1

_background_threads = Daemons("xmir-background", min(32, (os.cpu_count() or 1) + 4))
_reaper = Daemons("xmir-reaper", 1)


class Job:
    """Owns all that a launch, its background work and its epilogue touch."""

    # Most jobs change few of these, and a launch should cost little.
    regions: Sequence[Region] = ()
    host_bytes = 0
    concluded = False
    result: object = None
    error: BaseException | None = None
    _epilogue: Callable[..., Any] | None = None
    _background: Future[Any] | None = None
    _concluding: threading.RLock | None = None

    def __init__(self, belongings: object, work: Work | None = None) -> None:
        self._belongings = belongings
        self._settling = threading.Lock()
        self.work = work
        """None before the start, and once settled."""
        self.state = _state
        """In a forked child this is still the parent's."""
        self.starter = _state.this_thread.kind

    def start(self, program: Program, packet: Packet, blocking: bool) -> None:
        state, background = self.state, packet.settings.background
        self._epilogue, self.regions = packet.settings.epilogue, packet.regions
        self.host_bytes = sum(copied_bytes(region) for region in packet.regions if region.copied)
        if self._epilogue or background:
            self._concluding = threading.RLock()
        try:
            if not blocking:
                state.make_room(self.host_bytes)
            self.work = work = program.submit(packet, blocking and not background)
            if packet.written:
                packet.entry.marshaller.mark_written(packet.written)
            if background:
                self._background = _background_threads.submit_or_run(functools.partial(_as_ours, background))
            state.add(self)
            if work.is_for_caller:
                work.run()
        except BaseException as error:
            if self.work:
                state.add(self)
            else:
                self.concluded = True
            if self.work or isinstance(error, KeyboardInterrupt):
                waiting.interrupt()
            raise

    def has_ended(self, seconds: float) -> bool:
        work, background = self.work, self._background
        return work is None or (
            (not background or waiting.is_done(background, seconds)) and work.wait(seconds)
        )

    def settle(self, *, wait: bool = True) -> bool:
        """Whether the job is settled now."""
        if self.work is None:
            return True
        if self.state is not _state:
            self._inherit()
        if wait:
            waiting.wait(self.has_ended)
        elif not self.has_ended(0):
            return False
        if not self._settling.acquire(False):
            if not wait:
                return False
            waiting.acquire(self._settling)
        try:
            if work := self.work:
                self._finish(work)
            return True
        finally:
            self._settling.release()

    def _finish(self, work: Work) -> None:
        background_error = self._background.exception() if self._background else None
        try:
            self.result = work.finish()
        except Exception as error:
            self.error = error
            if background_error:
                error.add_note(f"the background work failed too: {background_error!r}")
        else:
            self.error = background_error
        self.work, self.regions = None, ()
        self.state.remove(self)

    def conclude(self) -> None:
        if self.concluded:
            return
        if self.state is not _state:
            self._inherit()
        self.settle()
        if lock := self._concluding:
            if not lock.acquire(False):
                waiting.acquire(lock)
            try:
                if self.error is None and not self.concluded:
                    self._run_epilogue()
                self.concluded = True
            finally:
                lock.release()
        self.concluded = True
        self._belongings = self._background = self._epilogue = None

    def _run_epilogue(self) -> None:
        epilogue, self._epilogue = self._epilogue, None
        try:
            inputs = (self._background.result(),) if self._background else ()
            self.result = epilogue(*inputs) if epilogue else inputs[0] if inputs else self.result
        except BaseException as error:
            # An epilogue never runs twice, so even an interrupt in it is the launch's outcome.
            self.error = error

    def abandon(self) -> None:
        """Nothing waits for it any more. Its kernel may go on until the process has ended, and needs its memory."""
        if self._settling.acquire(False):
            if work := self.work:
                work.stop()
                self.state.abandoned.append(self._belongings)
                # This ends a thread that waits for the job, silently.
                self.error, self.work = SystemExit(), None
                self.state.remove(self)
            self._settling.release()

    def _inherit(self) -> None:
        """In a forked child, which has none of the threads that were working on the job or held its locks."""
        work, background = self.work, self._background
        was_concluding = self._concluding and not self._concluding.acquire(False)
        self._settling, self.state = threading.Lock(), _state
        self._concluding = self._concluding and threading.RLock()
        if was_concluding or (work and not (work.ended_on_host and (not background or background.done()))):
            error = DeviceError("the launch belongs to the parent process, and had not ended at the fork")
            self.work, self._background = Ended(error), None


class _Thread(threading.local):
    is_ours = False
    """Whether it runs background work, or an orphan's epilogue."""

    def __init__(self) -> None:
        thread = threading.current_thread()
        self.kind = "main" if thread is threading.main_thread() else "daemon" if thread.daemon else "other"


def _as_ours(function: Callable[[], Any]) -> Any:
    thread = _state.this_thread
    before = thread.is_ours, thread.kind
    thread.is_ours, thread.kind = True, "other"
    try:
        return function()
    finally:
        thread.is_ours, thread.kind = before


def _is_news(error: BaseException, starter: str) -> bool:
    """The main thread has learnt of Ctrl-C from the interrupt itself, and a daemon's launch may be abandoned."""
    if isinstance(error, waiting.Interrupted):
        return starter != "main"
    return not isinstance(error, KeyboardInterrupt) and not (
        type(error) is SystemExit and starter == "daemon"
    )


class _State:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self.jobs: dict[Job, None] = {}
        """Those that are not settled, oldest first. Only the count of their bytes needs the lock."""
        self._pending_bytes = 0
        self.orphans: collections.deque[Job] = collections.deque()
        self._reaping = threading.Lock()
        self._wake: queue.SimpleQueue[None] = queue.SimpleQueue()
        self.has_reaper = False
        self._reaper_idle = True
        self._errors: list[BaseException] = []
        self._errors_not_shown = 0
        self.this_thread = _Thread()
        self.abandoned: list[object] = []
        self.daemons_have_untracked = False
        self.is_exiting = False
        self.was_interrupted = False
        """Whether Ctrl-C has ended a wait, and nothing has been launched since."""

    def add(self, job: Job) -> None:
        self.was_interrupted = False
        with self._lock:
            if job not in self.jobs:
                self.jobs[job] = None
                self._pending_bytes += job.host_bytes

    def remove(self, job: Job) -> None:
        if not job.host_bytes:
            self.jobs.pop(job, None)
            return
        with self._lock:
            if job in self.jobs:
                del self.jobs[job]
                self._pending_bytes -= job.host_bytes

    @property
    def may_never_end(self) -> bool:
        return bool(self.abandoned) or self.daemons_have_untracked

    def pending(self) -> list[Job]:
        return list(self.jobs)

    def _is_full(self, size: int) -> bool:
        count = len(self.jobs)
        return count >= MAX_PENDING or (
            count >= MIN_PENDING and self._pending_bytes + size > MAX_PENDING_BYTES
        )

    def make_room(self, size: int) -> None:
        if not self.has_reaper:
            self.start_reaper()
        # Pending jobs may be waiting for our own threads, so those never wait for room.
        if self.this_thread.is_ours:
            return
        while self._is_full(size):
            jobs = self.pending()
            if not sum(job.settle(wait=False) for job in jobs) and jobs:
                jobs[0].settle()
        if len(self.orphans) > MAX_PENDING:
            self.reap(len(self.orphans) - MAX_PENDING)

    def start_reaper(self) -> None:
        with self._lock:
            if not self.has_reaper:
                # Without it, `synchronize` and the exit conclude the orphans.
                with contextlib.suppress(NoThread):
                    _reaper.submit(self._reap_forever)
                self.has_reaper = True
                exiting.at_exit_of_worker(_finish_at_exit)

    def adopt(self, job: Job) -> None:
        """This runs in finalizers, which can interrupt any code, so it takes no lock."""
        self.orphans.append(job)
        if self._reaper_idle:
            self._reaper_idle = False
            self._wake.put(None)

    def _reap_forever(self) -> None:
        while True:
            self._wake.get()
            # Waking for each launch would take the interpreter from the thread that launches.
            time.sleep(_ORPHAN_BATCH_SECONDS)
            self._reaper_idle = True
            self.reap(len(self.orphans))

    def reap(self, count: int) -> None:
        for _ in range(count):
            if not self._reaping.acquire(False):
                waiting.acquire(self._reaping)
            try:
                if not self.orphans:
                    return
                job = self.orphans[0]
                _as_ours(job.conclude)
                if job.error and _is_news(job.error, job.starter):
                    self.report(job.error)
                # Only now does it leave the queue, so that `synchronize` cannot overlook it.
                self.orphans.popleft()
            finally:
                self._reaping.release()
            if isinstance(job.error, KeyboardInterrupt) and self.this_thread.kind == "main":
                waiting.interrupt()
                raise job.error

    def report(self, error: BaseException) -> None:
        with self._lock:
            if len(self._errors) < _ERRORS_SHOWN:
                self._errors.append(error)
            else:
                self._errors_not_shown += 1

    def wait_for_jobs(self) -> None:
        if self.this_thread.is_ours:
            raise LaunchError("background work, or an epilogue with no handle, cannot wait for every launch")
        for job in self.pending():
            job.settle()
        self.reap(len(self.orphans))

    def wait_at_exit(self) -> None:
        """An epilogue may launch again. A daemon thread may do so for ever, and is not waited for."""
        while True:
            for job in self.pending():
                waiting.wait(job.has_ended, exiting=True)
            self.wait_for_jobs()
            if all(job.starter == "daemon" for job in [*self.pending(), *self.orphans.copy()]):
                return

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
_hooks: list[Callable[[float | None], None]] = []
on_waiting_for_users: list[Callable[[object], None]] = []
"""Each waits for the launches that have no job, and were given that array."""
on_giving_up: list[Callable[[], None]] = []
"""Called if the process ends without having waited for every launch."""


def adopt(job: Job) -> None:
    """Nobody will finalize `job`."""
    job.state.adopt(job)


def has_room() -> bool:
    """Whether a launch that copies nothing can start without `Job.start`."""
    return _state.has_reaper and len(_state.jobs) < MAX_PENDING and len(_state.orphans) <= MAX_PENDING


def pending_works() -> list[Work]:
    return [work for job in _state.pending() if (work := job.work)]


def follow(work: Work, belongings: object) -> Job:
    """For a launch that is already going, and has no epilogue, background work or arrays on the host."""
    job = Job(belongings, work)
    _state.jobs[job] = None
    _state.was_interrupted = False
    return job


def adopt_remains(work: Work, belongings: object) -> None:
    """A launch failed halfway through its start, and the device may yet use its memory."""
    _state.start_reaper()
    _state.adopt(follow(work, belongings))


def report(error: BaseException) -> None:
    """Keep an error for `synchronize`."""
    _state.report(error)


def on_synchronize(hook: Callable[[float | None], None]) -> None:
    """`hook` waits for launches that have no job, for at most the seconds given, and reports their errors."""
    _hooks.append(hook)


def note_untracked_launches() -> None:
    """This thread makes launches that have no job."""
    _state.was_interrupted = False
    _state.daemons_have_untracked |= _state.this_thread.kind == "daemon"


def wait_for_all() -> None:
    _state.wait_for_jobs()
    for hook in _hooks:
        hook(None)


def wait_for_users_of(owner: object) -> None:
    for job in _state.pending():
        if any(region.owner is owner for region in job.regions):
            job.settle()
    for wait in on_waiting_for_users:
        wait(owner)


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
    wait_for_all()
    if error := _state.take_error():
        raise error


def _stop_launches() -> None:
    """The newest go first, so that none starts on what a stopped one has left."""
    stopping = [work for job in reversed(_state.pending()) if (work := job.work) and work.stop()]
    _state.was_interrupted = True
    _state.start_reaper()
    deadline = time.monotonic() + _STOPPING_SECONDS
    for work in stopping:
        work.wait(max(0, deadline - time.monotonic()))


def _abandon_daemons_launches() -> None:
    for job in reversed(_state.pending()):
        if job.starter == "daemon":
            job.abandon()


def _finish_at_exit() -> None:
    if exiting.is_ending_by_ctrl_c() and not _state.is_exiting:
        waiting.interrupt()
    _state.is_exiting = True
    # What the user has stopped waiting for once may never end: a GPU cannot be made to stop it.
    if not _state.was_interrupted:
        with contextlib.suppress(KeyboardInterrupt):
            _state.wait_at_exit()
            for hook in _hooks:
                hook(waiting.GRACE_SECONDS if _state.may_never_end else None)
    if _state.was_interrupted or _state.may_never_end:
        for give_up in on_giving_up:
            give_up()
    if error := _state.take_error():
        lines = [f"{type(error).__name__}: {error}", *getattr(error, "__notes__", ())]
        print("xmir: a launch failed, and nothing waited for it:", *lines, sep="\n  ", file=sys.stderr)


def _forget_parent() -> None:
    global _state
    _state = _State()


waiting.on_interrupt.append(_stop_launches)
waiting.on_overdue.append(_abandon_daemons_launches)
exiting.at_exit(_finish_at_exit)
os.register_at_fork(after_in_child=_forget_parent)
