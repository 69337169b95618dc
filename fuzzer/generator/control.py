"""Actions that add switches and loops."""

from __future__ import annotations

from ..language.syntax import Constant, Goto, Instruction, Label, Place, Return, Switch, Unreachable
from ..language.types import BOOL, USIZE, Float, Integer, Scalar, Type
from ..model.rejection import require
from .assignments import read_discriminant
from .builder import Builder
from .literals import random_value
from .places import choose_source, peek


def switch(builder: Builder) -> None:
    """One arm runs. The others are decoys, which the optimiser must assume might."""
    if builder.maybe(0.25):
        selector = read_discriminant(builder)
    else:
        selector = choose_source(builder, lambda one: isinstance(one, Scalar) and not isinstance(one, Float))
    actual = peek(builder, selector)
    require(actual is not None, "an uninitialised selector")
    taken, join = builder.new_label(), builder.new_label()
    decoys = [builder.new_label() for _ in range(builder.chance.randint(1, 2))]
    others = _near_misses(builder, selector.type, actual)
    if selector.type == BOOL:
        del decoys[1:]
    arms = [(value, decoys[index % len(decoys)].name) for index, value in enumerate(others)]
    otherwise = taken
    if builder.maybe(0.7):
        arms, otherwise = [*arms[1:], (actual, taken.name)], decoys[0]
    builder.chance.shuffle(arms)
    builder.emit(Switch(selector, tuple(arms), otherwise.name))
    for decoy in decoys:
        mark, unread = builder.execution.mark(), builder.unread
        builder.body.append(decoy)
        builder.fill(builder.chance.randint(1, 2), simple=True)
        builder.body.append(_way_out(builder, join))
        builder.execution.rewind(mark)
        builder.unread = unread
    builder.body.append(taken)
    builder.fill(builder.chance.randint(1, 3))
    builder.body.append(join)


def _near_misses(builder: Builder, type_: Type, actual: int) -> list[int]:
    if type_ == BOOL:
        return [not actual]
    values = [random_value(builder.chance, type_) for _ in range(2)]
    if isinstance(type_, Integer):
        flipped = (actual ^ 1 << type_.bits - 1, actual ^ 1 << type_.bits // 2)
        values += [type_.wrap(value) for value in (actual - 1, actual + 1, actual + 2, *flipped)]
    values = [value for value in dict.fromkeys(values) if value != actual]
    require(values, "no other value")
    return builder.chance.sample(values, builder.chance.randint(min(2, len(values)), min(5, len(values))))


def _way_out(builder: Builder, join: Label) -> Instruction:
    """A jump to any earlier block can make the flow irreducible."""
    earlier = builder.pick([one for one in builder.body if isinstance(one, Label)])
    return builder.pick([Goto(join.name), Goto(earlier.name), Return(), Unreachable()], [6, 3, 1, 1])


def loop(builder: Builder) -> None:
    """The body is written during its first turn, and is kept if the model allows all the others."""
    counter = builder.assign(builder.new_local(USIZE), "use", Constant(USIZE, 0))
    builder.unread = builder.unread[:-1]
    head, after = builder.new_label(), builder.new_label()
    builder.body.append(head)
    builder.fill(builder.chance.randint(2, 4))
    resume = len(builder.body) + 2
    builder.assign(counter, "+", counter, Constant(USIZE, 1))
    opaque = [
        Place(local)
        for local, allocation in builder.execution.frame.locals.items()
        if local.type == USIZE and local != counter.local and allocation.value in range(1, 6)
    ]
    bound = builder.pick([*opaque, Constant(USIZE, builder.chance.randint(1, 3))])
    again = builder.assign(builder.new_local(BOOL), "<=", counter, bound)
    builder.record(Switch(again, ((True, head.name),), after.name))
    builder.body.append(after)
    builder.execution.run(resume, until=len(builder.body) - 1)
