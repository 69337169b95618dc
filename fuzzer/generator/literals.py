"""Random constants, with many at the edges of their types."""

from __future__ import annotations

import math
from random import Random

from ...dialects.number_formats import FORMATS
from ..language.syntax import Constant, Tagged, Value
from ..language.types import BOOL, CHAR, Enum, Float, Integer, Type

_SPECIAL_FLOATS = (0.0, -0.0, 1.0, -1.0, 0.5, math.inf, -math.inf, math.nan, math.nan, 1e-40, 5e-324)
_CHARS = (0, 0x41, 0x7F, 0x80, 0xFF, 0xD7FF, 0xE000, 0x1F600, 0x10FFFF)


def random_integer(chance: Random, type_: Integer) -> int:
    roll = chance.random()
    if roll < 0.15:
        return chance.choice([type_.min, type_.max, type_.min + 1, type_.max - 1, type_.wrap(-1)])
    if roll < 0.3:
        return type_.wrap(chance.randint(-4, 9))
    if roll < 0.45:
        return type_.wrap((1 << chance.randrange(type_.bits)) + chance.randint(-1, 1))
    return type_.wrap(chance.getrandbits(type_.bits if roll < 0.85 else chance.randint(1, type_.bits)))


def _random_float(chance: Random, type_: Float) -> float:
    roll, sign = chance.random(), chance.choice([1, -1])
    if roll < 0.2:
        value = chance.choice(_SPECIAL_FLOATS)
    elif roll < 0.3:
        value = sign * math.ldexp(1, chance.choice([7, 8, 15, 16, 31, 32, 63, 64, 127])) - chance.randrange(2)
    elif roll < 0.4:
        value = FORMATS[type_.bits].from_bits(chance.getrandbits(type_.bits))
    else:
        value = sign * math.ldexp(chance.random(), chance.randint(-3, 12 if roll < 0.8 else 100))
    return FORMATS[type_.bits].narrow(value)


def random_value(chance: Random, type_: Type) -> Value:
    if isinstance(type_, Integer):
        return random_integer(chance, type_)
    if isinstance(type_, Float):
        return _random_float(chance, type_)
    if type_ == BOOL:
        return chance.random() < 0.5
    if type_ == CHAR:
        return chance.choice(_CHARS)
    if isinstance(type_, Enum):
        variant = chance.randrange(len(type_.variants))
        return Tagged(variant, tuple(random_value(chance, one) for one in type_.variants[variant].fields))
    return tuple(random_value(chance, part) for part in type_.parts)


def random_constant(chance: Random, type_: Type) -> Constant:
    """The type must hold no pointers."""
    return Constant(type_, random_value(chance, type_))
