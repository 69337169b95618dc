"""The types of the `mir` dialect.

Integers are the builtin `si8` to `ui128` (`usize` is `ui64`), `bool` is `i1`, and floats are `f16`, `f32` and `f64`.
"""

from __future__ import annotations

from enum import StrEnum
from typing import TypeGuard

from xdsl.dialects.builtin import (
    Float16Type,
    Float32Type,
    Float64Type,
    IntegerType,
    Signedness,
    f16,
    f32,
    f64,
    i1,
)
from xdsl.ir import Attribute, TypeAttribute
from xdsl.parser import AttrParser
from xdsl.printer import Printer

from ..number_formats import IntegerFormat
from .syntax import (
    Value,
    parse_choice,
    parse_count,
    parse_count_after,
    parse_flag,
    parse_text,
    parsed,
    spreads_parsed,
)

INTEGER_WIDTHS = (8, 16, 32, 64, 128)
UNSIGNED = {width: IntegerType(width, Signedness.UNSIGNED) for width in INTEGER_WIDTHS}
SIGNED = {width: IntegerType(width, Signedness.SIGNED) for width in INTEGER_WIDTHS}
FLOATS = {16: f16, 32: f32, 64: f64}
BOOL = i1
U8, U32, USIZE = UNSIGNED[8], UNSIGNED[32], UNSIGNED[64]
I8, I32, ISIZE = SIGNED[8], SIGNED[32], SIGNED[64]

FloatType = Float16Type | Float32Type | Float64Type


class AddressSpace(StrEnum):
    GENERIC = "generic"
    GLOBAL = "global"
    SHARED = "shared"
    CONSTANT = "constant"
    LOCAL = "local"


class _Plain(Value[None], TypeAttribute):
    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> None:
        return None

    def print_parameter(self, printer: Printer) -> None:
        return None


class CharType(_Plain):
    """A Unicode scalar value, in four bytes.

    !mir.char
    """

    name = "mir.char"


class NeverType(_Plain):
    """The type with no values.

    !mir.never
    """

    name = "mir.never"


class StrType(_Plain):
    """UTF-8 text. It is unsized, so it stands only behind a pointer, which carries its length in bytes.

    !mir.ref<!mir.str>
    """

    name = "mir.str"


