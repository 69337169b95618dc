"""Places and pointers. References and their tags are erased: only the checker obeys them."""

from __future__ import annotations

from xdsl.dialects.builtin import i8, i64
from xdsl.ir import Attribute, SSAValue

from ...dialects import mir
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.types import ArrayType, ptr
from ..emitter import Emitter, lowers
from ..representation import Held
from ..statics import address_space
from .aggregates import is_impossible

_VTABLE_SIZE, _VTABLE_ALIGN = 8, 16


@lowers(mir.AllocaOp)
def alloca(emitter: Emitter, op: mir.AllocaOp) -> SSAValue:
    layout = emitter.layouts.of(op.slot_type)
    if not layout.size:
        return emitter.build.cast("inttoptr", emitter.build.constant(layout.align, i64), ptr)
    return emitter.scratch(layout.size, layout.align)


@lowers(mir.StorageLiveOp, mir.StorageDeadOp)
def storage(emitter: Emitter, op: mir.StorageLiveOp | mir.StorageDeadOp) -> None:
    if emitter.layouts.of(mir.pointee_of(op.slot)).size:
        emitter.build.lifetime(emitter.scalar(op.slot), start=isinstance(op, mir.StorageLiveOp))


@lowers(mir.AddressOfOp)
def address_of(emitter: Emitter, op: mir.AddressOfOp) -> SSAValue:
    address = emitter.build.address_of(emitter.unit.symbol(op.symbol), address_space(emitter.unit, op.symbol))
    return emitter.build.cast("addrspacecast", address, ptr)


@lowers(mir.BorrowOp, mir.RetagOp)
def erase(emitter: Emitter, op: mir.BorrowOp | mir.RetagOp) -> Held:
    return emitter.held[op.source]


@lowers(mir.FieldOp)
def field(emitter: Emitter, op: mir.FieldOp) -> Held:
    address, *metadata = emitter.held[op.base]
    owner, variant = mir.pointee_of(op.base), op.number("variant")
    if is_impossible(emitter.layouts.of(owner), variant):
        return (address,)
    found = emitter.layouts.field(owner, op.index.data, variant)
    carried = emitter.layouts.metadata(found.type)
    if carried != mir.VTABLE:
        return (emitter.at(address, found.offset), *(metadata if carried else ()))
    offset, _, _ = _tail(emitter, emitter.layouts.of(owner), metadata[0])
    return emitter.build.gep(address, [offset], inbounds=True), metadata[0]


def _stride(emitter: Emitter, element: Attribute) -> Attribute:
    return ArrayType.of(emitter.layouts.of(element).size, i8)


@lowers(mir.IndexOp)
def index(emitter: Emitter, op: mir.IndexOp) -> SSAValue:
    stride = _stride(emitter, mir.pointee_of(op.result))
    return emitter.build.gep(
        emitter.scalar(op.base), [emitter.scalar(op.index)], stride, inbounds=True, nuw=True
    )


@lowers(mir.OffsetOp)
def offset(emitter: Emitter, op: mir.OffsetOp) -> SSAValue:
    stays_inside = not op.flag("wrapping")
    return emitter.build.gep(
        emitter.scalar(op.base),
        [emitter.scalar(op.count)],
        _stride(emitter, mir.pointee_of(op.base)),
        inbounds=stays_inside,
        nuw=stays_inside and not mir.is_signed(op.count.type),
    )


@lowers(mir.WidePtrOp)
def wide_ptr(emitter: Emitter, op: mir.WidePtrOp) -> Held:
    return emitter.scalar(op.data), emitter.scalar(op.metadata)


@lowers(mir.MetadataOp)
def metadata(emitter: Emitter, op: mir.MetadataOp) -> SSAValue:
    return emitter.held[op.source][1]


@lowers(mir.SizeOfValOp, mir.AlignOfValOp)
def measure(emitter: Emitter, op: mir.SizeOfValOp | mir.AlignOfValOp) -> SSAValue:
    size, align = _size_and_align(emitter, mir.pointee_of(op.source), emitter.held[op.source][-1])
    return size if isinstance(op, mir.SizeOfValOp) else align


def _size_and_align(emitter: Emitter, type_: Attribute, metadata: SSAValue) -> tuple[SSAValue, SSAValue]:
    build, layout = emitter.build, emitter.layouts.of(type_)
    if isinstance(type_, mir.DynType):
        size, align = (
            build.load(emitter.at(metadata, entry), i64, 8) for entry in (_VTABLE_SIZE, _VTABLE_ALIGN)
        )
        return size, align
    align = build.constant(layout.align, i64)
    if layout.metadata is None:
        return build.constant(layout.size, i64), align
    if isinstance(type_, mir.SliceType | mir.StrType):
        stride = build.constant(emitter.layouts.of(mir.element_of(type_)).size, i64)
        return build.binary("mul", metadata, stride, "nuw", "nsw"), align
    start, tail_size, tail_align = _tail(emitter, layout, metadata)
    align = build.select(build.icmp("ugt", tail_align, align), tail_align, align)
    return _round_up(build, build.binary("add", start, tail_size), align), align


def _tail(emitter: Emitter, layout: mir.Layout, metadata: SSAValue) -> tuple[SSAValue, SSAValue, SSAValue]:
    """The offset, size and alignment of an unsized struct's last field."""
    build, tail = emitter.build, layout.fields[-1]
    size, align = _size_and_align(emitter, tail.type, metadata)
    if layout.shape and layout.shape.packed:
        cap = build.constant(layout.shape.packed, i64)
        align = build.select(build.icmp("ult", align, cap), align, cap)
    return _round_up(build, build.constant(tail.offset, i64), align), size, align


def _round_up(build: Builder, size: SSAValue, align: SSAValue) -> SSAValue:
    slack = build.binary("sub", align, build.constant(1, i64))
    return build.binary(
        "and", build.binary("add", size, slack), build.binary("sub", build.constant(0, i64), align)
    )
