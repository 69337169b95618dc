"""Which Rust type each dtype is, and the floats that NumPy lacks."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from ...dialects.number_formats import BF16, F16, FloatFormat


class NarrowFloat(NamedTuple):
    """One of `cuda_device`'s floats."""

    dtype_name: str
    """As NumPy with `ml_dtypes`, PyTorch and JAX all call it."""
    letter: str
    """Its code when `elements.py` spells it."""
    fields: FloatFormat
    has_infinity: bool = True

    @property
    def dtype(self) -> np.dtype[Any]:
        import ml_dtypes  # Here, since a launch never needs it.

        return np.dtype(getattr(ml_dtypes, self.dtype_name, self.dtype_name))

    def to_bits(self, value: float) -> int:
        """Of the nearest number. Raises OverflowError if `value` is out of range."""
        fields = self.fields
        if math.isnan(value):
            return (1 << (fields.width - 1)) - 1
        if not self.has_infinity and abs(value) > fields.largest:
            # Its highest exponent holds numbers too, but for the last, which is the NaN.
            half = fields.round(value / 2)
            if abs(half) >= fields.largest:
                raise OverflowError
            return fields.to_bits(half) + (1 << fields.fraction_bits)
        if math.isfinite(value) and math.isinf(fields.round(value)):
            raise OverflowError
        return fields.to_bits(value)


NARROW_FLOATS = {
    "f16": NarrowFloat("float16", "e", F16),
    "bf16": NarrowFloat("bfloat16", "E", BF16),
    "f8e4m3": NarrowFloat("float8_e4m3fn", "m", FloatFormat(4, 3), has_infinity=False),
    "f8e5m2": NarrowFloat("float8_e5m2", "M", FloatFormat(5, 2)),
}
"""By `Layout.float_format`, which is also the type's name in the crate."""

RUST_TYPES = {
    "bool": "bool",
    **{f"int{bits}": f"i{bits}" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": f"u{bits}" for bits in (8, 16, 32, 64)},
    **{narrow.dtype_name: f"::cuda_device::number::{name}" for name, narrow in NARROW_FLOATS.items()},
    "float32": "f32",
    "float64": "f64",
}
"""From an array's `dtype_name` to the path of the Rust type that takes exactly that dtype."""
