"""Limits on input, far above real use, and the interpreter settings that let us reach them."""

from __future__ import annotations

import gc
import sys
from collections.abc import Generator
from contextlib import contextmanager

from ..plumbing.forks import no_fork

MAX_INPUT_BYTES = 256 << 20
MAX_NESTING = 256
"""Of regions, types, attributes and locations together, with aliases expanded."""
MAX_ALIAS_CHARACTERS = 1 << 20
"""How much the aliases in one type or attribute may expand to."""
MAX_NUMBER_CHARACTERS = 1000
MAX_UNROLLED_COPIES = 4096
"""Of one loop's body, by its own hint and those of the loops around it."""
MAX_UNROLLED_OPS = 1 << 18
"""In all those copies in one function."""

COLLECTOR_THRESHOLD = 200_000
# Parsing, hashing and printing each recurse some ten frames per level of nesting.
_RECURSION_LIMIT = 32 * MAX_NESTING


class _Headroom:
    """The settings belong to the process, so the first thread in raises them and the last restores."""

    def __init__(self) -> None:
        self.users = 0
        self.thresholds = gc.get_threshold()
        self.recursion_limit = sys.getrecursionlimit()

    def enter(self) -> None:
        with no_fork:
            self.users += 1
            if self.users == 1:
                self.thresholds = gc.get_threshold()
                self.recursion_limit = sys.getrecursionlimit()
                # A threshold of zero means that the host has turned collection off.
                if 0 < self.thresholds[0] < COLLECTOR_THRESHOLD:
                    gc.set_threshold(COLLECTOR_THRESHOLD, *self.thresholds[1:])
                sys.setrecursionlimit(max(self.recursion_limit, _RECURSION_LIMIT))

    def leave(self) -> None:
        with no_fork:
            self.users -= 1
            if self.users == 0:
                gc.set_threshold(*self.thresholds)
                sys.setrecursionlimit(self.recursion_limit)


_HEADROOM = _Headroom()


@contextmanager
def headroom() -> Generator[None]:
    """Collect garbage rarely, since it more than doubles compile time, and allow deeply nested input."""
    _HEADROOM.enter()
    try:
        yield
    finally:
        _HEADROOM.leave()


def collect_recent_garbage(generation: int) -> None:
    """For a wait on another process, so that the collection which `headroom` has put off costs no time."""
    if gc.isenabled() and gc.get_threshold()[0]:
        gc.collect(generation)
