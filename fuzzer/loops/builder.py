"""What a kernel has so far: its parameters, and the variables in scope."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Literal, NamedTuple, TypeVar

from ..kernels.program import Parameter
from .pieces import Number, Slice

_T = TypeVar("_T")

Role = Literal["size", "step", "shift", "wide", "data", "keys", "twin", "whole", "output", "lent"]
"""What a parameter is for, and so which arguments it gets.

The first four are scalars: a count of trips, a small stride, a small signed offset, and a number of any size. A `whole`
slice is asked for its length. All other slices are made as long as the launch needs. `keys` hold indices, and `twin`s
are nearly equal. A `lent` output is borrowed by a loop, so nothing else may name it.
"""

ELEMENTS = ("u8", "u16", "i16", "u32", "u32", "i32", "u64", "f32", "f32", "f64")
WHOLE_NUMBERS = tuple(type_ for type_ in ELEMENTS if not type_.startswith("f"))
_SCALAR_TYPES: Mapping[Role, Sequence[str]] = {
    "size": ("usize", "usize", "usize", "usize", "u32", "i32"),
    "step": ("usize", "usize", "u32"),
    "shift": ("i32", "isize"),
    "wide": ("usize", "usize", "usize", "u32", "i32", "isize"),
}
_ENOUGH_OF_A_ROLE = {"size": 2, "data": 3, "keys": 2, "whole": 1, "output": 3, "twin": 2}


class Input(NamedTuple):
    parameter: Parameter
    role: Role


class Counter(NamedTuple):
    """A small `usize` that differs from trip to trip, or from thread to thread."""

    number: Number
    limit: Number | None = None
    """It is below this."""
    is_private: bool = False
    """Whether no other thread has any of its values."""


@dataclass
class Scope:
    counters: list[Counter] = field(default_factory=list[Counter])
    numbers: list[Number] = field(default_factory=list[Number])
    """Of any size and type."""
    slices: list[Slice] = field(default_factory=list[Slice])
    """Parts of inputs, such as a window."""
    targets: list[Number] = field(default_factory=list[Number])
    """Elements of outputs that this thread may write."""


class Builder:
    def __init__(self, chance: Random) -> None:
        self.chance = chance
        self.inputs: list[Input] = []
        self.rank: int = self.weighted({0: 3, 1: 5, 2: 2, 3: 1})
        """How many axes the kernel reads. With none it is for one thread."""
        self.thread = Number.named("thread_0") if self.rank else Number.constant(0)
        self.thread_count = Number.named("threads_0") if self.rank else Number.constant(1)
        self.total = Number("total_0", self.pick(("u32", "u32", "u64", "i32", "f32", "f64")), lambda run: 0)
        self.scopes = [Scope()]
        """The kernel's, and one for each loop that is being written."""
        self._serial = itertools.count(1)

    def maybe(self, probability: float) -> bool:
        return self.chance.random() < probability

    def pick(self, options: Sequence[_T]) -> _T:
        return self.chance.choice(options)

    def weighted(self, weights: Mapping[_T, float]) -> _T:
        return self.chance.choices([*weights], [*weights.values()])[0]

    def name(self, stem: str) -> str:
        return f"{stem}_{next(self._serial)}"

    @contextlib.contextmanager
    def inside(self, scope: Scope) -> Generator[None]:
        self.scopes.append(scope)
        yield
        self.scopes.pop()

    @property
    def depth(self) -> int:
        return len(self.scopes) - 1

    @property
    def counters(self) -> list[Counter]:
        """The innermost last."""
        return [counter for scope in self.scopes for counter in scope.counters]

    def _parameter(self, role: Role, types: Sequence[str], reference: str, *, fresh: bool) -> Parameter:
        """Mostly a new one: only the access that reaches furthest in a slice is tight."""
        known = [each.parameter for each in self.inputs if each.role == role]
        fitting = [parameter for parameter in known if parameter.type in types]
        if fitting and not fresh and (len(known) >= _ENOUGH_OF_A_ROLE.get(role, 1) or self.maybe(0.25)):
            return self.pick(fitting)
        parameter = Parameter(self.name(role), self.pick(types), reference)
        self.inputs.append(Input(parameter, role))
        return parameter

    def scalar(self, role: Role) -> Number:
        parameter = self._parameter(role, _SCALAR_TYPES[role], "", fresh=False)
        return Number.named(parameter.name, parameter.type)

    def size(self) -> Number:
        return self.scalar("size").cast("usize")

    def step(self) -> Number:
        return self.scalar("step").cast("usize")

    def wide(self) -> Number:
        return self.scalar("wide").cast("usize")

    def slice(self, role: Role = "data", types: Sequence[str] = ELEMENTS, *, fresh: bool = False) -> Slice:
        reference = "&mut " if role in ("output", "lent") else "&"
        parameter = self._parameter(role, types, reference, fresh=fresh)
        return Slice.named(parameter.name, parameter.type)

    def output(self, types: Sequence[str] = ELEMENTS) -> Slice:
        """Threads that shared one out in two ways would race."""
        return self.slice("output", types, fresh=self.rank > 0)
