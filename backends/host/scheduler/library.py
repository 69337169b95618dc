"""The functions of C's run-time libraries that LLVM's code calls, and that kernels get from the scheduler."""

from __future__ import annotations

from . import bulk, floats
from .translator import symbol_of

_FORMATS = {"half": floats.HALF, "bfloat": floats.BFLOAT, "float": floats.SINGLE, "double": floats.DOUBLE}
_CONVERSIONS = {
    "__extendhfsf2": ("half", "float"),
    "__extendhfdf2": ("half", "double"),
    "__truncsfhf2": ("float", "half"),
    "__truncdfhf2": ("double", "half"),
    "__truncsfbf2": ("float", "bfloat"),
    "__truncdfbf2": ("double", "bfloat"),
}
_BULK = {"memcpy": bulk.copy_in_pieces, "memmove": bulk.copy_in_pieces, "memset": bulk.fill_in_pieces}


def library_text() -> str:
    conversions = [_conversion(name, *types) for name, types in _CONVERSIONS.items()]
    return "\n".join([*conversions, *map(_bulk, _BULK)])


def _conversion(name: str, source: str, result: str) -> str:
    source_bits, result_bits = (f"i{1 + sum(_FORMATS[kind])}" for kind in (source, result))
    widths = ", ".join(f"i64 {width}" for width in (*_FORMATS[source], *_FORMATS[result]))
    return f"""
define {result} @{name}({source} %x) nounwind {{
  %bits = bitcast {source} %x to {source_bits}
  %word = {"bitcast" if source == "double" else "zext"} {source_bits} %bits to i64
  %converted = call i64 @{symbol_of(floats.convert_float)}({widths}, i64 %word)
  %cut = {"bitcast" if result == "double" else "trunc"} i64 %converted to {result_bits}
  %y = bitcast {result_bits} %cut to {result}
  ret {result} %y
}}"""


def _bulk(name: str) -> str:
    """Pointers and integers come in the same registers, and only the low byte of `memset`'s value counts."""
    return f"""
define i64 @{name}(i64 %target, i64 %source, i64 %size) nounwind {{
  %same = call i64 @{symbol_of(_BULK[name])}(i64 %target, i64 %source, i64 %size)
  ret i64 %same
}}"""
