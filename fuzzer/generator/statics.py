"""Statics. Without any, this module is not even imported, so changing it changes no other program."""

from __future__ import annotations

from ..language.syntax import Constant, Place, Static
from ..language.types import Tuple
from ..model.memory import pointers_in
from .builder import Builder
from .literals import random_constant
from .observing import dump_whole
from .places import anything, choose_destination, descend
from .pointers import point_to
from .values import produce


def add_statics(builder: Builder, count: int) -> tuple[Static, ...]:
    statics: list[Static] = []
    for index in range(count):
        mutable = index % 2 == 0
        statics.append(Static(f"S{index}", mutable, _initial_value(builder, statics, mutable)))
        builder.execution.define(statics[-1])
    builder.ready_made += statics
    builder.simple |= {_read: 13, _write: 6, _borrow: 7}
    builder.epilogue.append(_dump_changed)
    return tuple(statics)


def _initial_value(builder: Builder, earlier: list[Static], mutable: bool) -> Constant:
    # A raw pointer is not `Sync`.
    targets = [static for static in earlier if mutable or not static.mutable]
    if targets and builder.maybe(0.15):
        target = builder.pick(targets)
        scalar = random_constant(builder.chance, builder.pick(builder.types.scalars))
        return Constant(Tuple([scalar.type, target.type]), (scalar.value, target))
    types = builder.types.plain if builder.maybe(0.5) else builder.types.scalars
    return random_constant(builder.chance, builder.pick(types))


def _choose(builder: Builder, *, mutable: bool) -> Static:
    """Mostly one that this function can also reach in another way."""
    reached = [
        address.allocation.static
        for local, allocation in builder.execution.frame.locals.items()
        for _, address in pointers_in(local.type, allocation.value)
    ]
    every = [one for one in builder.ready_made if isinstance(one, Static)]
    statics = [one for one in every if one.mutable == mutable] or every
    return builder.pick(statics, [6 if any(one is other for other in reached) else 1 for one in statics])


def _reach(builder: Builder, static: Static) -> Place:
    pointer = choose_destination(builder, static.type)
    pointer = builder.assign(pointer if pointer.is_local else builder.new_local(static.type), "use", static)
    builder.unread = builder.unread[:-1]
    return Place(pointer.local, deref=True)


def _read(builder: Builder) -> None:
    """Mostly of an immutable one, since the others are also read wherever they are dumped."""
    source = descend(builder, _reach(builder, _choose(builder, mutable=builder.maybe(0.05))), anything)
    builder.assign(builder.new_local(source.type), "use", source)


def _write(builder: Builder) -> None:
    produce(builder, descend(builder, _reach(builder, _choose(builder, mutable=True)), anything))


def _borrow(builder: Builder) -> None:
    point_to(
        builder, descend(builder, _reach(builder, _choose(builder, mutable=builder.maybe(0.25))), anything)
    )


def _dump_changed(builder: Builder) -> None:
    for root in builder.execution.statics.values():
        static = root.allocation.static
        if static and static.mutable and root.peek() is not static.initial.value:
            builder.attempt(lambda builder, static=static: dump_whole(builder, _reach(builder, static)))
