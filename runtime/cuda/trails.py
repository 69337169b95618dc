"""Follows repeated launches that must keep their arrays alive, at less cost than a job for each.

A *trail* is one thread's launches on one stream. They end in order, so mostly only the newest need be asked.
"""

from __future__ import annotations

import collections
import contextlib
import os
import threading
import time
from collections.abc import Sequence
from typing import TypeAlias

from ...errors import Error
from ...plumbing.daemons import Daemons, NoThread
from .. import jobs, waiting
from ..arguments.arrays import Array
from .work import CudaWork

_SWEEP_SECONDS = 0.002

Step: TypeAlias = tuple[CudaWork, bool, Sequence[tuple[Array, bool]], object]
"""A launch, whether a job will finish it, the arrays that `wait_for_users_of` may ask about, and all else it needs."""


class _Trails:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._trails: dict[tuple[int, int, int], collections.deque[Step]] = {}
        self._changing = threading.RLock()
        self._sweeping = threading.RLock()
        self._is_watched = False

    def add(self, ordinal: int, stream: int, step: Step) -> None:
        key = (ordinal, threading.get_ident(), stream)
        with self._changing:
            if key not in self._trails:
                self._trails[key] = collections.deque()
            self._trails[key].append(step)
            if not self._is_watched:
                # With no thread, `synchronize` sweeps.
                with contextlib.suppress(NoThread):
                    _watcher.submit(self._watch)
                self._is_watched = True

    def _watch(self) -> None:
        while True:
            time.sleep(_SWEEP_SECONDS)
            with self._sweeping:
                self._sweep()
            with self._changing:
                if not self._trails:
                    self._is_watched = False
                    return

    def _sweep(self) -> None:
        """Lets go of the launches that have ended, and reports their errors."""
        for key, trail in list(self._trails.items()):
            count = len(trail)
            newest = trail[count - 1][0] if count else None
            if newest and not newest.wait(0):
                newest = None
            while count and (newest or trail[0][0].wait(0)):
                work, has_job, _, _ = trail[0]
                if newest:
                    work.end_with(newest)
                try:
                    if not has_job:
                        work.finish()
                except Error as error:
                    jobs.report(error)
                trail.popleft()
                count -= 1
            with self._changing:
                if not trail:
                    del self._trails[key]

    def collect(self, patience: float | None) -> None:
        for trail in list(self._trails.values()):
            if not (steps := trail.copy()):
                continue
            if patience is None:
                waiting.wait(steps[-1][0].wait)
            else:
                steps[-1][0].wait(patience)
        if patience is None:
            waiting.acquire(self._sweeping)
        elif not self._sweeping.acquire(timeout=patience):
            return
        try:
            self._sweep()
        finally:
            self._sweeping.release()

    def wait_for_users_of(self, owner: object) -> None:
        for trail in list(self._trails.values()):
            for work, _, arrays, _ in reversed(trail.copy()):
                if any(array.owner is owner for array, _ in arrays):
                    waiting.wait(work.wait)
                    break


_watcher = Daemons("xmir-trails", 1)
TRAILS = _Trails()
jobs.on_synchronize(TRAILS.collect)
jobs.on_waiting_for_users.append(TRAILS.wait_for_users_of)
os.register_at_fork(after_in_child=TRAILS.reset)
