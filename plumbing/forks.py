"""Keeps our locks, pipes and unfinished imports from forked children.

A child that held a copy of a lock or a pipe would keep it open, and whoever waits for it to close would wait for that
child. And a child that imports a module which another thread was importing at the fork waits for ever.
"""

from __future__ import annotations

import os
import sys
import threading
import time
import weakref
from types import FrameType
from typing import Protocol, TypeVar

_PACKAGE = __name__.partition(".")[0]
_LONGEST_IMPORT_SECONDS = 30
"""A thread may be waiting for a module that the forking thread is importing, so the fork cannot wait for ever."""


class _Closable(Protocol):
    def close(self) -> None: ...


_File = TypeVar("_File", bound=_Closable)
_private: weakref.WeakSet[_Closable] = weakref.WeakSet()

no_fork = threading.RLock()
"""Hold this from opening a file until it is `private`. Other threads' forks wait, so hold it briefly."""


def private(file: _File) -> _File:
    """Every forked child closes `file`, which must have no buffer."""
    _private.add(file)
    return file


def _is_in_our_import(frame: FrameType | None) -> bool:
    is_importing = False
    while frame:
        module: str = frame.f_globals.get("__name__") or ""
        if is_importing and module.partition(".")[0] == _PACKAGE:
            return True
        is_importing |= module == "importlib._bootstrap"
        frame = frame.f_back
    return False


def _another_thread_imports() -> bool:
    frames = sys._current_frames()  # pyright: ignore[reportPrivateUsage]
    del frames[threading.get_ident()]
    return any(map(_is_in_our_import, frames.values()))


def _prepare() -> None:
    no_fork.acquire()
    deadline = time.monotonic() + _LONGEST_IMPORT_SECONDS
    while _another_thread_imports() and time.monotonic() < deadline:
        time.sleep(0.005)


def _close_in_child() -> None:
    no_fork.release()
    for file in list(_private):
        file.close()


os.register_at_fork(before=_prepare, after_in_parent=no_fork.release, after_in_child=_close_in_child)
