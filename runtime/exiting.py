"""Runs a function as the process ends, however it ends."""

from __future__ import annotations

import atexit
import ctypes
import sys
from collections.abc import Callable


class _AfterAllHandlers:
    """`atexit` drops its arguments once every handler has run, and that includes handlers added meanwhile."""

    def __init__(self, function: Callable[[], None]) -> None:
        self._function = function

    def run(self) -> None:
        self._function()

    __del__ = run


def at_exit(function: Callable[[], None]) -> None:
    """`function` runs in its turn among the exit handlers, and again after the last, which may have launched."""
    atexit.register(_AfterAllHandlers.run, _AfterAllHandlers(function))


def at_exit_of_worker(function: Callable[[], None]) -> None:
    """A process that `multiprocessing` has forked runs no exit handlers."""
    multiprocessing = sys.modules.get("multiprocessing")
    if multiprocessing and multiprocessing.parent_process():
        from multiprocessing.util import Finalize

        Finalize(None, function, exitpriority=0)


def skip_native_exit_handlers() -> None:
    """Once Python has finished, end the process with its status, and without other libraries' handlers."""
    libc = ctypes.CDLL(None)
    libc.fflush(None)
    # The latest handler runs first, and is given the status.
    libc.on_exit(libc["_exit"], None)


def is_ending_by_ctrl_c() -> bool:
    # At a prompt, the last exception is one that the user has long since seen.
    return isinstance(getattr(sys, "last_value", None), KeyboardInterrupt) and not hasattr(sys, "ps1")
