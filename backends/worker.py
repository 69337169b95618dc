"""Runs native compilers in other processes, since they abort on input that they dislike."""

from __future__ import annotations

import atexit
import contextlib
from collections import deque
from collections.abc import Callable
from typing import TypeVar

from ..errors import CompileError, Error
from ..plumbing.processes import environment_with, quick_allocation
from ..plumbing.worker import Worker, WorkerDied
from .rejection import Stopped

_Result = TypeVar("_Result")
_MAX_REASON_CHARACTERS = 400

# Each caller takes a worker for itself, so threads compile side by side. One that is pushed out ends.
_idle: deque[Worker] = deque(maxlen=4)
atexit.register(_idle.clear)


class NeedsFreshWorker(Error):
    """A function raises this if what its worker has loaded is in its way. It is then called in a new one."""


def _take() -> Worker:
    with contextlib.suppress(IndexError):
        while True:
            if (worker := _idle.pop()).is_usable:
                return worker
    try:
        return Worker(preload=["llvmlite.binding"], environment=environment_with(quick_allocation()))
    except OSError as error:
        raise CompileError(f"cannot start the code generator's process: {error}") from None


def run(function: Callable[..., _Result], *arguments: object) -> _Result:
    """Calls a module-level function in a worker. If the worker dies, that is a `CompileError`."""
    worker = _take()
    try:
        return worker.call(function, *arguments)
    except NeedsFreshWorker:
        worker.close()
        return run(function, *arguments)
    except WorkerDied as death:
        said = " ".join(death.last_words.split())[:_MAX_REASON_CHARACTERS]
        raise Stopped("the code generator stopped", said or death.how) from None
    finally:
        if worker.is_usable:
            _idle.append(worker)


def warm_up() -> None:
    """Starts a worker without waiting for it, so that it loads LLVM while the caller does other work."""
    _idle.append(_take())
