"""LLVM builds Rust's `as` from a float, and `round`, out of comparisons and selects that a GPU does not need."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, f32, f64, i32, i64
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.passes import ModulePass

from ...dialects.llvm.builder import Builder
from ...dialects.llvm.calls import CallIntrinsicOp
from ...dialects.llvm.intrinsics import IntrinsicOperation
from ...dialects.llvm.rewriting import ops_in, replace
from ...dialects.llvm.types import bit_width
from ...dialects.mir import float_to_bits
from .legalize_math import base_name
from .read_back import functions_to_improve

_CONSTRAINTS: dict[Attribute, str] = {f32: "f", f64: "d", i32: "r", i64: "l"}
_ROUNDINGS = {"trunc": "rzi", "floor": "rmi", "ceil": "rpi", "rint": "rni", "roundeven": "rni"}
_CONVERSIONS = {"fptosi.sat": "s", "fptoui.sat": "u"}


@dataclass(frozen=True)
class UseGpuRoundingPass(ModulePass):
    """Convert a float to an integer with PTX's `cvt`, which saturates, and `round` with an addition toward zero.

    `cvt` also does a `floor`, `ceil` or `rint` that comes before it. It gives 0 for a NaN only from 32 bits to 32
    bits, so other forms keep that one test. A half that is added toward zero never carries a value past the next
    integer unless the exact sum gets there.
    """

    name = "use-gpu-rounding"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for function in functions_to_improve(op, self.name):
            for call in ops_in(function, CallIntrinsicOp, IntrinsicOperation):
                if len(call.operands) != 1 or call.operands[0].type not in (f32, f64) or not call.results:
                    continue
                name, build = base_name(call), Builder.ahead_of(call)
                if name == "round":
                    replace(call, [_round(build, call.operands[0])])
                elif name in _CONVERSIONS and call.results[0].type in (i32, i64):
                    replace(call, [_convert(build, call, _CONVERSIONS[name])])


def _round(build: Builder, value: SSAValue) -> SSAValue:
    type_, width = value.type, bit_width(value.type)
    half = build.intrinsic(
        "llvm.copysign", [build.float_bits(float_to_bits(0.5, width), type_), value], type_
    )
    code = _CONSTRAINTS[type_]
    text, constraints = f"add.rz.f{width} $0, $1, $2;", f"={code},{code},{code}"
    (total,) = build.inline_asm(text, constraints, [value, half], type_, side_effects=False, exact=True)
    return build.intrinsic("llvm.trunc", [total], type_)


def _convert(build: Builder, call: Operation, sign: str) -> SSAValue:
    value, type_, rounding = call.operands[0], call.results[0].type, "rzi"
    if isinstance(source := value.owner, Operation) and base_name(source) in _ROUNDINGS:
        value, rounding = source.operands[0], _ROUNDINGS[base_name(source)]
    text = f"cvt.{rounding}.{sign}{bit_width(type_)}.f{bit_width(value.type)} $0, $1;"
    constraints = f"={_CONSTRAINTS[type_]},{_CONSTRAINTS[value.type]}"
    (result,) = build.inline_asm(text, constraints, [value], type_, side_effects=False, exact=True)
    if (value.type, type_) == (f32, i32):
        return result
    return build.select(build.fcmp("uno", value, value), build.constant(0, type_), result)
