"""Keeps what a captured launch uses alive for as long as some CUDA graph can replay it, and no longer.

Each capture is given a *user object*, which the driver hands on to the graph's copies and instances, and destroys
after the last of them. The destructor runs on a thread of the driver's, even while Python ends, so it is no Python
code: it is the C library's `sem_post`.
"""

from __future__ import annotations

import ctypes
import os
import threading
import time
from collections.abc import Iterable
from typing import Any

from ...plumbing.daemons import Daemons
from .driver import call, cu

_SEMAPHORE_BYTES = 64
_WATCH_SECONDS = 0.2
_FLUSH_SECONDS = 0.1

_libc = ctypes.CDLL(None)
_libc.malloc.restype = ctypes.c_void_p


class _UserObject:
    def __init__(self) -> None:
        # Python must not own this memory, which the driver may write after Python has ended.
        self._semaphore = ctypes.c_void_p(_libc.malloc(ctypes.c_size_t(_SEMAPHORE_BYTES)))
        _libc.sem_init(self._semaphore, 0, 0)
        destructor = ctypes.cast(_libc.sem_post, ctypes.c_void_p).value
        flags = int(cu.CUuserObject_flags.CU_USER_OBJECT_NO_DESTRUCTOR_SYNC)
        self.handle = call(cu.cuUserObjectCreate, self._semaphore.value, destructor, 1, flags)

    def was_destroyed(self) -> bool:
        """Once this is true, it must not be asked again."""
        if _libc.sem_trywait(self._semaphore):
            return False
        _libc.free(self._semaphore)
        return True


class Graph:
    """What one capture holds."""

    def __init__(self, handle: Any) -> None:
        self._held: dict[int, object] = {}
        self.user_object = _UserObject()
        move = int(cu.CUuserObjectRetain_flags.CU_GRAPH_USER_OBJECT_MOVE)
        call(cu.cuGraphRetainUserObject, handle, self.user_object.handle, 1, move)

    def hold(self, objects: Iterable[object]) -> None:
        self._held.update((id(one), one) for one in objects)


_graphs: dict[int, Graph] = {}
"""By the number of the capture."""
_lock = threading.RLock()
_watcher = Daemons("xmir-graphs", 1)
os.register_at_fork(after_in_child=_graphs.clear)


def captured_by(stream: int) -> Graph:
    """Of a stream that is capturing."""
    number, handle = call(cu.cuStreamGetCaptureInfo, stream)[1:3]
    with _lock:
        if int(number) not in _graphs:
            is_first = not _graphs
            _graphs[int(number)] = Graph(handle)
            if is_first:
                _watcher.submit(_watch)
        return _graphs[int(number)]


def _watch() -> None:
    while _graphs:
        time.sleep(_WATCH_SECONDS)
        release_deleted(promptly=False)


def release_deleted(*, promptly: bool) -> None:
    """With `promptly`, which needs a current context, even of graphs that were deleted a moment ago."""
    if promptly and _graphs:
        _wait_for_destructors()
    with _lock:
        for number in [number for number, graph in _graphs.items() if graph.user_object.was_destroyed()]:
            del _graphs[number]


def _wait_for_destructors() -> None:
    """They run in order, so wait for a new one. That of a graph that was replayed may come later still."""
    marker, deadline = _UserObject(), time.monotonic() + _FLUSH_SECONDS
    call(cu.cuUserObjectRelease, marker.handle, 1)
    while not marker.was_destroyed() and time.monotonic() < deadline:
        os.sched_yield()
