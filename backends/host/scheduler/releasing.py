"""Deciding which waiting threads can go on. The last thread to arrive, or to exit, does it for all."""

from __future__ import annotations

from .fibers import leave, wake
from .language import inline, view
from .primitives import apply_rule, highest_bit, lowest_bit
from .records import (
    BARRIERS,
    WARP,
    Barrier,
    Block,
    Fiber,
    Frame,
    Gate,
    PanicRecord,
    Status,
    Wait,
    Warp,
    Worker,
)


@inline
def stop_if_panicked(worker: Worker) -> None:
    """Threads that went on without the one that panicked would use data that it never wrote."""
    record = worker.launch.panic_record
    if record and view(PanicRecord, record).state_and_site:
        leave(Status.DEADLOCK, 0, 0)


def wake_lanes(worker: Worker, warp: Warp, lanes: int) -> None:
    while lanes:
        lane = highest_bit(lanes)
        lanes ^= 1 << lane
        wake(worker, warp.lanes[lane])


def give_lanes(warp: Warp, lanes: int, result: int) -> None:
    while lanes:
        warp.lanes[lowest_bit(lanes)].result = result
        lanes &= lanes - 1


def sum_of_lanes(warp: Warp, lanes: int) -> int:
    total = 0
    while lanes:
        total += warp.values[lowest_bit(lanes)]
        lanes &= lanes - 1
    return total


@inline
def has_rule(operation: int) -> bool:
    return operation >= Wait.MATCH_ANY and operation <= Wait.REDUCTION


def all_agree(fiber: Fiber, members: int) -> bool:
    warp = fiber.warp
    operation = fiber.waits_for
    lanes = members
    while lanes:
        other = warp.lanes[lowest_bit(lanes)]
        if other.waits_for != operation or other.mask & warp.live != members:
            return False
        if has_rule(operation) and other.argument != fiber.argument:
            return False
        lanes &= lanes - 1
    return True


def release_warp(fiber: Fiber) -> None:
    """Finish the operation that `fiber` waits for, if all live lanes of its mask wait for the same."""
    warp = fiber.warp
    operation = fiber.waits_for
    members = fiber.mask & warp.live
    if members & ~warp.waiting or not all_agree(fiber, members):
        return
    stop_if_panicked(fiber.worker)
    warp.waiting ^= members
    if operation >= Wait.BARRIER:
        warp_arrives(fiber)
        return
    if operation == Wait.SHUFFLE or operation == Wait.MATCH_ANY:
        lanes = members
        while lanes:
            lane = lowest_bit(lanes)
            lanes &= lanes - 1
            member = warp.lanes[lane]
            if operation == Wait.MATCH_ANY:
                member.result = apply_rule(member.argument, members, warp.values, warp.values[lane])
            else:
                member.result = warp.values[member.argument if members >> member.argument & 1 else lane]
    elif has_rule(operation):
        own = warp.values[fiber.rank % WARP]
        give_lanes(warp, members, apply_rule(fiber.argument, members, warp.values, own))
    wake_lanes(fiber.worker, warp, members)


def warp_arrives(fiber: Fiber) -> None:
    warp = fiber.warp
    barrier = fiber.block.barriers[fiber.waits_for % Wait.BARRIER]
    barrier.arrived += 1
    barrier.expected = fiber.argument
    if fiber.waits_for >= Wait.ARRIVAL:
        wake_lanes(fiber.worker, warp, warp.live)
    else:
        barrier.votes += sum_of_lanes(warp, warp.live)
        barrier.waiting_warps |= 1 << fiber.rank // WARP
    release_barrier(fiber.worker, fiber.block, barrier)


def release_barrier(worker: Worker, block: Block, barrier: Barrier) -> None:
    """Warps that have exited are not waited for."""
    if barrier.arrived < barrier.expected and barrier.waiting_warps != block.live_warps:
        return
    stop_if_panicked(worker)
    while barrier.waiting_warps:
        index = highest_bit(barrier.waiting_warps)
        barrier.waiting_warps ^= 1 << index
        warp = block.warps[index]
        give_lanes(warp, warp.live, barrier.votes)
        wake_lanes(worker, warp, warp.live)
    barrier.arrived = 0
    barrier.votes = 0


def release_gate(worker: Worker, gate: Gate) -> None:
    if gate.arrived < gate.live:
        return
    stop_if_panicked(worker)
    gate.arrived = 0
    gate.phase += 1
    waiter = gate.waiters
    gate.waiters = None
    while waiter is not None:
        following = waiter.next
        wake(worker, waiter)
        waiter = following


def release_after_exit(fiber: Fiber) -> None:
    worker = fiber.worker
    block = fiber.block
    warp = fiber.warp
    warp.live ^= 1 << fiber.rank % WARP
    lanes = warp.waiting
    while lanes:
        release_warp(warp.lanes[lowest_bit(lanes)])
        lanes &= (lanes - 1) & warp.waiting
    if not warp.live:
        block.live_warps ^= 1 << fiber.rank // WARP
        for number in range(BARRIERS):
            if block.barriers[number].waiting_warps:
                release_barrier(worker, block, block.barriers[number])
    gate = block.leader.gate
    gate.live -= 1
    if fiber.arrived_in_phase == gate.phase:
        gate.arrived -= 1
    if gate.arrived:
        release_gate(worker, gate)
    worker.grid.live -= 1
    if worker.grid.arrived:
        release_gate(worker, worker.grid)


def calls_in_kernel(frame: Frame) -> int:
    """The two outermost frames return to the scheduler, and say nothing about the kernel."""
    count = -1
    while frame.caller is not None:
        count += 1
        frame = frame.caller
    return count


def return_address(frame: Frame, levels_out: int) -> int:
    while levels_out > 0 and frame.caller is not None:
        frame = frame.caller
        levels_out -= 1
    return frame.return_address


def distance(first: Frame, second: Frame) -> int:
    """How far `first` is past `second` in the code, at the outermost call where they part; else 0."""
    first_calls = calls_in_kernel(first)
    second_calls = calls_in_kernel(second)
    while first_calls and second_calls:
        first_calls -= 1
        second_calls -= 1
        ahead = return_address(first, first_calls) - return_address(second, second_calls)
        if ahead:
            return ahead
    return first_calls - second_calls


def release_converged(worker: Worker, warp: Warp) -> None:
    """Answer the lanes that ask for their active mask earliest in the code, so that they may catch up."""
    earliest = view(Frame, warp.values[lowest_bit(warp.asking)])
    converged = 0
    lanes = warp.asking
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        frame = view(Frame, warp.values[lane])
        ahead = distance(frame, earliest)
        if ahead < 0:
            earliest = frame
            converged = 0
        if ahead <= 0:
            converged |= 1 << lane
    warp.asking ^= converged
    if not warp.asking:
        worker.asking = warp.next_asking
    give_lanes(warp, converged, converged)
    wake_lanes(worker, warp, converged)
