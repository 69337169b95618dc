"""What a thread can ask without waiting: its place, address spaces, and Python's services."""

from __future__ import annotations

from ....passes.host.conventions import SHARED_END, SHARED_START
from .fibers import current, leave
from .language import address_of, inline
from .primitives import constant_ranges, nanoseconds, slot_shift, somewhere_on_stack
from .records import AREA_BYTES, Status


@inline
def thread_index(axis: int) -> int:
    return current().thread[axis]


@inline
def block_size(axis: int) -> int:
    return current().worker.launch.block[axis]


@inline
def block_index(axis: int) -> int:
    return current().block.index[axis]


@inline
def grid_size(axis: int) -> int:
    return current().worker.launch.grid[axis]


@inline
def cluster_size(axis: int) -> int:
    return current().worker.launch.cluster[axis]


def rank_in_cluster() -> int:
    return current().block.cluster_rank


def blocks_in_cluster() -> int:
    return current().worker.launch.cluster_blocks


def has_cluster() -> bool:
    return blocks_in_cluster() > 1


@inline
def thread_rank() -> int:
    return current().rank


def worker_number() -> int:
    return current().worker.number


def worker_count() -> int:
    return current().worker.launch.workers


def launch_number() -> int:
    return current().worker.launch.number


def clock() -> int:
    return nanoseconds()


def grid_workspace(shift: int) -> int:
    launch = current().worker.launch
    return address_of(launch.grid_workspace) >> shift if launch.cooperative else 0


def dynamic_shared_bytes() -> int:
    return current().worker.launch.dynamic_bytes


def total_shared_bytes() -> int:
    return current().worker.launch.dynamic_start - SHARED_START + dynamic_shared_bytes()


@inline
def shared_at(offset: int) -> int:
    return current().block.shared + offset


@inline
def dynamic_shared() -> int:
    return shared_at(current().worker.launch.dynamic_start)


@inline
def to_shared_address(pointer: int) -> int:
    """Shared addresses count from the cluster's first block, so that they fit 32 bits."""
    return pointer - current().block.leader.shared if pointer else 0


@inline
def from_shared_address(address: int) -> int:
    return current().block.leader.shared + address if address else 0


def is_shared(pointer: int) -> bool:
    return pointer & -SHARED_END == shared_at(0)


def is_cluster_shared(pointer: int) -> bool:
    offset = pointer - current().block.leader.shared
    return offset >= 0 and offset < blocks_in_cluster() * AREA_BYTES


@inline
def is_local(pointer: int) -> bool:
    return pointer >> slot_shift() == somewhere_on_stack() >> slot_shift()


def is_constant(pointer: int) -> bool:
    ranges = constant_ranges()
    index = 0
    while ranges[index]:
        if pointer >= ranges[index] and pointer < ranges[index] + ranges[index + 1]:
            return True
        index += 2
    return False


def is_global(pointer: int) -> bool:
    return not is_local(pointer) and not is_cluster_shared(pointer) and not is_constant(pointer)


def owner_rank(pointer: int) -> int:
    return to_shared_address(pointer) // AREA_BYTES


def map_to_rank(pointer: int, rank: int) -> int:
    if rank >= blocks_in_cluster():
        leave(Status.BAD_RANK, rank, blocks_in_cluster())
    return current().block.leader.shared + rank * AREA_BYTES + pointer % AREA_BYTES


def trap() -> None:
    leave(Status.TRAP, 0, 0)


def fail(message: int, length: int) -> None:
    leave(Status.FAILED, message, length)


def print_formatted(template: int, arguments: int) -> int:
    leave(Status.PRINTING, template, arguments)
    return current().worker.details[0]
