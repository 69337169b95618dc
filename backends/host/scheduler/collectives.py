"""The operations at which threads wait for each other. Operands arrive zero-extended.

This brings lanes together. What a warp operation gives them is for its model, in `intrinsics/`, to say.
"""

from __future__ import annotations

from .fibers import current, leave, transfer
from .language import address_of, distinct_calls, inline
from .primitives import copy, own_frame
from .records import (
    ALL_LANES,
    EXCHANGE_BYTES,
    MAX_WARPS,
    NAMED_BARRIERS,
    WARP,
    WARP_TABLES,
    WARPGROUP_TABLES,
    Fiber,
    Gate,
    Status,
    Wait,
)
from .releasing import release_gate, release_warp
from .threads import prepare_to_wait, run_another, successor

WARPGROUP = 4 * WARP


def arrive(operation: int, mask: int, value: int, argument: int) -> Fiber:
    fiber = prepare_to_wait()
    lane = 1 << fiber.rank % WARP
    if not mask & lane:
        leave(Status.NOT_IN_MASK, mask, 0)
    fiber.waits_for = operation
    fiber.mask = mask
    fiber.warp.values[fiber.rank % WARP] = value
    fiber.argument = argument
    fiber.warp.waiting |= lane
    if not mask & fiber.warp.live & ~fiber.warp.waiting:
        release_warp(fiber)
    return successor(fiber)


@inline
def meet(operation: int, mask: int, value: int, argument: int) -> int:
    """Wait until every live lane of `mask` has come to the same operation, and return its result.

    Each return after a switch is mispredicted, so the switch is made from the kernel itself.
    """
    fiber = current()
    transfer(fiber.context, arrive(operation, mask, value, argument).context)
    return fiber.result


@inline
def sync_warp(mask: int) -> None:
    meet(Wait.WARP_SYNC, mask, 0, 0)


@inline
def take_from_lane(mask: int, value: int, source: int) -> int:
    return meet(Wait.SHUFFLE, mask, value, source)


@distinct_calls
def active_mask() -> int:
    """The lanes that came here through the same calls, once no lane can run further."""
    fiber = prepare_to_wait()
    warp = fiber.warp
    if not warp.asking:
        warp.next_asking = fiber.worker.asking
        fiber.worker.asking = warp
    warp.asking |= 1 << fiber.rank % WARP
    warp.values[fiber.rank % WARP] = address_of(own_frame())
    run_another(fiber)
    return fiber.result


def counted_barrier(operation: int, number: int, threads: int, vote: int) -> int:
    """Returns how many of the waiting threads voted true."""
    warps = (current().worker.launch.block_threads + WARP - 1) // WARP
    if number >= NAMED_BARRIERS or threads % WARP or not threads or threads > warps * WARP:
        leave(Status.BAD_BARRIER, number, threads)
    return meet(operation + number, ALL_LANES, vote, threads // WARP)


@inline
def count_votes(number: int, vote: int) -> int:
    if number >= NAMED_BARRIERS:
        leave(Status.BAD_BARRIER, number, 0)
    return meet(Wait.BARRIER + number, ALL_LANES, vote, MAX_WARPS)


@inline
def sync_block(number: int) -> None:
    count_votes(number, False)


@inline
def any_votes(number: int, vote: int) -> bool:
    return count_votes(number, vote) != 0


@inline
def all_vote(number: int, vote: int) -> bool:
    return count_votes(number, not vote) == 0


def sync_some(number: int, threads: int) -> None:
    counted_barrier(Wait.BARRIER, number, threads, False)


def arrive_some(number: int, threads: int) -> None:
    counted_barrier(Wait.ARRIVAL, number, threads, False)


def count_votes_of_some(number: int, threads: int, vote: int) -> int:
    return counted_barrier(Wait.BARRIER, number, threads, vote)


def any_of_some_votes(number: int, threads: int, vote: int) -> bool:
    return count_votes_of_some(number, threads, vote) != 0


def all_of_some_vote(number: int, threads: int, vote: int) -> bool:
    return count_votes_of_some(number, threads, not vote) == 0


def wait_at_gate(fiber: Fiber, gate: Gate, reason: int) -> None:
    fiber.waits_for = reason
    fiber.next = gate.waiters
    gate.waiters = fiber
    release_gate(fiber.worker, gate)
    run_another(fiber)


def arrive_in_cluster() -> None:
    fiber = prepare_to_wait()
    gate = fiber.block.leader.gate
    if fiber.arrived_in_phase != gate.phase:
        fiber.arrived_in_phase = gate.phase
        gate.arrived += 1
        release_gate(fiber.worker, gate)


def wait_in_cluster() -> None:
    fiber = prepare_to_wait()
    gate = fiber.block.leader.gate
    if fiber.arrived_in_phase == gate.phase or fiber.arrived_in_phase < 0:
        wait_at_gate(fiber, gate, Wait.CLUSTER)
    fiber.arrived_in_phase = -1


def sync_grid() -> None:
    fiber = prepare_to_wait()
    if not fiber.worker.launch.cooperative:
        leave(Status.NOT_COOPERATIVE, 0, 0)
    fiber.worker.grid.arrived += 1
    wait_at_gate(fiber, fiber.worker.grid, Wait.GRID)


def deposit(tables: int, lanes: int, turn_bit: int, source: int, size: int) -> int:
    """Each group alternates between two tables, so a lane that runs ahead spoils nothing still being read."""
    fiber = prepare_to_wait()
    if size > EXCHANGE_BYTES:
        leave(Status.BAD_EXCHANGE, size, 0)
    number = fiber.rank // lanes * 2 + (fiber.exchanges >> turn_bit & 1)
    fiber.exchanges ^= 1 << turn_bit
    table = fiber.block.shared + tables + number * lanes * EXCHANGE_BYTES
    copy(table + fiber.rank % lanes * size, source, size)
    return table


def exchange_in_warp(source: int, size: int) -> int:
    table = deposit(WARP_TABLES, WARP, 0, source, size)
    sync_warp(ALL_LANES)
    return table


def exchange_in_warpgroup(source: int, size: int) -> int:
    table = deposit(WARPGROUP_TABLES, WARPGROUP, 1, source, size)
    meet(Wait.BARRIER + NAMED_BARRIERS + current().rank // WARPGROUP, ALL_LANES, 0, WARPGROUP // WARP)
    return table
