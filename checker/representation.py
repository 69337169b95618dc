"""How each type's values lie in memory, and which bytes are a valid value.

Encoding leaves padding uninitialised. Decoding drops padding and an integer's provenance, and is UB on
bytes that are not a value of the type.
"""

from __future__ import annotations

import struct
from collections.abc import Sequence
from functools import reduce

from ..dialects.number_formats import FORMATS
from .allocation import Allocation, Contents
from .faults import InvalidBytes, Undefined
from .indeterminate import UNDEF
from .pointees import Pointee
from .values import POINTER_SIZE, Bytes, Pointer, Value, Variant


class Representation:
    """The base class is that of a type with no values."""

    plain = False
    """Any initialised bytes are valid, and there is no padding."""
    opaque = False
    """Any bytes at all are valid, and a copy keeps them as they are."""

    def __init__(self, name: str, size: int, align: int) -> None:
        self.name = name
        self.size = size
        self.align = align

    def decode(self, contents: Contents, start: int) -> Value:
        raise Undefined(f"invalid value: {self.name} has no values")

    def encode(self, contents: Contents, start: int, value: Value) -> None:
        """`value` is not `UNDEF`, though its fields may be."""

    def data_mask(self) -> int:
        """A byte of 1 for each byte that is not padding, as a little-endian number."""
        return int.from_bytes(b"\1" * self.size, "little")

    def store(self, contents: Contents, start: int, value: Value) -> None:
        if value is UNDEF:
            contents.deinitialise(start, start + self.size)
        else:
            self.encode(contents, start, value)

    def spill(self, value: Value) -> Contents:
        contents = Contents(self.size)
        self.store(contents, 0, value)
        return contents

    def require_initialised(self, contents: Contents, start: int) -> None:
        mask = contents.initialised
        if mask is not None and (offset := mask.find(0, start, start + self.size)) >= 0:
            where = f" at offset {offset} of {contents.name}" if isinstance(contents, Allocation) else ""
            raise InvalidBytes(
                f"read of uninitialised memory{where}, as {self.name}", offset, 1, uninitialised=True
            )


class Integer(Representation):
    plain = True

    def __init__(self, name: str, size: int, signed: bool) -> None:
        super().__init__(name, size, size)
        self.signed = signed

    def decode(self, contents: Contents, start: int) -> Value:
        self.require_initialised(contents, start)
        if contents.pointers and (part := contents.pointers.get(start)):
            part[0].observe()
        return int.from_bytes(contents.data[start : start + self.size], "little", signed=self.signed)

    def encode(self, contents: Contents, start: int, value: Value) -> None:
        contents.put_data(start, value.to_bytes(self.size, "little", signed=self.signed))


class Bool(Integer):
    plain = False

    def decode(self, contents: Contents, start: int) -> Value:
        if (value := super().decode(contents, start)) > 1:
            raise InvalidBytes(f"invalid value: expected a bool, got {value:#04x}", start, self.size)
        return value


class Char(Integer):
    plain = False

    def decode(self, contents: Contents, start: int) -> Value:
        if (value := super().decode(contents, start)) >= 0x110000 or 0xD800 <= value < 0xE000:
            raise InvalidBytes(f"invalid value: expected a char, got {value:#x}", start, self.size)
        return value


class Float(Representation):
    """`struct` would quieten a signalling NaN, so NaNs go by their bits."""

    plain = True

    def __init__(self, name: str, size: int) -> None:
        super().__init__(name, size, size)
        self.format = FORMATS[8 * size]
        self._struct = struct.Struct({2: "<e", 4: "<f", 8: "<d"}[size])

    def decode(self, contents: Contents, start: int) -> Value:
        self.require_initialised(contents, start)
        (value,) = self._struct.unpack_from(contents.data, start)
        if value == value:
            return value
        return self.format.from_bits(int.from_bytes(contents.data[start : start + self.size], "little"))

    def encode(self, contents: Contents, start: int, value: Value) -> None:
        if value == value:
            contents.put_data(start, self._struct.pack(value))
        else:
            contents.put_data(start, self.format.to_bits(value).to_bytes(self.size, "little"))


