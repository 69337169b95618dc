"""Float attributes by their bits. Converting through the processor would quiet a signalling NaN."""

from __future__ import annotations

import struct

from xdsl.dialects.builtin import FloatAttr, FloatData, bf16, f16, f32, f64
from xdsl.ir import Attribute

_FRACTION_BITS: dict[Attribute, int] = {f16: 10, bf16: 7, f32: 23, f64: 52}
_FORMATS = {f16: "<e", f32: "<f", f64: "<d"}


def _fields(type_: Attribute) -> tuple[int, int, int]:
    """The width, the fraction's width, and the exponent's mask."""
    width = 64 if type_ == f64 else 32 if type_ == f32 else 16
    fraction = _FRACTION_BITS[type_]
    return width, fraction, (1 << width - 1) - (1 << fraction)


def is_nan(bits: int, type_: Attribute) -> bool:
    width, _, exponent = _fields(type_)
    return bits & (1 << width - 1) - 1 > exponent


def double_bits(bits: int, type_: Attribute) -> int:
    """The bits of the same value, or the same NaN, as an f64."""
    width, fraction, _ = _fields(type_)
    if is_nan(bits, type_):
        return bits >> width - 1 << 63 | 0x7FF << 52 | bits % (1 << fraction) << 52 - fraction
    if type_ == bf16:
        return double_bits(bits << 16, f32)
    layout = next(layout for kind, layout in _FORMATS.items() if kind == type_)
    (value,) = struct.unpack(layout, bits.to_bytes(width // 8, "little"))
    return int.from_bytes(struct.pack("<d", value), "little")


def float_attr(bits: int, type_: Attribute) -> FloatAttr:
    (value,) = struct.unpack("<d", double_bits(bits, type_).to_bytes(8, "little"))
    return FloatAttr.new((FloatData(value), type_))


def bits_of(attribute: FloatAttr) -> int:
    value = attribute.value.data
    if value == value:
        return int.from_bytes(attribute.type.pack((value,)), "little")
    width, fraction, exponent = _fields(attribute.type)
    wide = int.from_bytes(struct.pack("<d", value), "little")
    return wide >> 63 << width - 1 | exponent | (wide % (1 << 52) >> 52 - fraction or 1 << fraction - 1)
