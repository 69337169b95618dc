"""Every wait of the runtime goes through here, so that Ctrl-C ends it and a daemon thread cannot hang the exit.

Python runs signal handlers only between its own instructions. So nothing waits in one long call: a wait is a
series of short attempts, and a large copy is a series of pieces.
"""

from __future__ import annotations

import concurrent.futures
import ctypes
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from ..errors import DeviceError, Error
from ..plumbing.daemons import Daemons

_T = TypeVar("_T")
Attempt = Callable[[float], bool]
"""Waits for at most so many seconds, and says whether the wait is over."""

SLICE_SECONDS = 0.05
GRACE_SECONDS = 0.5
"""How long an ending process waits for what daemon threads have launched."""
_PIECE_BYTES = 16 << 20

on_interrupt: list[Callable[[], None]] = []
"""Called when a signal's handler has raised in a wait."""
on_overdue: list[Callable[[], None]] = []
"""Called again and again while an ending process is kept waiting."""

_callers = Daemons("xmir-call", 32)


class Interrupted(DeviceError):
    def __init__(self, message: str = "the launch was stopped by Ctrl-C before its end") -> None:
        super().__init__(message)


def wait(attempt: Attempt, *, exiting: bool = False) -> None:
    """`exiting` says that the process is ending, for where the interpreter does not know it."""
    try:
        if attempt(SLICE_SECONDS):
            return
        overdue_at = time.monotonic() + GRACE_SECONDS
        while not attempt(SLICE_SECONDS):
            if (exiting or _is_in_exit_handler()) and time.monotonic() > overdue_at:
                for hook in on_overdue:
                    hook()
    except Error:
        raise
    except BaseException:
        interrupt()
        raise


def interrupt() -> None:
    for hook in on_interrupt:
        hook()


def _is_in_exit_handler() -> bool:
    main = threading.main_thread()
    return threading.current_thread() is main and not main.is_alive()


def acquire(lock: Any) -> None:
    wait(lambda seconds: lock.acquire(timeout=seconds))


def is_done(future: concurrent.futures.Future[Any], seconds: float) -> bool:
    return future.done() or bool(seconds and concurrent.futures.wait([future], seconds).done)


def call_aside(function: Callable[[], _T]) -> _T:
    """Make a call that may block for long on another thread, where it goes on after an interrupt."""
    future = _callers.submit_or_run(function)
    wait(lambda seconds: is_done(future, seconds))
    return future.result()


def pieces(size: int) -> Iterator[tuple[int, int]]:
    """The offset and the size of each."""
    return ((offset, min(_PIECE_BYTES, size - offset)) for offset in range(0, size, _PIECE_BYTES))


def copy_bytes(target: int, source: int, size: int) -> None:
    for offset, count in pieces(size):
        ctypes.memmove(target + offset, source + offset, count)
