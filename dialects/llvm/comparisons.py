"""Comparing values, and choosing between them."""

from __future__ import annotations

from typing import ClassVar, Self

from xdsl.dialects.builtin import IntegerAttr, UnitAttr, i1
from xdsl.irdl import irdl_op_definition, operand_def, opt_prop_def, prop_def, result_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer

from ..effects import PURE, Declares
from .attributes import FLOAT_PREDICATES, INTEGER_PREDICATES, FastMathAttr, Keywords
from .syntax import LLVMOperation, Reader, expect_scalars, expect_type, write
from .types import is_float, is_integer, is_pointer, same_shape


class Comparison(LLVMOperation):
    """Two operands of one type, and an `i1` for each lane."""

    lhs = operand_def()
    rhs = operand_def()
    result = result_def()
    code = prop_def(IntegerAttr, prop_name="predicate")
    traits = traits_def(Declares(PURE))
    PREDICATES: ClassVar[Keywords]

    @property
    def predicate(self) -> str:
        return self.PREDICATES.decode(self.code)

    def check(self) -> None:
        self.PREDICATES.decode(self.code)
        expect_type("an operand", self.rhs.type, self.lhs.type)
        expect_type("a result", self.result.type, same_shape(self.lhs.type, i1))

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read, start = Reader(parser), parser.pos
        if (predicate := parser.parse_str_literal()) not in cls.PREDICATES.codes:
            parser.raise_error(f"expected one of {', '.join(cls.PREDICATES.codes)}", start)
        read.properties["predicate"] = cls.PREDICATES.encode(predicate)
        read.operand(2)
        types = read.types(1)
        return read.finish(cls, types * 2, [same_shape(types[0], i1)])

    def print(self, printer: Printer) -> None:
        write(printer, f' "{self.predicate}" ', self.operands, self.others("predicate"), " : ", self.lhs.type)


@irdl_op_definition
class ICmpOp(Comparison):
    """Compares integers, or the addresses of pointers. With `samesign`, poison if their sign bits differ.

    %less = llvm.icmp "ult" %a, %b : i32
    """

    name = "llvm.icmp"
    samesign = opt_prop_def(UnitAttr)
    PREDICATES: ClassVar = INTEGER_PREDICATES

    def check(self) -> None:
        expect_scalars("integers or pointers", lambda t: is_integer(t) or is_pointer(t), self.lhs.type)
        super().check()


@irdl_op_definition
class FCmpOp(Comparison):
    """Compares floats. With a NaN, the `o` predicates are false and the `u` predicates true.

    %less = llvm.fcmp "olt" %a, %b : f32
    """

    name = "llvm.fcmp"
    fastmath = opt_prop_def(FastMathAttr, prop_name="fastmathFlags")
    PREDICATES: ClassVar = FLOAT_PREDICATES

    def check(self) -> None:
        expect_scalars("floats", is_float, self.lhs.type)
        super().check()


@irdl_op_definition
class SelectOp(LLVMOperation):
    """The second operand if the first is true, else the third. Poison in the other is harmless.

    %r = llvm.select %c, %a, %b : i1, f32
    """

    name = "llvm.select"
    condition = operand_def()
    if_true = operand_def()
    if_false = operand_def()
    result = result_def()
    fastmath = opt_prop_def(FastMathAttr, prop_name="fastmathFlags")
    traits = traits_def(Declares(PURE))

    def check(self) -> None:
        if self.condition.type != i1:
            expect_type("a condition", self.condition.type, same_shape(self.result.type, i1))
        expect_type("an operand", self.if_true.type, self.result.type)
        expect_type("an operand", self.if_false.type, self.result.type)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        read.operand(3)
        condition, value = read.types(2)
        return read.finish(cls, [condition, value, value], [value])

    def print(self, printer: Printer) -> None:
        write(printer, " ", self.operands, self.others(), " : ", [self.condition.type, self.result.type])
