"""Taking structs, arrays and vectors apart, and putting them together."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import Self

from xdsl.dialects.builtin import DenseArrayBase, VectorType
from xdsl.ir import Attribute
from xdsl.irdl import irdl_op_definition, operand_def, prop_def, result_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from ..effects import PURE, Declares
from .attributes import array_attr, integers_of
from .syntax import LLVMOperation, Reader, expect_type, write
from .types import is_integer, member_type, vector_parts


def type_at(container: Attribute, position: Iterable[int]) -> Attribute:
    if not (position := tuple(position)):
        raise VerifyException("expected a position, got none")
    return reduce(member_type, position, container)


def _vector(type_: Attribute) -> tuple[int, Attribute]:
    if (parts := vector_parts(type_)) is None:
        raise VerifyException(f"expected a vector, got {type_}")
    return parts


def _check_lane(vector: Attribute, index: Attribute, element: Attribute) -> None:
    expect_type("an element", element, _vector(vector)[1])
    if not is_integer(index):
        raise VerifyException(f"expected an integer index, got {index}")


def _parse_lane(read: Reader) -> tuple[Attribute, Attribute, Attribute]:
    """Reads `[%index : type] : vector`, and returns the vector's, index's and element's types."""
    with read.parser.in_square_brackets():
        read.operand()
        index = read.type_after(":")
    (vector,) = read.types(1)
    return vector, index, read.derive(lambda: _vector(vector)[1])


@irdl_op_definition
class ExtractValueOp(LLVMOperation):
    """A member of a struct or an array, at any depth.

    %flag = llvm.extractvalue %pair[1] : !llvm.struct<(i32, i1)>
    """

    name = "llvm.extractvalue"
    container = operand_def()
    result = result_def()
    position = prop_def(DenseArrayBase)
    traits = traits_def(Declares(PURE))

    def check(self) -> None:
        expect_type("a result", self.result.type, type_at(self.container.type, integers_of(self.position)))

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        read.operand()
        read.properties["position"] = array_attr(position := read.integers(64), 64)
        types = read.types(1)
        return read.finish(cls, types, [read.derive(lambda: type_at(types[0], position))])

    def print(self, printer: Printer) -> None:
        write(printer, " ", self.container, str(list(integers_of(self.position))), self.others("position"))
        write(printer, " : ", self.container.type)


@irdl_op_definition
class InsertValueOp(LLVMOperation):
    """A copy of a struct or an array with one member replaced.

    %new = llvm.insertvalue %flag, %pair[1] : !llvm.struct<(i32, i1)>
    """

    name = "llvm.insertvalue"
    container = operand_def()
    value = operand_def()
    result = result_def()
    position = prop_def(DenseArrayBase)
    traits = traits_def(Declares(PURE))

    def check(self) -> None:
        expect_type("a value", self.value.type, type_at(self.container.type, integers_of(self.position)))
        expect_type("a result", self.result.type, self.container.type)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        read.operand(2)
        read.operands.reverse()
        read.properties["position"] = array_attr(position := read.integers(64), 64)
        types = read.types(1)
        return read.finish(cls, [*types, read.derive(lambda: type_at(types[0], position))], types)

    def print(self, printer: Printer) -> None:
        write(printer, " ", [self.value, self.container], str(list(integers_of(self.position))))
        write(printer, self.others("position"), " : ", self.container.type)


@irdl_op_definition
class ExtractElementOp(LLVMOperation):
    """One lane of a vector. Poison if the index is out of range.

    %x = llvm.extractelement %v[%i : i32] : vector<4xf32>
    """

    name = "llvm.extractelement"
    vector = operand_def()
    index = operand_def()
    result = result_def()
    traits = traits_def(Declares(PURE))

    def check(self) -> None:
        _check_lane(self.vector.type, self.index.type, self.result.type)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        read.operand()
        vector, index, element = _parse_lane(read)
        return read.finish(cls, [vector, index], [element])

    def print(self, printer: Printer) -> None:
        write(printer, " ", self.vector, "[", self.index, " : ", self.index.type, "]")
        write(printer, self.others(), " : ", self.vector.type)


@irdl_op_definition
class InsertElementOp(LLVMOperation):
    """A copy of a vector with one lane replaced. Poison if the index is out of range.

    %new = llvm.insertelement %x, %v[%i : i32] : vector<4xf32>
    """

    name = "llvm.insertelement"
    vector = operand_def()
    value = operand_def()
    index = operand_def()
    result = result_def()
    traits = traits_def(Declares(PURE))

    def check(self) -> None:
        _check_lane(self.vector.type, self.index.type, self.value.type)
        expect_type("a result", self.result.type, self.vector.type)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        read.operand(2)
        read.operands.reverse()
        vector, index, element = _parse_lane(read)
        return read.finish(cls, [vector, element, index], [vector])

    def print(self, printer: Printer) -> None:
        write(printer, " ", [self.value, self.vector], "[", self.index, " : ", self.index.type, "]")
        write(printer, self.others(), " : ", self.vector.type)


@irdl_op_definition
class ShuffleVectorOp(LLVMOperation):
    """Picks lanes from two vectors laid end to end. Lane -1 is poison.

    %r = llvm.shufflevector %a, %b [0, 3] : vector<2xf32>
    """

    name = "llvm.shufflevector"
    lhs = operand_def()
    rhs = operand_def()
    result = result_def()
    mask = prop_def(DenseArrayBase)
    traits = traits_def(Declares(PURE))

    def check(self) -> None:
        (length, element), mask = _vector(self.lhs.type), integers_of(self.mask)
        expect_type("an operand", self.rhs.type, self.lhs.type)
        expect_type("a result", self.result.type, VectorType(element, [len(mask)]))
        if not all(-1 <= lane < 2 * length for lane in mask):
            raise VerifyException(f"expected lanes from -1 to {2 * length - 1}, got {list(mask)}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        read.operand(2)
        read.properties["mask"] = array_attr(mask := read.integers(32))
        types = read.types(1)
        element = read.derive(lambda: _vector(types[0])[1])
        return read.finish(cls, types * 2, [VectorType(element, [len(mask)])])

    def print(self, printer: Printer) -> None:
        write(printer, " ", self.operands, f" {list(integers_of(self.mask))}", self.others("mask"))
        write(printer, " : ", self.lhs.type)
