"""A kernel with its launches. Its statements are only lines of text: safe Rust needs no model to be free of UB."""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from typing import Any, NamedTuple

Extents = tuple[int, int, int]

_WIDTHS = ("8", "16", "32", "64", "size")
INTEGERS = {f"{sign}{width}": 64 if width == "size" else int(width) for sign in "ui" for width in _WIDTHS}
"""Their bits, by name."""
FLOATS = {"f32": 32, "f64": 64}

MIXER = 0x9E3779B97F4A7C15
DROPPED_BITS = 17
NOWHERE = -1


RACE_FREE, RACY, DIVERGENT = KINDS = "race-free", "racy", "divergent"
"""What a kernel whose threads cooperate is. A divergent one may also race, and may deadlock."""


class Parameter(NamedTuple):
    name: str
    type: str
    """Of a slice, that of its elements."""
    reference: str = ""
    """`&` or `&mut ` for a slice or a tensor."""
    rank: int = 0
    """Of a tensor."""

    @property
    def is_output(self) -> bool:
        return self.reference == "&mut "

    @property
    def tensor_type(self) -> str:
        return f"{'TensorMut' if self.is_output else 'Tensor'}<{self.type}, {self.rank}>"

    def __str__(self) -> str:
        if self.rank:
            return f"{self.name}: {self.tensor_type}"
        return (
            f"{self.name}: {self.reference}[{self.type}]" if self.reference else f"{self.name}: {self.type}"
        )


class Contents(NamedTuple):
    """The argument for a slice, or for a tensor that is a view of that slice."""

    length: int
    offset: int
    """How many elements lie between an aligned address and the first."""
    salt: int
    modulus: int
    odd_one: int
    """The position of the one element that is -1, or `NOWHERE`."""
    axes: tuple[tuple[int, int], ...] = ()
    """A tensor's extents and strides."""

    @property
    def origin(self) -> int:
        """The position of a tensor's element [0, ..., 0]. Its lowest element is the slice's first."""
        return sum(-stride * (extent - 1) for extent, stride in self.axes if stride < 0 < extent)

    def positions(self) -> set[int]:
        """Those of a tensor's elements."""
        steps = ([stride * index for index in range(extent)] for extent, stride in self.axes)
        return {self.origin + sum(parts) for parts in itertools.product(*steps)}

    def regular_at(self, position: Any) -> Any:
        """What any other element is before it is cast to its type. It takes an integer, or an array of `uint64`."""
        return (((position + self.salt) * MIXER & (1 << 64) - 1) >> DROPPED_BITS) % self.modulus


class Launch(NamedTuple):
    grid: Extents
    block: Extents
    arguments: tuple[Contents | int, ...]


@dataclass(frozen=True)
class Program:
    profile: str
    parameters: tuple[Parameter, ...]
    body: tuple[str, ...]
    """A line is a whole statement, or opens a block, or closes one. None is indented."""
    launches: tuple[Launch, ...]
    kind: str = ""
    """One of `KINDS`, if its threads cooperate."""
