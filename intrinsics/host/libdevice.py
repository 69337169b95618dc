"""libdevice's functions, through the host's C library."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from xdsl.dialects.builtin import f64

from ...dialects.llvm.builder import Builder
from ...dialects.llvm.rewriting import Declarations
from ...dialects.llvm.symbols import FuncOp
from ...dialects.llvm.types import FunctionType, is_float
from ...passes.host.models import Model
from ..gpu.models.numbers import Number, Traced

_SAME_IN_C = """acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1
    fabs fdim floor fma fmax fmin fmod frexp hypot ilogb j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2
    logb modf nearbyint nextafter pow remainder remquo rint round scalbn sin sincos sinh sqrt tan tanh tgamma trunc
    y0 y1 yn"""


@dataclass(frozen=True)
class _Forward:
    callee: str

    def accepts(self, signature: FunctionType) -> bool:
        return not signature.variadic

    def define(self, function: FuncOp, declarations: Declarations) -> None:
        build, signature = Builder(function.body.block), function.function_type
        declarations.declare(self.callee, signature)
        build.ret(*build.call(self.callee, build.block.args, signature.result))


class _Doubles(Traced):
    def __init__(self, build: Builder, declarations: Declarations) -> None:
        super().__init__(build)
        self._declarations = declarations

    def in_c(self, function: str, *arguments: Number) -> Number:
        result = self._declarations.call(self.build, function, [self.value(x) for x in arguments], f64)
        return self.number(result)


_Compute: TypeAlias = Callable[[_Doubles, list[Number]], Number]


@dataclass(frozen=True)
class _Formula:
    """It is computed in double precision."""

    operands: int
    compute: _Compute

    def accepts(self, signature: FunctionType) -> bool:
        result = signature.result
        return result is not None and is_float(result) and signature.inputs == (result,) * self.operands

    def define(self, function: FuncOp, declarations: Declarations) -> None:
        build = Builder(function.body.block)
        n, parameters = _Doubles(build, declarations), build.block.args
        result = self.compute(n, [n.number(build.cast("fpext", x, f64)) for x in parameters])
        build.ret(build.cast("fptrunc", n.value(result), parameters[0].type))


_FORMULAS = {
    "rsqrt": _Formula(1, lambda n, x: n.apply("divide", 1.0, n.apply("sqrt", *x))),
    "rcbrt": _Formula(1, lambda n, x: n.apply("divide", 1.0, n.in_c("cbrt", *x))),
    "rhypot": _Formula(2, lambda n, x: n.apply("divide", 1.0, n.in_c("hypot", *x))),
    "fdivide": _Formula(2, lambda n, x: n.apply("divide", *x)),
    "saturate": _Formula(1, lambda n, x: n.apply("minnum", n.apply("maxnum", *x, 0.0), 1.0)),
    "normcdf": _Formula(1, lambda n, x: n.in_c("erfc", x[0] * -math.sqrt(0.5)) * 0.5),
}

MODELS: dict[str, Model] = {
    f"__nv_{speed}{name}{suffix}": _FORMULAS.get(name) or _Forward(name + suffix)
    for name in (*_SAME_IN_C.split(), *_FORMULAS)
    for speed in ("", "fast_")
    for suffix in ("", "f")
}
