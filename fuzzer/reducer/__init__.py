"""Shrinks a finding. The profile proposes candidates, and its baseline confirms that they are still valid."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Generic

from ...errors import CompileError
from ..profiles.base import Profile, Program
from ..trials import judge_programs
from ..verdicts import Verdict

_TRIED_TOGETHER = 8


def reduce(
    profile: Profile[Program],
    program: Program,
    columns: Sequence[str],
    timeout: float,
    progress: Callable[[int], object],
) -> tuple[Program, Verdict]:
    """The result fails in the same way, on the same column. `progress` is told each new count of lines."""
    (verdict,) = judge_programs(profile, [program], columns, timeout)
    if verdict is None:
        raise CompileError(f"there is nothing to reduce: the program agrees on {', '.join(columns)}")
    if verdict.kind == "generator" or not profile.is_sound(program):
        raise CompileError(f"only a valid program that is free of UB can be reduced; {verdict.headline}")
    reduction, before = _Reduction(profile, program, verdict, timeout, progress), None
    while reduction.program is not before:
        before = reduction.program
        for strategy in profile.strategies():
            reduction.apply(strategy)
    return reduction.program, reduction.verdict


class _Reduction(Generic[Program]):
    def __init__(
        self,
        profile: Profile[Program],
        program: Program,
        verdict: Verdict,
        timeout: float,
        progress: Callable[[int], object],
    ) -> None:
        self.program = program
        self.verdict: Verdict = verdict
        self._profile = profile
        self._columns = [*dict.fromkeys([profile.baseline, verdict.reference, verdict.columns[0]])]
        self._timeout = timeout
        self._progress = progress
        self._tried: set[str] = set()
        # A candidate that does not compile would take its whole group with it.
        # Where each has a module of its own, a group saves less than its needless members cost.
        shares_work = verdict.kind == "mismatch" and not profile.compiles_alone
        self._together = _TRIED_TOGETHER if shares_work else 1

    def apply(self, strategy: Callable[[Program, int | None], Iterator[Program]]) -> None:
        """After a success it goes on from the same place, since the candidates before it failed."""
        start = 0
        while True:
            candidates = enumerate(strategy(self.program, self.verdict.first_difference))
            found = self._first_failing(one for one in candidates if one[0] >= start and self._is_new(one[1]))
            if found is None:
                return
            start, self.program, self.verdict = found
            self._progress(self._size(self.program)[0])

    def _first_failing(
        self, candidates: Iterator[tuple[int, Program]]
    ) -> tuple[int, Program, Verdict] | None:
        while group := [*itertools.islice(candidates, self._together)]:
            verdicts = judge_programs(
                self._profile, [program for _, program in group], self._columns, self._timeout
            )
            failing = [
                (position, program, verdict)
                for (position, program), verdict in zip(group, verdicts, strict=True)
                if verdict and _symptom(verdict) == _symptom(self.verdict)
            ]
            if failing:
                return failing[0][0], *min(failing, key=lambda one: self._size(one[1]))[1:]
        return None

    def _is_new(self, candidate: Program) -> bool:
        """Whether it is smaller, untried, and sound."""
        if (
            self._size(candidate) >= self._size(self.program)
            or (text := self._profile.show(candidate)) in self._tried
        ):
            return False
        self._tried.add(text)
        return self._profile.is_sound(candidate)

    def _size(self, program: Program) -> tuple[int, int]:
        text = self._profile.show(program)
        return text.count("\n"), len(text)


def _symptom(verdict: Verdict) -> tuple[str, str, str]:
    """Messages are compared without their numbers, and the names that hold any."""
    message = verdict.explanation.splitlines()[0]
    wrong_result = verdict.kind == "mismatch" and "undefined behaviour" not in message
    return verdict.kind, verdict.columns[0], "" if wrong_result else re.sub(r"\w*\d\w*", "", message)
