"""Actions that call functions. A new function is written while its first call runs."""

from __future__ import annotations

from ..language.syntax import Call, Function, Move, Operand, Place, Return
from ..language.types import UNIT, Pointer, Type
from ..model.rejection import require
from .builder import Builder
from .observing import dump_unread
from .places import anything, choose_destination, choose_place, choose_source
from .pointers import is_pointer, point_to
from .values import choose_operand, is_scalar, produce


def _as_argument(builder: Builder, operand: Operand) -> Operand:
    """rustc lets a call move only whole locals."""
    place = operand.place if isinstance(operand, Move) else operand
    if isinstance(place, Place) and place.is_local and builder.maybe(0.3):
        return Move(place)
    return place


def _choose_argument(builder: Builder) -> Operand:
    roll = builder.chance.random()
    if builder.ready_made and roll < 0.1:
        return builder.pick(builder.ready_made)
    if roll < 0.35:
        return point_to(builder, choose_place(builder, anything, aliased=8))
    if roll < 0.65:
        return choose_place(builder, is_pointer)
    return choose_source(builder, (lambda type_: bool(type_.parts)) if roll < 0.85 else is_scalar)


def _choose_result(builder: Builder, arguments: list[Operand]) -> Type:
    pointers = [one.type for one in (*arguments, *builder.ready_made[:2]) if isinstance(one.type, Pointer)]
    if pointers and builder.maybe(0.5):
        pointee = builder.pick([*builder.pick(pointers).pointee.held])
        return Pointer(builder.pick(["&", "&mut", "*mut", "*mut"]), pointee)
    return builder.pick([UNIT, *builder.types.scalars, *builder.types.aggregates])


def call_new(builder: Builder) -> None:
    arguments: list[Operand] = []
    for _ in range(builder.chance.randint(1, 4)):
        builder.attempt(lambda builder: arguments.append(_choose_argument(builder)))
    arguments = [_as_argument(builder, one) for one in (*arguments, choose_source(builder, is_scalar))]
    callee = Function(
        f"f{len(builder.functions)}",
        tuple(builder.new_local(one.type).local for one in arguments),
        _choose_result(builder, arguments),
        builder.pick(["", "never", "never", "always"]),
    )
    builder.functions[callee.name] = callee
    call = Call(choose_destination(builder, callee.result), callee.name, tuple(arguments))
    builder.execution.enter(call)
    unread, builder.unread = builder.unread, tuple(map(Place, callee.parameters))
    builder.fill(builder.chance.randint(4, 9))
    dump_unread(builder, 3)
    require(builder.attempt(_return, tries=8), "nothing to return")
    builder.unread = unread
    builder.record(call)
    builder.expect_use(call.place)


def _return(builder: Builder) -> None:
    function = builder.execution.frame.function
    if function.result != UNIT:
        produce(builder, function.return_place)
    builder.body.append(Return())
    builder.execution.leave()


def call_again(builder: Builder) -> None:
    """With other arguments, it may take arms that were decoys the first time."""
    running = [frame.function.name for frame in builder.execution.frames]
    callee = builder.pick([one for one in builder.functions.values() if one.name not in running])
    arguments = [_as_argument(builder, choose_operand(builder, local.type)) for local in callee.parameters]
    place = choose_destination(builder, callee.result)
    builder.emit(Call(place, callee.name, tuple(arguments)))
    builder.expect_use(place)
