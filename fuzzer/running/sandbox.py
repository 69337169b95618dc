"""A long-lived worker that runs our own compiler and its output, either of which may crash or hang."""

from __future__ import annotations

import gc
import threading
import traceback
from collections.abc import Callable
from typing import TypeVar

from ...dialects.limits import COLLECTOR_THRESHOLD
from ...plumbing.worker import Worker, WorkerDied
from .outcomes import Failure

_T = TypeVar("_T")
_local = threading.local()


def call(function: Callable[..., _T], *arguments: object, timeout: float | None) -> _T:
    """Calls a module-level function in this thread's worker, which keeps its state until a `restart`.

    Raises Failure if the function does, or if the worker dies or takes too long.
    """
    worker: Worker | None = getattr(_local, "worker", None)
    if worker is None or not worker.is_usable:
        worker = _local.worker = Worker()
    try:
        reply: _T | Failure = worker.call(_attempt, function, arguments, timeout=timeout)
    except TimeoutError:
        raise Failure("timeout", f"no result in {timeout:g} s") from None
    except WorkerDied as death:
        raise Failure("crash", f"the process died: {death.how}\n{death.last_words[-1000:]}") from None
    if isinstance(reply, Failure):
        raise reply
    return reply


def restart() -> None:
    """The next call starts a new worker."""
    if worker := vars(_local).pop("worker", None):
        worker.close()


def _attempt(function: Callable[..., _T], arguments: tuple[object, ...]) -> _T | Failure:
    # Modules are large and short-lived, and the collector would walk them again and again.
    gc.set_threshold(COLLECTOR_THRESHOLD, 5, 5)
    try:
        return function(*arguments)
    except Failure as failure:
        return failure
    except Exception as error:
        frames = "".join(traceback.format_tb(error.__traceback__, limit=-4))
        return Failure("crash", f"{type(error).__name__}: {error}\n{frames}")
