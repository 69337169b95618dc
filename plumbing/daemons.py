"""A pool of threads that the interpreter does not wait for.

The standard pool joins its threads at exit, which an endless kernel would hang, and it takes no more work once
the main thread has ended.
"""

from __future__ import annotations

import os
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

_T = TypeVar("_T")


class NoThread(RuntimeError):
    """The pool has no thread, and none can start: Python 3.12 starts none in an exit handler."""


class Daemons:
    """Starts up to `most` threads as they are needed. Work begins in the order in which it was submitted.

    A pool lives as long as the process, and is empty again in a forked child.
    """

    def __init__(self, name: str, most: int) -> None:
        self._name = name
        self._most = most
        self._reset()
        os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
        self._tasks: queue.SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._threads = 0
        self._unfinished = 0

    def submit(self, task: Callable[[], _T]) -> Future[_T]:
        future: Future[_T] = Future()
        with self._lock:
            if self._threads <= self._unfinished and self._threads < self._most:
                self._add_thread()
            self._tasks.put((future, task))
            self._unfinished += 1
        return future

    def submit_or_run(self, task: Callable[[], _T]) -> Future[_T]:
        """If there can be no thread, the caller does the work."""
        try:
            return self.submit(task)
        except NoThread:
            future: Future[_T] = Future()
            _run(future, task)
            return future

    def _add_thread(self) -> None:
        try:
            threading.Thread(target=self._serve, name=self._name, daemon=True).start()
        except RuntimeError as error:
            if not self._threads:
                raise NoThread(*error.args) from None
        else:
            self._threads += 1

    def _serve(self) -> None:
        while True:
            _run(*self._tasks.get())
            with self._lock:
                self._unfinished -= 1


def _run(future: Future[_T], task: Callable[[], _T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(task())
        except BaseException as error:
            future.set_exception(error)
