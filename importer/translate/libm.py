"""The C mathematics functions that Rust declares as foreign. Each is a row of the intrinsic table."""

from __future__ import annotations

from ..schema import Function

_FUNCTIONS = """
    acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 exp10 expm1 fabs fdim floor
    fma fmod hypot lgamma nextafter log log10 log1p log2 pow round sin sinh sqrt tan tanh tgamma trunc
"""
_ROWS = {name + width: name for name in _FUNCTIONS.split() for width in ("", "f")}


def libm_name(function: Function) -> str | None:
    return _ROWS.get(function["symbol"]) if function["kind"] == "foreign" else None
