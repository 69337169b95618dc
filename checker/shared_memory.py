"""Each block's own copy of the shared statics, and of dynamic shared memory."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from .allocation import Allocation
from .faults import Undefined
from .memory import expose, find_exposed
from .threads import Block, Thread
from .values import Pointer

_WINDOW = 1 << 51
_BLOCK_STRIDE = 1 << 24
_DYNAMIC_ALIGN = 1024


class SharedVariable(NamedTuple):
    name: str
    size: int
    align: int
    key: Hashable = None


def instance(block: Block, variable: SharedVariable) -> Pointer:
    """It starts uninitialised, at the same offset in every block, and ends when the block does."""
    if (allocation := block.shared.get(variable)) is None:
        launch, (name, size, align, _) = block.cluster.launch, variable
        if (offset := launch.shared_offsets.get(variable)) is None:
            offset = launch.shared_offsets[variable] = ((launch.shared_end // align + 1) | 1) * align
            launch.shared_end = offset + size
        address = _WINDOW + (block.rank + 1) * _BLOCK_STRIDE + offset
        allocation = Allocation(name, "shared", address, size, align=align, owner=block.cluster.domain)
        allocation.live = block.live > 0
        block.shared[variable] = allocation
    return Pointer(allocation.address, allocation)


def dynamic(thread: Thread) -> Pointer:
    size = thread.launch.dynamic_shared_bytes
    return instance(thread.block, SharedVariable("dynamic shared memory", size, _DYNAMIC_ALIGN))


def is_shared(pointer: Pointer) -> bool:
    return 0 <= pointer.address - _WINDOW < 1 << 32


def to_address(thread: Thread, pointer: Pointer) -> int:
    if not is_shared(pointer):
        raise Undefined("expected a pointer to shared memory")
    return expose(thread, pointer) - _WINDOW


def in_block(thread: Thread, pointer: Pointer, rank: int) -> Pointer:
    blocks = thread.block.cluster.blocks
    if not 0 <= rank < len(blocks):
        raise Undefined(f"expected a block rank below the cluster's size, {len(blocks)}, got {rank}")
    allocation = find_exposed(thread, pointer.address) if pointer.wildcard else pointer.allocation
    for block in blocks:
        for variable, candidate in block.shared.items():
            if candidate is allocation and isinstance(variable, SharedVariable):
                return instance(blocks[rank], variable).plus(pointer.address - candidate.address)
    raise Undefined("expected a pointer to the shared memory of this cluster")
