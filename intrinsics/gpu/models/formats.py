"""PTX's float formats, as conversions between their bits and doubles.

The conversions are written without a branch, so that `Traced` can emit them as host code.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from ....dialects.number_formats import BF16, F16, F32, F64, FloatFormat
from .numbers import Number, Numbers, clamped

ROUNDINGS = {"rn": "rint", "rna": "round", "rz": "trunc", "rm": "floor", "rp": "ceil"}


class Format(NamedTuple):
    fields: FloatFormat
    padding: int = 0
    """Low bits that are ignored."""
    has_infinity: bool = True

    @property
    def width(self) -> int:
        return self.fields.width + self.padding

    @property
    def largest(self) -> float:
        if self.has_infinity:
            return self.fields.largest
        return math.ldexp(2 - 2.0 ** (1 - self.fields.fraction_bits), self.fields.bias + 1)

    @property
    def _nan(self) -> int:
        return (1 << (self.fields.exponent_bits + self.fields.fraction_bits)) - 1

    @property
    def _infinity(self) -> int:
        return self._nan >> self.fields.fraction_bits << self.fields.fraction_bits

    def decode(self, n: Numbers, bits: Number) -> Number:
        """The value of the low bits of `bits`."""
        if self.width == 64:
            return n.real(bits)
        magnitude = (bits >> self.padding) & self._nan
        # Lining the fields up with a double's, then scaling, is right for subnormal numbers too.
        value = n.real(magnitude << (52 - self.fields.fraction_bits)) * 2.0 ** (1023 - self.fields.bias)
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
        magnitude = n.bits(size * 2.0 ** (self.fields.bias - 1023)) >> (52 - self.fields.fraction_bits)
        magnitude = n.select(size == math.inf, self._infinity, magnitude)
        sign = n.bits(value) >> 63 << (self.fields.exponent_bits + self.fields.fraction_bits)
        return n.select(value != value, self._nan, sign | magnitude) << self.padding

    def round(self, n: Numbers, value: Number, rounding: str = "rn", *, finite: bool = False) -> Number:
        """`finite` gives the largest number in place of an infinity."""
        if self.width == 64:
            return value
        exponent = clamped(n, (n.bits(value) >> 52) & 0x7FF, 1024 - self.fields.bias, 0x7FF)
        unit = n.real((exponent - self.fields.fraction_bits) << 52)
        rounded = n.apply(ROUNDINGS[rounding], n.apply("divide", value, unit)) * unit
        above = self.largest if finite or rounding in ("rz", "rm") else math.inf
        below = -self.largest if finite or rounding in ("rz", "rp") else -math.inf
        limited = n.select(rounded > self.largest, above, n.select(rounded < -self.largest, below, rounded))
        return limited if finite else n.select(n.apply("fabs", value) == math.inf, value, limited)

    def flush(self, n: Numbers, value: Number) -> Number:
        """Zero in place of a subnormal number."""
        return n.select(n.apply("fabs", value) < 2.0 ** (1 - self.fields.bias), value * 0.0, value)


FORMATS = {
    "f64": Format(F64),
    "f32": Format(F32),
    "tf32": Format(FloatFormat(8, 10), padding=13),
    "f16": Format(F16),
    "bf16": Format(BF16),
    "e5m2": Format(FloatFormat(5, 2)),
    "e4m3": Format(FloatFormat(4, 3), has_infinity=False),
}
