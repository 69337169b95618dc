"""Barriers and collectives: how threads meet, and what is wrong when they never can."""

from __future__ import annotations

import math
from collections.abc import Hashable

from ..errors import Diagnostic
from .clocks import Clock, join
from .faults import Undefined
from .ordering import released_by
from .threads import WARP_SIZE, Block, Cluster, Launch, Thread, Waiting, Warp
from .values import Value


class Meeting:
    """One use of a barrier or collective, from its first arrival until it completes."""

    def __init__(self, what: str, first: Thread, expected: int = 0, *, uniform: bool = False) -> None:
        self.what = what
        self.first = first
        self.site = first.site
        self.expected = expected
        self.path = first.call_path() if uniform else None
        """Set if every thread must come by the same calls."""
        self.values: dict[int, Value] = {}
        self.mask = 0
        self.released: Clock = None
        self.waiters: list[Thread] = []
        self.done = False

    def wait(self, thread: Thread) -> Waiting[None]:
        if not self.done:
            self.waiters.append(thread)
            thread.blocked_on = self
            yield
        thread.view.acquire(self.released)

    def arrive(self, thread: Thread, key: int, value: Value, orders: bool) -> None:
        if self.path is not None and self.path != thread.call_path():
            raise Undefined(
                f"divergent {self.what}: threads that must reach one call reach different ones",
                Diagnostic.note(f"{self.first.identity} waits here", self.site),
            )
        if key in self.values:
            raise Undefined(f"the thread arrives twice at one {self.what}")
        self.values[key] = value
        if orders:
            self.released = released_by((thread.view,), self.released)

    def complete(self) -> None:
        self.done = True
        for thread in self.waiters:
            thread.blocked_on = None
            thread.launch.ready.append(thread)
        self.waiters.clear()
        self.first.launch.changes += 1


def arrive_at_barrier(thread: Thread) -> Meeting:
    """Every thread of the block must reach this same call."""
    block = thread.block
    meeting = block.barrier = block.barrier or Meeting("barrier", thread, uniform=True)
    meeting.arrive(thread, thread.rank, None, orders=True)
    if len(meeting.values) == len(block.threads):
        block.barrier = None
        meeting.complete()
    return meeting


def arrive_in_warp(thread: Thread, operation: Hashable, mask: int, value: Value, orders: bool) -> Meeting:
    """Lanes meet if they give the same mask to the same operation, wherever in the code they are."""
    warp, lane = thread.block.warps[thread.rank // WARP_SIZE], thread.rank % WARP_SIZE
    if not mask >> lane & 1:
        raise Undefined(f"bad warp mask: {mask:#010x} leaves out the calling lane, {lane}")
    if (meeting := warp.meetings.get((mask, operation))) is None:
        meeting = warp.meetings[mask, operation] = Meeting("warp collective", thread, mask)
    meeting.arrive(thread, lane, value, orders)
    meeting.mask |= 1 << lane
    _complete_in_warp(warp, (mask, operation))
    return meeting


def _complete_in_warp(warp: Warp, key: tuple[int, Hashable]) -> None:
    if warp.meetings[key].mask == key[0] & warp.live_mask:
        warp.meetings.pop(key).complete()


def converge(thread: Thread) -> Meeting:
    """Gather the lanes of a warp that reach this call in one round of the scheduler."""
    warp, lane = divmod(thread.rank, WARP_SIZE)
    key = (thread.block, warp, thread.call_path())
    meeting = thread.launch.converging.setdefault(key, Meeting("convergence", thread))
    meeting.mask |= 1 << lane
    return meeting


def arrive_in_cluster(thread: Thread, orders: bool) -> None:
    cluster = thread.block.cluster
    if thread.cluster_meeting:
        raise Undefined("the thread arrives at the cluster barrier again without having waited")
    meeting = thread.cluster_meeting = cluster.meeting = cluster.meeting or Meeting("cluster barrier", thread)
    meeting.arrive(thread, thread.identity.number, None, orders)
    _complete_in_cluster(cluster)


def wait_in_cluster(thread: Thread) -> Waiting[None]:
    meeting, thread.cluster_meeting = thread.cluster_meeting, None
    if meeting is None:
        raise Undefined("the thread waits at the cluster barrier without having arrived")
    return meeting.wait(thread)


def _complete_in_cluster(cluster: Cluster) -> None:
    if (meeting := cluster.meeting) and len(meeting.values) == cluster.live:
        cluster.meeting = None
        meeting.complete()


def arrive_in_grid(thread: Thread) -> Meeting:
    launch = thread.launch
    total = math.prod(launch.grid_shape) * math.prod(launch.block_shape)
    meeting = launch.grid_meeting = launch.grid_meeting or Meeting("grid barrier", thread, total)
    meeting.arrive(thread, thread.identity.number, None, orders=True)
    if len(meeting.values) == total:
        launch.grid_meeting = None
        meeting.complete()
    return meeting


def release(thread: Thread, key: Hashable) -> None:
    released = thread.block.cluster.released
    released[key] = join(released.get(key), thread.view.release())
    thread.launch.changes += 1


def leave(thread: Thread) -> None:
    """Warp collectives and cluster barriers do not wait for a thread that has finished. The others do."""
    block, cluster = thread.block, thread.block.cluster
    warp = block.warps[thread.rank // WARP_SIZE]
    warp.live_mask &= ~(1 << thread.rank % WARP_SIZE)
    for key in list(warp.meetings):
        _complete_in_warp(warp, key)
    block.live -= 1
    cluster.live -= 1
    if cluster.meeting:
        cluster.meeting.values.pop(thread.identity.number, None)
        _complete_in_cluster(cluster)
    if not block.live:
        for allocation in block.shared.values():
            allocation.end(None)


def end_round(launch: Launch) -> None:
    for meeting in launch.converging.values():
        meeting.complete()
    launch.converging.clear()


def explain_deadlock(thread: Thread, meeting: Meeting, blocks: list[Block]) -> Undefined:
    """Name a thread that `thread` waits for in vain."""
    block, what = thread.block, meeting.what
    first_lane = thread.rank - thread.rank % WARP_SIZE
    if what == "warp collective":
        lanes = block.threads[first_lane : first_lane + WARP_SIZE]
        needed = [t for lane, t in enumerate(lanes) if meeting.expected >> lane & 1 and not t.finished]
    elif what == "barrier":
        needed = [t for t in block.threads if t.rank not in meeting.values]
    else:
        group = block.cluster.blocks if what == "cluster barrier" else blocks
        needed = [t for b in group for t in b.threads if t.identity.number not in meeting.values]
    absent = [t for t in needed if t.blocked_on is not meeting]
    other = next((t for t in absent if not t.finished), absent[0] if absent else None)
    if other is None or other.finished:
        who = f"{other.identity} has" if other else "the threads it needs have"
        return Undefined(f"divergent {what}: {who} finished without reaching it")
    elsewhere = f"at a {other.blocked_on.what}" if other.blocked_on else "in a loop"
    note = Diagnostic.note(f"{other.identity} waits here, {elsewhere}", other.site)
    if what == "warp collective":
        problem = f"bad warp mask: {meeting.expected:#010x} names lane {other.rank - first_lane}"
        return Undefined(f"deadlock, from a {problem}, which waits elsewhere or with another mask", note)
    return Undefined(f"deadlock at a divergent {what}: it needs a thread that waits elsewhere", note)
