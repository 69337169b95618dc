"""The mistakes that safe code can make. A run with `Schedule.forgive` goes on past them, as a GPU would.

That tests the promise that none of them leads to a stray access or an invalid value, which are reported as ever.
In such a run shared memory starts with arbitrary bytes, and a deadlock raises `Deadlock`.
"""

from __future__ import annotations

from enum import StrEnum


class Mistake(StrEnum):
    RACE = "an access races"
    """It takes effect in the order of the schedule."""
    OTHER_BARRIER = "threads meet at different barriers"
    """They pass each other's."""
    FINISHED_THREAD = "a barrier lacks a finished thread"
    """It is not waited for."""
    ABSENT_LANE = "a shuffle reads a finished lane"
    """The reader keeps its own value."""
