"""Integer and float arithmetic, on scalars or lane by lane on vectors."""

from __future__ import annotations

from typing import ClassVar, Self

from xdsl.dialects.builtin import IntegerAttr, UnitAttr
from xdsl.ir import Operation
from xdsl.irdl import irdl_op_definition, operand_def, opt_prop_def, result_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer

from ..effects import PARTIAL, PURE, Declares, Effects
from .attributes import FastMathAttr, integer_attr, integer_of, parse_word
from .syntax import LLVMOperation, Reader, expect_scalars, expect_type, write
from .types import is_float, is_integer

OVERFLOW_FLAGS = {"nsw": 1, "nuw": 2}


def overflow_flags(op: Operation) -> list[str]:
    mask = integer_of(op.properties.get("overflowFlags"))
    return [flag for flag, bit in OVERFLOW_FLAGS.items() if mask & bit]


def parse_overflow(read: Reader) -> None:
    if read.accept("overflow"):
        parser = read.parser
        flags = parser.parse_comma_separated_list(
            parser.Delimiter.ANGLE, lambda: parse_word(parser, ("none", *OVERFLOW_FLAGS))
        )
        read.properties["overflowFlags"] = integer_attr(sum(OVERFLOW_FLAGS.get(f, 0) for f in set(flags)), 32)


def overflow_text(op: Operation) -> str:
    flags = overflow_flags(op)
    return f" overflow<{', '.join(flags)}>" if flags else ""


def _of_binary(op: BinaryOperation) -> Effects:
    # A broken promise gives poison, which is not yet UB.
    return PARTIAL if isinstance(op, UDivOp | SDivOp | URemOp | SRemOp) else PURE


class BinaryOperation(LLVMOperation):
    """Two operands and a result, all of one type."""

    lhs = operand_def()
    rhs = operand_def()
    result = result_def()
    traits = traits_def(Declares(_of_binary))
    PROMISE: ClassVar[tuple[str, str]] = ("", "")
    """A keyword that may precede the operands, and the property that it sets."""

    def check(self) -> None:
        if isinstance(self, FloatOperation):
            expect_scalars("floats", is_float, self.result.type)
        else:
            expect_scalars("integers", is_integer, self.result.type)
        for operand in self.operands:
            expect_type("an operand", operand.type, self.result.type)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        if cls.PROMISE[0]:
            read.flag(*cls.PROMISE)
        read.operand(2)
        if issubclass(cls, _Wrapping):
            parse_overflow(read)
        types = read.types(1)
        return read.finish(cls, types * 2, types)

    def print(self, printer: Printer) -> None:
        keyword, promise = self.PROMISE
        write(printer, self.flag(promise, f" {keyword}"), " ", self.operands, overflow_text(self))
        write(printer, self.others(promise, "overflowFlags"), " : ", self.result.type)


class _Wrapping(BinaryOperation):
    overflow = opt_prop_def(IntegerAttr, prop_name="overflowFlags")


class _Exact(BinaryOperation):
    exact = opt_prop_def(UnitAttr, prop_name="isExact")
    PROMISE: ClassVar = ("exact", "isExact")


class FloatOperation(BinaryOperation):
    """Rounds once, to nearest, unless its fast-math flags allow otherwise."""

    fastmath = opt_prop_def(FastMathAttr, prop_name="fastmathFlags")


@irdl_op_definition
class AddOp(_Wrapping):
    """Wrapping sum. Poison if it overflows in a way that a flag rules out.

    %r = llvm.add %a, %b overflow<nsw> : i32
    """

    name = "llvm.add"


@irdl_op_definition
class SubOp(_Wrapping):
    """Wrapping difference. Poison if it overflows in a way that a flag rules out.

    %r = llvm.sub %a, %b : i32
    """

    name = "llvm.sub"


@irdl_op_definition
class MulOp(_Wrapping):
    """Wrapping product. Poison if it overflows in a way that a flag rules out.

    %r = llvm.mul %a, %b overflow<nuw> : i32
    """

    name = "llvm.mul"


@irdl_op_definition
class ShlOp(_Wrapping):
    """Left shift. Poison if the amount reaches the width.

    %r = llvm.shl %a, %b : i32
    """

    name = "llvm.shl"


