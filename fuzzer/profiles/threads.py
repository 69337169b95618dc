"""Safe kernels whose threads cooperate, for tensors, shared memory, barriers and collectives."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from ..kernels.program import RACE_FREE, Program
from ..running.columns import Column
from ..running.outcomes import Difference, Outcome
from ..threads import generate, kind_of, results
from ..threads.harness import THREADS_TOGETHER
from .base import Tally
from .kernels import KernelProfile

if TYPE_CHECKING:
    from ...runtime.kernels import Kernels

_SEEDS_PER_FULL_RUN = 16


class Threads(KernelProfile):
    name = "threads"
    columns: ClassVar[Mapping[str, tuple[str, ...]]] = {
        **KernelProfile.columns,
        "cpu": ("cpu-O3", "cpu-variants"),
    }
    default_devices = ("rustc", "check", "cpu")
    compiles_alone = False
    harness = THREADS_TOGETHER

    def columns_of(self, device: str, seed: int) -> tuple[str, ...]:
        """Compiling is most of the cost, and only a race-free kernel has results to compare."""
        columns = self.columns[device]
        if device not in ("cpu", "cuda") or seed % _SEEDS_PER_FULL_RUN == 0:
            return columns
        return columns[:1] if kind_of(seed) == RACE_FREE else ()

    def generate(self, seed: int, static_count: int) -> Program:
        return generate(seed)

    def native_outcome(self, printed: bytes) -> Outcome:
        return results.native_outcome(printed)

    def launch(self, kernels: Kernels, name: str, source: str, column: Column) -> Outcome:
        from ..threads.running import run_program

        return Outcome("ok", values=run_program(self.parse(source, name), kernels, name, column))

    def difference(self, got: Outcome, expected: Outcome, reference: str) -> Difference | None:
        return results.first_difference(got, expected)

    def census(self, seeds: Sequence[int], static_count: int) -> Mapping[str, Tally]:
        from ..threads.running import take_census

        return take_census(self, seeds)
