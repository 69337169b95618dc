"""The form in which code runs: closures over a list of registers, one for each SSA value.

A segment is a row of ops with no branch, call or switch of threads among them. Its steps run one after another.
Its transfer then gives the next segment, or None once it has changed the thread's frame or made it wait.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from xdsl.ir import Operation

from ..values import Value

Registers: TypeAlias = list[Value]
_Thread = TypeVar("_Thread")


class Source(NamedTuple):
    """The op that a closure was made from, and the registers of its results."""

    op: Operation
    results: Sequence[int]


class Segment(Generic[_Thread]):
    __slots__ = ("after", "cost", "sources", "steps", "transfer")
    transfer: Callable[[Registers, _Thread], Segment[_Thread] | None]

    def __init__(self, after: Operation | None = None) -> None:
        self.after = after
        """The call or wait that this segment continues from."""
        self.steps: list[Callable[[Registers, _Thread], None]] = []
        self.sources: list[Source] = []
        """That of each step, then the transfer's."""
        self.cost = 0
        """How many ops it stands for."""

    def rest_from(self, index: int) -> Segment[_Thread]:
        """The same segment without its first steps."""
        rest = Segment[_Thread]()
        rest.steps = self.steps[index:]
        rest.sources = self.sources[index:]
        rest.transfer = self.transfer
        return rest