@irdl_op_definition
class UDivOp(_Exact):
    """Unsigned quotient. UB for a zero divisor; with `exact`, poison if there is a remainder.

    %r = llvm.udiv exact %a, %b : i32
    """

    name = "llvm.udiv"


@irdl_op_definition
class SDivOp(_Exact):
    """Signed quotient, rounded toward zero. UB for a zero divisor, and for MIN / -1.

    %r = llvm.sdiv %a, %b : i32
    """

    name = "llvm.sdiv"


@irdl_op_definition
class LShrOp(_Exact):
    """Right shift that fills with zeros. Poison if the amount reaches the width.

    %r = llvm.lshr %a, %b : i32
    """

    name = "llvm.lshr"


@irdl_op_definition
class AShrOp(_Exact):
    """Right shift that fills with the sign. Poison if the amount reaches the width.

    %r = llvm.ashr %a, %b : i32
    """

    name = "llvm.ashr"


@irdl_op_definition
class URemOp(BinaryOperation):
    """Unsigned remainder. UB for a zero divisor.

    %r = llvm.urem %a, %b : i32
    """

    name = "llvm.urem"


@irdl_op_definition
class SRemOp(BinaryOperation):
    """Remainder with the dividend's sign. UB for a zero divisor, and for MIN % -1.

    %r = llvm.srem %a, %b : i32
    """

    name = "llvm.srem"


@irdl_op_definition
class AndOp(BinaryOperation):
    """The bits set in both operands.

    %r = llvm.and %a, %b : i32
    """

    name = "llvm.and"


@irdl_op_definition
class OrOp(BinaryOperation):
    """The bits set in either operand. With `disjoint`, poison if one is set in both.

    %r = llvm.or disjoint %a, %b : i32
    """

    name = "llvm.or"
    disjoint = opt_prop_def(UnitAttr, prop_name="isDisjoint")
    PROMISE: ClassVar = ("disjoint", "isDisjoint")


@irdl_op_definition
class XOrOp(BinaryOperation):
    """The bits set in exactly one operand.

    %r = llvm.xor %a, %b : i32
    """

    name = "llvm.xor"


@irdl_op_definition
class FAddOp(FloatOperation):
    """IEEE 754 sum.

    %r = llvm.fadd %a, %b {fastmathFlags = #llvm.fastmath<contract>} : f32
    """

    name = "llvm.fadd"


@irdl_op_definition
class FSubOp(FloatOperation):
    """IEEE 754 difference.

    %r = llvm.fsub %a, %b : f32
    """

    name = "llvm.fsub"


@irdl_op_definition
class FMulOp(FloatOperation):
    """IEEE 754 product.

    %r = llvm.fmul %a, %b : f32
    """

    name = "llvm.fmul"


@irdl_op_definition
class FDivOp(FloatOperation):
    """IEEE 754 quotient.

    %r = llvm.fdiv %a, %b : f32
    """

    name = "llvm.fdiv"


@irdl_op_definition
class FRemOp(FloatOperation):
    """C's `fmod`: the exact remainder, with the dividend's sign.

    %r = llvm.frem %a, %b : f32
    """

    name = "llvm.frem"


class _Unary(LLVMOperation):
    value = operand_def()
    result = result_def()

    def check(self) -> None:
        expect_type("an operand", self.value.type, self.result.type)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        read.operand()
        types = read.types(1)
        return read.finish(cls, types, types)

    def print(self, printer: Printer) -> None:
        write(printer, " ", self.value, self.others(), " : ", self.result.type)


@irdl_op_definition
class FNegOp(_Unary):
    """Flips the sign bit, of a NaN too.

    %r = llvm.fneg %a : f32
    """

    name = "llvm.fneg"
    fastmath = opt_prop_def(FastMathAttr, prop_name="fastmathFlags")
    traits = traits_def(Declares(PURE))

    def check(self) -> None:
        super().check()
        expect_scalars("floats", is_float, self.result.type)


@irdl_op_definition
class FreezeOp(_Unary):
    """Turns undef or poison into some fixed value, and leaves others alone.

    %r = llvm.freeze %a : i32
    """

    name = "llvm.freeze"
    traits = traits_def(Declares(PURE))
