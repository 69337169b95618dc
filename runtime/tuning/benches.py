"""Measures a launch on each device, and leaves its writable arguments as it found them."""

from __future__ import annotations

import contextlib
import itertools
import math
import time
from collections.abc import Callable, Generator, Sequence
from typing import Any

from .. import jobs
from ..arguments.arrays import HOST, as_view
from ..arguments.packet import Region, address_of, aligned_bytes
from ..arguments.refusal import Refusal
from ..buffer import Buffer
from ..copies import copied_bytes, copy_back, copy_in, packed_footprint
from ..launch import Launch, grid_of

_LEAST_RUNS, _MOST_RUNS = 3, 25
_SECONDS = 0.05
"""For one configuration, after its first run."""

Restore = Callable[[], None]


class Bench:
    """For `cpu`."""

    model = "cpu"
    """Winners hold for every device that has this name."""

    def require_ready(self, kernel: str) -> None:
        """Raises if nothing may be tried at the moment."""

    def measure(self, launch: Launch, values: Sequence[Any], regions: Sequence[Region]) -> float:
        with kept_on_host(regions) as restore:

            def run() -> float:
                restore()
                started = time.perf_counter()
                launch(*values)
                return time.perf_counter() - started

            # Other processes only ever add time.
            return min(repeated(run))


class CheckBench(Bench):
    """The interpreter's time says nothing of a kernel, and its count of steps is the same in every run."""

    model = "check"

    def measure(self, launch: Launch, values: Sequence[Any], regions: Sequence[Region]) -> float:
        with kept_on_host(regions):
            return launch.configure(blocks=list(itertools.product(*map(range, grid_of(launch)))))(
                *values
            ).steps


def bench_for(device: str, values: Sequence[Any], stream: object) -> Bench:
    kind, _, named = device.partition(":")
    if kind != "cuda":
        return CheckBench() if kind == "check" else Bench()
    from ..cuda.gpu import open_gpu
    from .gpu_bench import GpuBench

    ordinals = [int(named)] if named else []
    for value in values:
        with contextlib.suppress(Refusal):
            if (array := as_view(value)) and array.gpu >= 0:
                ordinals.append(array.gpu)
    return GpuBench(open_gpu(ordinals[0] if ordinals else None), stream)


def repeated(run: Callable[[], float]) -> list[float]:
    """The first run compiles and loads code, so it does not count."""
    run()
    times: list[float] = []
    while len(times) < _LEAST_RUNS or (len(times) < _MOST_RUNS and math.fsum(times) < _SECONDS):
        times.append(run())
    return times


def written_among(regions: Sequence[Region]) -> list[Region]:
    return [region for region in regions if region.role.writable and region.start < region.end]


@contextlib.contextmanager
def kept_on_host(regions: Sequence[Region]) -> Generator[Restore]:
    """Gives a function that puts back what they hold at first. It does so itself at the end."""
    written = [region for region in written_among(regions) if region.gpu == HOST]
    jobs.order_after_pending(written, None)
    copies = [(region, aligned_bytes(copied_bytes(region)), packed_footprint(region)) for region in written]
    for region, copy, packed in copies:
        copy_in(region, address_of(copy), packed)
    masks = [Buffer.initialised_bytes(one.owner) for one in written if isinstance(one.owner, Buffer)]
    old_masks = [bytes(mask) for mask in masks]

    def restore() -> None:
        for region, copy, packed in copies:
            copy_back(region, address_of(copy), packed)
        for mask, old in zip(masks, old_masks, strict=True):
            mask[:] = old

    try:
        yield restore
    finally:
        restore()
