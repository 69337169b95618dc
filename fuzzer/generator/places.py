"""Chooses places. It looks at values, but never at permissions: only the model judges those."""

from __future__ import annotations

from collections.abc import Callable

from ..language.syntax import RETURN_PLACE, Constant, Local, Place, Projection, Value, VariantField, projected
from ..language.types import USIZE, Array, Enum, Integer, Pointer, Type
from ..model.memory import Address, part_of
from ..model.rejection import require
from .builder import Builder

Wanted = Callable[[Type], bool]


def anything(_: Type) -> bool:
    return True


def _holds(type_: Type, wanted: Wanted) -> bool:
    return any(map(wanted, type_.held))


def choose_place(builder: Builder, wanted: Wanted, *, aliased: float = 1, direct: float = 1) -> Place:
    """`aliased` weighs memory that has pointers to it, and `direct` weighs locals against pointees."""
    roots: list[Place] = []
    weights: list[float] = []
    locals_ = builder.execution.frame.locals
    for age, (local, allocation) in enumerate(reversed(locals_.items())):
        if allocation.value is None or local.name == RETURN_PLACE:
            continue
        recency = 1 + 8 / (age + 2)
        if direct and _holds(local.type, wanted):
            roots.append(Place(local))
            weights.append(recency * direct * (aliased if allocation.aliases.is_borrowed else 1))
        type_ = local.type
        if isinstance(type_, Pointer) and allocation.value.allocation.live and _holds(type_.pointee, wanted):
            roots.append(Place(local, deref=True))
            weights.append(recency * aliased)
    return descend(builder, builder.pick(roots, weights), wanted)


def descend(builder: Builder, place: Place, wanted: Wanted) -> Place:
    """A part of `place`, at any depth, whose type is wanted."""
    type_, value = place.type, peek(builder, place)
    while True:
        steps = [step for step in _steps(type_, value) if _holds(projected(type_, step), wanted)]
        if wanted(type_) and (not steps or builder.maybe(0.45)):
            return place
        step = builder.pick(steps)
        spelt: Projection = step
        if isinstance(type_, Array):
            spelt = choose_index(builder, len(type_.parts))
            step = peek(builder, Place(spelt))
        place, type_, value = place.then(spelt), projected(type_, step), part_of(value, step)


def _steps(type_: Type, value: Value) -> list[int | VariantField]:
    if not isinstance(type_, Enum):
        return [*range(len(type_.parts))]
    return [VariantField(value.variant, index) for index in range(len(value.fields))] if value else []


def peek(builder: Builder, place: Place) -> Value:
    execution = builder.execution
    address = Address(execution.allocation(place.local))
    if place.deref:
        address = address.peek()
        require(address, "an uninitialised pointer")
    value = address.peek()
    for step in place.path:
        index = execution.allocation(step).value if isinstance(step, Local) else step
        require(not isinstance(step, Local) or (value and index in range(len(value))), "a stale index")
        value = part_of(value, index)
    return value


def choose_index(builder: Builder, length: int) -> Local:
    """Mostly one that the optimiser cannot know."""
    fitting = [
        local
        for local, allocation in builder.execution.frame.locals.items()
        if local.type == USIZE and allocation.value in range(length) and local.name != RETURN_PLACE
    ]
    if fitting and builder.maybe(0.85):
        return builder.pick(fitting)
    index = builder.new_local(USIZE)
    sources = [
        local
        for local, allocation in builder.execution.frame.locals.items()
        if isinstance(local.type, Integer) and allocation.value is not None
    ]
    if sources and builder.maybe(0.6):
        source = Place(builder.pick(sources))
        if source.type != USIZE:
            source = builder.assign(index, "as", source)
        builder.assign(index, "%", source, Constant(USIZE, length))
    else:
        builder.assign(index, "use", Constant(USIZE, builder.chance.randrange(length)))
    builder.unread = builder.unread[:-1]
    return index.local


def has_place(builder: Builder, type_: Type) -> bool:
    """Whether `choose_place` has anywhere to start."""
    return any(
        allocation.value is not None
        and (
            type_ in local.type.held or (isinstance(local.type, Pointer) and type_ in local.type.pointee.held)
        )
        for local, allocation in builder.execution.frame.locals.items()
    )


def choose_source(builder: Builder, wanted: Wanted) -> Place:
    """Often a result that nothing has used yet, so that few are computed in vain."""
    unread = [place for place in builder.unread if _holds(place.type, wanted)]
    if unread and builder.maybe(0.65):
        return descend(builder, builder.pick(unread), wanted)
    return choose_place(builder, wanted)


def choose_destination(builder: Builder, type_: Type) -> Place:
    if has_place(builder, type_) and builder.maybe(0.35):
        place = choose_place(builder, type_.__eq__, aliased=2)
        if place not in builder.unread:
            return place
    return builder.new_local(type_)
