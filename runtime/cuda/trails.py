"""Follows repeated launches that must keep their arrays alive, at less cost than a job for each.

A *trail* is one thread's launches on one stream. They end in order, so mostly only the newest need be asked. That
thread adds to its end with no lock, and a sweep takes from its front.
"""

from __future__ import annotations

import collections
import contextlib
import os
import threading
import time
from typing import TypeAlias

from ...errors import Error
from ...plumbing.daemons import Daemons, NoThread
from .. import jobs, waiting
from ..arguments.arrays import ArrayOwner
from .gpu import Gpu
from .work import CudaWork

_SWEEP_SECONDS = 0.002

Step: TypeAlias = tuple[CudaWork, bool, tuple[object, ...], object]
"""A launch, whether a job will finish it, its arrays, and its program."""


class Trail:
    def __init__(self) -> None:
        self.steps: collections.deque[Step] = collections.deque()
        self.is_watched = False
        self._left = 0
        """How many steps the latest sweep left."""

    def sweep(self, *, spares_newest: bool) -> None:
        """Lets go of the launches that have ended, and reports their errors.

        While launches keep coming, sparing the newest keeps its arrays' exports alive for the next to share.
        """
        steps = self.steps
        count = len(steps)
        if spares_newest and count > self._left:
            count -= 1
        have_all_ended = count and steps[count - 1][0].has_succeeded()
        while count and (have_all_ended or steps[0][0].wait(0)):
            work, has_job, _, _ = steps[0]
            if not has_job and not (have_all_ended and work.finish_if_clean()):
                try:
                    work.wait(0)
                    work.finish()
                except Error as error:
                    jobs.report(error)
            steps.popleft()
            count -= 1
        self._left = len(steps)

    def newest(self) -> CudaWork | None:
        try:
            return self.steps[-1][0]
        except IndexError:
            return None


class _OwnTrails(threading.local):
    def __init__(self) -> None:
        self.by_stream: collections.defaultdict[tuple[Gpu, int], Trail] = collections.defaultdict(Trail)


class _Trails:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._own = _OwnTrails()
        self._watched: set[Trail] = set()
        self._has_watcher = False
        self._changing = threading.RLock()
        self._sweeping = threading.RLock()

    def of(self, gpu: Gpu, stream: int) -> Trail:
        """This thread's."""
        return self._own.by_stream[gpu, stream]

    def watch(self, trail: Trail) -> None:
        """Whoever adds a step to a trail that is not watched must call this."""
        jobs.note_untracked_launches()
        with self._changing:
            self._watched.add(trail)
            trail.is_watched = True
            if not self._has_watcher:
                # With no thread, `synchronize` sweeps.
                with contextlib.suppress(NoThread):
                    _watcher.submit(self._keep_sweeping)
                self._has_watcher = True

    def _keep_sweeping(self) -> None:
        while True:
            time.sleep(_SWEEP_SECONDS)
            with self._sweeping:
                self._sweep(spares_newest=True)
            with self._changing:
                for trail in self._watched.copy():
                    # In this order, a step that is added meanwhile is seen either here or by `watch`.
                    trail.is_watched = False
                    if trail.steps:
                        trail.is_watched = True
                    else:
                        self._watched.remove(trail)
                if not self._watched:
                    self._has_watcher = False
                    return

    def _sweep(self, *, spares_newest: bool = False) -> None:
        for trail in self._watched.copy():
            trail.sweep(spares_newest=spares_newest)

    def _sweep_now(self, patience: float | None = None) -> None:
        if patience is None:
            waiting.acquire(self._sweeping)
        elif not self._sweeping.acquire(timeout=patience):
            return
        try:
            self._sweep()
        finally:
            self._sweeping.release()

    def make_room(self, trail: Trail) -> None:
        with contextlib.suppress(IndexError):
            waiting.wait(trail.steps[0][0].wait)
        self._sweep_now()

    def newest_works(self) -> list[CudaWork]:
        return [work for trail in self._watched.copy() if (work := trail.newest())]

    def collect(self, patience: float | None) -> None:
        for work in self.newest_works():
            if patience is None:
                waiting.wait(work.wait)
            else:
                work.wait(patience)
        if self._watched:
            self._sweep_now(patience)

    def wait_for_users_of(self, owner: object) -> None:
        for trail in self._watched.copy():
            for work, _, arrays, _ in reversed(trail.steps.copy()):
                if any(ArrayOwner.owner_of(array) is owner for array in arrays):
                    waiting.wait(work.wait)
                    break


_watcher = Daemons("xmir-trails", 1)
TRAILS = _Trails()
jobs.on_synchronize(TRAILS.collect)
jobs.on_waiting_for_users.append(TRAILS.wait_for_users_of)
os.register_at_fork(after_in_child=TRAILS.reset)
