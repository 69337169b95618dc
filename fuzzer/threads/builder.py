"""The state of a kernel that is being written, and its small expressions."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from random import Random
from typing import NamedTuple, TypeVar

from ..kernels.program import RACE_FREE, Parameter

_T = TypeVar("_T")

INTEGERS = ("u8", "u16", "u32", "u64", "i16", "i32")
WIDE_FLOATS = ("f32", "f64")
NARROW_FLOATS = ("f16", "bf16", "f8e4m3", "f8e5m2")
COMPOUNDS = ("Affine", "[u8; 3]")
FLOAT_VALUES = 8
"""Floats are whole numbers below this, which every format holds, and whose sums are exact in any order."""

TRIPS = Parameter("trips_0", "usize")
"""A small number that all threads agree on."""
TOTALS = Parameter("totals_0", "u64", "&mut ", 1)


class View(NamedTuple):
    """A variable that holds a tensor."""

    name: str
    type: str
    rank: int
    is_writable: bool = True

    def extent(self, axis: int) -> str:
        return f"{self.name}.shape()[{axis % self.rank}]"


class Builder:
    def __init__(self, chance: Random, kind: str) -> None:
        self.chance = chance
        self.kind = kind
        self.parameters = [TRIPS, TOTALS]
        self.with_block_rows: set[str] = set()
        """The parameters whose first axis has an index for each block."""
        self._numbers = itertools.count(1)

    def name(self, stem: str) -> str:
        return f"{stem}_{next(self._numbers)}"

    def pick(self, *choices: _T) -> _T:
        return self.chance.choice(choices)

    def happens(self, likelihood: float) -> bool:
        return self.chance.random() < likelihood

    def errs(self, likelihood: float) -> bool:
        """Whether to make a mistake here."""
        return self.kind != RACE_FREE and self.happens(likelihood)

    def tensor(self, rank: int, *, is_writable: bool) -> View:
        """A new parameter."""
        name, type_ = self.name("y" if is_writable else "x"), self.pick(*INTEGERS, *WIDE_FLOATS)
        self.parameters.append(Parameter(name, type_, "&mut " if is_writable else "&", rank))
        return View(name, type_, rank, is_writable)

    def element_type(self) -> str:
        return self.chance.choice(
            self.pick(INTEGERS, INTEGERS, WIDE_FLOATS, NARROW_FLOATS, COMPOUNDS, COMPOUNDS)
        )

    def number(self) -> str:
        """A `u64` that differs between threads, and depends on all that this one has read."""
        return f"(total >> {self.chance.randrange(8, 40)})"

    def value(self, type_: str, salt: str = "") -> str:
        number = f"({self.number()} + {salt} as u64)" if salt else self.number()
        if type_ in (*WIDE_FLOATS, *NARROW_FLOATS):
            number += f" % {FLOAT_VALUES}"
        return f"<{type_}>::make({number})"

    def predicate(self) -> str:
        return f"{self.number()} % {self.pick(2, 3, 40)} {self.pick('==', '!=')} 0"

    def index(self, view: View, *, may_miss: bool = False, run: int = 1) -> str:
        """Of `run` elements within the view, if it has that many. Now and then it is one too far, and panics."""
        ends = [view.extent(axis) for axis in range(view.rank)]
        if run > 1:
            ends[-1] += f".saturating_sub({run - 1})"
        parts = [f"below({self.number()}, {end})" for end in ends]
        axis = self.chance.randrange(view.rank)
        if may_miss or self.errs(0.08) or self.happens(0.03):
            parts[axis] = f"below({self.number()}, {ends[axis]} + {self.pick(1, 1, 2)})"
        if may_miss and self.happens(0.3):
            parts[axis] += " - 1"
        return array(parts)


def array(parts: Sequence[object]) -> str:
    return f"[{', '.join(map(str, parts))}]"


def absorb(value: str) -> str:
    return f"total = mix(total, {value}.number());"
