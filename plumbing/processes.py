"""Child processes that never outlive us.

Each child leads a process group, and holds the reading end of a pipe that only we can write to: its lifeline.
The kernel is told to send SIGKILL to the group when that pipe closes. So the child and all that it has started
end when we do, however we end and whatever they are doing. `PR_SET_PDEATHSIG` would miss the grandchildren, and
would fire when the thread that started the child ends.
"""

from __future__ import annotations

import fcntl
import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from .forks import no_fork, private

_ALLOCATOR_SETTINGS = (
    "glibc.malloc.hugetlb=1",
    "glibc.malloc.arena_max=1",
    f"glibc.malloc.top_pad={4 << 20}",
    f"glibc.malloc.mmap_threshold={32 << 20}",
    "glibc.malloc.tcache_count=1000",
)


def quick_allocation() -> dict[str, str]:
    """Variables for a native compiler, which spends a seventh of a short run on small allocations and page faults."""
    # Of two values for one setting, glibc takes the later.
    return {
        "GLIBC_TUNABLES": ":".join([*_ALLOCATOR_SETTINGS, os.environ.get("GLIBC_TUNABLES", "")]).rstrip(":")
    }


def environment_with(variables: Mapping[str, str]) -> dict[bytes, bytes]:
    added = {name.encode(): it.encode(errors="surrogateescape") for name, it in variables.items()}
    return {**os.environb, **added}


@contextmanager
def _interrupt_put_off() -> Generator[None]:
    """Ctrl-C inside `Popen` would lose the child's pid, and so leave it running with no lifeline."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    interrupts: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if interrupts:
            handler(signal.SIGINT, None)


class Child:
    """It has a session of its own, so Ctrl-C reaches only us, and we stop it."""

    def __init__(
        self,
        command: Sequence[str | Path],
        *,
        output: IO[bytes] | int,
        folder: str | Path | None = None,
        environment: Mapping[bytes, bytes] | None = None,
        descriptors: Sequence[int] = (),
    ) -> None:
        with no_fork:
            reading, writing = os.pipe()
            self._lifeline = private(open(writing, "wb", 0))  # noqa: SIM115
            try:
                with _interrupt_put_off():
                    self.process = subprocess.Popen(
                        command,
                        bufsize=0,
                        stdin=subprocess.DEVNULL,
                        stdout=output,
                        stderr=output,
                        cwd=folder,
                        env=environment,
                        pass_fds=[reading, *descriptors],
                        start_new_session=True,
                    )
                    fcntl.fcntl(reading, fcntl.F_SETOWN, -self.process.pid)
                    fcntl.fcntl(reading, fcntl.F_SETSIG, signal.SIGKILL)
                    fcntl.fcntl(reading, fcntl.F_SETFL, os.O_ASYNC)
            except BaseException:
                self._lifeline.close()
                raise
            finally:
                os.close(reading)
            self.pipes = [private(pipe) for pipe in (self.process.stdout, self.process.stderr) if pipe]

    def stop(self) -> None:
        """After a fork, this leaves the parent's child alone."""
        if not self._lifeline.closed:
            self._lifeline.close()
            self.process.kill()
            self.process.wait()
        self.process.poll()
        for pipe in self.pipes:
            pipe.close()


class Finished(NamedTuple):
    status: int
    stdout: bytes
    stderr: bytes


def run_tool(
    command: Sequence[str | Path],
    *,
    folder: str | Path | None = None,
    variables: Mapping[str, str] | None = None,
    timeout: float | None = None,
    meanwhile: Callable[[], None] = lambda: None,
) -> Finished:
    """Runs a program to its end, with `variables` added to our environment. Raises OSError or TimeoutError.

    `meanwhile` is called once the program is at work.
    """
    child = Child(
        command, output=subprocess.PIPE, folder=folder, environment=environment_with(variables or {})
    )
    try:
        meanwhile()
        stdout, stderr = _read_to_end(child.pipes, timeout)
        return Finished(child.process.wait(), stdout, stderr)
    finally:
        child.stop()


def describe_status(status: int) -> str:
    return (signal.strsignal(-status) if status < 0 else None) or f"exit status {status}"


def _read_to_end(pipes: Sequence[IO[bytes]], timeout: float | None) -> list[bytes]:
    """`Popen.communicate` would answer Ctrl-C by waiting a quarter of a second for the child."""
    started = time.monotonic()
    contents = [bytearray() for _ in pipes]
    with selectors.PollSelector() as selector:
        for pipe, content in zip(pipes, contents, strict=True):
            selector.register(pipe, selectors.EVENT_READ, content)
        while selector.get_map():
            remaining = None if timeout is None else started + timeout - time.monotonic()
            if remaining is not None and remaining <= 0:
                raise TimeoutError
            for ready, _ in selector.select(remaining):
                if chunk := os.read(ready.fd, 1 << 16):
                    ready.data.extend(chunk)
                else:
                    selector.unregister(ready.fd)
    return list(map(bytes, contents))
