"""A kernel's launches: odd shapes of blocks and grids, and tensors that are strided, reversed or broadcast."""

from __future__ import annotations

import math

from ..kernels.program import NOWHERE, Contents, Extents, Launch, Parameter
from .builder import FLOAT_VALUES, TOTALS, WIDE_FLOATS, Builder

_ONE_WARP: tuple[Extents, ...] = ((1, 1, 1), (2, 1, 1), (3, 1, 1), (7, 1, 1), (1, 5, 1), (3, 2, 1), (2, 2, 3))
_WARPS: tuple[Extents, ...] = (
    *((size, 1, 1) for size in (32, 33, 33, 34, 37, 64, 65)),
    *((5, 7, 1), (11, 1, 3), (3, 4, 3), (2, 17, 1), (8, 8, 1)),
)
"""None has more than `MOST_WARPS`."""
_GRIDS: tuple[Extents, ...] = ((2, 1, 1), (3, 1, 1), (1, 2, 1), (1, 1, 2), (2, 2, 1))
_EXTENTS = (1, 2, 3, 4, 4, 5, 8, 9)
_MOST_ELEMENTS = 48


def choose_launches(builder: Builder) -> tuple[Launch, ...]:
    """Several small blocks, or whole warps, or one launch of each. `check` pays for each thread."""
    small = (builder.pick(*_GRIDS), builder.pick(*_ONE_WARP))
    large = ((2 if builder.happens(0.05) else 1, 1, 1), builder.pick(*_WARPS))
    shapes = builder.pick([small], [small], [large], [large], [small, large])
    return tuple(
        Launch(grid, block, tuple(_argument(builder, one, grid, block) for one in builder.parameters))
        for grid, block in shapes
    )


def _argument(builder: Builder, parameter: Parameter, grid: Extents, block: Extents) -> Contents | int:
    if not parameter.rank:
        return builder.pick(0, 1, 2, 2, 2, 3)
    shape = [math.prod(grid) * math.prod(block)] if parameter == TOTALS else _shape(builder, parameter.rank)
    if parameter.name in builder.with_block_rows:
        shape[0] = math.prod(grid)
    axes = tuple(zip(shape, _strides(builder, shape, may_repeat=not parameter.is_output), strict=True))
    modulus = FLOAT_VALUES if parameter.type in WIDE_FLOATS else builder.pick(5, 100)
    contents = Contents(
        0, builder.pick(0, 0, 0, 1, 2), builder.chance.randrange(1000), modulus, NOWHERE, axes
    )
    return contents._replace(length=max(contents.positions(), default=contents.origin - 1) + 1)


def _shape(builder: Builder, rank: int) -> list[int]:
    while True:
        shape = [0 if builder.happens(0.015) else builder.pick(*_EXTENTS) for _ in range(rank)]
        if math.prod(shape) <= _MOST_ELEMENTS:
            return shape


def _strides(builder: Builder, shape: list[int], *, may_repeat: bool) -> list[int]:
    """The gaps that they leave are where a stray store shows."""
    inner_first = [*reversed(range(len(shape)))]
    if builder.happens(0.25):
        builder.chance.shuffle(inner_first)
    strides, span = [0] * len(shape), 1
    for axis in inner_first:
        if not (may_repeat and builder.happens(0.15)):
            stride = span + builder.pick(0, 0, 0, 1, span)
            strides[axis] = -stride if builder.happens(0.2) else stride
            span = stride * max(shape[axis], 1)
    return strides
