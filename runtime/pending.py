"""The handle that `start` returns."""

from __future__ import annotations

import signal
from collections.abc import Generator
from typing import Any

from ..plumbing.daemons import Daemons
from . import waiting
from .handle import Handle
from .jobs import Job, adopt

_awaiting = Daemons("xmir-await", 64)


class Pending(Handle):
    """A launch that may still be running. It keeps alive all that the launch and its epilogue touch.

    If it is dropped unfinalized the launch still runs to its end, and `xmir.synchronize` raises its error.
    """

    __slots__ = ("__weakref__", "_job", "_observed")

    def __init__(self, job: Job) -> None:
        self._job = job
        self._observed = False

    def done(self) -> bool:
        """Whether the kernel and any background work have ended. This never waits."""
        return self._job.work is None or self._job.settle(wait=False)

    def finalize(self) -> Any:
        """Wait, copy arrays back, and run the epilogue, whose result this gives.

        Any thread may call it, any number of times: the result, or the error, is always the same.
        """
        job = self._job
        job.conclude()
        self._observed = True
        if job.error is not None:
            raise job.error
        return job.result

    def __await__(self) -> Generator[Any, None, Any]:
        import asyncio

        job = self._job
        # The other thread holds only the job, so a cancelled wait leaves the error unseen, and so not lost.
        try:
            yield from asyncio.wrap_future(_awaiting.submit_or_run(job.conclude)).__await__()
        except asyncio.CancelledError:
            if _has_asyncio_seen_ctrl_c():
                waiting.interrupt()
            raise
        return self.finalize()

    def __del__(self) -> None:
        job = self._job
        if not (self._observed or (job.concluded and job.error is None)):
            adopt(job)

    def __repr__(self) -> str:
        return f"<xmir.Pending, {'done' if self.done() else 'running'}>"


def _has_asyncio_seen_ctrl_c() -> bool:
    """`asyncio.run` turns Ctrl-C into a cancellation. Only its handler can tell that from a timeout's."""
    method = getattr(signal.getsignal(signal.SIGINT), "func", None)
    return bool(getattr(getattr(method, "__self__", None), "_interrupt_count", 0))
