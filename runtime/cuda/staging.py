"""Copies host arrays to a GPU and back, through pinned memory so that neither copy makes the host wait."""

from __future__ import annotations

import collections
import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from ..arguments.arrays import HOST
from ..arguments.footprints import Footprint
from ..arguments.packet import ALLOCATION_ALIGNMENT, Region, redirect
from ..copies import copy_back, copy_in, packed_footprint
from ..waiting import copy_bytes
from .driver import call, cu
from .gpu import Gpu
from .memory import whole_words

_KEPT_PINNED_BYTES = 1 << 30


class _PinnedPool:
    """Pinning is slow, and unpinning waits for the GPU, so blocks are kept for later launches."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._lock = threading.Lock()
        self._free: collections.OrderedDict[int, list[int]] = collections.OrderedDict()
        """By size, with the size that was used least recently first."""
        self._free_bytes = 0

    def take(self, gpu: Gpu, size: int) -> tuple[int, int]:
        step = max(4096, 1 << max(0, size.bit_length() - 3))
        size += -size % step
        with self._lock:
            if blocks := self._free.get(size):
                self._free_bytes -= size
                return blocks.pop(), size
        return int(gpu.call_aside(lambda: call(cu.cuMemHostAlloc, size, cu.CU_MEMHOSTALLOC_PORTABLE))), size

    def release(self, gpu: Gpu, address: int, size: int) -> None:
        surplus: list[int] = []
        with self._lock:
            self._free.setdefault(size, []).append(address)
            self._free.move_to_end(size)
            self._free_bytes += size
            while self._free_bytes > _KEPT_PINNED_BYTES:
                oldest, blocks = self._free.popitem(last=False)
                self._free_bytes -= oldest * len(blocks)
                surplus += blocks
        if surplus:
            gpu.call_aside(lambda: [cu.cuMemFreeHost(block) for block in surplus])


_pinned = _PinnedPool()
os.register_at_fork(after_in_child=_pinned.reset)


@dataclass
class _Span:
    """Regions that overlap share one copy, so that they still overlap on the GPU."""

    start: int
    end: int
    regions: list[Region]
    packed: Footprint | None = None
    """If set, there is one region, and its copy leaves out the gaps between its elements."""
    pinned: tuple[int, int] | None = None
    allocation: int = 0
    on_device: int = 0

    @property
    def size(self) -> int:
        return self.packed.span if self.packed else self.end - self.start

    @property
    def align(self) -> int:
        return max(region.role.align for region in self.regions)

    def place(self, allocation: int, data: bytearray) -> None:
        """Puts the copy in that allocation, and makes the pointers in `data` lead to it."""
        self.allocation = allocation
        self.on_device = allocation + (self.start - allocation) % self.align
        for region in self.regions:
            redirect(data, region, self.on_device + region.start - self.start, self.packed)


def _spans_of(regions: Sequence[Region]) -> list[_Span]:
    spans: list[_Span] = []
    apart: list[_Span] = []
    # Only a raw pointer can see a tensor's memory change, or change it.
    raw = [region for region in regions if region.role.raw]
    for region in sorted(regions, key=lambda region: region.start):
        packed = packed_footprint(region)
        if packed and all(region.overlaps(other) is False for other in raw):
            apart.append(_Span(region.start, region.end, [region], packed))
        elif spans and region.start < spans[-1].end:
            span = spans[-1]
            span.end = max(span.end, region.end)
            span.regions.append(region)
        else:
            spans.append(_Span(region.start, region.end, [region]))
    return spans + apart


def to_be_staged(regions: Sequence[Region]) -> list[Region]:
    return [region for region in regions if region.gpu == HOST and region.start < region.end]


def as_staged(data: bytes, regions: Sequence[Region]) -> bytes:
    """What `Staging.copy_in` will give, but that of each new address only the low bits are right."""
    redirected = bytearray(data)
    for span in _spans_of(regions):
        span.place(0, redirected)
    return bytes(redirected)


class Staging:
    """The copies for one launch. Its methods need the GPU's context to be current."""

    def __init__(self, gpu: Gpu, stream: int, regions: Sequence[Region]) -> None:
        self._gpu = gpu
        self._stream = stream
        self._spans = _spans_of(regions)

    def copy_in(self, data: bytes) -> bytes:
        """Gives `data` with its pointers leading to the copies."""
        redirected = bytearray(data)
        for span in self._spans:
            size = span.size
            align = span.align
            spare = 0 if align <= ALLOCATION_ALIGNMENT and not span.start % align else align
            span.pinned = _pinned.take(self._gpu, size)
            allocation = call(
                cu.cuMemAllocFromPoolAsync, whole_words(size + spare), self._gpu.pool, self._stream
            )
            span.place(int(allocation), redirected)
            if span.packed:
                copy_in(span.regions[0], span.pinned[0], span.packed)
            else:
                copy_bytes(span.pinned[0], span.start, size)
            call(cu.cuMemcpyHtoDAsync, span.on_device, span.pinned[0], size, self._stream)
        return bytes(redirected)

    def _outputs(self) -> list[tuple[_Span, Region, int]]:
        """Each writable region, with its span and its address in pinned memory."""
        return [
            (span, region, span.pinned[0] + region.start - span.start)
            for span in self._spans
            for region in span.regions
            if region.role.writable and span.pinned
        ]

    def queue_copy_out(self) -> None:
        for span, region, pinned in self._outputs():
            size = span.size if span.packed else region.end - region.start
            call(cu.cuMemcpyDtoHAsync, pinned, span.on_device + region.start - span.start, size, self._stream)
        self._free_device_memory()

    def copy_back(self) -> None:
        """After the stream has passed `queue_copy_out`."""
        for span, region, pinned in self._outputs():
            copy_back(region, pinned, span.packed)

    def discard_outputs(self) -> None:
        for span in self._spans:
            span.regions.clear()

    def release(self) -> None:
        """After the stream has passed every copy."""
        self._free_device_memory()
        spans, self._spans = self._spans, []
        for span in spans:
            if span.pinned:
                _pinned.release(self._gpu, *span.pinned)

    def _free_device_memory(self) -> None:
        for span in self._spans:
            allocation, span.allocation = span.allocation, 0
            if allocation:
                cu.cuMemFreeAsync(allocation, self._stream)
