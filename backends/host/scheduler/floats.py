"""Conversions of 16-bit floats, on their bits. LLVM calls for them, and only recent libgcc has them."""

from __future__ import annotations

from .primitives import highest_bit

HALF, BFLOAT, SINGLE, DOUBLE = (5, 10), (8, 7), (8, 23), (11, 52)
"""The widths of exponent and fraction."""


def convert_float(
    from_exponent: int, from_fraction: int, to_exponent: int, to_fraction: int, bits: int
) -> int:
    """Rounds to the nearest, and ties to even."""
    sign = (bits >> from_exponent + from_fraction & 1) << to_exponent + to_fraction
    exponent = bits >> from_fraction & (1 << from_exponent) - 1
    significand = bits & (1 << from_fraction) - 1
    infinity = (1 << to_exponent) - 1 << to_fraction
    if exponent == (1 << from_exponent) - 1:
        if not significand:
            return sign | infinity
        # LLVM merely moves a bfloat by widening and narrowing it, so a NaN keeps all of its payload that fits.
        payload = (significand << (60 - from_fraction)) >> (60 - to_fraction)
        quiet = 1 << (to_fraction - 1)
        return sign | infinity | (payload if payload else quiet)
    if exponent:
        significand |= 1 << from_fraction
    elif significand:
        exponent = 1
    else:
        return sign
    # With the leading one at bit 60, rounding is a shift to the right in every case.
    leading = highest_bit(significand)
    significand <<= 60 - leading
    exponent += leading - from_fraction - (1 << from_exponent - 1) + (1 << to_exponent - 1)
    shift = 60 - to_fraction
    if exponent < 1:
        shift += 1 - exponent
        exponent = 1
    if shift > 62:
        return sign
    rounded = significand + (1 << shift - 1) - 1 + (significand >> shift & 1) >> shift
    magnitude = (exponent - 1 << to_fraction) + rounded
    return sign | (magnitude if magnitude < infinity else infinity)
