"""Runs a kernel's control flow and indices, to learn which elements its threads touch.

Branches and indices depend only on scalars and on integers that nobody writes, so they are exact here. What is computed
from anything else is not followed.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..kernels.program import INTEGERS, Contents, Parameter

LONGEST = 600
"""No slice has more elements, so a larger index panics."""
MOST_STEPS = 1500


class Panicked(Exception):
    """The thread has ended."""


class Unsuitable(Exception):
    """The launch takes too long, or two of its threads touch one element of an output."""


def wrap(number: int, type_: str) -> int:
    bits = INTEGERS.get(type_, 64)
    lowest = -(1 << (bits - 1)) if type_.startswith("i") else 0
    return (number - lowest) % (1 << bits) + lowest


class Part(NamedTuple):
    """The value of a slice: some elements of a parameter."""

    parameter: Parameter
    start: int
    length: int

    def cut(self, start: int, end: int) -> Part:
        if not start <= end <= self.length:
            raise Panicked
        return Part(self.parameter, self.start + start, end - start)


class Rehearsal:
    """Of one launch. Its threads run one after another."""

    def __init__(self, arguments: Mapping[Parameter, Contents | int]) -> None:
        self.variables: dict[str, Any] = {
            parameter.name: Part(parameter, 0, given.length) if isinstance(given, Contents) else given
            for parameter, given in arguments.items()
        }
        self.needed: dict[Parameter, int] = {}
        """The least length that holds all that was touched."""
        self.thread = 0
        self.steps = 0
        self._contents = {key: given for key, given in arguments.items() if isinstance(given, Contents)}
        self._owners: dict[tuple[str, int], int] = {}

    def step(self) -> None:
        self.steps += 1
        if self.steps > MOST_STEPS:
            raise Unsuitable

    def touch(self, part: Part) -> Part:
        self.steps += part.length
        parameter, end = part.parameter, part.start + part.length
        self.needed[parameter] = max(self.needed.get(parameter, 0), end)
        if parameter.is_output:
            for position in range(part.start, end):
                if self._owners.setdefault((parameter.name, position), self.thread) != self.thread:
                    raise Unsuitable
        return part

    def element(self, part: Part, index: int) -> int:
        position = self.touch(part.cut(index, index + 1)).start
        contents = self._contents[part.parameter]
        return wrap(
            -1 if position == contents.odd_one else contents.regular_at(position), part.parameter.type
        )
