"""The one sparse dataflow solver.

An analysis keeps its facts in cells, and states its rules as steps. A step reads some cells and raises others. The
solver notes what each step read, and runs it again only when one of those changes. If facts only rise, and each can
do so only a few times, the work is linear in the number of steps.

Steps run in rounds, each in the order in which they were first added. Added in reverse postorder, they settle code
without loops in one round.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from typing import Generic, TypeVar, TypeVarTuple

Fact = TypeVar("Fact")
_Arguments = TypeVarTuple("_Arguments")


class Cell(Generic[Fact]):
    """What is known so far about one thing."""

    __slots__ = ("fact", "readers")

    def __init__(self, fact: Fact) -> None:
        self.fact = fact
        self.readers: set[int] = set()


class Solver:
    def __init__(self) -> None:
        self._steps: list[tuple[Callable[..., None], tuple[object, ...]]] = []
        self._runs: list[int] = []
        self._queue: list[tuple[int, int]] = []
        self._queued: set[int] = set()
        self._round = 0
        self._running = -1

    def add(self, rule: Callable[[*_Arguments], None], *arguments: *_Arguments) -> None:
        """Add the step `rule(*arguments)`. A step may add others."""
        self._steps.append((rule, arguments))
        self._runs.append(0)
        self._schedule(len(self._steps) - 1)

    def read(self, cell: Cell[Fact]) -> Fact:
        if self._running >= 0:
            cell.readers.add(self._running)
        return cell.fact

    def write(self, cell: Cell[Fact], fact: Fact) -> None:
        """Except in `revisit`, `fact` must include what the cell held."""
        if fact is not cell.fact and fact != cell.fact:
            cell.fact = fact
            for reader in cell.readers:
                self._schedule(reader)

    @property
    def running(self) -> int:
        """The number of the running step."""
        return self._running

    @property
    def repeats(self) -> int:
        """How often the running step has run before. Where facts can rise for long, this says when to widen."""
        return self._runs[self._running]

    @property
    def work(self) -> int:
        """How many steps have been run, repeats included."""
        return sum(self._runs)

    def solve(self) -> None:
        """Run until nothing changes. More steps may be added and solved afterwards."""
        while self._queue:
            self._run_next()
        self._running = -1

    def revisit(self, steps: Iterable[int], rounds: int) -> None:
        """After solving, run these again, and then those that read what has changed, for a few rounds."""
        last = self._round + rounds
        self._round += 1
        for step in steps:
            self._schedule(step)
        while self._queue and self._queue[0][0] <= last:
            self._run_next()
        self._queue.clear()
        self._queued.clear()
        self._running = -1

    def _run_next(self) -> None:
        self._round, self._running = heappop(self._queue)
        self._queued.remove(self._running)
        rule, arguments = self._steps[self._running]
        rule(*arguments)
        self._runs[self._running] += 1

    def _schedule(self, step: int) -> None:
        if step not in self._queued:
            self._queued.add(step)
            heappush(self._queue, (self._round if step > self._running else self._round + 1, step))
