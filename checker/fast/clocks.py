"""Vector clocks: for each thread, the time of its last action that is known to happen before now.

A clock is an immutable trie, in which each four bits of a thread's number choose a child. Threads that have
synchronised share nearly all of theirs, and a join skips what is shared, so its cost does not grow with the
number of threads.
"""

from __future__ import annotations

from typing import TypeAlias, cast

_Times: TypeAlias = tuple[int, ...]
_Branch: TypeAlias = "tuple[Clock, ...]"
Clock: TypeAlias = "_Times | _Branch | None"
"""Sixteen clocks, or at the last level sixteen times. None knows of nothing."""

_BITS = 4
_CHILDREN = 1 << _BITS


def top_shift(threads: int) -> int:
    """How far to shift a thread's number for the bits that choose among the children of a clock's root."""
    highest_bit = max((threads - 1).bit_length() - 1, 0)
    return highest_bit - highest_bit % _BITS


def time_of(clock: Clock, thread: int, shift: int) -> int:
    node: Clock | int = clock
    while isinstance(node, tuple):
        node = node[(thread >> shift) % _CHILDREN]
        shift -= _BITS
    return node or 0


def advance(clock: Clock, thread: int, time: int, shift: int) -> Clock:
    """The same clock, but for one thread's time."""
    index = (thread >> shift) % _CHILDREN
    if shift == 0:
        times = list(cast("_Times | None", clock) or (0,) * _CHILDREN)
        times[index] = time
        return tuple(times)
    children: list[Clock] = list(cast("_Branch | None", clock) or (None,) * _CHILDREN)
    children[index] = advance(children[index], thread, time, shift - _BITS)
    return tuple(children)


def join(a: Clock, b: Clock) -> Clock:
    """The later of the two times for each thread. It is `a` or `b` itself where it can be, so that they stay shared."""
    if a is b or b is None:
        return a
    if a is None:
        return b
    if isinstance(a[0], int):
        joined = tuple(map(max, cast("_Times", a), cast("_Times", b)))
    else:
        pairs = zip(cast("_Branch", a), cast("_Branch", b), strict=True)
        joined = tuple([x if x is y else join(x, y) for x, y in pairs])
    if joined == b:
        return b
    return a if joined == a else joined
