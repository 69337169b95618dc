"""Runs a range of seeds, batch by batch, on threads or on a cluster."""

from __future__ import annotations

import itertools
import math
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..errors import CompileError
from ..importer import toolchain_key
from ..runtime.storage.cache import key_of
from .findings import write_finding
from .profiles import SCALARS, AnyProfile
from .running.batches import (
    GENERATING,
    Batch,
    export_batch,
    generate_batch,
    has_rust,
    programs_at,
    run_batch,
    schema_key,
    unexported,
)
from .running.columns import Column, columns_for, device_of
from .store import Store
from .verdicts import Verdict, judge

_BATCH_SIZE = 25
_WITH_RUST = ("rustc", "miri")


@dataclass(frozen=True)
class Plan:
    seeds: range
    static_count: int
    devices: tuple[str, ...]
    timeout: float
    compile_only: bool = False
    """Do only what needs rustc."""
    profile: AnyProfile = SCALARS
    stop_at_first: bool = False

    def columns(self, seed: int) -> list[str]:
        names = columns_for(self.devices, seed, self.profile)
        return [name for name in names if not self.compile_only or device_of(name) in _WITH_RUST]

    def export_levels(self) -> list[int]:
        """What must be ready for a machine with no Rust."""
        if not self.compile_only:
            return []
        names = (
            name
            for seed in self.seeds[:_BATCH_SIZE]
            for name in columns_for(self.devices, seed, self.profile)
        )
        asked = (Column.named(name).opt_level for name in names if device_of(name) not in _WITH_RUST)
        return sorted({*self.profile.export_levels, *asked})

    def command(self, seed: int, devices: str) -> str:
        """What runs one seed again."""
        kind = (
            f"--static-count {self.static_count}"
            if self.profile.has_statics
            else f"--profile {self.profile.name}"
        )
        return f"mir-fuzz run --seeds {seed}-{seed} {kind} --devices {devices}"


class Result(NamedTuple):
    seed: int
    verdict: Verdict | None
    finding: Path | None
    resumed: bool


def run_campaign(plan: Plan, folder: Path, executor: Executor, width: int) -> Generator[Result]:
    """Gives each seed's result as it comes. `width` is how many batches can run at once."""
    store, compiler = Store(folder, plan.static_count, plan.profile), key_of()
    waiting = _divide(plan.seeds, store.stored(), min(_BATCH_SIZE, math.ceil(len(plan.seeds) / width)))
    running: dict[Future[Batch], range] = {}
    try:
        for seeds in itertools.chain(waiting, [None]):
            while running and (seeds is None or len(running) >= width):
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    store.write(done := running.pop(future), batch := future.result())
                    yield from _results(plan, store, done, batch, resumed=False)
            if seeds is None:
                return
            batch = store.read(seeds)
            if batch and batch.compiler == compiler and _is_complete(plan, batch):
                yield from _results(plan, store, seeds, batch, resumed=True)
            else:
                running[executor.submit(advance, plan, seeds, batch, compiler)] = seeds
    finally:
        for future in running:
            future.cancel()


def _divide(seeds: range, stored: Sequence[range], size: int) -> Iterator[range]:
    """Stored batches keep their bounds, and new ones fill the gaps."""
    start = seeds.start
    while start < seeds.stop:
        batch = next((one for one in stored if start in one), None)
        later = [one.start for one in stored if one.start > start]
        batch = batch or range(start, min(start + size, seeds.stop, *later))
        yield batch
        start = batch.stop


def _is_complete(plan: Plan, batch: Batch) -> bool:
    if any(unexported(batch, level, programs_at(batch, level)) for level in plan.export_levels()):
        return False
    wanted = [seed for seed in batch.sources if seed in plan.seeds]
    return all(name in batch.outcomes.get(seed, ()) for seed in wanted for name in plan.columns(seed))


def advance(plan: Plan, seeds: range, batch: Batch | None, compiler: str) -> Batch:
    """One task. It touches no file of the campaign's, so a worker needs no shared disk."""
    if batch is None or batch.compiler != compiler:
        batch = _refreshed(plan, seeds, batch)
        batch.compiler = compiler
    for opt_level in plan.export_levels():
        export_batch(batch, opt_level, plan.timeout)
    columns = {seed: plan.columns(seed) for seed in batch.sources if seed in plan.seeds}
    if plan.stop_at_first and plan.profile.compiles_alone:
        # Only rustc's work is shared, so the seeds after a finding can be spared the rest.
        run_batch(batch, dict.fromkeys(columns, (plan.profile.baseline,)), plan.timeout)
        for seed, names in columns.items():
            run_batch(batch, {seed: names}, plan.timeout)
            if _verdict(plan, batch, seed):
                break
    else:
        run_batch(batch, columns, plan.timeout)
    return batch


def _refreshed(plan: Plan, seeds: range, old: Batch | None) -> Batch:
    """What another xmir found says nothing of this one, but rustc's work may still stand."""
    if old is None or has_rust():
        toolchain = toolchain_key()
        fresh = generate_batch(plan.profile, seeds, plan.static_count, plan.timeout)
        if old is None or (fresh.sources, toolchain) != (old.sources, old.toolchain):
            return fresh
    if old.exports and old.schema != schema_key():
        raise CompileError(
            "another release of xmir compiled this campaign; run it where Rust is to update it"
        )
    for seed in old.sources:
        outcomes = old.outcomes.get(seed, {})
        old.outcomes[seed] = {name: one for name, one in outcomes.items() if device_of(name) == "rustc"}
    return old


def _verdict(plan: Plan, batch: Batch, seed: int) -> Verdict | None:
    # What rustc gave is the best reference, whether or not it was asked for this time.
    names = [GENERATING, *columns_for(["rustc"], seed, plan.profile), *plan.columns(seed)]
    outcomes = batch.outcomes.get(seed, {})
    return judge({name: outcomes[name] for name in names if name in outcomes}, plan.profile)


def _results(plan: Plan, store: Store, seeds: range, batch: Batch, *, resumed: bool) -> Iterator[Result]:
    for seed in seeds:
        if seed not in plan.seeds:
            continue
        verdict, path = _verdict(plan, batch, seed), None
        if verdict and seed in batch.sources:
            devices = ",".join(dict.fromkeys(map(device_of, [verdict.reference, *verdict.columns])))
            command = plan.command(seed, devices)
            path = store.finding_path(seed)
            write_finding(path, batch.sources[seed], verdict, [verdict.explanation, f"Found by: {command}"])
        yield Result(seed, verdict, path, resumed)
