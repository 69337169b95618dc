"""A Python process that calls functions for us, so that what crashes or hangs there does not take us along."""

from __future__ import annotations

import contextlib
import fcntl
import importlib
import os
import resource
import sys
import tempfile
import traceback
from collections.abc import Callable, Mapping, Sequence
from multiprocessing.connection import Connection, Pipe
from typing import Any, TypeVar

from ..errors import Error
from .forks import no_fork, private
from .processes import Child, describe_status

_Result = TypeVar("_Result")
_START = f"import sys; sys.path[:] = sys.argv[3:]; from {__name__} import serve; serve(*sys.argv[1:3])"


class WorkerDied(Exception):
    def __init__(self, how: str, last_words: str) -> None:
        super().__init__(how)
        self.how = how
        self.last_words = last_words


class Worker:
    """It serves one caller at a time, and keeps its state between calls. It ends when it is dropped."""

    def __init__(
        self,
        *,
        preload: Sequence[str] = (),
        folder: str | None = None,
        environment: Mapping[bytes, bytes] | None = None,
    ) -> None:
        """This does not wait for it to start, nor to import the modules in `preload`."""
        self._held = contextlib.ExitStack()
        self._log = self._held.enter_context(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
        with no_fork:
            ours, theirs = Pipe()
            self._connection = self._held.enter_context(private(ours))
            with theirs:
                # If the caller has closed its standard streams, `theirs` may have the number of one.
                descriptor = fcntl.fcntl(theirs, fcntl.F_DUPFD_CLOEXEC, 3)
            arguments = [str(descriptor), " ".join(preload), *map(os.path.abspath, sys.path)]
            try:
                self._child = Child(
                    [sys.executable, "-c", _START, *arguments],
                    output=self._log,
                    folder=folder,
                    environment=environment,
                    descriptors=[descriptor],
                )
            finally:
                os.close(descriptor)
        self._held.callback(self._child.stop)

    def __del__(self) -> None:
        self.close()

    @property
    def is_usable(self) -> bool:
        """False once it has ended, and in a forked child."""
        return not self._connection.closed and self._child.process.poll() is None

    def call(
        self, function: Callable[..., _Result], *arguments: object, timeout: float | None = None
    ) -> _Result:
        """Calls a module-level function. After `WorkerDied`, `TimeoutError` or an interrupt, it has ended.

        Our own errors are raised here as they are, and any other as a `RuntimeError`.
        """
        self._log.seek(0)
        self._log.truncate()
        try:
            has_returned, value = self._exchange((function, arguments), timeout)
        except BaseException:
            self.close()
            raise
        if has_returned:
            return value
        raise value

    def close(self) -> None:
        self._held.close()

    def _exchange(self, request: object, timeout: float | None) -> tuple[bool, Any]:
        try:
            self._connection.send(request)
            if not self._connection.poll(timeout):
                raise TimeoutError
            return self._connection.recv()
        except TimeoutError:
            raise
        except (EOFError, OSError):
            how = describe_status(self._child.process.wait())
        self._log.seek(0)
        raise WorkerDied(how, self._log.read().decode(errors="replace"))


def serve(descriptor: str, preload: str) -> None:
    """The worker's main loop."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for module in preload.split():
        importlib.import_module(module)
    connection = Connection(int(descriptor))
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            function, arguments = connection.recv()
            try:
                reply = True, function(*arguments)
            except Error as error:
                reply = False, error
            except Exception:
                reply = False, RuntimeError(f"in the compiler's worker process:\n{traceback.format_exc()}")
            connection.send(reply)
    os._exit(0)
