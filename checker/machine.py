"""The checker as the runtime sees it: statics that last, and launches on the host's own arrays."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence

from xdsl.dialects.builtin import ModuleOp

from ..dialects.limits import headroom
from ..dialects.locations import position_of
from ..errors import LaunchError
from .arguments import Arguments, HostBuffer
from .program import Program, Row
from .scheduler import Coverage, Schedule, Scheduler
from .threads import Launch, coordinates
from .values import Dim3, Pointer

_SHUFFLED_TOGETHER = 8
"""A GPU starts blocks roughly in order, and kernels that wait for earlier blocks rely on it."""


class Machine:
    """Interprets the kernels of a verified `mir` module, one launch at a time."""

    def __init__(self, module: ModuleOp, intrinsics: Mapping[str, Row]) -> None:
        self._program = Program(module, intrinsics)

    def launch(
        self,
        symbol: str,
        grid: Dim3,
        block: Dim3,
        shared_bytes: int,
        arguments: Sequence[bytes],
        buffers: Sequence[HostBuffer] = (),
        *,
        cluster: Dim3 = (1, 1, 1),
        schedule: Schedule | None = None,
        may_be_valid: Callable[[int], bool] = lambda _: False,
    ) -> Coverage:
        """Each argument is a source parameter's bytes, and its pointers are addresses in `buffers`."""
        schedule = schedule or Schedule()
        kernel, world = self._program.functions[symbol], self._program.world
        with headroom():
            chance = random.Random(schedule.seed) if schedule.seed else None
            launch = Launch(world, grid, block, cluster, shared_bytes, chance, may_be_valid)
            origins = _cluster_origins(launch, schedule.blocks)
            world.timeline.begin_launch(math.prod(grid) * math.prod(block))
            site = position_of(kernel.op)
            with Arguments(launch, self._program.types, buffers) as given:
                values = given.decode(kernel.op, arguments)
                scheduler = Scheduler(
                    launch, schedule, origins, lambda t: kernel.enter(t, None, values, site)
                )
                coverage = scheduler.run()
                given.check_outputs()
                return coverage

    def write_static(self, symbol: str, data: bytes) -> None:
        allocation = self._program.allocation(symbol)
        if len(data) > allocation.size:
            raise LaunchError(f"expected at most {allocation.size} bytes for {symbol}, got {len(data)}")
        allocation.put_data(0, data)
        allocation.resolve = lambda address: Pointer(address, wildcard=True)


def _cluster_origins(launch: Launch, blocks: Sequence[Dim3] | None) -> Iterator[Dim3]:
    (gx, gy, gz), (cx, cy, cz) = launch.grid_shape, launch.cluster_shape
    shape = (gx // cx, gy // cy, gz // cz)
    numbers: Sequence[int] = range(math.prod(shape))
    if blocks is not None:
        for index in blocks:
            if not all(0 <= at < limit for at, limit in zip(index, launch.grid_shape, strict=True)):
                raise LaunchError(f"expected a block of the grid {launch.grid_shape}, got {index}")
        numbers = sorted({x // cx + shape[0] * (y // cy + shape[1] * (z // cz)) for x, y, z in blocks})

    def origins() -> Iterator[Dim3]:
        for first in range(0, len(numbers), _SHUFFLED_TOGETHER):
            batch = list(numbers[first : first + _SHUFFLED_TOGETHER])
            if launch.random:
                launch.random.shuffle(batch)
            for x, y, z in (coordinates(number, shape) for number in batch):
                yield x * cx, y * cy, z * cz

    return origins()
