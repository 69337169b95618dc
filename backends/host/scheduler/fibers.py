"""Finding the running fiber, suspending it, and returning to Python."""

from __future__ import annotations

from .language import Words, cold, inline, view
from .primitives import nanoseconds, slot_shift, somewhere_on_stack, stack_pointer, switch
from .records import COLOUR_MASK, COLOUR_STRIDE, FIBER_BYTES, Context, Fiber, Status, Wait, Worker

FUEL = 4096
"""Loop iterations, calls and switches between two looks at the clock."""


@inline
def fiber_at(stack_address: int) -> Fiber:
    slot = stack_address >> slot_shift()
    return view(Fiber, (slot + 1 << slot_shift()) - FIBER_BYTES - (slot * COLOUR_STRIDE & COLOUR_MASK))


@inline
def current() -> Fiber:
    """The stack tells which thread runs, so functions need no hidden parameter."""
    return fiber_at(somewhere_on_stack())


def transfer(source: Context, target: Context) -> None:
    """A real call, so that the calling convention covers every register that `switch` does not name."""
    switch(source, target)


@cold
def leave(status: int, first_detail: int, second_detail: int) -> None:
    """Return to Python, which resumes the caller only after a pause or a print."""
    fiber = current()
    worker = fiber.worker
    worker.status = status
    worker.details[0] = first_detail
    worker.details[1] = second_detail
    worker.current = fiber
    transfer(fiber.context, worker.host)


@cold
def refuel(worker: Worker) -> None:
    worker.fuel = FUEL
    if worker.launch.stop or nanoseconds() > worker.deadline:
        leave(Status.PAUSED, 0, 0)


@inline
def burn(worker: Worker, fuel: int) -> None:
    worker.fuel -= fuel
    if worker.fuel < 0:
        refuel(worker)


@inline
def reserve_stack(size: int) -> None:
    if size < 0 or stack_pointer() - size < current().stack_limit:
        leave(Status.STACK_OVERFLOW, 0, 0)


@inline
def enter_function() -> Worker:
    reserve_stack(0)
    worker = current().worker
    burn(worker, 1)
    return worker


@inline
def wake(worker: Worker, fiber: Fiber) -> None:
    """The last to be woken runs first, so that a warp goes on while its stacks are in the cache."""
    fiber.waits_for = Wait.NOTHING
    fiber.next = worker.ready
    worker.ready = fiber


@inline
def step(index: Words[int], extent: Words[int]) -> None:
    """Go to the next index in three dimensions."""
    index[0] += 1
    if index[0] == extent[0]:
        index[0] = 0
        index[1] += 1
        if index[1] == extent[1]:
            index[1] = 0
            index[2] += 1
