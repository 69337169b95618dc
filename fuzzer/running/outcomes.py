"""What one column made of one program."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

Status = Literal["ok", "undefined", "crash", "refusal", "timeout"]
_LONGEST_DETAIL = 2000


class Outcome(NamedTuple):
    status: Status
    detail: str = ""
    """The hash, or what went wrong."""
    values: Sequence[Any] = ()
    """What the profile compares, as data that JSON can hold. Of a trace, the bits that were dumped."""

    @staticmethod
    def of_trace(trace: Sequence[int]) -> Outcome:
        digest, count, *values = trace
        return Outcome("ok", f"{digest:032x}", values[:count])


class Difference(NamedTuple):
    explanation: str
    position: int | None = None
    """Which dump or launch it is, counting from zero."""


class Failure(Exception):
    """A step gave no trace."""

    def __init__(self, status: Status, detail: str) -> None:
        super().__init__(status, detail)
        self.outcome = Outcome(status, detail.strip()[:_LONGEST_DETAIL])
