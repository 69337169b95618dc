"""Conversions between types."""

from __future__ import annotations

from xdsl.irdl import irdl_op_definition, operand_def, result_def, traits_def
from xdsl.utils.exceptions import VerifyException

from ..effects import PURE, Declares, Effects
from .base import (
    DISCRETE,
    FLOAT,
    INTEGER,
    NUMBER,
    MirOp,
    expect_thin,
    kind,
    partial_with_pointers,
    pure_with_pointers,
)
from .layouts import Layouts
from .types import CHAR, U8, USIZE, FnType, PointerType, PtrType, is_integer

_FORMAT = "$source attr-dict `:` type($source) `to` type($result)"
_ADDRESS = kind("a pointer", lambda type_: isinstance(type_, PointerType | FnType))
RAW_POINTER = kind("a raw pointer", lambda type_: isinstance(type_, PtrType))


@irdl_op_definition
class IntCastOp(MirOp):
    """Rust's integer `as`: truncates, or extends by the source's sign. `bool` and `char` are unsigned. Never UB.

    %wide = mir.int_cast %byte : si8 to ui32
    """

    name = "mir.int_cast"
    source = operand_def(DISCRETE)
    result = result_def()
    traits = traits_def(Declares(PURE))
    assembly_format = _FORMAT

    def verify_(self) -> None:
        if not is_integer(self.result.type) and (self.source.type, self.result.type) != (U8, CHAR):
            raise VerifyException(
                f"expected a signed or unsigned result, or ui8 to !mir.char, got {self.result.type}"
            )


@irdl_op_definition
class FloatCastOp(MirOp):
    """Converts between floats, rounding to nearest. Never UB.

    %wide = mir.float_cast %x : f32 to f64
    """

    name = "mir.float_cast"
    source = operand_def(FLOAT)
    result = result_def(FLOAT)
    traits = traits_def(Declares(PURE))
    assembly_format = _FORMAT


@irdl_op_definition
class IntToFloatOp(MirOp):
    """The float nearest to an integer. Never UB.

    %real = mir.int_to_float %count : ui32 to f32
    """

    name = "mir.int_to_float"
    source = operand_def(INTEGER)
    result = result_def(FLOAT)
    traits = traits_def(Declares(PURE))
    assembly_format = _FORMAT


@irdl_op_definition
class FloatToIntOp(MirOp):
    """Rounds toward zero, and clamps to the result's range. NaN gives 0. Never UB.

    %level = mir.float_to_int %brightness : f32 to ui8
    """

    name = "mir.float_to_int"
    source = operand_def(FLOAT)
    result = result_def(INTEGER)
    traits = traits_def(Declares(PURE))
    assembly_format = _FORMAT


@irdl_op_definition
class PtrCastOp(MirOp):
    """The same address and provenance as a raw pointer of another type. Metadata is kept or dropped. Never UB.

    %data = mir.ptr_cast %x : !mir.ref<!mir.slice<f32>> to !mir.ptr<f32>
    """

    name = "mir.ptr_cast"
    source = operand_def(_ADDRESS)
    result = result_def(RAW_POINTER)
    traits = traits_def(Declares(pure_with_pointers))
    assembly_format = _FORMAT

    def verify_layouts(self, layouts: Layouts) -> None:
        have, want = (
            layouts.metadata(type_.pointee) if isinstance(type_, PointerType) else None
            for type_ in (self.source.type, self.result.type)
        )
        if want is not None and want != have:
            raise VerifyException(
                f"expected a source with the metadata of {self.result.type}, got {self.source.type}"
            )


@irdl_op_definition
class ExposeAddressOp(MirOp):
    """`pointer as usize`: the address, and its provenance is exposed. A transmute gives the address alone.

    %address = mir.expose_address %p : !mir.ptr<f32> to ui64
    """

    name = "mir.expose_address"
    source = operand_def(_ADDRESS)
    result = result_def(USIZE)
    traits = traits_def(Declares(Effects(volatile=True)))
    assembly_format = _FORMAT

    def verify_layouts(self, layouts: Layouts) -> None:
        expect_thin(layouts, self.source.type)


@irdl_op_definition
class FromExposedOp(MirOp):
    """`address as *const T`: a pointer that may use any exposed provenance. Never UB.

    %p = mir.from_exposed %address : ui64 to !mir.ptr<f32>
    """

    name = "mir.from_exposed"
    source = operand_def(USIZE)
    result = result_def(RAW_POINTER)
    traits = traits_def(Declares(Effects(fresh=True)))
    assembly_format = _FORMAT

    def verify_layouts(self, layouts: Layouts) -> None:
        expect_thin(layouts, self.result.type)


def _of_transmute(op: TransmuteOp) -> Effects:
    """Speculatable between numbers. It sees the storage of a slot."""
    return PURE if NUMBER.test(op.source.type) and NUMBER.test(op.result.type) else partial_with_pointers(op)


@irdl_op_definition
class TransmuteOp(MirOp):
    """The same bytes as another type of the same size. UB if they are not a valid value of it.

    %bits = mir.transmute %x : f32 to ui32
    """

    name = "mir.transmute"
    source = operand_def()
    result = result_def()
    traits = traits_def(Declares(_of_transmute))
    assembly_format = _FORMAT

    def verify_layouts(self, layouts: Layouts) -> None:
        have, want = layouts.of(self.source.type).size, layouts.of(self.result.type).size
        if have != want:
            raise VerifyException(f"expected types of one size, got {have} and {want} bytes")


OPS = [
    IntCastOp,
    FloatCastOp,
    IntToFloatOp,
    FloatToIntOp,
    PtrCastOp,
    ExposeAddressOp,
    FromExposedOp,
    TransmuteOp,
]