class DynType(Value[str], TypeAttribute):
    """A trait object. A pointer to one carries a vtable: drop function or null, size, alignment, methods.

    !mir.ref<!mir.dyn<"Shape">>
    """

    name = "mir.dyn"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> str:
        with parser.in_angle_brackets():
            return parse_text(parser)

    def print_parameter(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_string_literal(self.data)


class AdtType(Value[str], TypeAttribute):
    """The struct, enum or union that a symbol defines.

    !mir.adt<@Point>
    """

    name = "mir.adt"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> str:
        with parser.in_angle_brackets():
            return parser.parse_symbol_name().data

    def print_parameter(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_symbol_name(self.data)


class SliceType(Value[Attribute], TypeAttribute):
    """`[T]`. It is unsized, so it stands only behind a pointer, which carries its length.

    !mir.ref<!mir.slice<f32>>
    """

    name = "mir.slice"

    @property
    def element(self) -> Attribute:
        return self.data

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> Attribute:
        with parser.in_angle_brackets():
            return parser.parse_type()

    def print_parameter(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_attribute(self.data)


class ArrayType(Value[tuple[Attribute, int]], TypeAttribute):
    """`[T; N]`.

    !mir.array<f32, 8>
    """

    name = "mir.array"

    @spreads_parsed
    def __init__(self, element: Attribute, length: int) -> None:
        super().__init__((element, length))

    @property
    def element(self) -> Attribute:
        return self.data[0]

    @property
    def length(self) -> int:
        return self.data[1]

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> tuple[Attribute, int]:
        with parser.in_angle_brackets():
            element = parser.parse_type()
            parser.parse_punctuation(",")
            return parsed((element, parse_count(parser)))

    def print_parameter(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_attribute(self.element)
            printer.print_string(f", {self.length}")


class TupleType(Value[tuple[tuple[Attribute, ...], tuple[int, ...] | None]], TypeAttribute):
    """A tuple. Without offsets its fields lie in order, as C would place them. `!mir.tuple<>` is `()`.

    !mir.tuple<ui8 at 4, ui32 at 0>
    """

    name = "mir.tuple"

    @spreads_parsed
    def __init__(self, types: tuple[Attribute, ...] = (), offsets: tuple[int, ...] | None = None) -> None:
        super().__init__((types, offsets or None))

    @property
    def types(self) -> tuple[Attribute, ...]:
        return self.data[0]

    @property
    def offsets(self) -> tuple[int, ...] | None:
        return self.data[1]

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> tuple[tuple[Attribute, ...], tuple[int, ...] | None]:
        start = parser.pos
        fields = parser.parse_comma_separated_list(
            parser.Delimiter.ANGLE, lambda: (parser.parse_type(), parse_count_after(parser, "at"))
        )
        offsets = tuple(offset for _, offset in fields if offset is not None)
        if len(offsets) not in (0, len(fields)):
            parser.raise_error("expected an offset on every field or on none", start)
        return parsed((tuple(type_ for type_, _ in fields), offsets or None))

    def print_parameter(self, printer: Printer) -> None:
        def print_field(index: int) -> None:
            printer.print_attribute(self.types[index])
            if self.offsets:
                printer.print_string(f" at {self.offsets[index]}")

        with printer.in_angle_brackets():
            printer.print_list(range(len(self.types)), print_field)


_Target = tuple[Attribute, bool, AddressSpace]


class PointerType(Value[_Target], TypeAttribute):
    """A reference or a raw pointer."""

    @spreads_parsed
    def __init__(
        self, pointee: Attribute, mutable: bool = False, space: AddressSpace = AddressSpace.GENERIC
    ) -> None:
        super().__init__((pointee, mutable, space))

    @property
    def pointee(self) -> Attribute:
        return self.data[0]

    @property
    def mutable(self) -> bool:
        return self.data[1]

    @property
    def space(self) -> AddressSpace:
        return self.data[2]

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> _Target:
        with parser.in_angle_brackets():
            mutable = parse_flag(parser, "mut")
            pointee = parser.parse_type()
            spaced = parser.parse_optional_punctuation(",")
            space = parse_choice(parser, AddressSpace) if spaced else AddressSpace.GENERIC
            return parsed((pointee, mutable, space))

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string("<mut " if self.mutable else "<")
        printer.print_attribute(self.pointee)
        printer.print_string(">" if self.space is AddressSpace.GENERIC else f", {self.space}>")


class RefType(PointerType):
    """`&T` or `&mut T`: non-null, aligned, and subject to Rust's aliasing rules. Wide if `T` is unsized.

    !mir.ref<mut !mir.slice<f32>>
    """

    name = "mir.ref"


class PtrType(PointerType):
    """`*const T` or `*mut T`, and the type of a place. Wide if `T` is unsized.

    Every pointer holds a 64-bit generic address. An address space (`global`, `shared`, `constant` or `local`)
    promises where it points, and an access that breaks the promise is UB.

    !mir.ptr<mut f32, shared>
    """

    name = "mir.ptr"


class FnType(Value[tuple[tuple[Attribute, ...], tuple[Attribute, ...]]], TypeAttribute):
    """A function pointer.

    !mir.fn<(ui32, f32) -> f32>
    """

    name = "mir.fn"

    @spreads_parsed
    def __init__(self, inputs: tuple[Attribute, ...], outputs: tuple[Attribute, ...]) -> None:
        super().__init__((inputs, outputs))

    @property
    def inputs(self) -> tuple[Attribute, ...]:
        return self.data[0]

    @property
    def outputs(self) -> tuple[Attribute, ...]:
        return self.data[1]

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> tuple[tuple[Attribute, ...], tuple[Attribute, ...]]:
        with parser.in_angle_brackets():
            signature = parser.parse_function_type()
            return parsed((signature.inputs.data, signature.outputs.data))

    def print_parameter(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_function_type(self.inputs, self.outputs)


class DisjointSliceType(Value[tuple[Attribute, bool]], TypeAttribute):
    """A slice that all threads write, each to its own elements. It makes no aliasing promise.

    Its fields are the `!mir.ptr<mut T>`, the `ui64` length and, with `rows`, a `ui32` row width.

    !mir.disjoint_slice<f32>
    """

    name = "mir.disjoint_slice"

    @spreads_parsed
    def __init__(self, element: Attribute, has_rows: bool = False) -> None:
        super().__init__((element, has_rows))

    @property
    def element(self) -> Attribute:
        return self.data[0]

    @property
    def has_rows(self) -> bool:
        return self.data[1]

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> tuple[Attribute, bool]:
        with parser.in_angle_brackets():
            element = parser.parse_type()
            return parsed(
                (element, bool(parser.parse_optional_punctuation(",") and parser.parse_keyword("rows")))
            )

    def print_parameter(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_attribute(self.element)
            printer.print_string(", rows" if self.has_rows else "")


CHAR, NEVER, STR, UNIT = CharType(None), NeverType(None), StrType(None), TupleType()
C_VOID = AdtType("core::ffi::c_void")
"""Rust declares it as an enum, but a pointer to one says nothing of its memory."""
VTABLE = PtrType(UNIT)
"""The metadata of a pointer to a trait object."""


def _signedness(type_: Attribute) -> Signedness:
    return type_.signedness.data if type(type_) is IntegerType else Signedness.SIGNLESS


def is_integer(type_: Attribute) -> TypeGuard[IntegerType]:
    """Whether `type_` is one of Rust's integers, which `bool` is not."""
    return _signedness(type_) is not Signedness.SIGNLESS and bit_width(type_) in INTEGER_WIDTHS


def is_signed(type_: Attribute) -> bool:
    return _signedness(type_) is Signedness.SIGNED


def is_bool(type_: Attribute) -> bool:
    return type_ is BOOL or (type(type_) is IntegerType and type_.width.data == 1 and type_ == BOOL)


def is_float(type_: Attribute) -> TypeGuard[FloatType]:
    return type(type_) in FloatType.__args__


def is_scalar(type_: Attribute) -> bool:
    """Whether `type_` is an integer, a float, `bool` or `char`."""
    return is_integer(type_) or is_float(type_) or is_bool(type_) or isinstance(type_, CharType)


def bit_width(type_: Attribute) -> int:
    """The bits of a scalar's value: 1 for `bool`."""
    if type(type_) is IntegerType:
        return type_.width.data
    return type_.bitwidth if is_float(type_) else 32


def integer_format(type_: Attribute) -> IntegerFormat:
    """That of an integer type, `bool` or `char`."""
    return IntegerFormat(bit_width(type_), is_signed(type_))


def wrap(value: int, type_: Attribute) -> int:
    """The value of integer type `type_` that has the low bits of `value`."""
    return integer_format(type_).wrap(value)


def value_range(type_: Attribute) -> range:
    """The values of an integer type."""
    values = integer_format(type_)
    return range(values.low, values.high + 1)


TYPES = [
    CharType,
    NeverType,
    StrType,
    DynType,
    AdtType,
    SliceType,
    ArrayType,
    TupleType,
    RefType,
    PtrType,
    FnType,
    DisjointSliceType,
]
