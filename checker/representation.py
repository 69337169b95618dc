"""How the values of scalars and pointers lie in memory, and which bytes are a valid one.

Encoding turns a value into bytes. Decoding turns bytes into a value, and is UB on bytes that are none of the type.
`compounds` does the same for the types that have parts.
"""

from __future__ import annotations

import math
from typing import Generic, NamedTuple, TypeVar

from ..dialects.mir import POINTER_SIZE
from ..dialects.number_formats import FORMATS
from .allocation import Allocation, Contents, Pointer
from .faults import InvalidBytes, Undefined, UninitialisedBytes
from .indeterminate import UNDEF, Indeterminate
from .pointees import Pointee
from .values import Value, WidePointer, split

_V = TypeVar("_V", bound=Value)


class Representation(Generic[_V]):
    """That of a type whose values are held as `_V`. The base class is for a type with no values."""

    plain = False
    """Any initialised bytes are valid, and there is no padding."""
    opaque = False
    """Any bytes at all are valid, and a copy keeps them as they are."""

    def __init__(self, name: str, size: int, align: int) -> None:
        self.name = name
        self.size = size
        self.align = align

    def decode(self, contents: Contents, start: int) -> _V:
        raise Undefined(f"invalid value: {self.name} has no values")

    def encode(self, contents: Contents, start: int, value: _V) -> None:
        """`value` is not `UNDEF`, though its fields may be."""

    def data_bytes(self) -> bytes:
        """0 for each byte that is padding in every value, and 1 for the others."""
        return b"\1" * self.size

    def store(self, contents: Contents, start: int, value: _V | Indeterminate) -> None:
        if not isinstance(value, Indeterminate):
            self.encode(contents, start, value)
        elif value is UNDEF:
            contents.deinitialise(start, start + self.size)
        else:
            value.refuse()

    def spill(self, value: _V | Indeterminate) -> Contents:
        """The value in memory of its own."""
        contents = Contents(self.size)
        self.store(contents, 0, value)
        return contents

    def require_initialised(self, contents: Contents, start: int) -> None:
        mask = contents.initialised
        if mask is not None and (offset := mask.find(b"\0", start, start + self.size)) >= 0:
            where = f" at offset {offset} of {contents.name}" if isinstance(contents, Allocation) else ""
            raise UninitialisedBytes(f"read of uninitialised memory{where}, as {self.name}", offset, 1)


class Integer(Representation[int]):
    plain = True

    def __init__(self, name: str, size: int, signed: bool) -> None:
        super().__init__(name, size, size)
        self.signed = signed

    def decode(self, contents: Contents, start: int) -> int:
        self.require_initialised(contents, start)
        # A pointer that is read as an integer loses its provenance, and shows its address.
        if fragment := contents.pointers.get(start):
            pointer, _ = fragment
            pointer.observe()
        return int.from_bytes(contents.data[start : start + self.size], "little", signed=self.signed)

    def encode(self, contents: Contents, start: int, value: int) -> None:
        contents.put_data(start, value.to_bytes(self.size, "little", signed=self.signed))


class Bool(Integer):
    plain = False

    def decode(self, contents: Contents, start: int) -> int:
        value = super().decode(contents, start)
        if value > 1:
            raise InvalidBytes(f"invalid value: expected a bool, got {value:#04x}", start, self.size)
        return value


class Char(Integer):
    plain = False

    def decode(self, contents: Contents, start: int) -> int:
        value = super().decode(contents, start)
        is_surrogate = 0xD800 <= value <= 0xDFFF
        if is_surrogate or value > 0x10FFFF:
            raise InvalidBytes(f"invalid value: expected a char, got {value:#x}", start, self.size)
        return value


class Float(Representation[float]):
    """The processor's conversion may quiet a signalling NaN, so NaNs go by their bits."""

    plain = True

    def __init__(self, name: str, size: int) -> None:
        super().__init__(name, size, size)
        self.format = FORMATS[8 * size]

    def decode(self, contents: Contents, start: int) -> float:
        self.require_initialised(contents, start)
        (value,) = self.format.packing.unpack_from(contents.data, start)
        return self.format.from_bits(contents.get_unsigned(start, self.size)) if math.isnan(value) else value

    def encode(self, contents: Contents, start: int, value: float) -> None:
        if math.isnan(value):
            contents.put_data(start, self.format.to_bits(value).to_bytes(self.size, "little"))
        else:
            contents.put_data(start, self.format.packing.pack(value))


