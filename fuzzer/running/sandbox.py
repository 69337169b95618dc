"""A long-lived child process that runs our own compiler and its output, either of which may crash or hang."""

from __future__ import annotations

import contextlib
import gc
import os
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
import weakref
from collections.abc import Callable
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import IO, Any, TypeVar

from .outcomes import Failure

_T = TypeVar("_T")
_START = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve(int(sys.argv[1]))"
_local = threading.local()


class _Child:
    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-c", _START, str(theirs.fileno()), *map(os.path.abspath, sys.path)],
                stdin=subprocess.PIPE,
                stdout=self.log,
                stderr=self.log,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self.stop = weakref.finalize(self, _stop, self.process, self.log)

    def cause_of_death(self) -> str:
        status = self.process.wait()
        self.log.seek(0)
        how = (signal.strsignal(-status) if status < 0 else None) or f"exit status {status}"
        return f"the process died: {how}\n{self.log.read().decode(errors='replace')[-1000:]}"


def _stop(process: subprocess.Popen[bytes], log: IO[bytes]) -> None:
    if process.poll() is None:
        # An interrupt lets it stop the code generator's process, which may be what hangs.
        process.send_signal(signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(0.5)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    log.close()


def call(function: Callable[..., _T], *arguments: object, timeout: float | None) -> _T:
    """Calls a module-level function in this thread's child, which keeps its state until a `restart`.

    Raises Failure if the function does, or if the child dies or takes too long.
    """
    child: _Child = getattr(_local, "child", None) or _Child()
    _local.child = child
    try:
        child.connection.send((function, arguments))
        if not child.connection.poll(timeout):
            restart()
            raise Failure("timeout", f"no result in {timeout:g} s")
        reply: Any = child.connection.recv()
    except (EOFError, ConnectionError):
        cause = child.cause_of_death()
        restart()
        raise Failure("crash", cause) from None
    if isinstance(reply, Exception):
        raise reply
    return reply


def restart() -> None:
    """The next call starts a new child."""
    if child := vars(_local).pop("child", None):
        child.stop()


def serve(descriptor: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Modules are large and short-lived, and the collector would walk them again and again.
    gc.set_threshold(200_000, 5, 5)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    connection = Connection(descriptor)
    with contextlib.suppress(EOFError, ConnectionError, KeyboardInterrupt):
        while True:
            function, arguments = connection.recv()
            try:
                reply = function(*arguments)
            except Failure as failure:
                reply = failure
            except Exception as error:
                frames = "".join(traceback.format_tb(error.__traceback__, limit=-4))
                reply = Failure("crash", f"{type(error).__name__}: {error}\n{frames}")
            connection.send(reply)
    os._exit(0)


def _die_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)
