"""Bit operations, and integer arithmetic that the dialect has no op for."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from xdsl.dialects.builtin import i1, i32
from xdsl.ir import SSAValue

from ..checker.intrinsic_api import Call, Undefined
from ..dialects import mir
from ..dialects.llvm.types import bit_width
from ..lowering.intrinsic_api import Emit
from .row import Row


def _bits(call: Call, value: int) -> str:
    return f"{value % (1 << call.width):0{call.width}b}"


def _lower_count(name: str, zero_is_poison: bool | None, call: Emit, value: SSAValue) -> SSAValue:
    flag = [] if zero_is_poison is None else [call.build.constant(zero_is_poison, i1)]
    return call.build.resize(call.build.intrinsic(f"llvm.{name}", [value, *flag], value.type), i32)


def _count_zeros(strip: Callable[[str, str], str], nonzero: bool, call: Call, value: int) -> int:
    if nonzero and not value:
        raise Undefined(f"`{call.name}` of zero")
    return call.width - len(strip(_bits(call, value), "0"))


def _count_ones(call: Call, value: int) -> int:
    return _bits(call, value).count("1")


def _lower_reverse(name: str, call: Emit, value: SSAValue) -> SSAValue:
    is_one_byte = name == "bswap" and bit_width(value.type) == 8
    return value if is_one_byte else call.build.intrinsic(f"llvm.{name}", [value], value.type)


def _reverse(step: int, call: Call, value: int) -> int:
    bits = _bits(call, value)
    return int("".join(bits[start : start + step] for start in reversed(range(0, call.width, step))), 2)


def _lower_rotate(name: str, call: Emit, value: SSAValue, amount: SSAValue) -> SSAValue:
    build = call.build
    # A funnel shift reduces its amount, but PTX's 64-bit expansion of it has not always done so.
    amount = build.binary(
        "and", build.resize(amount, value.type), build.constant(bit_width(value.type) - 1, value.type)
    )
    return build.intrinsic(f"llvm.{name}", [value, value, amount], value.type)


def _rotate(direction: int, call: Call, value: int, amount: int) -> int:
    bits, cut = _bits(call, value), direction * amount % call.width
    return int(bits[cut:] + bits[:cut], 2)


def _lower_saturating(opcode: str, call: Emit, lhs: SSAValue, rhs: SSAValue) -> SSAValue:
    sign = "s" if mir.is_signed(call.argument_types[0]) else "u"
    return call.build.intrinsic(f"llvm.{sign}{opcode}.sat", [lhs, rhs], lhs.type)


def _saturating(sign: int, call: Call, lhs: int, rhs: int) -> int:
    values = mir.value_range(call.argument_types[0])
    return min(max(lhs + sign * rhs, values.start), values.stop - 1)


def _lower_exact_div(call: Emit, lhs: SSAValue, rhs: SSAValue) -> SSAValue:
    return call.quotient(lhs, rhs, mir.is_signed(call.argument_types[0]), "exact")


def _exact_div(call: Call, lhs: int, rhs: int) -> int:
    if not rhs or lhs % rhs or lhs // rhs not in mir.value_range(call.argument_types[0]):
        raise Undefined(f"`exact_div`: {lhs} / {rhs} is not exact, or overflows")
    return lhs // rhs


ROWS = [
    Row("ctpop", partial(_lower_count, "ctpop", None), _count_ones),
    *(
        Row(
            name + "_nonzero" * nonzero,
            partial(_lower_count, name, nonzero),
            partial(_count_zeros, strip, nonzero),
        )
        for name, strip in (("ctlz", str.lstrip), ("cttz", str.rstrip))
        for nonzero in (False, True)
    ),
    Row("bswap", partial(_lower_reverse, "bswap"), partial(_reverse, 8)),
    Row("bitreverse", partial(_lower_reverse, "bitreverse"), partial(_reverse, 1)),
    Row("rotate_left", partial(_lower_rotate, "fshl"), partial(_rotate, 1)),
    Row("rotate_right", partial(_lower_rotate, "fshr"), partial(_rotate, -1)),
    Row("saturating_add", partial(_lower_saturating, "add"), partial(_saturating, 1)),
    Row("saturating_sub", partial(_lower_saturating, "sub"), partial(_saturating, -1)),
    Row("exact_div", _lower_exact_div, _exact_div),
]
