"""Reading and writing memory.

Each access is UB unless its place is live, in bounds, allowed by the pointer's tag, free of data races, and aligned:
to `align` if that is given, else to the type.
"""

from __future__ import annotations

from typing import ClassVar

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import SSAValue
from xdsl.irdl import irdl_op_definition, operand_def, opt_prop_def, prop_def, result_def, traits_def
from xdsl.utils.exceptions import VerifyException

from ..effects import Declares, Effects, access
from .aggregates import expect_enum
from .attributes import NumberAttr
from .base import ANY, INTEGER, MirOp, Pointer, expect_type, pointee_of, pointer_type, same
from .layouts import Layouts, check_alignment
from .types import AddressSpace, ArrayType

_ALIGN = "(`align` $align^)? "
_VOLATILE = "(`volatile` $volatile^)? "


def expect_writable(place: SSAValue) -> None:
    if pointer_type(place).space is AddressSpace.CONSTANT:
        raise VerifyException(f"expected memory that a kernel can write, got {place.type}")


class AccessOp(MirOp):
    """An access to the place that its last operand points to."""

    align = opt_prop_def(NumberAttr)
    WRITES: ClassVar[bool] = False

    def alignment(self, layouts: Layouts) -> int:
        return self.number("align") or layouts.of(pointee_of(self.operands[-1])).align

    def verify_layouts(self, layouts: Layouts) -> None:
        layouts.sized(pointee_of(self.operands[-1]))
        if self.align is not None:
            check_alignment(self.align.data)
        if self.WRITES:
            expect_writable(self.operands[-1])


def _of_load(op: AccessOp) -> Effects:
    """Reads its place. If `volatile`, it also polls."""
    return access(0, reads=True, writes=False, volatile=op.flag("volatile"))


def _of_store(op: AccessOp) -> Effects:
    """Writes its place."""
    return access(len(op.operands) - 1, reads=False, writes=True, volatile=op.flag("volatile"))


@irdl_op_definition
class LoadOp(AccessOp):
    """Reads a value. UB if the bytes are not a valid one. A `volatile` read is never dropped, merged or repeated.

    %x = mir.load %place : !mir.ptr<f32>
    """

    name = "mir.load"
    T: ClassVar = same(ANY)
    place = operand_def(Pointer(T))
    volatile = opt_prop_def(UnitAttr)
    result = result_def(T)
    traits = traits_def(Declares(_of_load))
    assembly_format = _VOLATILE + _ALIGN + "$place attr-dict `:` type($place)"


@irdl_op_definition
class StoreOp(AccessOp):
    """Writes a value, and leaves its padding uninitialised.

    mir.store align 1 %x, %place : !mir.ptr<mut f32>
    """

    name = "mir.store"
    WRITES: ClassVar[bool] = True
    T: ClassVar = same(ANY)
    value = operand_def(T)
    place = operand_def(Pointer(T, mutable=True))
    volatile = opt_prop_def(UnitAttr)
    traits = traits_def(Declares(_of_store))
    assembly_format = _VOLATILE + _ALIGN + "$value `,` $place attr-dict `:` type($place)"


@irdl_op_definition
class CopyOp(AccessOp):
    """A load and a store in one, with no value between. UB if the two places overlap without being the same.

    mir.copy %from to %into : !mir.ptr<!mir.array<f32, 8>>, !mir.ptr<mut !mir.array<f32, 8>>
    """

    name = "mir.copy"
    WRITES: ClassVar[bool] = True
    T: ClassVar = same(ANY)
    source = operand_def(Pointer(T))
    place = operand_def(Pointer(T, mutable=True))
    traits = traits_def(Declares(Effects(reads=(0,), writes=(1,))))
    assembly_format = _ALIGN + "$source `to` $place attr-dict `:` type($source) `,` type($place)"


@irdl_op_definition
class FillOp(AccessOp):
    """Writes one value to every element of an array.

    mir.fill %zero, %slot : f32, !mir.ptr<mut !mir.array<f32, 8>>
    """

    name = "mir.fill"
    WRITES: ClassVar[bool] = True
    value = operand_def()
    place = operand_def(Pointer(mutable=True))
    traits = traits_def(Declares(_of_store))
    assembly_format = _ALIGN + "$value `,` $place attr-dict `:` type($value) `,` type($place)"

    def verify_(self) -> None:
        array = pointee_of(self.place)
        if not isinstance(array, ArrayType):
            raise VerifyException(f"expected a pointer to an array, got {self.place.type}")
        expect_type("a value", array.element, self.value.type)


@irdl_op_definition
class LoadDiscriminantOp(AccessOp):
    """`mir.discriminant` of an enum in memory. It reads only the tag, and is UB if that selects no variant.

    %which = mir.load_discriminant %place : !mir.ptr<!mir.adt<@Maybe>> -> si64
    """

    name = "mir.load_discriminant"
    place = operand_def(Pointer())
    result = result_def(INTEGER)
    traits = traits_def(Declares(_of_load))
    assembly_format = _ALIGN + "$place attr-dict `:` type($place) `->` type($result)"

    def verify_layouts(self, layouts: Layouts) -> None:
        super().verify_layouts(layouts)
        expect_enum(layouts, pointee_of(self.place))


@irdl_op_definition
class SetVariantOp(AccessOp):
    """Writes the tag that selects a variant, if it has one, and no field. UB if the variant is uninhabited.

    mir.set_variant %place[1] : !mir.ptr<mut !mir.adt<@Maybe>>
    """

    name = "mir.set_variant"
    WRITES: ClassVar[bool] = True
    place = operand_def(Pointer(mutable=True))
    variant = prop_def(NumberAttr)
    traits = traits_def(Declares(_of_store))
    assembly_format = _ALIGN + "$place `[` $variant `]` attr-dict `:` type($place)"

    def verify_layouts(self, layouts: Layouts) -> None:
        super().verify_layouts(layouts)
        layouts.variant(pointee_of(self.place), self.variant.data)


OPS = [LoadOp, StoreOp, CopyOp, FillOp, LoadDiscriminantOp, SetVariantOp]
