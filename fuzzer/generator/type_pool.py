"""The types of one program. There are few, so that values often meet others of their type."""

from __future__ import annotations

from random import Random

from ..language.types import (
    BOOL,
    CHAR,
    FLOATS,
    INTEGERS,
    POINTER_KINDS,
    UNIT,
    Array,
    Enum,
    Pointer,
    Scalar,
    Struct,
    Tuple,
    Type,
    Variant,
)
from .literals import random_integer

_MOST_SCALARS = 10


class TypePool:
    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self.scalars: list[Scalar] = [*chance.sample(INTEGERS, 3), chance.choice(FLOATS)]
        self.scalars.append(chance.choice([BOOL, BOOL, CHAR, *FLOATS]))
        self.aggregates: list[Type] = []
        makers = [self._tuple, self._array, self._struct, self._enum]
        for make in chance.sample([*makers, chance.choice(makers)], 5):
            while _weight(type_ := make()) > _MOST_SCALARS:
                pass
            self.aggregates.append(type_)
        self.plain = [one for one in self.aggregates if not one.holds_pointers] or [*self.scalars]
        """The aggregates that a constant can have."""

    def _field(self) -> Type:
        chance, roll = self._chance, self._chance.random()
        if roll < 0.1:
            return Pointer(chance.choice(POINTER_KINDS), chance.choice([*self.scalars, *self.aggregates]))
        if roll < 0.14:
            return UNIT
        return chance.choice(self.aggregates if roll < 0.45 and self.aggregates else self.scalars)

    def _fields(self, fewest: int, most: int) -> list[Type]:
        return [self._field() for _ in range(self._chance.randint(fewest, most))]

    def _tuple(self) -> Type:
        return Tuple(self._fields(1, 3))

    def _array(self) -> Type:
        return Array(self._field(), self._chance.choice([1, 2, 2, 3, 3, 4, 4, 8]))

    def _struct(self) -> Type:
        chance, name = self._chance, f"T{len(self.aggregates)}"
        representation = chance.choice(["", "", "", "C", "C", "align(16)", "C, packed", "packed(2)"])
        if "packed" in representation:
            return Struct(name, chance.choices(self.scalars, k=chance.randint(2, 4)), representation)
        return Struct(name, self._fields(1, 4), representation)

    def _enum(self) -> Type:
        chance, name = self._chance, f"T{len(self.aggregates)}"
        count, style = (
            chance.randint(2, 4),
            chance.choice(["fields", "fields", "fields", "niche", "niche", "bare", "bare"]),
        )
        fields = [tuple(self._fields(0, 2 if style == "fields" else 0)) for _ in range(count)]
        if style == "niche":
            pointer = Pointer(chance.choice(["&", "&mut"]), chance.choice(self.scalars))
            enums = [one for one in self.aggregates if isinstance(one, Enum)]
            fields[chance.randrange(count)] = (
                *self._fields(0, 1),
                chance.choice([BOOL, CHAR, pointer, *enums]),
            )
        if style == "niche" or (style == "fields" and chance.random() < 0.5):
            return Enum(name, [Variant(own, index) for index, own in enumerate(fields)])
        declared = style == "fields" or chance.random() < 0.4
        tag = chance.choice(INTEGERS if declared else INTEGERS[:6])
        discriminants: dict[int, None] = {}
        while len(discriminants) < count:
            discriminants[random_integer(chance, tag)] = None
        return Enum(name, [*map(Variant, fields, discriminants)], tag if declared else None)


def _weight(type_: Type) -> int:
    if isinstance(type_, Enum):
        return 1 + max(sum(map(_weight, variant.fields)) for variant in type_.variants)
    return sum(map(_weight, type_.parts)) or 1
