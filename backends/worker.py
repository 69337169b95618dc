"""Runs native compilers in other processes, since they abort on input that they dislike."""

from __future__ import annotations

import atexit
import contextlib
import os
import pickle
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from typing import IO, Any, TypeVar, cast

from ..errors import CompileError, Error
from .rejection import Rejected

_Result = TypeVar("_Result")
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_MAX_IDLE = 4
_MAX_REASON_CHARACTERS = 400


class _Worker:
    def __init__(self) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        # Unbuffered, so that a forked child holds no half-sent request. In its own session, so that
        # Ctrl-C reaches only the caller.
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, *map(os.path.abspath, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            bufsize=0,
            start_new_session=True,
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: object) -> tuple[bool, Any]:
        self._log.seek(0)
        self._log.truncate()
        try:
            _send(self._requests, request)
            return _receive(self._replies)
        except (EOFError, BrokenPipeError):
            raise Rejected("the code generator stopped", self._cause_of_death()) from None

    def _cause_of_death(self) -> str:
        status = self._process.wait()
        self._log.seek(0)
        said = " ".join(self._log.read(1 << 16).decode(errors="replace").split())
        how = (signal.strsignal(-status) if status < 0 else None) or f"exit status {status}"
        return said[:_MAX_REASON_CHARACTERS] or how

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self.forget()

    def forget(self) -> None:
        """Lets go without touching the process, which after a fork belongs to the parent."""
        self._process.returncode = self._process.returncode or 0
        for file in (self._requests, self._replies, self._log):
            file.close()


class _Pool:
    """Each caller has a worker to itself, so threads compile side by side."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._all: set[_Worker] = set()
        self._idle: list[_Worker] = []

    def take(self) -> _Worker:
        with self._lock:
            worker = self._idle.pop() if self._idle else _Worker()
            self._all.add(worker)
        if worker.alive:
            return worker
        self.discard(worker)
        with self._lock:
            self._all.add(worker := _Worker())
        return worker

    def give_back(self, worker: _Worker) -> None:
        with self._lock:
            if len(self._idle) < _MAX_IDLE:
                self._idle.append(worker)
                return
        self.discard(worker)

    def discard(self, worker: _Worker) -> None:
        with self._lock:
            self._all.discard(worker)
        worker.stop()

    def stop(self) -> None:
        for worker in list(self._all):
            self.discard(worker)

    def forget(self) -> None:
        for worker in self._all:
            worker.forget()
        self.__init__()


_pool = _Pool()
atexit.register(_pool.stop)
os.register_at_fork(after_in_child=_pool.forget)


def _take() -> _Worker:
    try:
        return _pool.take()
    except OSError as error:
        raise CompileError(f"cannot start the code generator's process: {error}") from None


def run(function: Callable[..., _Result], *arguments: object) -> _Result:
    """Calls a module-level function in a worker. If the worker dies, that is a `CompileError`."""
    worker = _take()
    try:
        returned, value = worker.ask((function, arguments))
    except BaseException:
        _pool.discard(worker)
        raise
    _pool.give_back(worker)
    if returned:
        return value
    raise value


def warm_up() -> None:
    """Starts a worker without waiting for it, so that it loads LLVM while the caller does other work."""
    _pool.give_back(_take())


def _send(pipe: IO[bytes], message: object) -> None:
    payload = pickle.dumps(message)
    pending = memoryview(len(payload).to_bytes(8, "little") + payload)
    while pending:
        pending = pending[pipe.write(pending) :]


def _read(pipe: IO[bytes], size: int) -> bytearray:
    data = bytearray()
    while len(data) < size:
        if not (chunk := pipe.read(min(size - len(data), 1 << 20))):
            raise EOFError
        data += chunk
    return data


def _receive(pipe: IO[bytes]) -> Any:
    return pickle.loads(_read(pipe, int.from_bytes(_read(pipe, 8), "little")))


def serve() -> None:
    """The worker's main loop, which ends when its parent does."""
    requests, replies = os.fdopen(0, "rb", 0), os.fdopen(os.dup(1), "wb", 0)
    os.dup2(2, 1)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    __import__("llvmlite.binding")
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            function, arguments = _receive(requests)
            try:
                reply = True, function(*arguments)
            except Error as error:
                reply = False, error
            except Exception:
                reply = False, RuntimeError(f"in the compiler's worker process:\n{traceback.format_exc()}")
            _send(replies, reply)
    os._exit(0)
