"""Shrinks a finding. The model discards most candidates at once, and `check` confirms that the rest have no UB."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from ...errors import CompileError
from ..language.printing import show_program
from ..language.syntax import Program
from ..running.columns import CHECK
from ..trials import judge_programs
from ..verdicts import Verdict
from .candidates import STRATEGIES
from .edits import dumped_values

_TRIED_TOGETHER = 8


def reduce(
    program: Program, columns: Sequence[str], timeout: float, progress: Callable[[int], object]
) -> tuple[Program, Verdict]:
    """The result fails in the same way, on the same column. `progress` is told each new count of lines."""
    (verdict,) = judge_programs([program], columns, timeout)
    if verdict is None:
        raise CompileError(f"there is nothing to reduce: the program agrees on {', '.join(columns)}")
    if verdict.kind == "generator" or dumped_values(program) is None:
        raise CompileError(f"only a program that is free of UB can be reduced; {verdict.headline}")
    reduction = _Reduction(program, verdict, timeout)
    improved = True
    while improved:
        improved = False
        for strategy in STRATEGIES:
            while reduction.improve(strategy(reduction.program, reduction.verdict.first_difference)):
                improved = True
                progress(_size(reduction.program)[0])
    return reduction.program, reduction.verdict


class _Reduction:
    def __init__(self, program: Program, verdict: Verdict, timeout: float) -> None:
        self.program = program
        self.verdict = verdict
        self._columns = [*dict.fromkeys([CHECK, verdict.reference, verdict.columns[0]])]
        self._timeout = timeout
        self._tried: set[str] = set()

    def improve(self, candidates: Iterable[Program]) -> bool:
        promising = self._promising(candidates)
        while group := [*itertools.islice(promising, _TRIED_TOGETHER)]:
            verdicts = judge_programs(group, self._columns, self._timeout)
            failing = [
                (program, verdict)
                for program, verdict in zip(group, verdicts, strict=True)
                if verdict and _symptom(verdict) == _symptom(self.verdict)
            ]
            if failing:
                self.program, self.verdict = min(failing, key=lambda pair: _size(pair[0]))
                return True
        return False

    def _promising(self, candidates: Iterable[Program]) -> Iterator[Program]:
        size = _size(self.program)
        for candidate in candidates:
            if _size(candidate) < size and (text := show_program(candidate)) not in self._tried:
                self._tried.add(text)
                if dumped_values(candidate) is not None:
                    yield candidate


def _size(program: Program) -> tuple[int, int]:
    text = show_program(program)
    return text.count("\n"), len(text)


def _symptom(verdict: Verdict) -> tuple[str, str, str]:
    """Messages are compared without their numbers, and the names that hold any."""
    message = verdict.explanation.splitlines()[0]
    wrong_result = verdict.kind == "mismatch" and "undefined behaviour" not in message
    return verdict.kind, verdict.columns[0], "" if wrong_result else re.sub(r"\w*\d\w*", "", message)
