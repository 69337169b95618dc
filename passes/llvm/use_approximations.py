"""The option `approximate_math`: `f32` functions become the instructions of the GPU's special function unit."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, f32
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass

from ...dialects.llvm.arithmetic import FDivOp
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.calls import CallIntrinsicOp, CallOp
from ...dialects.llvm.intrinsics import IntrinsicOperation
from ...dialects.llvm.rewriting import is_constant, ops_in, replace
from ...dialects.mir import float_to_bits
from .legalize_math import base_name
from .read_back import functions_to_improve


@dataclass(frozen=True)
class UseApproximationsPass(ModulePass):
    """Compute `f32` quotients, square roots, exponentials, logarithms, sines, cosines and `tanh` approximately.

    This changes results, so it runs only with `--approximate-math`. With `tanh=false`, for GPUs below `sm_75`, which
    lack that instruction, `tanh` stays.
    """

    name = "use-approximations"
    tanh: bool = True

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for function in functions_to_improve(op, self.name):
            # Quotients go first, while a square root in the divisor can still be seen.
            for quotient in ops_in(function, FDivOp):
                if quotient.result.type == f32:
                    replace(quotient, [_divide(Builder.ahead_of(quotient), *quotient.operands)])
            for call in ops_in(function, CallOp, CallIntrinsicOp, IntrinsicOperation):
                name = _routine(call)
                if name in _FORMULAS and (self.tanh or name != "__nv_tanhf"):
                    replace(call, [_FORMULAS[name](Builder.ahead_of(call), call.operands[0])])


def _routine(op: Operation) -> str | None:
    """The intrinsic or the function that it calls, if that goes from one `f32` to another."""
    if not op.operand_types == op.result_types == (f32,):
        return None
    return op.symbol if isinstance(op, CallOp) else base_name(op)


def _instruction(build: Builder, opcode: str, value: SSAValue) -> SSAValue:
    # The two back ends name their intrinsics for these differently, and assembly serves both.
    flush = "" if opcode == "tanh" else ".ftz"
    text = f"{opcode}.approx{flush}.f32 $0, $1;"
    return build.inline_asm(text, "=f,f", [value], f32, side_effects=False, exact=True)[0]


def _scaled(build: Builder, value: SSAValue, factor: float) -> SSAValue:
    return build.binary("fmul", value, build.float_bits(float_to_bits(factor, 32), f32))


def _divide(build: Builder, dividend: SSAValue, divisor: SSAValue) -> SSAValue:
    source = divisor.owner
    if isinstance(source, Operation) and _routine(source) == "sqrt":
        inverse = _instruction(build, "rsqrt", source.operands[0])
    elif isinstance(source, Operation) and is_constant(source):
        # LLVM folds this.
        inverse = build.binary("fdiv", build.float_bits(float_to_bits(1.0, 32), f32), divisor)
    else:
        inverse = _instruction(build, "rcp", divisor)
    return build.binary("fmul", dividend, inverse)


_FORMULAS: dict[str | None, Callable[[Builder, SSAValue], SSAValue]] = {
    "sqrt": lambda build, x: _instruction(build, "sqrt", x),
    "__nv_exp2f": lambda build, x: _instruction(build, "ex2", x),
    "__nv_expf": lambda build, x: _instruction(build, "ex2", _scaled(build, x, math.log2(math.e))),
    "__nv_exp10f": lambda build, x: _instruction(build, "ex2", _scaled(build, x, math.log2(10))),
    "__nv_log2f": lambda build, x: _instruction(build, "lg2", x),
    "__nv_logf": lambda build, x: _scaled(build, _instruction(build, "lg2", x), math.log(2)),
    "__nv_log10f": lambda build, x: _scaled(build, _instruction(build, "lg2", x), math.log10(2)),
    "__nv_sinf": lambda build, x: _instruction(build, "sin", x),
    "__nv_cosf": lambda build, x: _instruction(build, "cos", x),
    "__nv_tanhf": lambda build, x: _instruction(build, "tanh", x),
}
