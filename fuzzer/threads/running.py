"""Runs a program on a device, and counts the mistakes that programs make."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from ...checker.mistakes import Mistake
from ...errors import KernelWarning
from ...runtime import api
from ...runtime.host import CheckProgram
from ...runtime.kernels import Kernels, library_of
from ..kernels import launching
from ..kernels.program import DIVERGENT, KINDS, RACE_FREE, Program
from ..kernels.results import DeviceRun
from ..language.harness import kernel_name
from ..profiles import AnyProfile
from ..profiles.base import Tally
from ..running import steps
from ..running.columns import CHECK, Column
from ..running.outcomes import Failure
from .results import stray_store

_TOGETHER = 25
_LINES = (
    *(f"it is {kind}" for kind in KINDS),
    *(f"it is {kind}, and a launch panics" for kind in KINDS),
    *(f"it is {kind}, and draws a warning" for kind in KINDS),
    *map(str, Mistake),
)


def run_program(
    program: Program,
    kernels: Kernels,
    name: str,
    column: Column,
    note_mistake: Callable[[Mistake], None] = lambda _: None,
) -> list[DeviceRun]:
    """A kernel that may deadlock is not launched on a GPU. Raises Failure for a stray store."""
    if program.kind == DIVERGENT and column.device == "cuda":
        return []
    device = library_of(kernels).program
    if isinstance(device, CheckProgram):
        device.forgive = None if program.kind == RACE_FREE else note_mistake
    runs = launching.run_program(program, kernels, name, column)
    if problem := stray_store(program, runs):
        raise Failure("undefined", problem)
    return runs


def take_census(profile: AnyProfile, seeds: Sequence[int]) -> dict[str, Tally]:
    counts: list[Counter[str]] = []
    for start in range(0, len(seeds), _TOGETHER):
        programs = {seed: profile.generate(seed, 0) for seed in seeds[start : start + _TOGETHER]}
        exported = steps.export(profile.batch_source({n: profile.show(programs[n]) for n in programs}), 0)
        counts += [Counter(_deeds(program, exported, seed)) for seed, program in programs.items()]
    return {line: Tally.of([one[line] for one in counts]) for line in _LINES}


def _deeds(program: Program, exported: bytes, seed: int) -> Iterator[str]:
    mistakes: list[Mistake] = []
    with warnings.catch_warnings(record=True, action="always", category=KernelWarning) as warned:
        kernels = api.compile(steps.translated(exported, 0, (seed,)), CHECK, opt_level=0)
        runs = run_program(program, kernels, kernel_name(seed), Column.named(CHECK), mistakes.append)
    yield f"it is {program.kind}"
    yield from (f"it is {program.kind}, and a launch panics" for run in runs if run.panic)
    yield from (f"it is {program.kind}, and draws a warning" for _ in warned)
    yield from map(str, mistakes)
