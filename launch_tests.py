"""Tests on a launch's sizes, which a variant has left to its launcher in place of its own checks.

They travel as JSON: for each check's number, its alternatives. One is met if each of its formulas is at least 0.
A formula is a number, or a list that starts with a name:

    ["slot", 3]                    the bits of that slot of the packet
    ["shape", 0]                   that entry of `SHAPES`
    ["udiv", 32, 32, a, b]         one of `OPERATIONS` on bits, with the widths of its result and its operands
    ["signed", 32, a]              bits, read as a signed number
    ["sum", a, b, ...]             these three never wrap
    ["product", a, b, ...]
    ["quotient", a, b]
"""

from __future__ import annotations

import functools
import json
import struct
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

Formula: TypeAlias = "int | Sequence[str | Formula]"

SHAPES = ("nctaid.x", "nctaid.y", "nctaid.z", "ntid.x", "ntid.y", "ntid.z")
_FORMATS = {1: "B", 2: "H", 4: "I", 8: "Q"}
_MOST_REMEMBERED = 1024


def _divide(dividend: int, divisor: int) -> int:
    """Towards zero. No thread gets past a division by 0, so its result does not matter."""
    quotient = abs(dividend) // (abs(divisor) or 1)
    return -quotient if (dividend < 0) != (divisor < 0) else quotient


def _remainder(dividend: int, divisor: int) -> int:
    return dividend - divisor * _divide(dividend, divisor)


_EITHER_WAY = {
    "div": "divide({}, {})",
    "rem": "remainder({}, {})",
    "min": "min({}, {})",
    "max": "max({}, {})",
    "cast": "{}",
    "lt": "({} < {})",
    "le": "({} <= {})",
    "gt": "({} > {})",
    "ge": "({} >= {})",
}
_ON_SIGNED = {f"s{name}": text for name, text in _EITHER_WAY.items()} | {"ashr": "{} >> ({} & 63)"}
OPERATIONS = {
    **{f"u{name}": text for name, text in _EITHER_WAY.items()},
    **_ON_SIGNED,
    "add": "{} + {}",
    "sub": "{} - {}",
    "mul": "{} * {}",
    "and": "{} & {}",
    "or": "{} | {}",
    "xor": "{} ^ {}",
    "shl": "{} << ({} & 63)",
    "lshr": "{} >> {}",
    "usub_sat": "max({} - {}, 0)",
    "eq": "({} == {})",
    "ne": "({} != {})",
    "select": "{1} if {0} else {2}",
}
"""In Python, before the result is wrapped."""


class LaunchTests:
    """They become one Python function, since a program may have new sizes in every launch."""

    def __init__(self, text: str, slots: Sequence[tuple[int, int]]) -> None:
        """`slots` has each one's offset in the packet, and its size."""
        self._read: set[int] = set()
        by_source: dict[str, list[int]] = {}
        for number, alternatives in json.loads(text or "{}").items():
            each_way = (" and ".join(f"{self._source(one)} >= 0" for one in way) for way in alternatives)
            by_source.setdefault(" or ".join(each_way), []).append(int(number))
        read = sorted(self._read, key=slots.__getitem__)
        layout, end = "<", 0
        for offset, size in (slots[number] for number in read):
            layout, end = f"{layout}{offset - end}x{_FORMATS[size]}", offset + size
        self._unpack = struct.Struct(layout).unpack_from
        failures = "".join(
            f"(() if {source} else {tuple(numbers)}) + " for source, numbers in by_source.items()
        )
        parameters = "".join(f", slot{number}" for number in read)
        # The text is made of numbers and our own words alone.
        function = eval(
            f"lambda grid, block{parameters}: {failures}()", {"divide": _divide, "remainder": _remainder}
        )
        self._failing: Callable[..., tuple[int, ...]] = functools.lru_cache(_MOST_REMEMBERED)(function)

    def failing(self, grid: tuple[int, ...], block: tuple[int, ...], data: bytes) -> tuple[int, ...]:
        """The numbers of the checks that this launch needs."""
        return self._failing(grid, block, *self._unpack(data))

    def _source(self, formula: Any) -> str:
        match formula:
            case int():
                return f"({formula})"
            case ["slot", int(number)]:
                self._read.add(number)
                return f"slot{number}"
            case ["shape", int(index)]:
                return f"{('grid', 'block')[index // 3]}[{index % 3}]"
            case ["signed", int(width), bits]:
                return _signed(self._source(bits), width)
            case ["sum" | "product" as name, *parts]:
                return f"({(' + ' if name == 'sum' else ' * ').join(map(self._source, parts)) or 0})"
            case ["quotient", dividend, divisor]:
                return f"divide({self._source(dividend)}, {self._source(divisor)})"
            case [str(name), int(width), int(operand_width), *operands] if name in OPERATIONS:
                sources = [self._source(each) for each in operands]
                if name in _ON_SIGNED:
                    sources = [_signed(each, operand_width) for each in sources]
                return f"(({OPERATIONS[name].format(*sources)}) & {(1 << width) - 1})"
            case _:
                raise ValueError(f"expected a formula, got {formula!r}")


def _signed(bits: str, width: int) -> str:
    half = 1 << (width - 1)
    return f"(({bits} ^ {half}) - {half})"
