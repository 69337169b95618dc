"""Keeps our locks and pipes from forked children.

A child that held a copy of one would keep it open, and whoever waits for it to close would wait for that child.
"""

from __future__ import annotations

import os
import threading
import weakref
from typing import Protocol, TypeVar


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


def _close_in_child() -> None:
    no_fork.release()
    for file in list(_private):
        file.close()


os.register_at_fork(before=no_fork.acquire, after_in_parent=no_fork.release, after_in_child=_close_in_child)
