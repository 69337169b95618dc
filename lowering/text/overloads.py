"""The full names of overloaded intrinsics. LLVM works them out by itself, but libNVVM does not."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects.builtin import bf16
from xdsl.ir import Attribute

from ...dialects.llvm.types import PointerType, bit_width, is_integer, vector_parts

_RESULT = -1
_BY_FIRST_ARGUMENT = """
    abs smin smax umin umax ctpop ctlz cttz bswap bitreverse fshl fshr expect
    sadd.sat uadd.sat ssub.sat usub.sat sadd.with.overflow uadd.with.overflow ssub.with.overflow
    usub.with.overflow smul.with.overflow umul.with.overflow is.constant is.fpclass canonicalize
    fabs sqrt floor ceil trunc round roundeven rint nearbyint copysign fma fmuladd
    minnum maxnum minimum maximum minimumnum maximumnum sin cos tan exp exp2 log log2 log10 pow
    stackrestore
"""
_OVERLOADED_ON: dict[str, tuple[int, ...]] = {
    **dict.fromkeys(_BY_FIRST_ARGUMENT.split(), (0,)),
    **dict.fromkeys(("fptosi.sat", "fptoui.sat", "scmp", "ucmp"), (_RESULT, 0)),
    **dict.fromkeys(("powi", "ldexp", "ptrmask"), (0, 1)),
    **dict.fromkeys(("memcpy", "memmove"), (0, 1, 2)),
    **dict.fromkeys(("lifetime.start", "lifetime.end"), (-2,)),
    "memset": (0, 2),
    "stacksave": (_RESULT,),
}


def full_name(name: str, inputs: Sequence[Attribute], result: Attribute | None, typed: bool) -> str:
    """`llvm.ctpop.i32` for `llvm.ctpop`. A name that is not in the table is taken to be complete."""
    types = [*inputs, result]
    places = _OVERLOADED_ON.get(name.removeprefix("llvm."), ())
    if not all(-len(types) <= place < len(inputs) for place in places):
        return name
    return ".".join([name, *(_suffix(types[place], typed) for place in places)])


def _suffix(type_: Attribute | None, typed: bool) -> str:
    if isinstance(type_, PointerType):
        return f"p{type_.address_space}{'i8' if typed else ''}"
    if type_ is not None and (parts := vector_parts(type_)):
        return f"v{parts[0]}{_suffix(parts[1], typed)}"
    if type_ is None or not bit_width(type_):
        return "unknown"
    return f"{'i' if is_integer(type_) else 'bf' if type_ == bf16 else 'f'}{bit_width(type_)}"
