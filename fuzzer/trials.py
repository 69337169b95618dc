"""Judges given programs, outside any campaign."""

from __future__ import annotations

from collections.abc import Sequence

from .language.printing import show_program
from .language.syntax import Program
from .running.batches import Batch, run_batch
from .verdicts import Verdict, judge


def judge_programs(
    programs: Sequence[Program], columns: Sequence[str], timeout: float
) -> list[Verdict | None]:
    batch = Batch(dict(enumerate(map(show_program, programs))))
    run_batch(batch, dict.fromkeys(batch.sources, columns), timeout)
    return [judge({name: batch.outcomes[index][name] for name in columns}) for index in batch.sources]
