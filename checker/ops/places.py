"""Stack slots, statics, projections, wide pointers and references."""

from __future__ import annotations

from collections.abc import Callable

from xdsl.ir import SSAValue

from ...dialects import mir
from .. import memory, shared_memory
from ..allocation import Allocation
from ..code import Preparation, Registers, Step, step
from ..faults import NotModelled, Undefined
from ..indeterminate import UNDEF
from ..threads import Thread
from ..values import Pointer
from .arithmetic import binary, unary

_LARGEST_SLOT = 1 << 30


def _allocator(code: Preparation, slot: SSAValue, op: mir.MirOp) -> Callable[[Thread], Pointer]:
    layout, place = code.types.layouts.of(mir.pointee_of(slot)), code.program.world.place
    size, align, site = layout.size, layout.align, code.site(op)
    name = f"the stack slot `{slot.name_hint}`" if slot.name_hint else "a stack slot"

    def allocate(thread: Thread) -> Pointer:
        if size > _LARGEST_SLOT:
            raise NotModelled(f"stack overflow: {name} has {size} bytes")
        allocation = Allocation(
            name, "local", place(size, align), size, align=align, owner=thread.identity, site=site
        )
        return Pointer(allocation.address, allocation)

    return allocate


@step(mir.AllocaOp)
def alloca(code: Preparation, op: mir.AllocaOp) -> Step | None:
    allocate, result = _allocator(code, op.result, op), code.register(op.result)
    if any(isinstance(use.operation, mir.StorageLiveOp) for use in op.result.uses):
        address = code.program.world.place(0, code.types.layouts.of(op.slot_type).align)
        unborn = Allocation("a stack slot", "local", address, 0, site=code.site(op))
        unborn.end(None)
        return code.preset(op.result, Pointer(address, unborn))

    def run(r: Registers) -> None:
        r[result] = allocate(r[0].thread)

    return run


@step(mir.StorageLiveOp, mir.StorageDeadOp)
def storage(code: Preparation, op: mir.StorageLiveOp | mir.StorageDeadOp) -> Step:
    here, slot = code.locator(op), code.register(op.slot)
    allocate = _allocator(code, op.slot, op) if isinstance(op, mir.StorageLiveOp) else None

    def run(r: Registers) -> None:
        thread, old = here(r), r[slot].allocation
        if old.live:
            old.end(thread.site)
        if allocate:
            r[slot] = allocate(thread)

    return run


@step(mir.AddressOfOp)
def address_of(code: Preparation, op: mir.AddressOfOp) -> Step | None:
    variable, result = code.program.shared_variable(op.symbol), code.register(op.result)
    if variable is None:
        allocation = code.program.allocation(op.symbol)
        return code.preset(op.result, Pointer(allocation.address, allocation))

    def run(r: Registers) -> None:
        r[result] = shared_memory.instance(r[0].thread.block, variable)

    return run


@step(mir.FieldOp)
def field(code: Preparation, op: mir.FieldOp) -> Step:
    whole, (base, result) = code.types.pointee(mir.pointee_of(op.base)), code.registers(op)
    offset = code.types.layouts.field(whole.type, op.index.data, op.number("variant")).offset
    wide = whole.is_wide

    def same(r: Registers) -> None:
        r[result] = r[base]

    def sized(r: Registers) -> None:
        r[result] = memory.offset_in_bounds(
            r[0].thread, r[base][0] if wide else r[base], offset, "projection"
        )

    def tail(r: Registers) -> None:
        pointer, metadata = r[base]
        moved = memory.offset_in_bounds(r[0].thread, pointer, whole.tail_offset(metadata), "projection")
        r[result] = moved, metadata

    return tail if code.types.layouts.is_wide(op.result.type) else sized if offset or wide else same


@step(mir.IndexOp)
def index(code: Preparation, op: mir.IndexOp) -> Step:
    sequence, (base, position, result) = mir.pointee_of(op.base), code.registers(op)
    fixed = sequence.length if isinstance(sequence, mir.ArrayType) else None
    stride = code.types.layouts.of(mir.element_of(sequence)).size

    def run(r: Registers) -> None:
        pointer, length = r[base] if fixed is None else (r[base], fixed)
        if r[position] > length:
            raise Undefined(f"out-of-bounds index: the length is {length} but the index is {r[position]}")
        r[result] = memory.offset_in_bounds(r[0].thread, pointer, r[position] * stride, "projection")

    return run


@step(mir.OffsetOp)
def offset(code: Preparation, op: mir.OffsetOp) -> Step:
    stride, (base, count, result) = code.types.layouts.of(mir.pointee_of(op.base)).size, code.registers(op)
    if op.flag("wrapping"):
        return binary(code, op, lambda pointer, count: pointer.plus(count * stride))

    def run(r: Registers) -> None:
        r[result] = memory.offset_in_bounds(r[0].thread, r[base], r[count] * stride)

    return run


@step(mir.WidePtrOp)
def wide_ptr(code: Preparation, op: mir.WidePtrOp) -> Step:
    return binary(code, op, lambda data, metadata: (data, metadata))


@step(mir.MetadataOp)
def metadata(code: Preparation, op: mir.MetadataOp) -> Step:
    return unary(code, op, lambda pointer: pointer[1])


@step(mir.SizeOfValOp, mir.AlignOfValOp)
def measure(code: Preparation, op: mir.SizeOfValOp | mir.AlignOfValOp) -> Step:
    pointee, which = code.types.pointee(mir.pointee_of(op.source)), isinstance(op, mir.AlignOfValOp)
    return unary(code, op, lambda pointer: pointee.measure(pointer[1] if pointee.is_wide else None)[which])


@step(mir.BorrowOp, mir.RetagOp)
def retag(code: Preparation, op: mir.BorrowOp | mir.RetagOp) -> Step:
    fresh = code.types.retag(op.result.type)
    if fresh is None:
        return unary(code, op, lambda value: value)
    here, (source, result), protect = code.locator(op), code.registers(op), op.flag("protect")

    def run(r: Registers) -> None:
        value = r[source]
        r[result] = value if value is UNDEF else fresh(here(r), value, protect)

    return run
