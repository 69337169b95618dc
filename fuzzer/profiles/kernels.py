"""What profiles share whose programs are a kernel in safe Rust with its launches. They differ in their generators."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from ..kernels import results, shrinking, text
from ..kernels.harness import THREADS_APART, Harness, batch_source, with_own_lines
from ..kernels.program import Program
from ..running.columns import DEVICES, NATIVE, Column
from ..running.outcomes import Difference, Outcome
from .base import Profile, Tally

if TYPE_CHECKING:
    from ...runtime.kernels import Kernels


class KernelProfile(Profile[Program]):
    baseline = NATIVE
    columns: ClassVar[Mapping[str, tuple[str, ...]]] = DEVICES | {
        "rustc": (NATIVE,),
        "cpu": ("cpu-variants",),
        "cuda": ("cuda-variants",),
    }
    default_devices = ("rustc", "cpu")
    export_levels = (3,)
    compiles_alone = True
    # Variants are compiled at their first launch.
    launching_share = 1 / 2
    harness: ClassVar[Harness] = THREADS_APART

    def show(self, program: Program) -> str:
        return text.show_program(program, self.harness)

    def parse(self, source: str, path: str) -> Program:
        return text.parse_program(source, path)

    def batch_source(self, sources: Mapping[int, str]) -> str:
        return batch_source(sources, self.harness)

    def with_own_lines(self, message: str, sources: Mapping[int, str], index: int) -> str:
        return with_own_lines(message)

    def native_outcome(self, printed: bytes) -> Outcome:
        return results.native_outcome(printed)

    def launch(self, kernels: Kernels, name: str, source: str, column: Column) -> Outcome:
        from ..kernels.launching import run_program

        return Outcome("ok", values=run_program(text.parse_program(source), kernels, name, column))

    def difference(self, got: Outcome, expected: Outcome, reference: str) -> Difference | None:
        return results.first_difference(got, expected)

    def strategies(self) -> Sequence[Callable[[Program, int | None], Iterator[Program]]]:
        return shrinking.STRATEGIES

    def census(self, seeds: Sequence[int], static_count: int) -> Mapping[str, Tally]:
        from ..kernels.census import take_census

        return take_census(self, seeds)
