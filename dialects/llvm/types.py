"""LLVM's types. Integers, floats and vectors are the builtin ones."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, cast

from xdsl.dialects.builtin import IntegerType, Signedness, VectorType, bf16, f16, f32, f64
from xdsl.ir import Attribute, Data, TypeAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from ..quick_ops import PlainInstances

GENERIC, GLOBAL, SHARED, CONSTANT, LOCAL = 0, 1, 3, 4, 5
"""NVPTX's address spaces."""

FLOAT_BITS: dict[type[Attribute], int] = {type(f16): 16, type(bf16): 16, type(f32): 32, type(f64): 64}
MAX_INTEGER_BITS = 4096
MAX_VECTOR_LENGTH = 4096


@irdl_attr_definition
class PointerType(Data[int], TypeAttribute, metaclass=PlainInstances):
    """An opaque pointer into an address space: `!llvm.ptr`, `!llvm.ptr<3>`."""

    name = "llvm.ptr"

    @property
    def address_space(self) -> int:
        return self.data

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> int:
        if parser.parse_optional_punctuation("<") is None:
            return GENERIC
        space = parser.parse_integer(allow_boolean=False, allow_negative=False)
        if space >= 1 << 24:
            parser.raise_error(f"expected an address space below 2^24, got {space}")
        parser.parse_punctuation(">")
        return space

    def print_parameter(self, printer: Printer) -> None:
        if self.data:
            printer.print_string(f"<{self.data}>")


