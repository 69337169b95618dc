"""Integers of a fixed width and IEEE 754 floats, held in Python's own numbers.

An integer is held by its value, which is negative only if its format is signed. A float of any format is held as
a double. That loses nothing: a double holds every narrower number exactly, and a NaN's payload in its top bits.
"""

from __future__ import annotations

import math
import struct
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal

Rounding = Literal["nearest", "zero", "down", "up"]


class IntegerFormat:
    """Two's complement if it is signed. `low` and `high` are its least and greatest values."""

    __slots__ = ("_count", "high", "low", "width")

    def __init__(self, width: int, signed: bool) -> None:
        self.width = width
        self._count = 1 << width
        self.low = -(self._count // 2) if signed else 0
        self.high = self.low + self._count - 1

    def holds(self, value: int) -> bool:
        return self.low <= value <= self.high

    def wrap(self, value: int) -> int:
        """The value of this format that has the same low bits."""
        return (value - self.low) % self._count + self.low

    def saturate(self, value: float) -> int:
        """Rust's `as` from a float: towards zero, into the range, and 0 for a NaN."""
        return 0 if math.isnan(value) else int(min(max(value, self.low), self.high))


@dataclass(frozen=True)
class FloatFormat:
    """A binary format, by the widths of its fields. From the top, they are the sign, the exponent and the fraction."""

    exponent_bits: int
    fraction_bits: int

    @cached_property
    def width(self) -> int:
        return 1 + self.exponent_bits + self.fraction_bits

    @cached_property
    def bias(self) -> int:
        """What the exponent field holds for 2**0. It is also the greatest exponent of a finite number."""
        return (1 << (self.exponent_bits - 1)) - 1

    @property
    def largest(self) -> float:
        return math.ldexp(2 - 2.0**-self.fraction_bits, self.bias)

    @property
    def _special(self) -> int:
        """The exponent field of an infinity or a NaN."""
        return (1 << self.exponent_bits) - 1

    def _split(self, bits: int) -> tuple[int, int, int]:
        rest, fraction = divmod(bits, 1 << self.fraction_bits)
        sign, exponent = divmod(rest, 1 << self.exponent_bits)
        return sign & 1, exponent, fraction

    def _join(self, sign: int, exponent: int, fraction: int) -> int:
        return (sign << (self.width - 1)) | (exponent << self.fraction_bits) | fraction

    def from_bits(self, bits: int) -> float:
        """The processor would quiet a signalling NaN, so this works on the fields."""
        sign, exponent, fraction = self._split(bits)
        if exponent == self._special:
            payload = fraction << (F64.fraction_bits - self.fraction_bits)
            return _DOUBLE.unpack(F64._join(sign, F64._special, payload).to_bytes(8, "little"))[0]
        is_subnormal = exponent == 0
        significand = fraction if is_subnormal else (1 << self.fraction_bits) + fraction
        magnitude = math.ldexp(significand, max(exponent, 1) - self.bias - self.fraction_bits)
        return -magnitude if sign else magnitude

    def to_bits(self, value: float) -> int:
        """The bits of `value`, rounded to nearest first."""
        value = self.round(value)
        sign, _, payload = F64._split(int.from_bytes(_DOUBLE.pack(value), "little"))
        if math.isnan(value):
            # With no bit of its payload left, it would be an infinity.
            quiet = 1 << (self.fraction_bits - 1)
            kept = payload >> (F64.fraction_bits - self.fraction_bits)
            return self._join(sign, self._special, kept or quiet)
        if math.isinf(value):
            return self._join(sign, self._special, 0)
        exponent = max(math.frexp(value)[1] - 1, 1 - self.bias)
        significand = int(math.ldexp(abs(value), self.fraction_bits - exponent))
        is_normal, fraction = divmod(significand, 1 << self.fraction_bits)
        return self._join(sign, exponent + self.bias if is_normal else 0, fraction)

    def round(self, exact: float | Fraction, rounding: Rounding = "nearest") -> float:
        """Round a float, an integer or a fraction, once."""
        if exact == 0 or (isinstance(exact, float) and not math.isfinite(exact)):
            return float(exact)
        is_negative = exact < 0
        away_from_zero = rounding == ("down" if is_negative else "up")

        # Count the magnitude in units of the last place that a number of its size has.
        numerator, denominator = abs(exact).as_integer_ratio()
        last_place = max(_floor_log2(numerator, denominator), 1 - self.bias) - self.fraction_bits
        numerator, denominator = _halved(numerator, denominator, last_place)
        units, rest = divmod(numerator, denominator)

        if rounding == "nearest":
            is_tie = 2 * rest == denominator
            is_odd = units % 2 == 1
            if 2 * rest > denominator or (is_tie and is_odd):
                units += 1
        elif away_from_zero and rest:
            units += 1

        exponent = units.bit_length() - 1 + last_place
        if exponent <= self.bias:
            magnitude = math.ldexp(units, last_place)
        else:
            magnitude = math.inf if away_from_zero or rounding == "nearest" else self.largest
        return -magnitude if is_negative else magnitude

    @cached_property
    def packing(self) -> struct.Struct:
        """For f16, f32 and f64, the processor's own conversion. It is fast, but may quiet a NaN."""
        return struct.Struct({F16: "<e", F32: "<f", F64: "<d"}[self])

    def narrow(self, value: float) -> float:
        """What arithmetic does with a double: round it to nearest, through `packing`.

        A double has over twice the digits of a narrower format. So a sum, product, quotient or root that was first
        rounded to a double still comes out right.
        """
        packing = self.packing
        try:
            return packing.unpack(packing.pack(value))[0]
        except OverflowError:
            return math.copysign(math.inf, value)

    def fma(self, a: float, b: float, c: float, rounding: Rounding = "nearest") -> float:
        """`a * b + c`, rounded once."""
        if not (math.isfinite(a) and math.isfinite(b)):
            return a * b + c
        if not math.isfinite(c):
            return c + 0.0
        if exact := Fraction(a) * Fraction(b) + Fraction(c):
            return self.round(exact, rounding)
        # Opposite numbers add up to -0.0 when rounding down, and to 0.0 otherwise.
        return -(-a * b - c) if rounding == "down" else a * b + c


F16 = FloatFormat(5, 10)
BF16 = FloatFormat(8, 7)
F32 = FloatFormat(8, 23)
F64 = FloatFormat(11, 52)
FORMATS = {16: F16, 32: F32, 64: F64}
"""Rust's floats, by width."""

_DOUBLE = F64.packing


def _halved(numerator: int, denominator: int, times: int) -> tuple[int, int]:
    """The ratio divided by `2**times`."""
    return (numerator, denominator << times) if times >= 0 else (numerator << -times, denominator)


def _floor_log2(numerator: int, denominator: int) -> int:
    estimate = numerator.bit_length() - denominator.bit_length()
    numerator, denominator = _halved(numerator, denominator, estimate)
    return estimate if numerator >= denominator else estimate - 1


def divide(a: float, b: float) -> float:
    """`a / b`, also where Python would raise."""
    return a / b if b else a * math.copysign(math.inf, b)


def remainder(a: float, b: float) -> float:
    """Rust's `a % b`, which is exact."""
    return math.fmod(a, b) if b and not math.isinf(a) else math.nan
