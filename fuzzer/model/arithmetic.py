"""What MIR's operators compute. The generator needs the values to keep divisions and indices defined."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable

from ...dialects.number_formats import FORMATS, divide, remainder
from ..language.syntax import Value
from ..language.types import BOOL, CHAR, Array, Enum, Float, Integer, Scalar, Type
from .rejection import Rejected, require

_PLAIN: dict[str, Callable[[Value, Value], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": lambda a, b: a & b,
    "|": lambda a, b: a | b,
    "^": lambda a, b: a ^ b,
}
_COMPARISONS: dict[str, Callable[[Value, Value], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def binary(name: str, type_: Type, left: Value, right: Value) -> Value:
    if name in _COMPARISONS:
        return _COMPARISONS[name](left, right)
    if isinstance(type_, Float):
        compute = _PLAIN.get(name) or (divide if name == "/" else remainder)
        return FORMATS[type_.bits].narrow(compute(left, right))
    if not isinstance(type_, Integer):
        return _PLAIN[name](left, right)
    if name in _PLAIN:
        return type_.wrap(_PLAIN[name](left, right))
    if name in ("<<", ">>"):
        amount = right % type_.bits
        return type_.wrap(left << amount if name == "<<" else left >> amount)
    require(right and (left, right) != (type_.min, -1), "a division by zero, or one that overflows")
    quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
    return quotient if name == "/" else left - quotient * right


def checked(name: str, type_: Type, left: int, right: int) -> tuple[int, bool]:
    wrapped = binary(name, type_, left, right)
    return wrapped, wrapped != _PLAIN[name](left, right)


def unary(name: str, type_: Type, value: Value) -> Value:
    if isinstance(type_, Integer):
        return type_.wrap(-value if name == "neg" else ~value)
    return -value if name == "neg" else not value


def cast(value: Value, type_: Type) -> Value:
    if isinstance(type_, Float):
        return FORMATS[type_.bits].round(value)
    if not isinstance(type_, Integer):
        return value
    if isinstance(value, float):
        return 0 if math.isnan(value) else int(min(max(value, type_.min), type_.max))
    return type_.wrap(value)


def width_of(type_: Type) -> int | None:
    """In bits, for the types that have no padding and whose layout Rust fixes."""
    if isinstance(type_, Array):
        return (width := width_of(type_.element)) and width * len(type_.parts)
    if isinstance(type_, Enum):
        return type_.tag.bits if type_.tag and not type_.parts else None
    return type_.bits if isinstance(type_, Scalar) else None


def to_bits(type_: Type, value: Value) -> int:
    if isinstance(type_, Array):
        width = width_of(type_.element) or 0
        return sum(to_bits(type_.element, part) << width * index for index, part in enumerate(value))
    if isinstance(type_, Float):
        require(not math.isnan(value), "the bits of a NaN")
        return FORMATS[type_.bits].to_bits(value)
    number: int = type_.variant_of(value.variant).discriminant if isinstance(type_, Enum) else value
    return number % (1 << (width_of(type_) or 0))


def from_bits(type_: Type, bits: int) -> Value:
    if isinstance(type_, Array):
        width = width_of(type_.element) or 0
        return tuple(
            from_bits(part, (bits >> width * n) % (1 << width)) for n, part in enumerate(type_.parts)
        )
    if isinstance(type_, Float):
        return FORMATS[type_.bits].from_bits(bits)
    if isinstance(type_, Integer):
        return type_.wrap(bits)
    if type_ == BOOL and bits < 2:
        return bool(bits)
    if type_ == CHAR and (bits < 0xD800 or 0xE000 <= bits < 0x110000):
        return bits
    raise Rejected("a transmute to an invalid value")
