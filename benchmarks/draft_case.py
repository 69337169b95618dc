"""What a folder of first drafts says of each in its `cases.py`: the inputs, the launch and the right result."""

import runpy
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

HERE = Path(__file__).parent
_BLOCKS = {1: (256,), 2: (32, 8), 3: (32, 4, 2)}


class Case(NamedTuple):
    threads: tuple[int, ...]
    arguments: list[Any]
    """Of both kernels. In C++ an integer is an `int`, a float is a `float`, and bytes are a struct."""
    lengths: list[int]
    """The further arguments of the C++."""
    outputs: list[int]
    """Positions in `arguments`."""
    reference: Callable[[], list[Any]]
    tolerance: float = 0
    outliers: float = 0
    """The share of results that a rounding may tip over a branch."""
    unordered: int | None = None
    """The output whose order is a race."""
    block: tuple[int, ...] | None = None

    @property
    def shape(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        block = self.block or _BLOCKS[len(self.threads)]
        return tuple(-(-count // size) for count, size in zip(self.threads, block, strict=True)), block

    def check(self, got: Sequence[Any], expected: Sequence[Any]) -> None:
        for position, ours, theirs in zip(self.outputs, got, expected, strict=True):
            flatten = np.sort if position == self.unordered else np.ravel
            ours, theirs = flatten(ours), flatten(theirs)
            if self.tolerance:
                right = abs(ours - theirs) <= self.tolerance * (abs(theirs) + abs(theirs).mean())
            else:
                right = ours == theirs
            wrong = 1 - right.mean()
            assert wrong <= self.outliers, f"{wrong:.3%} of argument {position} is wrong"


Maker = Callable[[np.random.Generator, int], Case]


class Sizes(NamedTuple):
    make: Maker
    small: int
    """For the check against NumPy."""
    large: int
    """For timing."""


def sizes(small: int, large: int) -> Callable[[Maker], Sizes]:
    """Marks the function that makes the inputs of the draft of its name."""
    return lambda make: Sizes(make, small, large)


class Draft(NamedTuple):
    rust: Path
    sizes: Sizes

    @property
    def name(self) -> str:
        return self.rust.stem

    @property
    def cuda(self) -> Path:
        return self.rust.with_suffix(".cu")

    def case(self, *, large: bool) -> Case:
        return self.sizes.make(np.random.default_rng(0), self.sizes.large if large else self.sizes.small)


def drafts_named(names: Sequence[str]) -> list[Draft]:
    """A name is that of a draft or of its folder. None at all means every draft."""
    found = [
        Draft(cases.with_name(f"{name}.rs"), value)
        for cases in sorted(HERE.rglob("cases.py"))
        for name, value in runpy.run_path(str(cases)).items()
        if isinstance(value, Sizes)
    ]
    known = {name for draft in found for name in (draft.name, draft.rust.parent.name)}
    if unknown := set(names) - known:
        raise SystemExit(f"no draft or folder of drafts is named {min(unknown)}")
    return [draft for draft in found if not names or {draft.name, draft.rust.parent.name} & set(names)]


def ragged(rng: np.random.Generator, rows: int, shortest: int, longest: int) -> np.ndarray:
    """Where each row starts, and where the last ends."""
    return np.r_[0, rng.integers(shortest, longest + 1, rows).cumsum()].astype(np.uint32)
