"""Conversions between scalars, or lane by lane between vectors."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar, Self

from xdsl.dialects.builtin import IntegerAttr, UnitAttr
from xdsl.ir import Attribute
from xdsl.irdl import irdl_op_definition, operand_def, opt_prop_def, result_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from ..effects import PURE, Declares
from .arithmetic import overflow_text, parse_overflow
from .attributes import FastMathAttr
from .syntax import LLVMOperation, Reader, write
from .types import bit_width, is_float, is_integer, is_pointer, same_shape, scalar_of

_KINDS: dict[str, Callable[[Attribute], bool]] = {
    "an integer": is_integer,
    "a float": is_float,
    "a pointer": is_pointer,
}


class CastOperation(LLVMOperation):
    """One operand, converted to the result's type."""

    value = operand_def()
    result = result_def()
    traits = traits_def(Declares(PURE))
    RULE: ClassVar[tuple[str, str, str]]
    """The kind of the source, the kind of the result, and how the result must compare with the source."""

    def check(self) -> None:
        source, result = self.value.type, self.result.type
        source_kind, result_kind, relation = self.RULE
        old, new = scalar_of(source), scalar_of(result)
        related = {
            "": True,
            " that is wider": bit_width(new) > bit_width(old),
            " that is narrower": bit_width(new) < bit_width(old),
            " in another address space": new != old,
        }[relation]
        if not (_KINDS[source_kind](old) and _KINDS[result_kind](new) and related):
            raise VerifyException(
                f"expected a cast from {source_kind} to {result_kind}{relation}, got {source} to {result}"
            )
        if same_shape(source, new) != result:
            raise VerifyException(f"expected as many lanes on both sides, got {source} to {result}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        read.flag("nneg", "nonNeg")
        read.operand()
        parse_overflow(read)
        return read.finish(cls, read.types(1), [read.type_after("to")])

    def print(self, printer: Printer) -> None:
        write(printer, self.flag("nonNeg", " nneg"), " ", self.value, overflow_text(self))
        write(printer, self.others("nonNeg", "overflowFlags"), " : ", self.value.type)
        write(printer, " to ", self.result.type)


@irdl_op_definition
class TruncOp(CastOperation):
    """Keeps the low bits.

    %r = llvm.trunc %a : i32 to i8
    """

    name = "llvm.trunc"
    RULE: ClassVar = ("an integer", "an integer", " that is narrower")
    overflow = opt_prop_def(IntegerAttr, prop_name="overflowFlags")


@irdl_op_definition
class ZExtOp(CastOperation):
    """Widens with zeros. With `nneg`, poison if the sign bit is set.

    %r = llvm.zext %a : i8 to i32
    """

    name = "llvm.zext"
    RULE: ClassVar = ("an integer", "an integer", " that is wider")
    non_negative = opt_prop_def(UnitAttr, prop_name="nonNeg")


@irdl_op_definition
class SExtOp(CastOperation):
    """Widens with copies of the sign bit.

    %r = llvm.sext %a : i8 to i32
    """

    name = "llvm.sext"
    RULE: ClassVar = ("an integer", "an integer", " that is wider")


@irdl_op_definition
class FPTruncOp(CastOperation):
    """Rounds to a narrower float.

    %r = llvm.fptrunc %a : f64 to f32
    """

    name = "llvm.fptrunc"
    fastmath = opt_prop_def(FastMathAttr, prop_name="fastmathFlags")
    RULE: ClassVar = ("a float", "a float", " that is narrower")


@irdl_op_definition
class FPExtOp(CastOperation):
    """Widens a float, exactly.

    %r = llvm.fpext %a : f32 to f64
    """

    name = "llvm.fpext"
    fastmath = opt_prop_def(FastMathAttr, prop_name="fastmathFlags")
    RULE: ClassVar = ("a float", "a float", " that is wider")


@irdl_op_definition
class FPToUIOp(CastOperation):
    """Rounds toward zero. Poison if the result does not fit, unsigned.

    %r = llvm.fptoui %a : f32 to i32
    """

    name = "llvm.fptoui"
    RULE: ClassVar = ("a float", "an integer", "")


@irdl_op_definition
class FPToSIOp(CastOperation):
    """Rounds toward zero. Poison if the result does not fit, signed.

    %r = llvm.fptosi %a : f32 to i32
    """

    name = "llvm.fptosi"
    RULE: ClassVar = ("a float", "an integer", "")


@irdl_op_definition
class UIToFPOp(CastOperation):
    """The float nearest to an unsigned integer.

    %r = llvm.uitofp %a : i32 to f32
    """

    name = "llvm.uitofp"
    RULE: ClassVar = ("an integer", "a float", "")
    non_negative = opt_prop_def(UnitAttr, prop_name="nonNeg")


@irdl_op_definition
class SIToFPOp(CastOperation):
    """The float nearest to a signed integer.

    %r = llvm.sitofp %a : i32 to f32
    """

    name = "llvm.sitofp"
    RULE: ClassVar = ("an integer", "a float", "")


@irdl_op_definition
class PtrToIntOp(CastOperation):
    """A pointer's address. Exposes its provenance.

    %r = llvm.ptrtoint %a : !llvm.ptr to i64
    """

    name = "llvm.ptrtoint"
    RULE: ClassVar = ("a pointer", "an integer", "")


@irdl_op_definition
class IntToPtrOp(CastOperation):
    """A pointer to an address, with any exposed provenance.

    %r = llvm.inttoptr %a : i64 to !llvm.ptr
    """

    name = "llvm.inttoptr"
    RULE: ClassVar = ("an integer", "a pointer", "")


@irdl_op_definition
class AddrSpaceCastOp(CastOperation):
    """The same memory, named in another address space.

    %r = llvm.addrspacecast %a : !llvm.ptr<3> to !llvm.ptr
    """

    name = "llvm.addrspacecast"
    RULE: ClassVar = ("a pointer", "a pointer", " in another address space")


@irdl_op_definition
class BitcastOp(CastOperation):
    """The same bits as another type of the same width.

    %r = llvm.bitcast %a : f32 to i32
    """

    name = "llvm.bitcast"

    def check(self) -> None:
        source, result = self.value.type, self.result.type
        if not (0 < bit_width(source) == bit_width(result) or (is_pointer(source) and source == result)):
            raise VerifyException(f"expected numbers or vectors of one width, got {source} to {result}")
