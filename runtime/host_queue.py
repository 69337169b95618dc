"""Runs the launches of `cpu` and `check` one at a time in the order of their starts, as a GPU's stream does."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable

from ..plumbing.daemons import Daemons, NoThread
from . import waiting
from .device import Work

Run = Callable[[Callable[[], None]], object]
"""Runs a kernel. Many times a second it calls its argument, which raises if the kernel is to stop."""


class HostWork(Work):
    def __init__(self, run: Run) -> None:
        self._run: Run | None = run
        self._result: object = None
        self._error: Exception | None = None
        self._has_begun = False
        self._must_stop = False
        self.queue = QUEUE

    def submit(self, *, blocking: bool) -> None:
        """A caller that is about to wait runs the kernel itself, which saves waking another thread."""
        try:
            with QUEUE.changed:
                QUEUE.works[self] = None
                self.is_for_caller = blocking or not QUEUE.hand_to_thread(self)
        except BaseException:
            self.stop()
            raise

    def run(self) -> None:
        waiting.wait(self._is_due)
        try:
            if self._begin() and self._run:
                self._result = self._run(self._check_for_stop)
        except Exception as error:
            self._error = error
        except BaseException:
            self._error = waiting.Interrupted()
            QUEUE.stop_all()
            raise
        finally:
            self._end()

    def _is_due(self, seconds: float) -> bool:
        with QUEUE.changed:
            return QUEUE.changed.wait_for(lambda: self.ended_on_host or QUEUE.is_next(self), seconds)

    def _begin(self) -> bool:
        with QUEUE.changed:
            self._has_begun = not self.ended_on_host
            return self._has_begun

    def _check_for_stop(self) -> None:
        if self._must_stop:
            raise waiting.Interrupted()

    def _end(self) -> None:
        with QUEUE.changed:
            self._run, self.ended_on_host = None, True
            QUEUE.works.pop(self, None)
            QUEUE.changed.notify_all()

    def stop(self) -> bool:
        with QUEUE.changed:
            self._must_stop = True
            if not (self._has_begun or self.ended_on_host):
                self._error = waiting.Interrupted()
                self._end()
        return True

    def wait(self, seconds: float) -> bool:
        if self.ended_on_host:
            return True
        with QUEUE.changed:
            return QUEUE.changed.wait_for(lambda: self.ended_on_host, seconds)

    def finish(self) -> object:
        if self._error:
            raise self._error
        return self._result


class _Queue:
    def __init__(self) -> None:
        self._thread = Daemons("xmir-host", 1)
        self._reset()
        os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
        self.changed = threading.Condition()
        """Guards the queue, and the state of each work in it."""
        self.works: dict[HostWork, None] = {}
        """Those that have not ended, oldest first."""

    def is_next(self, work: HostWork) -> bool:
        return next(iter(self.works)) is work

    def hand_to_thread(self, work: HostWork) -> bool:
        try:
            self._thread.submit(work.run)
        except NoThread:
            return False
        return True

    def stop_all(self) -> None:
        with self.changed:
            for work in reversed(list(self.works)):
                work.stop()


QUEUE = _Queue()
