"""Which of a kernel's parameters say how much memory lies behind which others. LLVM has no attribute for that."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import i64
from xdsl.ir import Attribute, SSAValue

from ..locations import error_at
from .symbols import FuncOp, pass_through, passed_through
from .types import ptr

_KEY = "xmir-extents"


class Extent(NamedTuple):
    """The pointer is followed by a slice's length, or by a tensor's shape and strides. `2:4:0` in text."""

    pointer: int
    element_size: int
    rank: int
    """0 for a slice."""

    def following(self, kernel: FuncOp) -> Sequence[SSAValue]:
        first = self.pointer + 1
        return kernel.body.blocks[0].args[first : first + (2 * self.rank or 1)]


def state_extents(kernel: FuncOp, extents: Sequence[Extent]) -> None:
    if extents:
        text = " ".join(":".join(map(str, extent)) for extent in extents)
        pass_through(kernel, {_KEY: text})


def extents_of(kernel: FuncOp) -> dict[SSAValue, Extent]:
    """By the pointer."""
    text = dict(passed_through(kernel)).get(_KEY) or ""
    parameters = kernel.body.blocks[0].args
    found: dict[SSAValue, Extent] = {}
    for entry in text.split():
        numbers = [int(part) for part in entry.split(":") if part.isdecimal()]
        extent = Extent(*numbers) if len(numbers) == 3 else None
        types = [each.type for each in parameters[extent.pointer :]] if extent else []
        if extent is None or not extent.element_size or types[: 1 + (2 * extent.rank or 1)] != _types(extent):
            raise error_at(kernel, f"expected '{_KEY}' to describe slices and tensors, got '{entry}'")
        found[parameters[extent.pointer]] = extent
    return found


def _types(extent: Extent) -> list[Attribute]:
    return [ptr, *[i64] * (2 * extent.rank or 1)]
