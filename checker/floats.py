"""IEEE 754 arithmetic on Python floats.

A double holds every narrower float exactly, and a NaN's payload in its top bits, so moving a value never
changes it. Rounding a double's sum, product, quotient or root to 32 bits or fewer gives the right result.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Callable
from fractions import Fraction
from typing import Literal, NamedTuple

Rounding = Literal["nearest", "zero", "down", "up"]

_DOUBLE = struct.Struct("<d")


class FloatFormat(NamedTuple):
    """A binary format, by the widths of its fields."""

    exponent_bits: int
    fraction_bits: int

    @property
    def width(self) -> int:
        return 1 + self.exponent_bits + self.fraction_bits

    @property
    def bias(self) -> int:
        return (1 << (self.exponent_bits - 1)) - 1

    def from_bits(self, bits: int) -> float:
        negative = bits >> (self.width - 1) & 1
        exponent = bits >> self.fraction_bits & (2 * self.bias + 1)
        fraction = bits & ((1 << self.fraction_bits) - 1)
        if exponent == 2 * self.bias + 1:
            wide = negative << 63 | 0x7FF << 52 | fraction << (52 - self.fraction_bits)
            return _DOUBLE.unpack(wide.to_bytes(8, "little"))[0]
        significand = fraction | bool(exponent) << self.fraction_bits
        magnitude = math.ldexp(significand, max(exponent, 1) - self.bias - self.fraction_bits)
        return -magnitude if negative else magnitude

    def to_bits(self, value: float) -> int:
        """The bits of `value`, rounded to nearest first."""
        value = self.round(value)
        wide = int.from_bytes(_DOUBLE.pack(value), "little")
        sign = wide >> 63 << (self.width - 1)
        if not math.isfinite(value):
            fraction = (wide & ((1 << 52) - 1)) >> (52 - self.fraction_bits)
            if math.isnan(value) and not fraction:
                fraction = 1 << (self.fraction_bits - 1)
            return sign | (2 * self.bias + 1) << self.fraction_bits | fraction
        if value == 0:
            return sign
        exponent = max(math.frexp(value)[1] - 1, 1 - self.bias)
        significand = int(math.ldexp(abs(value), self.fraction_bits - exponent))
        return sign | ((exponent + self.bias - 1) << self.fraction_bits) + significand

    def round(self, exact: float | Fraction, rounding: Rounding = "nearest") -> float:
        """Round a float, an integer or a fraction, once."""
        if exact == 0 or (isinstance(exact, float) and not math.isfinite(exact)):
            return float(exact)
        numerator, denominator = abs(exact).as_integer_ratio()
        exponent = numerator.bit_length() - denominator.bit_length()
        if numerator << max(-exponent, 0) < denominator << max(exponent, 0):
            exponent -= 1
        last_place = max(exponent, 1 - self.bias) - self.fraction_bits
        denominator <<= max(last_place, 0)
        units, rest = divmod(numerator << max(-last_place, 0), denominator)
        outward = rounding == ("down" if exact < 0 else "up")
        if rounding == "nearest":
            units += 2 * rest + (units & 1) > denominator
        elif outward:
            units += rest > 0
        if units.bit_length() + last_place <= self.bias + 1:
            magnitude = math.ldexp(units, last_place)
        elif outward or rounding == "nearest":
            magnitude = math.inf
        else:
            magnitude = math.ldexp((2 << self.fraction_bits) - 1, self.bias - self.fraction_bits)
        return -magnitude if exact < 0 else magnitude

    def fma(self, a: float, b: float, c: float, rounding: Rounding = "nearest") -> float:
        """`a * b + c`, rounded once."""
        if not (math.isfinite(a) and math.isfinite(b)):
            return a * b + c
        if not math.isfinite(c):
            return c + 0.0
        if exact := Fraction(a) * Fraction(b) + Fraction(c):
            return self.round(exact, rounding)
        return -(-a * b - c) if rounding == "down" else a * b + c


F16 = FloatFormat(5, 10)
BF16 = FloatFormat(8, 7)
F32 = FloatFormat(8, 23)
F64 = FloatFormat(11, 52)
FORMATS = {16: F16, 32: F32, 64: F64}


def _narrower(code: str) -> Callable[[float], float]:
    packing = struct.Struct(code)
    pack, unpack = packing.pack, packing.unpack

    def narrow(value: float) -> float:
        try:
            return unpack(pack(value))[0]
        except OverflowError:
            return math.copysign(math.inf, value)

    return narrow


NARROW: dict[int, Callable[[float], float]] = {16: _narrower("<e"), 32: _narrower("<f"), 64: float}
"""By width, a fast way to round a double to nearest."""


def divide(a: float, b: float) -> float:
    """`a / b`, where Python would raise."""
    return a / b if b else a * math.copysign(math.inf, b)


def remainder(a: float, b: float) -> float:
    """Rust's `a % b`, which is exact."""
    return math.fmod(a, b) if b and not math.isinf(a) else math.nan
