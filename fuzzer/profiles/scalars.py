"""Programs in rustc's custom MIR, for one thread. What they dump goes into a trace."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from ..language import harness
from ..language.syntax import Program
from ..running.columns import CHECK, DEVICES, STEP_LIMIT, Column
from ..running.outcomes import Difference, Outcome
from .base import Profile, Tally

if TYPE_CHECKING:
    from ...runtime.kernels import Kernels
    from ..reducer.candidates import Strategy


class Scalars(Profile[Program]):
    name = "scalars"
    baseline = CHECK
    columns: ClassVar[Mapping[str, tuple[str, ...]]] = DEVICES
    default_devices = ("rustc", "check", "cpu", "passes")
    export_levels = (0, 3)
    has_statics = True

    def generate(self, seed: int, static_count: int) -> Program:
        from ..generator import generate

        return generate(seed, static_count)

    def show(self, program: Program) -> str:
        from ..language.printing import show_program

        return show_program(program)

    def parse(self, source: str, path: str) -> Program:
        from ..language.parsing import parse_program

        return parse_program(source, path)

    def batch_source(self, sources: Mapping[int, str]) -> str:
        return harness.batch_source(sources)

    def with_own_lines(self, message: str, sources: Mapping[int, str], index: int) -> str:
        return harness.with_own_lines(message, sources, index)

    def native_outcome(self, printed: bytes) -> Outcome:
        return Outcome.of_trace(json.loads(printed))

    def launch(self, kernels: Kernels, name: str, source: str, column: Column) -> Outcome:
        import numpy as np

        trace = np.zeros((harness.TRACE_LENGTH, 2), np.uint64)
        kernels[name][1, 1].configure(step_limit=STEP_LIMIT)(trace)
        return Outcome.of_trace([low | high << 64 for low, high in trace.tolist()])

    def difference(self, got: Outcome, expected: Outcome, reference: str) -> Difference | None:
        if got.detail == expected.detail:
            return None
        for index, (right, wrong) in enumerate(zip(expected.values, got.values, strict=False)):
            if right != wrong:
                return Difference(f"dump {index} is {wrong:#x}, but {right:#x} on {reference}", index)
        if len(got.values) != len(expected.values):
            return Difference(
                f"{len(got.values)} values were dumped, but {len(expected.values)} on {reference}"
            )
        return Difference(f"the hash is {got.detail}, but {expected.detail} on {reference}")

    def strategies(self) -> Sequence[Strategy]:
        from ..reducer.candidates import STRATEGIES

        return STRATEGIES

    def is_sound(self, program: Program) -> bool:
        """The model trusts its input's types, which a file that was edited by hand may get wrong."""
        from ..reducer.edits import dumped_values

        try:
            return dumped_values(program) is not None
        except (TypeError, ValueError, AttributeError, LookupError, AssertionError):
            return False

    def census(self, seeds: Sequence[int], static_count: int) -> Mapping[str, Tally]:
        from ..census import take_census

        return take_census(seeds, static_count)
