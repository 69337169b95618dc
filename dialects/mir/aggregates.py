"""Building and taking apart values with fields. Unions are reached through memory."""

from __future__ import annotations

from typing import ClassVar

from xdsl.ir import Attribute
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import SymbolTable
from xdsl.utils.exceptions import VerifyException

from ..effects import PARTIAL, PURE, Declares, Effects
from .attributes import NumberAttr
from .base import INTEGER, MirOp, expect_type, expect_types, pure_with_pointers
from .definitions import StructOp
from .layouts import Layouts
from .types import AdtType, ArrayType


def expect_enum(layouts: Layouts, type_: Attribute) -> None:
    if not layouts.of(type_).is_enum:
        raise VerifyException(f"expected an enum, got {type_}")


def _expect_no_union(layouts: Layouts, type_: Attribute) -> None:
    if layouts.of(type_).is_union:
        raise VerifyException(f"expected a type other than a union, got {type_}")


@irdl_op_definition
class AggregateOp(MirOp):
    """A struct, tuple, array, `DisjointSlice` or enum variant, from all its fields. Padding is uninitialised.

    It is UB if the value lies outside its struct's `valid` range.

    %some = mir.aggregate variant 1 (%x) : (f32) -> !mir.adt<@Maybe>
    """

    name = "mir.aggregate"
    ONLY_MOVES: ClassVar[bool] = True
    fields = var_operand_def()
    variant = opt_prop_def(NumberAttr)
    result = result_def()
    traits = traits_def(Declares(pure_with_pointers))
    assembly_format = (
        "(`variant` $variant^)? ` ` `(` $fields `)` attr-dict `:` functional-type($fields, $result)"
    )

    def may_meet_invalid_value(self) -> bool:
        type_ = self.result.type
        definition = SymbolTable.lookup_symbol(self, type_.data) if isinstance(type_, AdtType) else None
        has_range = isinstance(definition, StructOp) and definition.shape.data.valid is not None
        return has_range or super().may_meet_invalid_value()

    def verify_layouts(self, layouts: Layouts) -> None:
        type_ = self.result.type
        _expect_no_union(layouts, type_)
        if isinstance(type_, ArrayType) and self.variant is None:
            if len(self.operands) != type_.length:
                raise VerifyException(f"expected {type_.length} elements, got {len(self.operands)}")
            expected = [type_.element] * type_.length
        else:
            expected = [field.type for field in layouts.variant(type_, self.number("variant")).fields]
        expect_types("field", expected, self.operand_types)


def _of_extract(op: ExtractOp) -> Effects:
    """Speculatable, unless it names a variant."""
    # Ahead of the test of the variant it could give uninitialised bytes, and then whatever follows it is UB.
    return PURE if op.variant is None else PARTIAL


@irdl_op_definition
class ExtractOp(MirOp):
    """One field of a value, or one element of an array. Of a variant that the value does not hold, it is those bytes.

    %x = mir.extract variant 1 %some[0] : !mir.adt<@Maybe> -> f32
    """

    name = "mir.extract"
    ONLY_MOVES: ClassVar[bool] = True
    source = operand_def()
    index = prop_def(NumberAttr)
    variant = opt_prop_def(NumberAttr)
    result = result_def()
    traits = traits_def(Declares(_of_extract))
    assembly_format = (
        "(`variant` $variant^)? $source `[` $index `]` attr-dict `:` type($source) `->` type($result)"
    )

    def verify_layouts(self, layouts: Layouts) -> None:
        _expect_no_union(layouts, self.source.type)
        field = layouts.field(self.source.type, self.index.data, self.number("variant"))
        expect_type("a result", field.type, self.result.type)


@irdl_op_definition
class DiscriminantOp(MirOp):
    """The discriminant of an enum value's variant, wrapped to the result's type. It is not the index, nor the tag.

    %which = mir.discriminant %some : !mir.adt<@Maybe> -> si64
    """

    name = "mir.discriminant"
    source = operand_def()
    result = result_def(INTEGER)
    traits = traits_def(Declares(PURE))
    assembly_format = "$source attr-dict `:` type($source) `->` type($result)"

    def verify_layouts(self, layouts: Layouts) -> None:
        expect_enum(layouts, self.source.type)


OPS = [AggregateOp, ExtractOp, DiscriminantOp]
