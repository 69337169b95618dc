"""PTX's float formats, as conversions between their bits and doubles."""

from __future__ import annotations

import math
from typing import NamedTuple

from .numbers import Number, Numbers, clamped

ROUNDINGS = {"rn": "rint", "rna": "round", "rz": "trunc", "rm": "floor", "rp": "ceil"}


class Format(NamedTuple):
    exponent_bits: int
    fraction_bits: int
    padding: int = 0
    """Low bits that are ignored."""
    has_infinity: bool = True

    @property
    def width(self) -> int:
        return 1 + self.exponent_bits + self.fraction_bits + self.padding

    @property
    def bias(self) -> int:
        return (1 << (self.exponent_bits - 1)) - 1

    @property
    def largest(self) -> float:
        if self.has_infinity:
            return math.ldexp(2 - 2.0**-self.fraction_bits, self.bias)
        return math.ldexp(2 - 2.0 ** (1 - self.fraction_bits), self.bias + 1)

    @property
    def _nan(self) -> int:
        return (1 << (self.exponent_bits + self.fraction_bits)) - 1

    @property
    def _infinity(self) -> int:
        return self._nan >> self.fraction_bits << self.fraction_bits

    def decode(self, n: Numbers, bits: Number) -> Number:
        """The value of the low bits of `bits`."""
        if self.width == 64:
            return n.real(bits)
        magnitude = (bits >> self.padding) & self._nan
        # Lining the fields up with a double's, then scaling, is right for subnormal numbers too.
        value = n.real(magnitude << (52 - self.fraction_bits)) * 2.0 ** (1023 - self.bias)
        if self.has_infinity:
            value = n.select(magnitude == self._infinity, math.inf, value)
        value = n.select(
            magnitude > (self._infinity if self.has_infinity else self._nan - 1), math.nan, value
        )
        return n.select((bits >> (self.width - 1)) & 1 == 1, -value, value)

    def encode(self, n: Numbers, value: Number) -> Number:
        """The bits of a value that the format holds exactly. Every NaN becomes PTX's canonical one."""
        if self.width == 64:
            return n.bits(value)
        size = n.apply("fabs", value)
        magnitude = n.bits(size * 2.0 ** (self.bias - 1023)) >> (52 - self.fraction_bits)
        magnitude = n.select(size == math.inf, self._infinity, magnitude)
        sign = n.bits(value) >> 63 << (self.exponent_bits + self.fraction_bits)
        return n.select(value != value, self._nan, sign | magnitude) << self.padding

    def round(self, n: Numbers, value: Number, rounding: str = "rn", *, finite: bool = False) -> Number:
        """`finite` gives the largest number in place of an infinity."""
        if self.width == 64:
            return value
        exponent = clamped(n, (n.bits(value) >> 52) & 0x7FF, 1024 - self.bias, 0x7FF)
        unit = n.real((exponent - self.fraction_bits) << 52)
        rounded = n.apply(ROUNDINGS[rounding], n.apply("divide", value, unit)) * unit
        above = self.largest if finite or rounding in ("rz", "rm") else math.inf
        below = -self.largest if finite or rounding in ("rz", "rp") else -math.inf
        limited = n.select(rounded > self.largest, above, n.select(rounded < -self.largest, below, rounded))
        return limited if finite else n.select(n.apply("fabs", value) == math.inf, value, limited)

    def flush(self, n: Numbers, value: Number) -> Number:
        """Zero in place of a subnormal number."""
        return n.select(n.apply("fabs", value) < 2.0 ** (1 - self.bias), value * 0.0, value)


FORMATS = {
    "f64": Format(11, 52),
    "f32": Format(8, 23),
    "tf32": Format(8, 10, padding=13),
    "f16": Format(5, 10),
    "bf16": Format(8, 7),
    "e5m2": Format(5, 2),
    "e4m3": Format(4, 3, has_infinity=False),
}
