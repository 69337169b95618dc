"""How structs, arrays, unions and enums lie in memory.

A value has no padding. So decoding ignores those bytes, and encoding leaves them uninitialised.
"""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .allocation import Bytes, Contents
from .faults import InvalidBytes
from .representation import Integer, Representation
from .values import Repeated, Value, Variant


class Field(NamedTuple):
    type: Representation[Value]
    offset: int


class Fields(Representation[tuple[Value, ...]]):
    """A struct, a tuple, a wide pointer, or one variant of an enum."""

    def __init__(self, name: str, size: int, align: int, fields: Sequence[Field]) -> None:
        super().__init__(name, size, align)
        self.fields = fields
        self._is_padded = sum(field.type.size for field in fields) < size
        self.plain = not self._is_padded and all(field.type.plain for field in fields)
        self.opaque = not self._is_padded and all(field.type.opaque for field in fields)

    def data_bytes(self) -> bytes:
        # A union's fields overlap, and may be large. As integers, their masks combine in one step each.
        mask = 0
        for type_, offset in self.fields:
            mask |= int.from_bytes(type_.data_bytes(), "little") << (8 * offset)
        return mask.to_bytes(self.size, "little")

    def decode(self, contents: Contents, start: int) -> tuple[Value, ...]:
        return tuple([type_.decode(contents, start + offset) for type_, offset in self.fields])

    def encode(self, contents: Contents, start: int, value: tuple[Value, ...]) -> None:
        if self._is_padded:
            contents.deinitialise(start, start + self.size)
        for index, (type_, offset) in enumerate(self.fields):
            type_.store(contents, start + offset, value[index])


class Array(Representation[tuple[Value, ...] | Repeated]):
    def __init__(self, name: str, element: Representation[Value], length: int) -> None:
        super().__init__(name, element.size * length, element.align)
        self.element = element
        self.length = length
        self.plain = element.plain
        self.opaque = element.opaque

    def data_bytes(self) -> bytes:
        return self.element.data_bytes() * self.length if self.size else b""

    def decode(self, contents: Contents, start: int) -> tuple[Value, ...] | Repeated:
        element = self.element
        if self.size == 0:
            return Repeated(element.decode(contents, start)) if self.length else ()
        return tuple([element.decode(contents, at) for at in range(start, start + self.size, element.size)])

    def encode(self, contents: Contents, start: int, value: tuple[Value, ...] | Repeated) -> None:
        if self.size == 0:
            return
        for index in range(self.length):
            self.element.store(contents, start + index * self.element.size, value[index])


class Union(Representation[Bytes]):
    """Any bytes are valid. Only those that are padding in every field are lost."""

    def __init__(self, fields: Fields) -> None:
        super().__init__(fields.name, fields.size, fields.align)
        self._data_bytes = fields.data_bytes()
        self.opaque = 0 not in self._data_bytes

    def data_bytes(self) -> bytes:
        return self._data_bytes

    def decode(self, contents: Contents, start: int) -> Bytes:
        raw = contents.get(start, start + self.size)
        if self.opaque:
            return raw
        kept = bytes(map(operator.mul, raw.initialised, self._data_bytes))
        pointers = {offset: fragment for offset, fragment in raw.pointers.items() if kept[offset]}
        return Bytes(raw.data, kept, pointers)

    def encode(self, contents: Contents, start: int, value: Bytes) -> None:
        contents.put(start, value)


class EnumTag(NamedTuple):
    type: Integer
    offset: int


class EnumVariant(NamedTuple):
    tag_value: int | None
    """None for the variant that any other tag selects, since the tag lies in a niche of its fields."""
    fields: Fields


class Enum(Representation[Variant]):
    def __init__(
        self, name: str, size: int, align: int, tag: EnumTag | None, variants: Mapping[int, EnumVariant]
    ) -> None:
        """`variants` are those that have values, by number."""
        super().__init__(name, size, align)
        self.tag = tag
        self.variants = variants
        self._by_tag = {variant.tag_value: number for number, variant in variants.items()}

    def variant_at(self, contents: Contents, tag_start: int) -> int:
        """The number of the variant that the tag at `tag_start` selects. With no tag, nothing is read."""
        tag_value = self.tag.type.decode(contents, tag_start) if self.tag else None
        number = self._by_tag.get(tag_value, self._by_tag.get(None))
        if number is None:
            found = "has no values" if tag_value is None else f"has no variant with the tag {tag_value:#x}"
            size = self.tag.type.size if self.tag else self.size
            raise InvalidBytes(f"invalid value: {self.name} {found}", tag_start, size)
        return number

    def decode(self, contents: Contents, start: int) -> Variant:
        number = self.variant_at(contents, start + self.tag.offset if self.tag else start)
        return Variant(number, self.variants[number].fields.decode(contents, start))

    def encode(self, contents: Contents, start: int, value: Variant) -> None:
        tag_value, fields = self.variants[value.number]
        fields.encode(contents, start, value.fields)
        if self.tag and tag_value is not None:
            self.tag.type.encode(contents, start + self.tag.offset, tag_value)
