"""Places: stack slots, projections, wide pointers and references. None of these touches the pointee's bytes."""

from __future__ import annotations

from typing import ClassVar, Self

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import irdl_op_definition, operand_def, opt_prop_def, prop_def, result_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from ..effects import PARTIAL, PURE, Declares, Effects, Group
from .attributes import NumberAttr
from .base import (
    ANY,
    MirOp,
    Pointer,
    SlotOp,
    expect_thin,
    expect_type,
    kind,
    partial_with_pointers,
    pointee_of,
    pointer_type,
    pure_with_pointers,
    same,
)
from .casts import RAW_POINTER
from .layouts import Layouts
from .types import ISIZE, U8, USIZE, ArrayType, PtrType, RefType, SliceType, StrType


def projected(base: SSAValue, pointee: Attribute) -> PtrType:
    """The type of a place inside the one that `base` points to."""
    return PtrType(pointee, pointer_type(base).mutable, pointer_type(base).space)


def element_of(sequence: Attribute) -> Attribute:
    if isinstance(sequence, ArrayType | SliceType):
        return sequence.element
    if isinstance(sequence, StrType):
        return U8
    raise VerifyException(f"expected a pointer to an array, a slice or a str, got one to {sequence}")


def _expect_wide(layouts: Layouts, pointer: SSAValue) -> Attribute:
    metadata = layouts.metadata(pointee_of(pointer))
    if metadata is None:
        raise VerifyException(f"expected a wide pointer, got {pointer.type}")
    return metadata


@irdl_op_definition
class AllocaOp(SlotOp):
    """An uninitialised stack slot, as a `!mir.ptr<mut T>`. It stands in the entry block.

    It lives until the function returns, unless `mir.storage_live` names it: then it starts dead.

    %slot = mir.alloca !mir.array<f32, 8>
    """

    name = "mir.alloca"
    result = result_def(RAW_POINTER)
    traits = traits_def(Declares(Effects(fresh=True, uniform=Group.THREAD)))

    @property
    def slot_type(self) -> Attribute:
        return pointee_of(self.result)

    def verify_(self) -> None:
        expect_type("a result", PtrType(self.slot_type, True), self.result.type)
        if (region := self.parent_region()) and self.parent is not region.first_block:
            raise VerifyException("expected to be in the entry block")

    def verify_layouts(self, layouts: Layouts) -> None:
        layouts.sized(self.slot_type)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        return cls.create(
            result_types=[PtrType(parser.parse_type(), True)], attributes=parser.parse_optional_attr_dict()
        )

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_attribute(self.slot_type)
        printer.print_op_attributes(self.attributes)


class _StorageMarker(MirOp):
    slot = operand_def(RAW_POINTER)
    traits = traits_def(Declares(Effects(writes=(0,))))
    assembly_format = "$slot attr-dict `:` type($slot)"

    def verify_(self) -> None:
        if not isinstance(self.slot.owner, AllocaOp):
            raise VerifyException("expected the result of a mir.alloca")


@irdl_op_definition
class StorageLiveOp(_StorageMarker):
    """Gives a slot new, uninitialised storage. Pointers derived from it before now dangle.

    mir.storage_live %slot : !mir.ptr<mut f32>
    """

    name = "mir.storage_live"


@irdl_op_definition
class StorageDeadOp(_StorageMarker):
    """Ends a slot's storage, if it has any. Using it afterwards is UB.

    mir.storage_dead %slot : !mir.ptr<mut f32>
    """

    name = "mir.storage_dead"


@irdl_op_definition
class FieldOp(MirOp):
    """The place of a field, or of an array's element. UB if that leaves the allocation.

    %payload = mir.field variant 1 %place[0] : !mir.ptr<!mir.adt<@Maybe>> -> !mir.ptr<f32>
    """

    name = "mir.field"
    base = operand_def(Pointer())
    index = prop_def(NumberAttr)
    variant = opt_prop_def(NumberAttr)
    result = result_def()
    traits = traits_def(Declares(partial_with_pointers))
    assembly_format = (
        "(`variant` $variant^)? $base `[` $index `]` attr-dict `:` type($base) `->` type($result)"
    )

    def verify_layouts(self, layouts: Layouts) -> None:
        field = layouts.field(pointee_of(self.base), self.index.data, self.number("variant"))
        expect_type("a result", projected(self.base, field.type), self.result.type)


@irdl_op_definition
class IndexOp(MirOp):
    """The place of an element of an array or slice. It checks no bounds: an index past the length is UB.

    %element = mir.index %x[%i] : !mir.ref<!mir.slice<f32>> -> !mir.ptr<f32>
    """

    name = "mir.index"
    base = operand_def(Pointer())
    index = operand_def(USIZE)
    result = result_def()
    traits = traits_def(Declares(partial_with_pointers))
    assembly_format = "$base `[` $index `]` attr-dict `:` type($base) `->` type($result)"

    def verify_(self) -> None:
        expect_type("a result", projected(self.base, element_of(pointee_of(self.base))), self.result.type)


