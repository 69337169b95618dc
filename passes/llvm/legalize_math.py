"""Sends to libdevice the maths that NVPTX lacks or gets wrong."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, f32, f64, i32
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.passes import ModulePass

from ...dialects.llvm.arithmetic import FRemOp
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.calls import CallIntrinsicOp
from ...dialects.llvm.intrinsics import IntrinsicOperation
from ...dialects.llvm.rewriting import Declarations, defined_functions, intrinsic_name, ops_in, replace
from ...dialects.llvm.types import is_float, scalar_of, vector_parts

_ARITIES = {
    **dict.fromkeys(("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"), 1),
    **dict.fromkeys(("exp", "exp2", "exp10", "log", "log2", "log10"), 1),
    **dict.fromkeys(("pow", "atan2", "fmod"), 2),
}
_WITH_EXPONENT = ("powi", "ldexp")
_TYPE_SUFFIXES = re.compile(r"(\.(v\d+)?(i\d+|b?f\d+|p\d+))+$")


@dataclass(frozen=True)
class LegalizeMathPass(ModulePass):
    """Replace `frem`, and intrinsics such as `llvm.sin`, by calls to libdevice.

    LLVM aborts on the intrinsics or approximates them, and computes `frem` inexactly.
    """

    name = "legalize-math"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        declarations = Declarations(op)
        for function in defined_functions(op):
            for call in filter(_routine, ops_in(function, FRemOp, CallIntrinsicOp, IntrinsicOperation)):
                result = call_libdevice(Builder.ahead_of(call), declarations, _routine(call), call.operands)
                replace(call, [result])


def base_name(op: Operation) -> str:
    """The intrinsic that `op` calls, without `llvm.` or type suffixes; else nothing."""
    name = intrinsic_name(op)
    return _TYPE_SUFFIXES.sub("", name) if name else ""


def _routine(op: Operation) -> str:
    name = "fmod" if isinstance(op, FRemOp) else base_name(op)
    if (name not in _ARITIES and name not in _WITH_EXPONENT) or not op.results:
        return ""
    type_ = op.results[0].type
    expected = (type_, i32) if name in _WITH_EXPONENT else (type_,) * _ARITIES[name]
    return name if is_float(scalar_of(type_)) and op.operand_types == expected else ""


def by_lanes(
    build: Builder, result: Attribute, operands: Sequence[SSAValue], scalar: Callable[..., SSAValue]
) -> SSAValue:
    """Applies a function of scalars to scalars, or to each lane of vectors."""
    if (parts := vector_parts(result)) is None:
        return scalar(*operands)
    vector = build.poison(result)
    for lane in range(parts[0]):
        lanes = [build.extract_element(v, lane) if vector_parts(v.type) else v for v in operands]
        vector = build.insert_element(vector, scalar(*lanes), lane)
    return vector


def call_libdevice(
    build: Builder, declarations: Declarations, routine: str, operands: Sequence[SSAValue]
) -> SSAValue:
    """`routine` is C's name for the `double` version. Halves are computed as `f32`."""

    def scalar(*values: SSAValue) -> SSAValue:
        type_ = values[0].type
        wide, symbol = (f64, f"__nv_{routine}") if type_ == f64 else (f32, f"__nv_{routine}f")
        arguments = [build.cast("fpext", value, wide) if is_float(value.type) else value for value in values]
        return build.cast("fptrunc", declarations.call(build, symbol, arguments, wide), type_)

    return by_lanes(build, operands[0].type, operands, scalar)
