"""Judges given programs, outside any campaign."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .profiles import AnyProfile
from .running.batches import Batch, run_batch
from .verdicts import Verdict, judge


def judge_programs(
    profile: AnyProfile, programs: Sequence[Any], columns: Sequence[str], timeout: float
) -> list[Verdict | None]:
    batch = Batch(dict(enumerate(map(profile.show, programs))), profile=profile)
    run_batch(batch, dict.fromkeys(batch.sources, columns), timeout)
    return [
        judge({name: batch.outcomes[index][name] for name in columns}, profile) for index in batch.sources
    ]
