"""`freeze`, which libNVVM's older dialect lacks."""

from __future__ import annotations

from xdsl.dialects.builtin import IntegerType, VectorType, i16, i32
from xdsl.ir import SSAValue

from ....dialects.llvm.arithmetic import FreezeOp
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.rewriting import replace
from ....dialects.llvm.types import bit_width, is_float, is_integer

_WIDTHS = (1, 8, 16, 32, 64, 128)
_CONSTRAINTS = {16: "=h,h", 32: "=r,r", 64: "=l,l"}


def hidden(build: Builder, value: SSAValue) -> SSAValue:
    """The same number, by a move that libNVVM cannot see through and ptxas removes."""
    type_, width = value.type, bit_width(value.type)
    if width < 16:
        return build.resize(hidden(build, build.resize(value, i16)), type_)
    if width not in _CONSTRAINTS:
        words = build.cast("bitcast", value, VectorType(i32, [width // 32]))
        return build.cast("bitcast", _hidden_lanes(build, words, width // 32), type_)
    bits = build.cast("bitcast", value, IntegerType(width))
    (moved,) = build.inline_asm(
        f"mov.b{width} $0, $1;", _CONSTRAINTS[width], [bits], bits.type, side_effects=False, exact=True
    )
    return build.cast("bitcast", moved, type_)


def _hidden_lanes(build: Builder, vector: SSAValue, count: int) -> SSAValue:
    for lane in range(count):
        vector = build.insert_element(vector, hidden(build, build.extract_element(vector, lane)), lane)
    return vector


def rewrite(freeze: FreezeOp) -> None:
    """Of the types that Rust's numbers and a wide access have. All uses of the move's result see one value."""
    build, (value,) = Builder.ahead_of(freeze), freeze.operands
    if value.type == VectorType(i32, [4]):
        replace(freeze, [_hidden_lanes(build, value, 4)])
    elif is_float(value.type) or (is_integer(value.type) and bit_width(value.type) in _WIDTHS):
        replace(freeze, [hidden(build, value)])
