"""LLVM's general intrinsics, in terms of those that every libNVVM has."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable
from functools import partial

from xdsl.dialects.builtin import IntegerType, f32, f64, i1, i64
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects.llvm.arithmetic import FNegOp
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.rewriting import Declarations, replace
from ....dialects.llvm.types import StructType, bit_width, is_float, is_integer, scalar_of
from ..legalize_math import base_name, by_lanes, call_libdevice

_EXTREMES = {"smin": "slt", "smax": "sgt", "umin": "ult", "umax": "ugt"}
_ROUNDINGS = {
    "trunc": "trunc",
    "ceil": "ceil",
    "round": "round",
    "rint": "rint",
    "nearbyint": "rint",
    "roundeven": "rint",
}
_ARITHMETIC = [f"{sign}{opcode}" for sign in "su" for opcode in ("add", "sub", "mul")]
_CHECKED = {f"{name}.with.overflow" for name in _ARITHMETIC}
_SATURATING = {f"{name}.sat" for name in _ARITHMETIC if not name.endswith("mul")}


def rewrite(op: Operation, declarations: Declarations) -> None:
    name = base_name(op)
    if not name or not op.results or not op.operands:
        return
    build, result, operands = Builder.ahead_of(op), op.results[0].type, tuple(op.operands)
    source = scalar_of(operands[0].type)
    if name in _ROUNDINGS and op.operand_types == (result,) and is_float(source):
        replace(op, [call_libdevice(build, declarations, _ROUNDINGS[name], operands)])
    elif name in _CHECKED:
        # libNVVM lacks these at 8 and 128 bits, and 13.5 rejects other widths when it does not optimise.
        if (
            op.operand_types == (source, source)
            and is_integer(source)
            and result == StructType.of((source, i1))
        ):
            replace(op, [build.struct(_checked(build, name[:4], *operands))])
    elif found := _expansion(name, source, scalar_of(result)):
        expand, arity = found
        if all(operand.type == operands[0].type for operand in operands[:arity]) and len(operands) >= arity:
            replace(op, [by_lanes(build, result, operands[:arity], partial(expand, build))])


def _expansion(name: str, source: Attribute, result: Attribute) -> tuple[Callable[..., SSAValue], int] | None:
    """A function of a builder and scalars, and how many it takes."""
    if is_float(source):
        if name in ("fptosi.sat", "fptoui.sat") and is_integer(result):
            return partial(_saturating_cast, signed=name == "fptosi.sat", type_=result), 1
        if name in ("minimum", "maximum", "minimumnum", "maximumnum") and source == result:
            return partial(_float_extreme, name=name), 2
        if name == "copysign" and source == result:
            return _copy_sign, 2
        return (_float_abs, 1) if name == "fabs" and source == result else None
    if name in ("scmp", "ucmp") and is_integer(source) and is_integer(result):
        return partial(_three_way, sign=name[0], type_=result), 2
    if not is_integer(source) or source != result:
        return None
    if name in _EXTREMES:
        return partial(_extreme, predicate=_EXTREMES[name]), 2
    if name in _SATURATING:
        return partial(_saturating, name=name[:4]), 2
    if name in ("fshl", "fshr") and bit_width(source) not in (32, 64):
        return partial(_funnel_shift, left=name == "fshl"), 3
    if name in ("ctpop", "ctlz", "cttz", "bswap", "bitreverse") and bit_width(source) == 128:
        return partial(_by_halves, name=name), 1
    return (_abs, 1) if name == "abs" else None


def _negative(build: Builder, x: SSAValue) -> SSAValue:
    return build.icmp("slt", x, build.constant(0, x.type))


def _abs(build: Builder, x: SSAValue) -> SSAValue:
    return build.select(_negative(build, x), build.binary("sub", build.constant(0, x.type), x), x)


def _extreme(build: Builder, x: SSAValue, y: SSAValue, *, predicate: str) -> SSAValue:
    return build.select(build.icmp(predicate, x, y), x, y)


def _three_way(build: Builder, x: SSAValue, y: SSAValue, *, sign: str, type_: Attribute) -> SSAValue:
    above, below = (build.resize(build.icmp(sign + test, x, y), type_) for test in ("gt", "lt"))
    return build.binary("sub", above, below)


def _checked(build: Builder, name: str, x: SSAValue, y: SSAValue) -> tuple[SSAValue, SSAValue]:
    """The wrapped result of `sadd`, `umul` and so on, and whether it overflowed."""
    signed, opcode = name[0] == "s", name[1:]
    result = build.binary(opcode, x, y)
    if opcode == "mul":
        return result, _product_overflows(build, signed, x, y, result)
    if not signed:
        return result, build.icmp("ult", result, x) if opcode == "add" else build.icmp("ult", x, y)
    # The result moves away from x in the direction that y's sign says, unless it wrapped.
    moved = build.icmp("slt" if opcode == "add" else "sgt", result, x)
    return result, build.binary("xor", moved, _negative(build, y))


def _product_overflows(build: Builder, signed: bool, x: SSAValue, y: SSAValue, product: SSAValue) -> SSAValue:
    bits = bit_width(x.type)
    if bits != 128:
        wide = IntegerType(2 * bits)
        x, y, product = (build.resize(value, wide, signed=signed) for value in (x, y, product))
        return build.icmp("ne", build.binary("mul", x, y), product)
    if signed:
        left, right = _abs(build, x), _abs(build, y)
        magnitude = build.binary("mul", left, right)
        opposite = build.resize(_negative(build, build.binary("xor", x, y)), x.type)
        limit = build.binary("add", build.constant((1 << 127) - 1, x.type), opposite)
        beyond = build.icmp("ugt", magnitude, limit)
        return build.binary("or", _product_overflows(build, False, left, right, magnitude), beyond)
    (x_low, x_high), (y_low, y_high) = ([build.resize(h, x.type) for h in _halves(build, v)] for v in (x, y))
    zero, shift = build.constant(0, x.type), build.constant(64, x.type)
    both_high = build.binary("and", build.icmp("ne", x_high, zero), build.icmp("ne", y_high, zero))
    # Unless both high halves are set, one cross term is zero, and the sum cannot wrap.
    upper = build.binary("lshr", build.binary("mul", x_low, y_low), shift)
    for cross in ((x_high, y_low), (x_low, y_high)):
        upper = build.binary("add", upper, build.binary("mul", *cross))
    return build.binary("or", both_high, build.icmp("ne", build.binary("lshr", upper, shift), zero))


def _saturating(build: Builder, x: SSAValue, y: SSAValue, *, name: str) -> SSAValue:
    result, overflowed = _checked(build, name, x, y)
    if name[0] == "u":
        limit = build.constant(-1 if name == "uadd" else 0, x.type)
    else:
        lowest = 1 << bit_width(x.type) - 1
        limit = build.select(
            _negative(build, x), build.constant(lowest, x.type), build.constant(lowest - 1, x.type)
        )
    return build.select(overflowed, limit, result)


def _funnel_shift(build: Builder, high: SSAValue, low: SSAValue, amount: SSAValue, *, left: bool) -> SSAValue:
    width = build.constant(bit_width(high.type), high.type)
    amount = build.binary("urem", amount, width)
    rest = build.binary("sub", width, amount)
    up, down = (amount, rest) if left else (rest, amount)
    joined = build.binary("or", build.binary("shl", high, up), build.binary("lshr", low, down))
    return build.select(build.icmp("eq", rest, width), high if left else low, joined)


def _halves(build: Builder, x: SSAValue) -> tuple[SSAValue, SSAValue]:
    return build.resize(x, i64), build.resize(build.binary("lshr", x, build.constant(64, x.type)), i64)


def _by_halves(build: Builder, x: SSAValue, *, name: str) -> SSAValue:
    halves = _halves(build, x)
    defined_at_zero = [build.constant(0, i1)] if name in ("ctlz", "cttz") else []
    low, high = (build.intrinsic(f"llvm.{name}", (half, *defined_at_zero), i64) for half in halves)
    if name in ("bswap", "bitreverse"):
        top = build.binary("shl", build.resize(low, x.type), build.constant(64, x.type))
        return build.binary("or", top, build.resize(high, x.type))
    total = build.binary("add", low, high)
    if name != "ctpop":
        first, count = (halves[1], high) if name == "ctlz" else (halves[0], low)
        total = build.select(build.icmp("eq", first, build.constant(0, i64)), total, count)
    return build.resize(total, x.type)


def _bits(build: Builder, x: SSAValue) -> SSAValue:
    return build.cast("bitcast", x, IntegerType(bit_width(x.type)))


def _float_abs(build: Builder, x: SSAValue) -> SSAValue:
    bits = _bits(build, x)
    magnitude = build.binary("and", bits, build.constant((1 << bit_width(x.type) - 1) - 1, bits.type))
    return build.cast("bitcast", magnitude, x.type)


def _copy_sign(build: Builder, x: SSAValue, y: SSAValue) -> SSAValue:
    sign = build.binary("and", _bits(build, y), _sign_bit(build, y))
    return build.cast("bitcast", build.binary("or", _bits(build, _float_abs(build, x)), sign), x.type)


def _sign_bit(build: Builder, x: SSAValue) -> SSAValue:
    return build.constant(1 << bit_width(x.type) - 1, IntegerType(bit_width(x.type)))


def _flip_sign(build: Builder, x: SSAValue) -> SSAValue:
    return build.cast("bitcast", build.binary("xor", _bits(build, x), _sign_bit(build, x)), x.type)


def rewrite_negation(op: FNegOp) -> None:
    """libNVVM negates halves by subtracting, which loses a NaN's bits."""
    if bit_width(scalar_of(op.result.type)) == 16:
        build = Builder.ahead_of(op)
        replace(op, [by_lanes(build, op.result.type, (op.value,), partial(_flip_sign, build))])


