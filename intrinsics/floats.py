"""Float functions. The exact ones are LLVM's; those of libm are libdevice's on a GPU."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Callable
from functools import cache, partial

from xdsl.dialects.builtin import f16, f32, f64, i32
from xdsl.ir import SSAValue

from ..checker.intrinsic_api import FORMATS, Call, Undefined
from ..dialects import mir
from ..dialects.llvm.types import bit_width
from ..dialects.mir.intrinsics.language import LIBM_FUNCTIONS
from ..dialects.number_formats import divide
from ..lowering.intrinsic_api import Emit
from .row import Row


def _lower_exact(name: str, call: Emit, *arguments: SSAValue) -> SSAValue:
    return call.build.intrinsic(f"llvm.{name}", arguments, arguments[0].type)


def _lower_libm(name: str, call: Emit, *arguments: SSAValue) -> SSAValue:
    build, type_ = call.build, arguments[0].type
    wide = f32 if type_ == f16 else type_
    widened = [build.cast("fpext", argument, wide) for argument in arguments]
    (result,) = call.call_external(f"__nv_{name}{'' if wide == f64 else 'f'}", widened, wide)
    return build.cast("fptrunc", result, type_)


@cache
def _host_libm() -> ctypes.CDLL:
    from ctypes.util import find_library

    return ctypes.CDLL(find_library("m"))


def _libm(name: str, call: Call, *arguments: float) -> float:
    """The host's own function: Python's raises where C's returns an infinity or NaN."""
    c_type = ctypes.c_double if call.width == 64 else ctypes.c_float
    function = _host_libm()[name if call.width == 64 else f"{name}f"]
    function.restype = c_type
    return function(*map(c_type, arguments))


def _to_integer(rounding: Callable[[float], float], call: Call, value: float) -> float:
    return math.copysign(rounding(value), value) if math.isfinite(value) else value


def _half_away(value: float) -> float:
    whole = math.floor(abs(value))
    return whole + (abs(value) - whole >= 0.5)


def _choose(better: Callable[[float, float], float], call: Call, lhs: float, rhs: float) -> float:
    return rhs if math.isnan(lhs) else lhs if math.isnan(rhs) else better(lhs, rhs)


def _lower_choice_on_host(predicate: str, call: Emit, lhs: SSAValue, rhs: SSAValue) -> SSAValue:
    """LLVM's `minnum` may give NaN for a signalling NaN, where Rust and PTX give the other operand."""
    build = call.build
    return build.select(
        build.binary("or", build.fcmp("uno", lhs, lhs), build.fcmp(predicate, rhs, lhs)), rhs, lhs
    )


def _lower_powi(call: Emit, base: SSAValue, exponent: SSAValue) -> SSAValue:
    """By repeated squaring, in the order of native Rust's routine, so that it rounds alike."""
    build, type_ = call.build, base.type
    zero, one = build.constant(0, i32), build.constant(1, i32)
    unit = build.float_bits(mir.float_to_bits(1.0, bit_width(type_)), type_)
    negative = build.icmp("slt", exponent, zero)
    after, loop = build.new_block(), build.new_block([type_, type_, i32])
    build.br(loop, [unit, base, build.select(negative, build.binary("sub", zero, exponent), exponent)])

    build.block = loop
    product, square, left = loop.args
    is_odd = build.icmp("ne", build.binary("and", left, one), zero)
    product = build.select(is_odd, build.binary("fmul", product, square), product)
    left = build.binary("lshr", left, one)
    build.cond_br(
        build.icmp("ne", left, zero), loop, after, [product, build.binary("fmul", square, square), left]
    )

    build.block = after
    return build.select(negative, build.binary("fdiv", unit, product), product)


def _powi(call: Call, square: float, exponent: int) -> float:
    rounded, product = FORMATS[call.width].round, 1.0
    for bit in reversed(f"{abs(exponent):b}"):
        product = rounded(product * square) if bit == "1" else product
        square = rounded(square * square)
    return divide(1.0, product) if exponent < 0 else product


def _lower_truncate(call: Emit, value: SSAValue) -> SSAValue:
    type_ = call.result_types[0]
    if mir.bit_width(type_) > 64:
        return call.float_to_int(value, type_)
    return call.build.cast("fptosi" if mir.is_signed(type_) else "fptoui", value, call.llvm_type(type_))


def _truncate(call: Call, value: float) -> int:
    if not math.isfinite(value) or math.trunc(value) not in mir.value_range(call.result_types[0]):
        raise Undefined(f"`float_to_int_unchecked` of {value}, which {call.result_types[0]} cannot hold")
    return math.trunc(value)


def _sqrt(call: Call, value: float) -> float:
    return math.nan if value < 0 else math.sqrt(value)


def _fma(call: Call, a: float, b: float, c: float) -> float:
    return FORMATS[call.width].fma(a, b, c)


def _fabs(call: Call, value: float) -> float:
    return math.fabs(value)


def _copysign(call: Call, value: float, sign: float) -> float:
    return math.copysign(value, sign)


def _exact(name: str, interpret: Callable[..., float], llvm: str | None = None) -> Row:
    return Row(name, partial(_lower_exact, llvm or name), interpret)


ROWS = [
    _exact("sqrt", _sqrt),
    _exact("fma", _fma),
    _exact("fabs", _fabs),
    _exact("copysign", _copysign),
    _exact("floor", partial(_to_integer, math.floor)),
    _exact("ceil", partial(_to_integer, math.ceil)),
    _exact("trunc", partial(_to_integer, math.trunc)),
    _exact("round", partial(_to_integer, _half_away)),
    _exact("round_ties_even", partial(_to_integer, round), "rint"),
    *(
        Row(
            name,
            partial(_lower_exact, name),
            partial(_choose, better),
            host=partial(_lower_choice_on_host, predicate),
        )
        for name, better, predicate in (("minnum", min, "olt"), ("maxnum", max, "ogt"))
    ),
    Row("powi", _lower_powi, _powi),
    Row("float_to_int_unchecked", _lower_truncate, _truncate),
    *(
        Row(name, partial(_lower_libm, name), partial(_libm, name))
        for names in LIBM_FUNCTIONS.values()
        for name in names.split()
    ),
]