def _of_offset(op: OffsetOp) -> Effects:
    """Speculatable if it is `wrapping`. It sees the storage of a slot."""
    return pure_with_pointers(op) if op.flag("wrapping") else partial_with_pointers(op)


@irdl_op_definition
class OffsetOp(MirOp):
    """Moves a raw pointer by whole elements. UB if it leaves its allocation, unless it is `wrapping`.

    %next = mir.offset %p, %count : !mir.ptr<f32>, ui64
    """

    name = "mir.offset"
    T: ClassVar = same(RAW_POINTER)
    base = operand_def(T)
    count = operand_def(kind("si64 or ui64", lambda type_: type_ in (USIZE, ISIZE)))
    wrapping = opt_prop_def(UnitAttr)
    result = result_def(T)
    traits = traits_def(Declares(_of_offset))
    assembly_format = "(`wrapping` $wrapping^)? $base `,` $count attr-dict `:` type($base) `,` type($count)"

    def verify_layouts(self, layouts: Layouts) -> None:
        expect_thin(layouts, self.base.type)


@irdl_op_definition
class WidePtrOp(MirOp):
    """A wide raw pointer, from a thin one and a `ui64` length or a `!mir.ptr<!mir.tuple<>>` vtable. Never UB.

    %slice = mir.wide_ptr %data, %length : !mir.ptr<f32>, ui64 -> !mir.ptr<!mir.slice<f32>>
    """

    name = "mir.wide_ptr"
    data = operand_def(Pointer())
    metadata = operand_def()
    result = result_def(RAW_POINTER)
    traits = traits_def(Declares(pure_with_pointers))
    assembly_format = "$data `,` $metadata attr-dict `:` type($data) `,` type($metadata) `->` type($result)"

    def verify_layouts(self, layouts: Layouts) -> None:
        expect_thin(layouts, self.data.type)
        expect_type("metadata", _expect_wide(layouts, self.result), self.metadata.type)


@irdl_op_definition
class MetadataOp(MirOp):
    """A wide pointer's length or vtable. Never UB.

    %length = mir.metadata %x : !mir.ref<!mir.slice<f32>> -> ui64
    """

    name = "mir.metadata"
    source = operand_def(Pointer())
    result = result_def()
    traits = traits_def(Declares(PURE))
    assembly_format = "$source attr-dict `:` type($source) `->` type($result)"

    def verify_layouts(self, layouts: Layouts) -> None:
        expect_type("a result", _expect_wide(layouts, self.source), self.result.type)


class _Measure(MirOp):
    source = operand_def(Pointer())
    result = result_def(USIZE)
    traits = traits_def(Declares(PARTIAL))
    assembly_format = "$source attr-dict `:` type($source)"


@irdl_op_definition
class SizeOfValOp(_Measure):
    """The size in bytes of the pointee, which may be unsized. UB if the metadata is invalid.

    %size = mir.size_of_val %x : !mir.ref<!mir.slice<f32>>
    """

    name = "mir.size_of_val"


@irdl_op_definition
class AlignOfValOp(_Measure):
    """The alignment of the pointee, which may be unsized. UB if the metadata is invalid.

    %align = mir.align_of_val %shape : !mir.ref<!mir.dyn<"Shape">>
    """

    name = "mir.align_of_val"


@irdl_op_definition
class BorrowOp(MirOp):
    """Creates a reference to a place, with a fresh tag. UB if the place is misaligned, dangling or may not be read.

    %shared = mir.borrow %slot : !mir.ptr<mut f32> to !mir.ref<f32>
    """

    name = "mir.borrow"
    source = operand_def(Pointer())
    result = result_def(kind("a reference", lambda type_: isinstance(type_, RefType)))
    traits = traits_def(Declares(Effects(fresh=True)))
    assembly_format = "$source attr-dict `:` type($source) `to` type($result)"

    def verify_(self) -> None:
        place, mutable = pointer_type(self.source), pointer_type(self.result).mutable
        expect_type(
            "a result", RefType(place.pointee, mutable and place.mutable, place.space), self.result.type
        )


@irdl_op_definition
class RetagOp(MirOp):
    """The same value, with a fresh tag on each reference in it. `protect` guards them until the function returns.

    %argument = mir.retag protect %x : !mir.ref<mut f32>
    """

    name = "mir.retag"
    T: ClassVar = same(ANY)
    source = operand_def(T)
    protect = opt_prop_def(UnitAttr)
    result = result_def(T)
    traits = traits_def(Declares(Effects(fresh=True)))
    assembly_format = "(`protect` $protect^)? $source attr-dict `:` type($source)"


OPS = [
    AllocaOp,
    StorageLiveOp,
    StorageDeadOp,
    FieldOp,
    IndexOp,
    OffsetOp,
    WidePtrOp,
    MetadataOp,
    SizeOfValOp,
    AlignOfValOp,
    BorrowOp,
    RetagOp,
]
