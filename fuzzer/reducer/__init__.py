"""Shrinks a finding. The model discards most candidates at once, and `check` confirms that the rest have no UB."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator, Sequence

from ...errors import CompileError
from ..language.printing import show_program
from ..language.syntax import Program
from ..running.columns import CHECK
from ..trials import judge_programs
from ..verdicts import Verdict
from .candidates import STRATEGIES, Strategy
from .edits import dumped_values

_TRIED_TOGETHER = 8


def reduce(
    program: Program, columns: Sequence[str], timeout: float, progress: Callable[[int], object]
) -> tuple[Program, Verdict]:
    """The result fails in the same way, on the same column. `progress` is told each new count of lines."""
    (verdict,) = judge_programs([program], columns, timeout)
    if verdict is None:
        raise CompileError(f"there is nothing to reduce: the program agrees on {', '.join(columns)}")
    if verdict.kind == "generator" or not _is_sound(program):
        raise CompileError(f"only a valid program that is free of UB can be reduced; {verdict.headline}")
    reduction, before = _Reduction(program, verdict, timeout, progress), None
    while reduction.program is not before:
        before = reduction.program
        for strategy in STRATEGIES:
            reduction.apply(strategy)
    return reduction.program, reduction.verdict


def _is_sound(program: Program) -> bool:
    """The model trusts its input's types, which a file that was edited by hand may get wrong."""
    try:
        return dumped_values(program) is not None
    except (TypeError, ValueError, AttributeError, LookupError, AssertionError):
        return False


class _Reduction:
    def __init__(
        self, program: Program, verdict: Verdict, timeout: float, progress: Callable[[int], object]
    ) -> None:
        self.program = program
        self.verdict: Verdict = verdict
        self._columns = [*dict.fromkeys([CHECK, verdict.reference, verdict.columns[0]])]
        self._timeout = timeout
        self._progress = progress
        self._tried: set[str] = set()
        # A candidate that does not compile would take its whole group with it.
        self._together = _TRIED_TOGETHER if verdict.kind == "mismatch" else 1

    def apply(self, strategy: Strategy) -> None:
        """After a success it goes on from the same place, since the candidates before it failed."""
        start = 0
        while True:
            candidates = enumerate(strategy(self.program, self.verdict.first_difference))
            found = self._first_failing(one for one in candidates if one[0] >= start and self._is_new(one[1]))
            if found is None:
                return
            start, self.program, self.verdict = found
            self._progress(_size(self.program)[0])

    def _first_failing(
        self, candidates: Iterator[tuple[int, Program]]
    ) -> tuple[int, Program, Verdict] | None:
        while group := [*itertools.islice(candidates, self._together)]:
            verdicts = judge_programs([program for _, program in group], self._columns, self._timeout)
            failing = [
                (position, program, verdict)
                for (position, program), verdict in zip(group, verdicts, strict=True)
                if verdict and _symptom(verdict) == _symptom(self.verdict)
            ]
            if failing:
                return failing[0][0], *min(failing, key=lambda one: _size(one[1]))[1:]
        return None

    def _is_new(self, candidate: Program) -> bool:
        """Whether it is smaller, untried, and sound in the model."""
        if _size(candidate) >= _size(self.program) or (text := show_program(candidate)) in self._tried:
            return False
        self._tried.add(text)
        return dumped_values(candidate) is not None


def _size(program: Program) -> tuple[int, int]:
    text = show_program(program)
    return text.count("\n"), len(text)


def _symptom(verdict: Verdict) -> tuple[str, str, str]:
    """Messages are compared without their numbers, and the names that hold any."""
    message = verdict.explanation.splitlines()[0]
    wrong_result = verdict.kind == "mismatch" and "undefined behaviour" not in message
    return verdict.kind, verdict.columns[0], "" if wrong_result else re.sub(r"\w*\d\w*", "", message)
