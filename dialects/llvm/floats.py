"""Float attributes by their bits. xDSL converts through the processor, which would quiet a signalling NaN."""

from __future__ import annotations

import math

from xdsl.dialects.builtin import FloatAttr, FloatData, bf16, f16, f32, f64
from xdsl.ir import Attribute

from ..number_formats import BF16, F16, F32, F64, FloatFormat

_FORMATS: dict[Attribute, FloatFormat] = {f16: F16, bf16: BF16, f32: F32, f64: F64}


def is_nan(bits: int, type_: Attribute) -> bool:
    return math.isnan(_FORMATS[type_].from_bits(bits))


def double_bits(bits: int, type_: Attribute) -> int:
    """The bits of the same value, or the same NaN, as an f64."""
    return F64.to_bits(_FORMATS[type_].from_bits(bits))


def float_attr(bits: int, type_: Attribute) -> FloatAttr:
    return FloatAttr.new((FloatData(_FORMATS[type_].from_bits(bits)), type_))


def bits_of(attribute: FloatAttr) -> int:
    return _FORMATS[attribute.type].to_bits(attribute.value.data)
