"""What a launcher knows of one launch, as plain data. A *variant* is a kernel compiled for launches with some facts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

SMALL = 1 << 31
"""A *small* number is one from 0 up to this, and so the same as a signed and an unsigned 32-bit number."""
TINY = 1 << 15
"""Products of two *tiny* numbers are small, and so are the sums of two such products."""
MOST_BLOCKS = SMALL - 1
"""Along `x`, in any grid."""
_ABOUT_SLOTS = ("small", "tiny", "ones", "multiples_of_4", "multiples_of_16")


@dataclass(frozen=True, kw_only=True)
class Facts:
    """By default none. The lists number a kernel's slots from 0, through all its parameters, in rising order."""

    block: tuple[int, ...] = ()
    """The block's three extents."""
    rank: int = 3
    """Axes past this many are 1, in both grid and block."""
    most_blocks: int = MOST_BLOCKS
    """Along the grid's `x`. The other axes hold few enough threads in any launch."""
    small: tuple[int, ...] = ()
    tiny: tuple[int, ...] = ()
    ones: tuple[int, ...] = ()
    multiples_of_4: tuple[int, ...] = ()
    multiples_of_16: tuple[int, ...] = ()
    """A pointer among these is aligned to 16 bytes."""

    def shared_with(self, other: Facts) -> Facts:
        """Those that hold wherever either these or the others do."""

        def common(ours: tuple[int, ...], theirs: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(slot for slot in ours if slot in theirs)

        return Facts(
            block=self.block if self.block == other.block else (),
            rank=max(self.rank, other.rank),
            most_blocks=max(self.most_blocks, other.most_blocks),
            small=common(self.small, other.small),
            tiny=common(self.tiny, other.tiny),
            ones=common(self.ones, other.ones),
            multiples_of_4=common(self.multiples_of_4, other.multiples_of_4),
            multiples_of_16=common(self.multiples_of_16, other.multiples_of_16),
        )

    def implies(self, other: Facts) -> bool:
        return self.shared_with(other) == other


class Specialization(NamedTuple):
    """Names a variant."""

    symbol: str
    facts: Facts
    kept: tuple[int, ...] | None = None
    """The checks that it keeps, though its launcher could test them. With None it leaves the launcher no test."""


@dataclass(frozen=True)
class Plan:
    """Which kernels of a module may have variants. It is stored with the code."""

    kernels: Mapping[str, Facts] = field(default_factory=dict[str, Facts])
    """By symbol: the facts about its slots that could change its code."""
    may_wait_for_host: bool = False
    """Whether some kernel may spin until the host, or a later launch, writes to memory."""

    @staticmethod
    def from_json(value: Mapping[str, Any]) -> Plan:
        """Of what `dataclasses.asdict` gives."""
        kernels = {
            symbol: replace(Facts(), **{name: tuple(facts[name]) for name in _ABOUT_SLOTS})
            for symbol, facts in value["kernels"].items()
        }
        return Plan(kernels, value["may_wait_for_host"])
