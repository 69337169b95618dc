"""Bulk memory operations and pointer arithmetic. Counts are in elements, and operands in Rust's order."""

from __future__ import annotations

from functools import partial

from xdsl.dialects.builtin import i32, i64
from xdsl.ir import Attribute, SSAValue

from ..checker.intrinsic_api import Call, Pointer, Undefined
from ..dialects import mir
from ..lowering.intrinsic_api import Emit
from .row import Row


def _element(call: Emit | Call) -> Attribute:
    pointer = call.argument_types[0]
    assert isinstance(pointer, mir.PointerType)
    return pointer.pointee


def _byte_count(call: Emit, count: SSAValue) -> SSAValue:
    return call.build.binary(
        "mul", count, call.build.constant(call.layouts.of(_element(call)).size, i64), "nuw"
    )


def _lower_copy(may_overlap: bool, call: Emit, source: SSAValue, target: SSAValue, count: SSAValue) -> None:
    align = call.layouts.of(_element(call)).align
    call.build.memcpy(target, source, _byte_count(call, count), align, align, may_overlap=may_overlap)


def _copy(may_overlap: bool, call: Call, source: Pointer, target: Pointer, count: int) -> None:
    element = _element(call)
    call.copy(target, source, count * call.size_of(element), call.align_of(element), may_overlap=may_overlap)


def _lower_write_bytes(call: Emit, target: SSAValue, byte: SSAValue, count: SSAValue) -> None:
    call.build.memset(target, byte, _byte_count(call, count), call.layouts.of(_element(call)).align)


def _write_bytes(call: Call, target: Pointer, byte: int, count: int) -> None:
    call.fill(target, byte, count * call.size_of(_element(call)), call.align_of(_element(call)))


def _lower_compare(call: Emit, lhs: SSAValue, rhs: SSAValue, size: SSAValue) -> SSAValue:
    return call.call_support("compare_bytes", [lhs, rhs, size])


def _compare(call: Call, lhs: Pointer, rhs: Pointer, size: int) -> int:
    return next((a - b for a, b in zip(call.read(lhs, size), call.read(rhs, size), strict=True) if a != b), 0)


def _lower_raw_eq(call: Emit, lhs: SSAValue, rhs: SSAValue) -> SSAValue:
    build, layout = call.build, call.layouts.of(_element(call))
    word = min(layout.align, 8)
    if not 0 < layout.size <= 16 * word:
        order = _lower_compare(call, lhs, rhs, build.constant(layout.size, i64))
        return build.icmp("eq", order, build.constant(0, i32))
    type_ = call.llvm_type(mir.UNSIGNED[8 * word])
    difference = zero = build.constant(0, type_)
    for offset in range(0, layout.size, word):
        left, right = (
            build.load(build.gep(side, [offset], inbounds=True), type_, word) for side in (lhs, rhs)
        )
        difference = build.binary("or", difference, build.binary("xor", left, right))
    return build.icmp("eq", difference, zero)


def _raw_eq(call: Call, lhs: Pointer, rhs: Pointer) -> bool:
    return _compare(call, lhs, rhs, call.size_of(_element(call))) == 0


def _lower_distance(signed: bool, call: Emit, pointer: SSAValue, origin: SSAValue) -> SSAValue:
    build = call.build
    end, start = (build.cast("ptrtoint", value, i64) for value in (pointer, origin))
    distance = build.binary("sub", end, start, *([] if signed else ["nuw"]))
    size = build.constant(call.layouts.of(_element(call)).size or 1, i64)
    return call.quotient(distance, size, signed, "exact")


def _distance(signed: bool, call: Call, pointer: Pointer, origin: Pointer) -> int:
    distance, size = pointer.address - origin.address, call.size_of(_element(call))
    if distance:
        if pointer.allocation is not origin.allocation and not (pointer.wildcard or origin.wildcard):
            raise Undefined(f"`{call.name}` of pointers into different allocations")
        call.offset(origin, distance)
    if distance < 0 and not signed:
        raise Undefined(f"`{call.name}` of a pointer that lies before its origin")
    if not size or distance % size:
        raise Undefined(f"`{call.name}`: {distance} bytes are not a whole number of {size}-byte elements")
    return distance // size


def _lower_mask(call: Emit, pointer: SSAValue, mask: SSAValue) -> SSAValue:
    build = call.build
    address = build.cast("ptrtoint", pointer, i64)
    return build.gep(pointer, [build.binary("sub", build.binary("and", address, mask), address)])


def _mask(call: Call, pointer: Pointer, mask: int) -> Pointer:
    return pointer.at(pointer.address & mask)


ROWS = [
    Row("copy", partial(_lower_copy, True), partial(_copy, True)),
    Row("copy_nonoverlapping", partial(_lower_copy, False), partial(_copy, False)),
    Row("write_bytes", _lower_write_bytes, _write_bytes),
    Row("compare_bytes", _lower_compare, _compare),
    Row("raw_eq", _lower_raw_eq, _raw_eq),
    Row("ptr_offset_from", partial(_lower_distance, True), partial(_distance, True)),
    Row("ptr_offset_from_unsigned", partial(_lower_distance, False), partial(_distance, False)),
    Row("ptr_mask", _lower_mask, _mask),
]
