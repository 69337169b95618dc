"""Vector clocks: for each thread, the time of its last action that is known to happen before now.

A clock is an immutable trie. Threads that synchronised share nearly all of theirs, and a join skips what
is shared, so its cost does not grow with the number of threads.
"""

from __future__ import annotations

from typing import Any, TypeAlias

Clock: TypeAlias = tuple[Any, ...] | None
"""Sixteen clocks, or at the last level sixteen times. None knows of nothing."""

_NO_TIMES = (0,) * 16
_NO_CLOCKS = (None,) * 16


def top_shift(threads: int) -> int:
    """Which bits of a thread's number choose among the children of a clock's root."""
    return max((threads - 1).bit_length() - 1, 0) // 4 * 4


def time_of(clock: Clock, thread: int, shift: int) -> int:
    while clock is not None:
        if not shift:
            return clock[thread & 15]
        clock = clock[thread >> shift & 15]
        shift -= 4
    return 0


def advance(clock: Clock, thread: int, time: int, shift: int) -> Clock:
    children: list[Any] = list(clock or (_NO_CLOCKS if shift else _NO_TIMES))
    index = thread >> shift & 15
    children[index] = advance(children[index], thread, time, shift - 4) if shift else time
    return tuple(children)


def join(a: Clock, b: Clock) -> Clock:
    if a is b or b is None:
        return a
    if a is None:
        return b
    joined = tuple(map(max, a, b)) if isinstance(a[0], int) else tuple(map(join, a, b))
    return b if joined == b else a if joined == a else joined
