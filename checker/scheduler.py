"""Runs a launch's threads in rounds, one at a time, in an order that the seed fixes.

Clusters start one after another, and overlap only when those that are running wait for the others.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from time import monotonic

from ..errors import Error
from . import synchronisation
from .faults import Fault, NotModelled, OutOfSteps, Race, Undefined
from .interpreter import fingerprint, run_turn
from .reports import current_op, report
from .threads import Cluster, Launch, Thread
from .values import Dim3

_TURN = 20_000
"""The steps after which a thread lets the others run."""
_PATIENCE = 32
"""The rounds of polling after which another cluster starts, in case it is the one awaited."""
_SECOND_LOOK = 500_000
"""The steps spent looking for a race behind another fault."""


@dataclass(frozen=True)
class Coverage:
    """How much of a launch was checked."""

    blocks_run: int
    blocks_total: int
    steps: int

    @property
    def partial(self) -> bool:
        return self.blocks_run < self.blocks_total

    def __str__(self) -> str:
        summary = f"checked {self.blocks_run} of {self.blocks_total} blocks in {self.steps} steps"
        return f"partial: {summary}" if self.partial else summary


@dataclass(frozen=True)
class Schedule:
    """Which threads run, in what order, and for how long."""

    seed: int = 0
    """0 runs blocks and threads in order. Any other seed shuffles them, and interleaves their atomics."""
    blocks: Sequence[Dim3] | None = None
    """Run only these blocks, with the rest of their clusters."""
    step_limit: int | None = 20_000_000
    """How many ops may run without any thread finishing."""
    progress: Callable[[Coverage], None] | None = None
    """Called about once a second."""
    check_for_stop: Callable[[], None] = lambda: None
    """Called after each turn of a thread. What it raises ends the launch."""


class Scheduler:
    def __init__(
        self, launch: Launch, schedule: Schedule, origins: Iterator[Dim3], start: Callable[[Thread], None]
    ) -> None:
        """`origins` gives each cluster's first block, and `start` gives a thread its first frame."""
        self._launch = launch
        self._schedule = schedule
        self._origins = origins
        self._start = start
        self._running: dict[Cluster, None] = {}
        self._blocks_run = self._steps = 0
        self._steps_at_finish = 0
        self._report_at = monotonic() + 1
        self._polling_rounds = self._idle_rounds = 0
        self._seen: set[Hashable] = set()

    @property
    def coverage(self) -> Coverage:
        return Coverage(self._blocks_run, math.prod(self._launch.grid_shape), self._steps)

    def run(self) -> Coverage:
        launch = self._launch
        while self._running or self._admit():
            if launch.ready:
                self._round()
            elif not (launch.grid_meeting and self._admit()):
                raise self._deadlock()
        return self.coverage

    def _admit(self) -> bool:
        if (origin := next(self._origins, None)) is None:
            return False
        cluster = Cluster(self._launch, origin)
        self._running[cluster] = None
        self._polling_rounds = self._idle_rounds = 0
        for block in cluster.blocks:
            for thread in block.threads:
                self._start(thread)
            self._launch.ready += block.threads
        return True

    def _round(self) -> None:
        launch = self._launch
        threads, launch.ready, changes = launch.ready, [], launch.changes
        if launch.random:
            launch.random.shuffle(threads)
        polled, all_spin = False, True
        for thread in threads:
            try:
                self._steps += run_turn(thread, _TURN)
            except Error as error:
                raise _race_behind(thread) or error from None
            polled = polled or thread.spinning or bool(thread.polled)
            all_spin = all_spin and thread.spinning
            if thread.finished:
                self._retire(thread)
            elif not thread.blocked_on:
                launch.ready.append(thread)
            self._keep_time(thread)
        synchronisation.end_round(launch)
        idle = all_spin and launch.changes == changes
        self._polling_rounds += polled
        self._idle_rounds = self._idle_rounds + 1 if idle else 0
        if (idle or self._polling_rounds >= _PATIENCE) and not self._admit() and self._is_livelocked(threads):
            raise self._stuck(
                Undefined("deadlock: every thread that can run spins, and none writes"), threads[0]
            )

    def _retire(self, thread: Thread) -> None:
        synchronisation.leave(thread)
        thread.trees.clear()
        self._steps_at_finish, self._polling_rounds = self._steps, 0
        self._blocks_run += not thread.block.live
        if not thread.block.cluster.live:
            del self._running[thread.block.cluster]
            thread.block.cluster.dismantle()

    def _keep_time(self, thread: Thread) -> None:
        self._schedule.check_for_stop()
        limit, progress = self._schedule.step_limit, self._schedule.progress
        if limit is not None and self._steps - self._steps_at_finish > limit:
            fault = OutOfSteps(f"the step limit was reached: no thread has finished in {limit} steps")
            raise report(fault, thread, current_op(thread))
        if progress and monotonic() >= self._report_at:
            progress(self.coverage)
            self._report_at = monotonic() + 1

    def _is_livelocked(self, threads: list[Thread]) -> bool:
        """Whether each thread is in a state that it has been in since memory last changed.

        States are costly to compare, so only the few rounds after each power of two are looked at.
        """
        rounds = self._idle_rounds
        if rounds < 16 or rounds - (1 << rounds.bit_length() - 1) >= 8:
            self._seen.clear()
            return False
        known = len(self._seen)
        self._seen.update(map(fingerprint, threads))
        return len(self._seen) == known

    def _deadlock(self) -> Error:
        blocks = [block for cluster in self._running for block in cluster.blocks]
        thread, meeting = next((t, t.blocked_on) for block in blocks for t in block.threads if t.blocked_on)
        fault = synchronisation.explain_deadlock(thread, meeting, blocks)
        if self._launch.grid_meeting:
            return self._stuck(fault, thread)
        return report(fault, thread, current_op(thread))

    def _stuck(self, fault: Fault, thread: Thread) -> Error:
        """Threads that wait on other blocks are at fault only if all blocks were run."""
        launch = self._launch
        if launch.threads_started < math.prod(launch.grid_shape) * math.prod(launch.block_shape):
            fault = NotModelled("the chosen blocks wait for ever, perhaps for blocks that were not chosen")
        return report(fault, thread, current_op(thread))


def _race_behind(stopped: Thread) -> Error | None:
    """Run the rest of a stopped thread's cluster, in case the thread read something too early.

    A missing barrier is then a race in every schedule, and not an uninitialised read or a panic in some.
    """
    if isinstance(stopped.fault, Race | NotModelled):
        return None
    launch, steps = stopped.launch, 0
    threads = (thread for block in stopped.block.cluster.blocks for thread in block.threads)
    launch.ready = [
        thread for thread in threads if not (thread.finished or thread.blocked_on or thread.fault)
    ]
    while launch.ready and steps < _SECOND_LOOK:
        threads, launch.ready = launch.ready, []
        for thread in threads:
            try:
                steps += run_turn(thread, _TURN // 10)
            except Error as error:
                if isinstance(thread.fault, Race) and thread.fault.other_thread is stopped.identity:
                    return error
                continue
            if thread.finished:
                synchronisation.leave(thread)
            elif not thread.blocked_on:
                launch.ready.append(thread)
        synchronisation.end_round(launch)
    return None
