"""Actions that compute with scalars and aggregates."""

from __future__ import annotations

from ..language.syntax import Place, SetDiscriminant, VariantField
from ..language.types import BOOL, FLOATS, INTEGERS, ISIZE, Array, Enum, Tuple, Type
from ..model.arithmetic import width_of
from .builder import Builder
from .places import anything, choose_destination, choose_place, choose_source
from .values import choose_operand, choose_partner, copy_or_move, is_integer, produce


def compute(builder: Builder) -> None:
    roll = builder.chance.random()
    types = [BOOL] if roll < 0.17 else [*INTEGERS, *FLOATS, *FLOATS] if roll < 0.3 else builder.types.scalars
    produce(builder, choose_destination(builder, builder.pick(types)))


def build_aggregate(builder: Builder) -> None:
    produce(builder, choose_destination(builder, builder.pick(builder.types.aggregates)))


def build_in_steps(builder: Builder) -> None:
    """One field at a time, and then an enum's discriminant."""
    type_ = builder.pick([one for one in builder.types.aggregates if not isinstance(one, Array)])
    place = choose_destination(builder, type_)
    variant = builder.chance.randrange(len(type_.variants)) if isinstance(type_, Enum) else None
    count = len(type_.variants[variant or 0].fields if isinstance(type_, Enum) else type_.parts)
    for index in builder.chance.sample(range(count), count):
        field = place.then(index if variant is None else VariantField(variant, index))
        builder.assign(field, "use", choose_operand(builder, field.type))
        builder.unread = builder.unread[:-1]
    if variant is not None:
        builder.emit(SetDiscriminant(place, variant))
    builder.expect_use(place)


def copy_part(builder: Builder) -> None:
    source = choose_source(builder, anything if builder.maybe(0.3) else lambda type_: bool(type_.parts))
    builder.assign(choose_destination(builder, source.type), "use", copy_or_move(builder, source))


def check_overflow(builder: Builder) -> None:
    left = choose_source(builder, is_integer)
    right = choose_partner(builder, left)
    place = builder.new_local(Tuple([left.type, BOOL]))
    builder.assign(place, f"checked{builder.pick('+-*')}", left, right)


def transmute(builder: Builder) -> None:
    source = choose_source(builder, lambda type_: width_of(type_) is not None)
    width = width_of(source.type) or 0
    types: list[Type] = [one for one in (*INTEGERS, *FLOATS, *builder.types.scalars) if one.bits == width]
    types += [Array(one, count) for one in INTEGERS for count in (2, 3, 4, 8) if one.bits * count == width]
    type_ = builder.pick([one for one in types if one != source.type])
    builder.assign(choose_destination(builder, type_), "CastTransmute", source)


def discriminant_of(builder: Builder, place: Place) -> Place:
    enum = place.type
    assert isinstance(enum, Enum)
    return builder.assign(builder.new_local(enum.tag or ISIZE), "Discriminant", place)


def read_discriminant(builder: Builder) -> Place:
    return discriminant_of(builder, choose_place(builder, lambda type_: isinstance(type_, Enum)))
