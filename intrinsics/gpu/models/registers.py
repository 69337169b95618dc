"""The special registers that follow from where a thread is in its launch."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol, TypeAlias

from ....dialects.gpu_effects import WARP_SIZE
from .numbers import Number
from .warps import ALL_LANES

_WARP_SLOTS = 64


class Axes(Protocol):
    def __getitem__(self, axis: int, /) -> Number: ...


class Place(Protocol):
    """What a device knows of the running thread. A rank is a thread's in its block, or a block's in its cluster."""

    @property
    def thread_index(self) -> Axes: ...
    @property
    def block_index(self) -> Axes: ...
    @property
    def block_shape(self) -> Axes: ...
    @property
    def grid_shape(self) -> Axes: ...
    @property
    def cluster_shape(self) -> Axes: ...
    @property
    def thread_rank(self) -> Number: ...
    @property
    def block_rank(self) -> Number: ...
    @property
    def dynamic_shared_bytes(self) -> Number: ...
    def clock(self) -> Number: ...


Register: TypeAlias = Callable[[Place], Number]

_PER_AXIS: dict[str, Callable[[Place, int], Number]] = {
    "tid": lambda place, axis: place.thread_index[axis],
    "ntid": lambda place, axis: place.block_shape[axis],
    "ctaid": lambda place, axis: place.block_index[axis],
    "nctaid": lambda place, axis: place.grid_shape[axis],
    "clusterid": lambda place, axis: place.block_index[axis] // place.cluster_shape[axis],
    "nclusterid": lambda place, axis: place.grid_shape[axis] // place.cluster_shape[axis],
    "cluster.ctaid": lambda place, axis: place.block_index[axis] % place.cluster_shape[axis],
    "cluster.nctaid": lambda place, axis: place.cluster_shape[axis],
}


def _along(read: Callable[[Place, int], Number], axis: int) -> Register:
    return lambda place: read(place, axis)


def _fixed(value: int) -> Register:
    return lambda place: value


def _clock(place: Place) -> Number:
    return place.clock()


def lane_of(place: Place) -> Number:
    return place.thread_rank % WARP_SIZE


def _lanes_below(lane: Number) -> Number:
    return (1 << lane) - 1


REGISTERS: dict[str, Register] = {
    **{f"{name}.{axis}": _along(read, i) for name, read in _PER_AXIS.items() for i, axis in enumerate("xyz")},
    **{f"{name}.w": _fixed(0) for name in _PER_AXIS},
    **dict.fromkeys(("clock", "clock64", "globaltimer", "globaltimer.lo"), _clock),
    "cluster.ctarank": lambda place: place.block_rank,
    "cluster.nctarank": lambda place: (
        place.cluster_shape[0] * place.cluster_shape[1] * place.cluster_shape[2]
    ),
    "laneid": lane_of,
    "lanemask.eq": lambda place: 1 << lane_of(place),
    "lanemask.lt": lambda place: _lanes_below(lane_of(place)),
    "lanemask.le": lambda place: _lanes_below(lane_of(place) + 1),
    "lanemask.ge": lambda place: ALL_LANES ^ _lanes_below(lane_of(place)),
    "lanemask.gt": lambda place: ALL_LANES ^ _lanes_below(lane_of(place) + 1),
    "warpid": lambda place: place.thread_rank // WARP_SIZE,
    "warpsize": _fixed(WARP_SIZE),
    "nwarpid": _fixed(_WARP_SLOTS),
    "dynamic_smem_size": lambda place: place.dynamic_shared_bytes,
}
