"""What each `atomicrmw` stores, as ordinary arithmetic."""

from __future__ import annotations

from xdsl.ir import SSAValue

from .builder import Builder

_CHOICES = {"max": "sgt", "min": "slt", "umax": "ugt", "umin": "ult"}
_INTRINSICS = {"fmax": "maxnum", "fmin": "minnum", "fmaximum": "maximum", "fminimum": "minimum"}


def updated(build: Builder, operation: str, old: SSAValue, value: SSAValue) -> SSAValue:
    type_ = old.type
    if operation == "xchg":
        return value
    if operation in _CHOICES:
        return build.select(build.icmp(_CHOICES[operation], old, value), old, value)
    if operation in _INTRINSICS:
        return build.intrinsic(f"llvm.{_INTRINSICS[operation]}", (old, value), type_)
    if operation == "nand":
        return build.binary("xor", build.binary("and", old, value), build.constant(-1, type_))
    if operation == "uinc_wrap":
        following = build.binary("add", old, build.constant(1, type_))
        return build.select(build.icmp("uge", old, value), build.constant(0, type_), following)
    if operation == "udec_wrap":
        # Zero wraps to the largest number, so one comparison catches it too.
        previous = build.binary("sub", old, build.constant(1, type_))
        return build.select(build.icmp("uge", previous, value), value, previous)
    if operation in ("usub_cond", "usub_sat"):
        otherwise = old if operation == "usub_cond" else build.constant(0, type_)
        return build.select(build.icmp("uge", old, value), build.binary("sub", old, value), otherwise)
    return build.binary(operation, old, value)