class RawPointer(Representation):
    def __init__(self, name: str) -> None:
        super().__init__(name, POINTER_SIZE, POINTER_SIZE)

    def decode(self, contents: Contents, start: int) -> Value:
        self.require_initialised(contents, start)
        return contents.get_pointer(start)

    def encode(self, contents: Contents, start: int, value: Value) -> None:
        contents.put_pointer(start, value)


class FunctionPointer(RawPointer):
    def decode(self, contents: Contents, start: int) -> Value:
        pointer: Pointer = super().decode(contents, start)
        target = pointer.allocation
        if not (target.is_function and pointer.address == target.address if target else pointer.wildcard):
            raise Undefined(f"invalid value: expected a function pointer, got {pointer.address:#x}")
        if not pointer.address:
            raise Undefined("invalid value: expected a function pointer, got null")
        return pointer


class Fields(Representation):
    """A struct, a tuple, a wide pointer, or one variant of an enum."""

    def __init__(
        self, name: str, size: int, align: int, fields: Sequence[tuple[Representation, int]]
    ) -> None:
        super().__init__(name, size, align)
        self.fields = fields
        self.padded = sum(field.size for field, _ in fields) < size
        self.plain = not self.padded and all(field.plain for field, _ in fields)
        self.opaque = not self.padded and all(field.opaque for field, _ in fields)

    def data_mask(self) -> int:
        return reduce(int.__or__, (field.data_mask() << 8 * offset for field, offset in self.fields), 0)

    def decode(self, contents: Contents, start: int) -> Value:
        return tuple([field.decode(contents, start + offset) for field, offset in self.fields])

    def encode(self, contents: Contents, start: int, value: Value) -> None:
        if self.padded:
            contents.deinitialise(start, start + self.size)
        for index, (field, offset) in enumerate(self.fields):
            field.store(contents, start + offset, value[index])


class Restricted(Representation):
    """A type whose values are some of those of another."""

    def __init__(self, name: str, inner: Representation) -> None:
        super().__init__(name, inner.size, inner.align)
        self.inner = inner

    def encode(self, contents: Contents, start: int, value: Value) -> None:
        self.inner.encode(contents, start, value)


class Reference(Restricted):
    """One that was cast from an integer is found to dangle only when it is retagged."""

    def __init__(self, name: str, inner: Representation, pointee: Pointee, may_dangle: bool) -> None:
        super().__init__(name, inner)
        self.pointee = pointee
        self.may_dangle = may_dangle

    def decode(self, contents: Contents, start: int) -> Value:
        value = self.inner.decode(contents, start)
        size = self.pointee.check_reference(value)
        address, target, _, wildcard = value[0] if self.pointee.is_wide else value
        if size and not (wildcard or self.may_dangle):
            if not (target and target.live):
                why = f"{target.name} is dead" if target else f"{address:#x} has no provenance"
                raise Undefined(
                    f"invalid value: a dangling reference: {why}", *target.history() if target else ()
                )
            if not 0 <= address - target.address <= target.size - size:
                raise Undefined(
                    f"invalid value: a reference that reaches out of {target.name}", *target.history()
                )
        return value


class DynPointer(Restricted):
    """Even a raw pointer must carry a true vtable."""

    def __init__(self, name: str, inner: Representation, pointee: Pointee) -> None:
        super().__init__(name, inner)
        self.pointee = pointee

    def decode(self, contents: Contents, start: int) -> Value:
        value = self.inner.decode(contents, start)
        self.pointee.measure(value[1])
        return value


