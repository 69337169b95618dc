"""Ops that name a value and compute nothing."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from itertools import cycle
from typing import Self, cast

from xdsl.dialects.builtin import BytesAttr, DenseIntOrFPElementsAttr, FloatAttr, IntegerAttr, StringAttr, i8
from xdsl.ir import Attribute
from xdsl.irdl import irdl_op_definition, prop_def, result_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from ..effects import PURE, Declares
from .floats import bits_of, float_attr
from .syntax import LLVMOperation, Reader, write
from .types import ArrayType, bit_width, is_float, is_integer, vector_parts

FOLDED = "llvm.folded"
"""Marks an op on constants that LLVM is to get as a constant expression, and not as an instruction."""
_HEX_LITERAL = re.compile(r"0x[0-9a-fA-F]+")
_NUMBER = re.compile(rf"{_HEX_LITERAL.pattern}|\d[\d.]*(?:[eE][-+]?\d+)?")


def string_bytes(value: Attribute) -> bytes | None:
    """The bytes of a string literal, which xDSL reads as one of two attributes."""
    if isinstance(value, StringAttr):
        return value.data.encode(errors="surrogateescape")
    return value.data if isinstance(value, BytesAttr) else None


def flatten(type_: Attribute) -> tuple[int, Attribute]:
    """How many scalars nested arrays and vectors hold, and their type."""
    count = 1
    while parts := type_.data if isinstance(type_, ArrayType) else vector_parts(type_):
        count, type_ = count * parts[0], parts[1]
    return count, type_


def check_literal(value: Attribute, type_: Attribute) -> None:
    if (data := string_bytes(value)) is not None:
        fits = type_ == ArrayType.of(len(data), i8)
    elif isinstance(value, IntegerAttr):
        fits = is_integer(type_) and -(1 << bit_width(type_) - 1) <= value.value.data < 1 << bit_width(type_)
    elif isinstance(value, FloatAttr):
        fits = cast(FloatAttr, value).type == type_
    elif isinstance(value, DenseIntOrFPElementsAttr):
        dense = cast(DenseIntOrFPElementsAttr, value)
        fits = flatten(type_) == (len(dense), dense.get_element_type()) and flatten(type_)[1] is not type_
    else:
        fits = False
    if not fits:
        raise VerifyException(f"expected a literal of type {type_}, got {str(cast(Attribute, value))[:80]}")


def parse_literal(parser: Parser) -> Attribute:
    start = parser.pos
    digits = _HEX_LITERAL.match(parser.lexer.input.content, start)
    value = parser.parse_attribute()
    if isa(value, DenseIntOrFPElementsAttr) and is_float(value.get_element_type()):
        return _with_hexadecimal_bits(value, parser.lexer.input.content[start : parser.pos].partition(">")[0])
    if digits and isinstance(value, FloatAttr) and is_float(type_ := cast(FloatAttr, value).type):
        return float_attr(int(digits[0], 16), type_)
    return cast(Attribute, value)


def _with_hexadecimal_bits(dense: DenseIntOrFPElementsAttr, text: str) -> Attribute:
    """A float element in hexadecimal gives its bits, where xDSL takes it for a whole number."""
    if '"' in text or "0x" not in text:
        return dense
    numbers = _NUMBER.findall(text)
    size, data = bit_width(dense.get_element_type()) // 8, bytearray(dense.data.data)
    for index, number in zip(range(len(dense)), cycle(numbers)):
        if number.startswith("0x"):
            data[index * size : (index + 1) * size] = (int(number, 16) % (1 << 8 * size)).to_bytes(
                size, "little"
            )
    return DenseIntOrFPElementsAttr(dense.type, BytesAttr(bytes(data)))


def print_literal(printer: Printer, value: Attribute) -> None:
    number = cast(FloatAttr, value)
    if type(value) is FloatAttr and is_float(number.type) and math.isnan(number.value.data):
        write(printer, f"0x{bits_of(number):X} : ", number.type)
    elif isa(value, DenseIntOrFPElementsAttr) and any(map(math.isnan, _floats_in(value))):
        # xDSL would quiet a signalling NaN.
        write(printer, f'dense<"0x{value.data.data.hex().upper()}"> : ', value.type)
    else:
        write(printer, value)


def _floats_in(dense: DenseIntOrFPElementsAttr) -> Iterable[float]:
    return cast(Iterable[float], dense.iter_values()) if is_float(dense.get_element_type()) else ()


@irdl_op_definition
class ConstantOp(LLVMOperation):
    """An integer, a float, a string, or a dense array or vector. A NaN keeps its payload.

    %one = llvm.mlir.constant(1 : i32) : i32
    """

    name = "llvm.mlir.constant"
    value = prop_def(Attribute)
    result = result_def()
    traits = traits_def(Declares(PURE))

    def check(self) -> None:
        check_literal(self.value, self.result.type)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        with parser.in_parens():
            read.properties["value"] = parse_literal(parser)
        return read.finish(cls, (), read.types(1))

    def print(self, printer: Printer) -> None:
        with printer.in_parens():
            print_literal(printer, self.value)
        write(printer, self.others("value"), " : ", self.result.type)


class _Filler(LLVMOperation):
    result = result_def()
    traits = traits_def(Declares(PURE))

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        return read.finish(cls, (), read.types(1))

    def print(self, printer: Printer) -> None:
        write(printer, self.others(), " : ", self.result.type)


@irdl_op_definition
class UndefOp(_Filler):
    """Unspecified bits, which may differ at each use.

    %x = llvm.mlir.undef : i32
    """

    name = "llvm.mlir.undef"


@irdl_op_definition
class PoisonOp(_Filler):
    """A value that spreads through arithmetic, and that it is UB to branch on or dereference.

    %x = llvm.mlir.poison : i32
    """

    name = "llvm.mlir.poison"


@irdl_op_definition
class ZeroOp(_Filler):
    """All bits zero; for a pointer, null.

    %null = llvm.mlir.zero : !llvm.ptr
    """

    name = "llvm.mlir.zero"
