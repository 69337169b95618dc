"""Division and conversion, which go to support routines at the widths that NVPTX lacks."""

from __future__ import annotations

from xdsl.dialects.builtin import f32, f64
from xdsl.ir import Attribute, SSAValue

from ..dialects import mir
from ..dialects.llvm.builder import Builder
from ..dialects.llvm.types import bit_width
from .emitter import Emitter
from .representation import scalar_type
from .target import Target


def resize_float(build: Builder, value: SSAValue, type_: Attribute) -> SSAValue:
    return build.cast("fpext" if bit_width(type_) > bit_width(value.type) else "fptrunc", value, type_)


def _sign(build: Builder, value: SSAValue) -> SSAValue:
    """All ones if `value` is negative."""
    return build.binary("ashr", value, build.constant(bit_width(value.type) - 1, value.type))


def _with_sign(build: Builder, value: SSAValue, sign: SSAValue) -> SSAValue:
    return build.binary("sub", build.binary("xor", value, sign), sign)


def quotient(emitter: Emitter, lhs: SSAValue, rhs: SSAValue, signed: bool, *flags: str) -> SSAValue:
    build = emitter.build
    if bit_width(lhs.type) <= 64:
        return build.binary("sdiv" if signed else "udiv", lhs, rhs, *flags)
    if not signed:
        return emitter.call_support("divide_u128", [lhs, rhs])
    left, right = _sign(build, lhs), _sign(build, rhs)
    magnitude = emitter.call_support(
        "divide_u128", [_with_sign(build, lhs, left), _with_sign(build, rhs, right)]
    )
    return _with_sign(build, magnitude, build.binary("xor", left, right))


def remainder(emitter: Emitter, lhs: SSAValue, rhs: SSAValue, signed: bool) -> SSAValue:
    build = emitter.build
    if lhs.type == f32 and emitter.unit.target is not Target.CPU:
        # `legalize-math` sends it to libdevice, which needs no division of 64 bits.
        return build.binary("frem", lhs, rhs)
    if mir.is_float(lhs.type):
        # A remainder is exact, so it loses nothing on the way through f64.
        wide = [resize_float(build, value, f64) for value in (lhs, rhs)]
        return resize_float(build, emitter.call_support("remainder_f64", wide), lhs.type)
    if bit_width(lhs.type) <= 64:
        return build.binary("srem" if signed else "urem", lhs, rhs)
    return build.binary("sub", lhs, build.binary("mul", quotient(emitter, lhs, rhs, signed), rhs))


def int_to_float(emitter: Emitter, value: SSAValue, signed: bool, type_: Attribute) -> SSAValue:
    build = emitter.build
    if bit_width(value.type) <= 64:
        return build.cast("sitofp" if signed else "uitofp", value, type_)
    # f32 holds exactly every integer that is finite in f16, so the way through it rounds once.
    routine = "u128_to_f64" if type_ == f64 else "u128_to_f32"
    if not signed:
        return resize_float(build, emitter.call_support(routine, [value]), type_)
    magnitude = emitter.call_support(routine, [_with_sign(build, value, _sign(build, value))])
    negative = build.icmp("slt", value, build.constant(0, value.type))
    return resize_float(build, build.select(negative, build.fneg(magnitude), magnitude), type_)


def float_to_int(emitter: Emitter, value: SSAValue, integer: Attribute) -> SSAValue:
    """Clamped, to the `mir` type `integer`."""
    build, type_, signed = emitter.build, scalar_type(integer), mir.is_signed(integer)
    if bit_width(type_) <= 64:
        wide_enough = resize_float(build, value, f32) if bit_width(value.type) < 32 else value
        return build.intrinsic("llvm.fptosi.sat" if signed else "llvm.fptoui.sat", [wide_enough], type_)
    value = resize_float(build, value, f64)
    if not signed:
        return emitter.call_support("f64_to_u128", [value])
    negative = build.fcmp("olt", value, build.float_bits(0, f64))
    magnitude = emitter.call_support("f64_to_u128", [build.select(negative, build.fneg(value), value)])
    limit = build.select(negative, build.constant(1 << 127, type_), build.constant((1 << 127) - 1, type_))
    clamped = build.select(build.icmp("ult", magnitude, limit), magnitude, limit)
    return _with_sign(build, clamped, build.cast("sext", negative, type_))