class RawPointer(Representation[Pointer]):
    def __init__(self, name: str) -> None:
        super().__init__(name, POINTER_SIZE, POINTER_SIZE)

    def decode(self, contents: Contents, start: int) -> Pointer:
        self.require_initialised(contents, start)
        return contents.get_pointer(start)

    def encode(self, contents: Contents, start: int, value: Pointer) -> None:
        contents.put_pointer(start, value)


class FunctionPointer(RawPointer):
    """One that was cast from an integer is found to be no function only when it is called."""

    def decode(self, contents: Contents, start: int) -> Pointer:
        pointer = super().decode(contents, start)
        target = pointer.allocation
        is_function = target is not None and target.is_function and pointer.address == target.address
        if not (is_function or pointer.wildcard):
            raise Undefined(f"invalid value: expected a function pointer, got {pointer.address:#x}")
        if pointer.address == 0:
            raise Undefined("invalid value: expected a function pointer, got null")
        return pointer


class Restricted(Representation[_V]):
    """A type whose values are some of those of another."""

    def __init__(self, name: str, inner: Representation[_V]) -> None:
        super().__init__(name, inner.size, inner.align)
        self.inner = inner

    def encode(self, contents: Contents, start: int, value: _V) -> None:
        self.inner.encode(contents, start, value)


class Reference(Restricted[Pointer | WidePointer]):
    """Its pointee must lie in live memory, unless the reference is in a `MaybeDangling`.

    One that was cast from an integer is found to dangle only when it is retagged.
    """

    def __init__(
        self, name: str, inner: Representation[Pointer | WidePointer], pointee: Pointee, may_dangle: bool
    ) -> None:
        super().__init__(name, inner)
        self.pointee = pointee
        self.may_dangle = may_dangle

    def decode(self, contents: Contents, start: int) -> Pointer | WidePointer:
        value = self.inner.decode(contents, start)
        (address, target, _, wildcard), metadata = split(value)
        size = self.pointee.check_reference(address, metadata)
        if size == 0 or wildcard or self.may_dangle:
            return value
        if target is None:
            raise Undefined(f"invalid value: a dangling reference: {address:#x} has no provenance")
        if not target.live:
            raise Undefined(f"invalid value: a dangling reference: {target.name} is dead", *target.notes())
        if not 0 <= address - target.address <= target.size - size:
            raise Undefined(f"invalid value: a reference that reaches out of {target.name}", *target.notes())
        return value


class DynPointer(Restricted[Pointer | WidePointer]):
    """Even a raw pointer to a trait object must carry a true vtable."""

    def __init__(self, name: str, inner: Representation[Pointer | WidePointer], pointee: Pointee) -> None:
        super().__init__(name, inner)
        self.pointee = pointee

    def decode(self, contents: Contents, start: int) -> Pointer | WidePointer:
        value = self.inner.decode(contents, start)
        _, vtable = split(value)
        self.pointee.measure(vtable)
        return value


class ValidRange(NamedTuple):
    """From `first` to `last`, inclusive. If `last` is the lower, the range wraps round."""

    first: int
    last: int

    def holds(self, bits: int) -> bool:
        if self.first <= self.last:
            return self.first <= bits <= self.last
        return bits >= self.first or bits <= self.last


class InRange(Restricted[_V]):
    """Such as `NonZero` and `NonNull`. The range is that of the scalar with which the value starts."""

    def __init__(self, name: str, inner: Representation[_V], scalar_size: int, valid: ValidRange) -> None:
        super().__init__(name, inner)
        self.scalar_size = scalar_size
        self.valid = valid

    def decode(self, contents: Contents, start: int) -> _V:
        value = self.inner.decode(contents, start)
        bits = contents.get_unsigned(start, self.scalar_size)
        if not self.valid.holds(bits):
            expected = f"{self.valid.first} to {self.valid.last} in {self.name}"
            raise InvalidBytes(f"invalid value: expected {expected}, got {bits}", start, self.scalar_size)
        return value
