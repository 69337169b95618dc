"""What a user may choose of a run, and what the run covered."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from .mistakes import Mistake
from .ordering import Dim3
from .threads import Launch, coordinates

_SHUFFLED_TOGETHER = 8
"""A GPU starts blocks roughly in order, and kernels that wait for earlier blocks rely on it."""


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
    """Run only these blocks of the grid, with the rest of their clusters."""
    step_limit: int | None = 20_000_000
    """How many ops may run without any thread finishing."""
    progress: Callable[[Coverage], None] | None = None
    """Called about once a second."""
    check_for_stop: Callable[[], None] = lambda: None
    """Called after each turn of a thread. What it raises ends the launch."""
    forgive: Callable[[Mistake], None] | None = None
    """If given, the run goes on past each `Mistake`, and tells it."""


def clusters_to_run(launch: Launch, blocks: Sequence[Dim3] | None) -> Iterator[Dim3]:
    """The first block of each cluster that holds one of `blocks`, or of every cluster, in the order of their starts."""
    grid = launch.shapes.grid
    width, height, depth = launch.shapes.cluster
    counts = (grid[0] // width, grid[1] // height, grid[2] // depth)

    def number_of_cluster(block: Dim3) -> int:
        x, y, z = block
        return x // width + counts[0] * (y // height + counts[1] * (z // depth))

    numbers = range(math.prod(counts)) if blocks is None else sorted(set(map(number_of_cluster, blocks)))
    for first in range(0, len(numbers), _SHUFFLED_TOGETHER):
        batch = list(numbers[first : first + _SHUFFLED_TOGETHER])
        if launch.random:
            launch.random.shuffle(batch)
        for number in batch:
            x, y, z = coordinates(number, counts)
            yield x * width, y * height, z * depth