class InRange(Restricted):
    """Such as `NonZero` and `NonNull`. The range is inclusive, and may wrap."""

    def __init__(self, name: str, inner: Representation, scalar_size: int, valid: tuple[int, int]) -> None:
        super().__init__(name, inner)
        self.scalar_size = scalar_size
        self.valid = valid

    def decode(self, contents: Contents, start: int) -> Value:
        value = self.inner.decode(contents, start)
        bits, (low, high) = (
            int.from_bytes(contents.data[start : start + self.scalar_size], "little"),
            self.valid,
        )
        if not (low <= bits <= high if low <= high else bits >= low or bits <= high):
            raise InvalidBytes(
                f"invalid value: expected {low} to {high} in {self.name}, got {bits}", start, self.scalar_size
            )
        return value


class _Repeated:
    """An array of zero-sized elements, which may be far too long for a tuple."""

    def __init__(self, element: Value) -> None:
        self.element = element

    def __getitem__(self, _: int) -> Value:
        return self.element


class Array(Representation):
    def __init__(self, name: str, element: Representation, length: int) -> None:
        super().__init__(name, element.size * length, element.align)
        self.element = element
        self.length = length
        self.plain, self.opaque = element.plain, element.opaque

    def data_mask(self) -> int:
        each = self.element.data_mask().to_bytes(self.element.size, "little")
        return int.from_bytes(each * self.length, "little") if self.size else 0

    def decode(self, contents: Contents, start: int) -> Value:
        element = self.element
        if not self.size:
            return _Repeated(element.decode(contents, start)) if self.length else ()
        return tuple([element.decode(contents, at) for at in range(start, start + self.size, element.size)])

    def encode(self, contents: Contents, start: int, value: Value) -> None:
        element = self.element
        for index in range(self.length if self.size else 0):
            element.store(contents, start + index * element.size, value[index])


class Union(Representation):
    """Any bytes are valid. Only those that are padding in every field are lost."""

    def __init__(self, fields: Fields) -> None:
        super().__init__(fields.name, fields.size, fields.align)
        self._mask = fields.data_mask()
        self.opaque = self._mask == super().data_mask()

    def data_mask(self) -> int:
        return self._mask

    def decode(self, contents: Contents, start: int) -> Bytes:
        raw = contents.get(start, start + self.size)
        if self.opaque:
            return raw
        kept = (int.from_bytes(raw.initialised, "little") & self._mask).to_bytes(self.size, "little")
        return Bytes(raw.data, kept, {at: part for at, part in raw.pointers.items() if kept[at]})

    def encode(self, contents: Contents, start: int, value: Value) -> None:
        contents.put(start, value)


class Enum(Representation):
    def __init__(
        self,
        name: str,
        size: int,
        align: int,
        tag: tuple[Representation, int] | None,
        variants: dict[int, tuple[int | None, Fields]],
    ) -> None:
        """`variants` are the inhabited ones, each with the tag that selects it."""
        super().__init__(name, size, align)
        self.tag = tag
        self.variants = variants
        self._by_tag = {value: number for number, (value, _) in variants.items()}

    def variant_at(self, tag_value: int | None, start: int = 0) -> int:
        number = self._by_tag.get(tag_value, self._by_tag.get(None))
        if number is None:
            found = "has no values" if tag_value is None else f"has no variant with the tag {tag_value:#x}"
            offset, size = (self.tag[1], self.tag[0].size) if self.tag else (0, self.size)
            raise InvalidBytes(f"invalid value: {self.name} {found}", start + offset, size)
        return number

    def decode(self, contents: Contents, start: int) -> Variant:
        number = self.variant_at(self.tag and self.tag[0].decode(contents, start + self.tag[1]), start)
        return Variant(number, self.variants[number][1].decode(contents, start))

    def encode(self, contents: Contents, start: int, value: Value) -> None:
        tag_value, fields = self.variants[value.number]
        fields.encode(contents, start, value.fields)
        if self.tag and tag_value is not None:
            self.tag[0].encode(contents, start + self.tag[1], tag_value)