def _float_extreme(build: Builder, x: SSAValue, y: SSAValue, *, name: str) -> SSAValue:
    """These put -0 below +0. The `num` forms skip a NaN, and the others spread it."""
    least = name.startswith("min")
    x_wins = build.fcmp("olt" if least else "ogt", x, y)
    zero = build.binary("or" if least else "and", _bits(build, x), _bits(build, y))
    ordered = build.select(
        build.fcmp("oeq", x, y), build.cast("bitcast", zero, x.type), build.select(x_wins, x, y)
    )
    nan = y if name.endswith("num") else x
    return build.select(build.fcmp("uno", nan, nan), x, ordered)


def _saturating_cast(build: Builder, x: SSAValue, *, signed: bool, type_: Attribute) -> SSAValue:
    if x.type != f64:
        x = build.cast("fpext", x, f32)
    layout, largest_exponent = ("<d", 1023) if x.type == f64 else ("<f", 127)
    magnitude = bit_width(type_) - signed
    bound = 2.0**magnitude if magnitude <= largest_exponent else math.inf

    def number(value: float) -> SSAValue:
        return build.float_bits(int.from_bytes(struct.pack(layout, value), "little"), x.type)

    result = build.cast("fptosi" if signed else "fptoui", x, type_)
    for predicate, edge, value in (
        ("ole", -bound if signed else 0.0, -(1 << magnitude) if signed else 0),
        ("oge", bound, (1 << magnitude) - 1),
        ("uno", 0.0, 0),
    ):
        result = build.select(build.fcmp(predicate, x, number(edge)), build.constant(value, type_), result)
    return result
