"""The state of a launch: its clusters, their blocks, and each block's threads with their call stacks."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Generator, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from ..errors import Position
from .allocation import Allocation, ExposedAllocations
from .borrows import BorrowTree
from .clocks import Clock
from .faults import Fault
from .ordering import Identity, Timeline, View
from .tags import Tag
from .values import Dim3, Pointer, Value

if TYPE_CHECKING:
    from .code import Segment
    from .synchronisation import Meeting

WARP_SIZE = 32
FIRST_ADDRESS = 1 << 52
"""Above every address of the host, whose arrays keep their own."""

_T = TypeVar("_T")
Waiting: TypeAlias = Generator[None, None, _T]
"""An operation that lets other threads run before it gives its result."""


def coordinates(number: int, shape: Dim3) -> Dim3:
    return number % shape[0], number // shape[0] % shape[1], number // (shape[0] * shape[1])


class World:
    """What lasts from one launch to the next."""

    def __init__(self) -> None:
        self.timeline = Timeline()
        self.exposed = ExposedAllocations()
        self.ticks = 0
        self._next_address = FIRST_ADDRESS

    def place(self, size: int, align: int) -> int:
        """A fresh address. It is aligned as asked and no better, so that luck hides no misalignment."""
        address = (self._next_address + 2 * align) // (2 * align) * 2 * align + align
        self._next_address = address + size + 1
        return address


@dataclass(eq=False)
class Launch:
    world: World
    grid_shape: Dim3
    block_shape: Dim3
    cluster_shape: Dim3
    dynamic_shared_bytes: int
    random: random.Random | None
    """None runs everything in order."""
    may_be_valid: Callable[[int], bool] = lambda _: False
    """Whether the host may have a live object at an address that is in no allocation of ours."""
    exposed: ExposedAllocations = field(default_factory=ExposedAllocations)
    ready: list[Thread] = field(default_factory=lambda: [])
    """The threads that run in the next round."""
    converging: dict[Hashable, Meeting] = field(default_factory=lambda: {})
    """Lanes that wait only until the round ends."""
    grid_meeting: Meeting | None = None
    shared_offsets: dict[Hashable, int] = field(default_factory=lambda: {})
    shared_end: int = 0
    threads_started: int = 0
    changes: int = 0
    """Counts the writes that a spinning thread could be waiting for."""

    def host_pointer(self, address: int) -> Pointer:
        """A pointer that the host made has the root tag of the buffer that it points into."""
        buffer = self.exposed.find(address)
        return Pointer(address, buffer, wildcard=buffer is None and address != 0)


class Cluster:
    def __init__(self, launch: Launch, origin: Dim3) -> None:
        self.launch = launch
        self.origin = origin
        self.domain = ("cluster", origin)
        self.exposed = ExposedAllocations()
        self.state: dict[Hashable, Any] = {}
        self.released: dict[Hashable, Clock] = {}
        self.meeting: Meeting | None = None
        self.blocks = [Block(self, rank) for rank in range(math.prod(launch.cluster_shape))]
        self.live = sum(block.live for block in self.blocks)

    def dismantle(self) -> None:
        """Break the cycles among finished threads, so that they are freed at once."""
        for block in self.blocks:
            for thread in block.threads:
                del thread.frame
            block.threads.clear()
        self.blocks.clear()


class Block:
    def __init__(self, cluster: Cluster, rank: int) -> None:
        launch = cluster.launch
        self.cluster = cluster
        self.rank = rank
        (x, y, z), (dx, dy, dz) = cluster.origin, coordinates(rank, launch.cluster_shape)
        self.index = (x + dx, y + dy, z + dz)
        self.shared: dict[Hashable, Allocation] = {}
        self.barrier: Meeting | None = None
        self.live = math.prod(launch.block_shape)
        self.warps = [Warp(min(WARP_SIZE, self.live - first)) for first in range(0, self.live, WARP_SIZE)]
        alone = launch.cluster_shape == (1, 1, 1)
        self.domains = (cluster.domain if alone else ("block", self.index), cluster.domain, "grid")
        self.threads = [Thread(self, rank) for rank in range(self.live)]


class Warp:
    def __init__(self, lanes: int) -> None:
        self.live_mask = (1 << lanes) - 1
        self.meetings: dict[tuple[int, Hashable], Meeting] = {}


class Thread:
    __slots__ = (
        "block",
        "blocked_on",
        "cluster_meeting",
        "fault",
        "finished",
        "frame",
        "identity",
        "launch",
        "polled",
        "rank",
        "site",
        "spinning",
        "state",
        "trees",
        "view",
        "waiting",
    )
    frame: Frame

    def __init__(self, block: Block, rank: int) -> None:
        launch = self.launch = block.cluster.launch
        self.block = block
        self.rank = rank
        index = coordinates(rank, launch.block_shape)
        self.identity = Identity(launch.threads_started, block.index, index, block.domains)
        launch.threads_started += 1
        self.view = View(self.identity, launch.world.timeline)
        self.site: Position | None = None
        """The user's line, kept up to date by the ops that touch memory."""
        self.trees: dict[Allocation, BorrowTree] = {}
        self.state: dict[Hashable, Any] = {}
        self.waiting: Waiting[None] | None = None
        """The rest of an op that has let other threads run."""
        self.blocked_on: Meeting | None = None
        self.cluster_meeting: Meeting | None = None
        self.polled: dict[int, Value] = {}
        """What atomic and volatile reads have seen in this turn."""
        self.spinning = False
        self.finished = False
        self.fault: Fault | None = None

    def poll(self, address: int, value: Value, following: Segment) -> Segment | None:
        """Go on after an atomic or volatile read, unless it saw nothing new or the seed says to switch."""
        chance = self.launch.random
        if self.polled.get(address, self) == value or (chance and chance.random() < 0.25):
            self.spinning = True
            self.frame.resume = following
            return None
        self.polled[address] = value
        return following

    def call_path(self) -> tuple[Segment, ...]:
        """Equal for two waiting threads if they are at the same op, reached by the same calls."""
        path: list[Segment] = []
        frame = self.frame
        while frame is not None:
            path.append(frame.resume)
            frame = frame.caller
        return tuple(path)


class Frame:
    __slots__ = (
        "caller",
        "depth",
        "protected",
        "registers",
        "results",
        "resume",
        "site",
        "thread",
    )
    thread: Thread
    registers: list[Value]
    """This frame itself, then one for each SSA value."""
    resume: Segment
    caller: Frame | None
    depth: int
    site: Position | None
    """The innermost call in the user's own code, which stands for any op in a library."""
    results: tuple[int, ...]
    """The caller's registers for what this call returns."""
    protected: list[Tag]