@irdl_attr_definition
class ArrayType(Data[tuple[int, Attribute]], TypeAttribute, metaclass=PlainInstances):
    """`!llvm.array<4 x i8>`."""

    name = "llvm.array"

    @staticmethod
    def of(length: int, element: Attribute) -> ArrayType:
        return ArrayType((length, element))

    @property
    def length(self) -> int:
        return self.data[0]

    @property
    def element(self) -> Attribute:
        return self.data[1]

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> tuple[int, Attribute]:
        with parser.in_angle_brackets():
            length = parser.parse_shape_dimension(allow_dynamic=False)
            if length >= 1 << 63:
                parser.raise_error(f"expected an array length below 2^63, got {length}")
            parser.parse_shape_delimiter()
            return length, _parse_value_type(parser)

    def print_parameter(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_string(f"{self.length} x ")
            _print_nested(printer, self.element)


class _Struct(NamedTuple):
    fields: tuple[Attribute, ...]
    packed: bool
    label: str | None


@irdl_attr_definition
class StructType(Data[_Struct], TypeAttribute, metaclass=PlainInstances):
    """`!llvm.struct<(i32, ptr)>`, `!llvm.struct<packed (i8, i64)>` or `!llvm.struct<"name", (f32)>`."""

    name = "llvm.struct"

    @staticmethod
    def of(fields: Iterable[Attribute], *, packed: bool = False) -> StructType:
        return StructType(_Struct(tuple(fields), packed, None))

    @property
    def fields(self) -> tuple[Attribute, ...]:
        return self.data.fields

    @property
    def packed(self) -> bool:
        return self.data.packed

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> _Struct:
        with parser.in_angle_brackets():
            if (label := parser.parse_optional_str_literal()) is not None:
                parser.parse_punctuation(",")
            packed = parser.parse_optional_keyword("packed") is not None
            fields = parser.parse_comma_separated_list(
                parser.Delimiter.PAREN, lambda: _parse_value_type(parser)
            )
            return _Struct(tuple(fields), packed, label)

    def print_parameter(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            if self.data.label is not None:
                printer.print_string_literal(self.data.label)
                printer.print_string(", ")
            printer.print_string("packed (" if self.packed else "(")
            printer.print_list(self.fields, lambda field: _print_nested(printer, field))
            printer.print_string(")")


class _Signature(NamedTuple):
    inputs: tuple[Attribute, ...]
    result: Attribute | None
    variadic: bool


@irdl_attr_definition
class FunctionType(Data[_Signature], TypeAttribute, metaclass=PlainInstances):
    """`!llvm.func<void (i32, ptr)>`. A `result` of None is `void`."""

    name = "llvm.func"

    @staticmethod
    def of(inputs: Iterable[Attribute], result: Attribute | None, *, variadic: bool = False) -> FunctionType:
        return FunctionType(_Signature(tuple(inputs), result, variadic))

    @property
    def inputs(self) -> tuple[Attribute, ...]:
        return self.data.inputs

    @property
    def result(self) -> Attribute | None:
        return self.data.result

    @property
    def variadic(self) -> bool:
        return self.data.variadic

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> _Signature:
        with parser.in_angle_brackets():
            result = None if parser.parse_optional_keyword("void") else _parse_value_type(parser)
            items = parser.parse_comma_separated_list(
                parser.Delimiter.PAREN,
                lambda: None if parser.parse_optional_punctuation("...") else _parse_value_type(parser),
            )
            if None in items[:-1]:
                parser.raise_error("expected '...' to come last")
            return _Signature(tuple(t for t in items if t is not None), result, None in items)

    def print_parameter(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            _print_nested(printer, self.result)
            printer.print_string(" (")
            printer.print_list(self.inputs, lambda item: _print_nested(printer, item))
            if self.variadic:
                printer.print_string(", ..." if self.inputs else "...")
            printer.print_string(")")


ptr = PointerType(GENERIC)
_NESTED = {"ptr": PointerType, "array": ArrayType, "struct": StructType}


def _parse_value_type(parser: AttrParser) -> Attribute:
    """Inside an LLVM type, others drop their `!llvm.` prefix."""
    start = parser.pos
    if keyword := parser.parse_optional_keyword_in(_NESTED):
        kind = _NESTED[keyword]
        return kind.new(kind.parse_parameter(parser))
    type_ = parser.parse_type()
    if not is_value_type(type_):
        parser.raise_error(f"expected an LLVM type, got {type_}", start)
    return type_


def _print_nested(printer: Printer, type_: Attribute | None) -> None:
    if type_ is None:
        printer.print_string("void")
    elif isinstance(type_, PointerType | ArrayType | StructType):
        printer.print_string(type_.name.removeprefix("llvm."))
        type_.print_parameter(printer)
    else:
        printer.print_attribute(type_)


def vector_parts(type_: Attribute) -> tuple[int, Attribute] | None:
    """The length and element type of a vector."""
    if type(type_) is not VectorType:
        return None
    return type_.element_count(), type_.element_type


def scalar_of(type_: Attribute) -> Attribute:
    """A vector's element type, or the type itself."""
    return parts[1] if (parts := vector_parts(type_)) else type_


def same_shape(type_: Attribute, scalar: Attribute) -> Attribute:
    """`scalar`, or a vector of it if `type_` is a vector."""
    return VectorType(scalar, [parts[0]]) if (parts := vector_parts(type_)) else scalar


def is_integer(type_: Attribute) -> bool:
    return type(type_) is IntegerType


def is_float(type_: Attribute) -> bool:
    return type(type_) in FLOAT_BITS


def is_pointer(type_: Attribute) -> bool:
    return type(type_) is PointerType


def address_space_of(pointer_type: Attribute) -> int:
    return cast(PointerType, pointer_type).data


def bit_width(type_: Attribute) -> int:
    """The bits of an integer, a float or a vector of them; 0 for other types."""
    if type(type_) is IntegerType:
        return type_.width.data
    if parts := vector_parts(type_):
        return parts[0] * bit_width(parts[1])
    return FLOAT_BITS.get(type(type_), 0)


def is_value_type(type_: Attribute) -> bool:
    """Whether an SSA value of the dialect can have this type."""
    kind = type(type_)
    if kind is IntegerType:
        integer = cast(IntegerType, type_)
        return integer.signedness.data is Signedness.SIGNLESS and 0 < integer.width.data <= MAX_INTEGER_BITS
    if kind is VectorType:
        vector = cast(VectorType[Attribute], type_)
        element = vector.element_type
        return (
            vector.get_num_dims() == 1
            and not vector.get_num_scalable_dims()
            and 0 < vector.element_count() <= MAX_VECTOR_LENGTH
            and (is_integer(element) or is_float(element) or is_pointer(element))
            and is_value_type(element)
        )
    return kind is PointerType or kind in FLOAT_BITS or kind is StructType or kind is ArrayType


def member_type(type_: Attribute, index: int) -> Attribute:
    """The type of a struct's field or an array's element."""
    if isinstance(type_, StructType) and 0 <= index < len(type_.fields):
        return type_.fields[index]
    if isinstance(type_, ArrayType) and 0 <= index < type_.length:
        return type_.element
    raise VerifyException(f"expected a position inside {type_}, got {index}")


def natural_alignment(type_: Attribute) -> int:
    """On NVPTX, with generic pointers."""
    if isinstance(type_, ArrayType):
        return natural_alignment(type_.element)
    if isinstance(type_, StructType):
        return 1 if type_.packed else max(map(natural_alignment, type_.fields), default=1)
    size = (bit_width(type_) + 7) // 8 or 8
    return 1 << (size - 1).bit_length()
