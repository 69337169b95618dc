"""Produces a value of any given type."""

from __future__ import annotations

from ..language.syntax import BORROWS, COMPARISONS, Move, Operand, Place
from ..language.types import BOOL, CHAR, U8, Array, Enum, Float, Integer, Pointer, Scalar, Struct, Type
from .builder import Builder
from .literals import random_constant
from .places import choose_place, choose_source, has_place

_INTEGER_OPERATORS = ("+", "+", "-", "-", "*", "*", "/", "%", "&", "|", "^", "<<", ">>")
_FLOAT_OPERATORS = ("+", "-", "*", "/", "%")


def is_scalar(type_: Type) -> bool:
    return isinstance(type_, Scalar)


def is_integer(type_: Type) -> bool:
    return isinstance(type_, Integer)


def copy_or_move(builder: Builder, place: Place) -> Operand:
    eagerness = 0.08 if isinstance(place.type, Scalar) else 0.45 if isinstance(place.type, Pointer) else 0.3
    return Move(place) if not place.deref and builder.maybe(eagerness) else place


def choose_operand(builder: Builder, type_: Type) -> Operand:
    """It may first add the instructions that make one."""
    ready_made = [operand for operand in builder.ready_made if operand.type == type_]
    if ready_made and builder.maybe(0.3):
        return builder.pick(ready_made)
    if has_place(builder, type_) and builder.maybe(0.85):
        return copy_or_move(builder, choose_source(builder, type_.__eq__))
    if not type_.holds_pointers and builder.maybe(0.85 if isinstance(type_, Scalar) else 0.6):
        return random_constant(builder.chance, type_)
    return copy_or_move(builder, produce(builder, builder.new_local(type_)))


def choose_partner(builder: Builder, left: Place) -> Operand:
    """The other operand. It is seldom `left` again, which optimisers would fold."""
    for _ in range(2):
        if (right := choose_operand(builder, left.type)) not in (left, Move(left)):
            return right
    return left if builder.maybe(0.1) else random_constant(builder.chance, left.type)


def produce(builder: Builder, place: Place) -> Place:
    """Assigns something to `place`."""
    type_ = place.type
    if isinstance(type_, Scalar):
        return _compute(builder, place, type_)
    if has_place(builder, type_) and builder.maybe(0.25):
        return builder.assign(place, "use", choose_operand(builder, type_))
    if isinstance(type_, Pointer):
        if has_place(builder, type_.pointee):
            target = choose_place(builder, type_.pointee.__eq__, aliased=3)
        else:
            target = builder.new_local(type_.pointee)
            builder.assign(target, "use", choose_operand(builder, type_.pointee))
        return builder.assign(place, BORROWS[type_.kind], target)
    if not type_.parts and not isinstance(type_, Enum):
        return builder.assign(place, "aggregate")
    if isinstance(type_, Array) and _is_copy(type_.element) and builder.maybe(0.15 * len(type_.parts)):
        return builder.assign(place, "repeat", choose_operand(builder, type_.element))
    variant = builder.chance.randrange(len(type_.variants)) if isinstance(type_, Enum) else 0
    fields = type_.variants[variant].fields if isinstance(type_, Enum) else type_.parts
    operands = [choose_operand(builder, field) for field in fields]
    return builder.assign(place, "aggregate", *operands, variant=variant)


def _is_copy(type_: Type) -> bool:
    return not any(
        isinstance(part, Struct | Enum) or (isinstance(part, Pointer) and part.kind == "&mut")
        for part in type_.held
    )


def _compute(builder: Builder, place: Place, type_: Scalar) -> Place:
    roll = builder.chance.random()
    if type_ == CHAR:
        source = U8 if roll < 0.5 else CHAR
        return builder.assign(place, "as" if source == U8 else "use", choose_operand(builder, source))
    if type_ == BOOL and roll < 0.85:
        left = choose_source(builder, is_scalar)
        return builder.assign(place, builder.pick(COMPARISONS), left, choose_partner(builder, left))
    if type_ != BOOL and (roll < 0.35 or not has_place(builder, type_)):
        castable = Scalar if isinstance(type_, Integer) else Integer | Float
        source = choose_source(builder, lambda other: isinstance(other, castable) and other != type_)
        return builder.assign(place, "as", source)
    left = choose_source(builder, type_.__eq__)
    if builder.maybe(0.1):
        negates = isinstance(type_, Float) or (isinstance(type_, Integer) and type_.signed and roll < 0.7)
        return builder.assign(place, "neg" if negates else "not", left)
    if type_ == BOOL:
        return builder.assign(place, builder.pick("&|^"), left, choose_partner(builder, left))
    operator = builder.pick(_FLOAT_OPERATORS if isinstance(type_, Float) else _INTEGER_OPERATORS)
    if operator in ("<<", ">>"):
        amount = choose_source(builder, is_integer) if builder.maybe(0.6) else choose_operand(builder, U8)
        return builder.assign(place, operator, left, amount)
    operands = [left, choose_partner(builder, left)]
    builder.chance.shuffle(operands)
    return builder.assign(place, operator, *operands)
