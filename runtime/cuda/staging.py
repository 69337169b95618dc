"""Copies host arrays to a GPU and back, through pinned memory so that neither copy makes the host wait."""

from __future__ import annotations

import collections
import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from ..arguments.packet import ALLOCATION_ALIGNMENT, Region, redirect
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
    pinned: tuple[int, int] | None = None
    allocation: int = 0
    on_device: int = 0


class Staging:
    """The copies for one launch. Its methods need the GPU's context to be current."""

    def __init__(self, gpu: Gpu, stream: int, regions: Sequence[Region]) -> None:
        self._gpu = gpu
        self._stream = stream
        self._spans: list[_Span] = []
        for region in sorted(regions, key=lambda region: region.start):
            if self._spans and region.start < self._spans[-1].end:
                span = self._spans[-1]
                span.end = max(span.end, region.end)
                span.regions.append(region)
            else:
                self._spans.append(_Span(region.start, region.end, [region]))

    def copy_in(self, data: bytes) -> bytes:
        """Gives `data` with its pointers leading to the copies."""
        redirected = bytearray(data)
        for span in self._spans:
            size = span.end - span.start
            align = max(region.role.align for region in span.regions)
            spare = 0 if align <= ALLOCATION_ALIGNMENT and not span.start % align else align
            span.pinned = _pinned.take(self._gpu, size)
            span.allocation = int(
                call(cu.cuMemAllocFromPoolAsync, whole_words(size + spare), self._gpu.pool, self._stream)
            )
            span.on_device = span.allocation + (span.start - span.allocation) % align
            copy_bytes(span.pinned[0], span.start, size)
            call(cu.cuMemcpyHtoDAsync, span.on_device, span.pinned[0], size, self._stream)
            for region in span.regions:
                redirect(redirected, region, span.on_device + region.start - span.start)
        return bytes(redirected)

    def _outputs(self) -> list[tuple[int, int, int, int]]:
        """Of each writable region: its address on the host, in pinned memory and on the GPU, and its size."""
        return [
            (one.start, span.pinned[0] + one.start - span.start, span.on_device + one.start - span.start,
             one.end - one.start)
            for span in self._spans
            for one in span.regions
            if one.role.writable and span.pinned
        ]  # fmt: skip

    def queue_copy_out(self) -> None:
        for _, pinned, on_device, size in self._outputs():
            call(cu.cuMemcpyDtoHAsync, pinned, on_device, size, self._stream)
        self._free_device_memory()

    def copy_back(self) -> None:
        """After the stream has passed `queue_copy_out`."""
        for on_host, pinned, _, size in self._outputs():
            copy_bytes(on_host, pinned, size)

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
