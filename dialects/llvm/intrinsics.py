"""The `llvm.intr` ops: upstream's own spellings of common intrinsics, each the same as a `call_intrinsic`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import ClassVar, Self

from xdsl.dialects.builtin import ArrayAttr, DenseArrayBase, DictionaryAttr, IntegerAttr, StringAttr, i1, i8
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import irdl_op_definition, opt_prop_def, prop_def, result_def, traits_def, var_operand_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from ..effects import Declares, Effects
from .attributes import FastMathAttr, array_attr, integer_of, integers_of
from .declarations import effects_of_intrinsic
from .parameters import check_facts
from .syntax import (
    LLVMOperation,
    Reader,
    expect_pointer,
    expect_scalars,
    expect_type,
    expect_types,
    write,
    write_signature,
)
from .types import StructType, is_float, is_integer, same_shape


def _of_intrinsic(op: IntrinsicOperation) -> Effects:
    return effects_of_intrinsic(op.intrinsic, op)


class IntrinsicOperation(LLVMOperation):
    """An op that stands for a call to the intrinsic of the same name."""

    inputs = var_operand_def()
    arg_attrs = opt_prop_def(ArrayAttr[DictionaryAttr])
    res_attrs = opt_prop_def(ArrayAttr[DictionaryAttr])
    ARITY: ClassVar[int]
    FLAG: ClassVar[str | None] = None
    """A property that becomes the call's last argument, an `i1`."""
    traits = traits_def(Declares(_of_intrinsic))

    @property
    def intrinsic(self) -> str:
        return "llvm." + self.name.removeprefix("llvm.intr.")

    @property
    def flag_value(self) -> bool | None:
        return None if self.FLAG is None else bool(integer_of(self.properties[self.FLAG]))

    def check(self) -> None:
        if len(self.operands) != self.ARITY:
            raise VerifyException(f"expected {self.ARITY} operands, got {len(self.operands)}")
        check_facts(self, "arg_attrs", self.operand_types)
        check_facts(self, "res_attrs", self.result_types)


class _Lanewise(IntrinsicOperation):
    result = result_def()

    def check(self) -> None:
        super().check()
        type_ = self.operands[0].type
        if isinstance(self, _FloatFunction):
            expect_scalars("floats", is_float, type_)
        else:
            expect_scalars("integers", is_integer, type_)
        expect_types("operands", self.operand_types, [type_] * self.ARITY)
        result = StructType.of((type_, same_shape(type_, i1))) if isinstance(self, _Checked) else type_
        expect_type("a result", self.result.type, result)


class _Function(_Lanewise):
    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        read.in_parentheses(read.operand)
        return read.finish(cls, *read.signature())

    def print(self, printer: Printer) -> None:
        write(printer, "(", self.operands, ")", self.others())
        write_signature(printer, self)


class _FloatFunction(_Function):
    fastmath = opt_prop_def(FastMathAttr, prop_name="fastmathFlags")


class _Checked(_Lanewise):
    pass


class _CountZeros(_Lanewise):
    is_zero_poison = prop_def(IntegerAttr)
    FLAG: ClassVar = "is_zero_poison"


class _Absolute(_Lanewise):
    is_int_min_poison = prop_def(IntegerAttr)
    FLAG: ClassVar = "is_int_min_poison"


def _family(base: type[IntrinsicOperation], arity: int, names: str) -> list[type[IntrinsicOperation]]:
    def define(name: str) -> type[IntrinsicOperation]:
        members: dict[str, object] = {
            "name": f"llvm.intr.{name}",
            "ARITY": arity,
            "__doc__": f"LLVM's `llvm.{name}`.",
        }
        members["__annotations__"] = {"ARITY": ClassVar}
        return irdl_op_definition(type(name.title().replace(".", "") + "Op", (base,), members))

    return [define(name) for name in names.split()]


class _BulkMemory(IntrinsicOperation):
    volatile = prop_def(IntegerAttr, prop_name="isVolatile")
    ARITY: ClassVar = 3
    FLAG: ClassVar = "isVolatile"

    def check(self) -> None:
        super().check()
        target, source, length = self.operands
        expect_pointer(target)
        if isinstance(self, MemsetOp):
            expect_type("a value", source.type, i8)
        else:
            expect_pointer(source)
        if not is_integer(length.type):
            raise VerifyException(f"expected an integer length, got {length.type}")


@irdl_op_definition
class MemcpyOp(_BulkMemory):
    """Copies bytes. UB if the ranges overlap without being the same.

    "llvm.intr.memcpy"(%to, %from, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    """

    name = "llvm.intr.memcpy"


@irdl_op_definition
class MemmoveOp(_BulkMemory):
    """Copies bytes between ranges that may overlap.

    "llvm.intr.memmove"(%to, %from, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    """

    name = "llvm.intr.memmove"


@irdl_op_definition
class MemsetOp(_BulkMemory):
    """Fills a range with one byte.

    "llvm.intr.memset"(%to, %byte, %n) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
    """

    name = "llvm.intr.memset"


class _Statement(IntrinsicOperation):
    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        read.operand(cls.ARITY)
        types: Sequence[Attribute] = read.types(cls.ARITY)
        return read.finish(cls, types)

    def print(self, printer: Printer) -> None:
        write(printer, " " * self.ARITY, self.operands, self.others())
        write(printer, " : " * self.ARITY, self.operand_types)


class LifetimeMarker(_Statement):
    """Tells LLVM when a stack slot is in use."""

    ARITY: ClassVar = 1

    def check(self) -> None:
        super().check()
        expect_pointer(self.operands[0])


@irdl_op_definition
class LifetimeStartOp(LifetimeMarker):
    """A stack slot comes into use, uninitialised.

    llvm.intr.lifetime.start %slot : !llvm.ptr
    """

    name = "llvm.intr.lifetime.start"


@irdl_op_definition
class LifetimeEndOp(LifetimeMarker):
    """A stack slot goes out of use, and it is UB to touch it.

    llvm.intr.lifetime.end %slot : !llvm.ptr
    """

    name = "llvm.intr.lifetime.end"


@irdl_op_definition
class AssumeOp(IntrinsicOperation):
    """UB if the condition is false, or if a bundle of operands lacks the attribute that its tag names.

    llvm.intr.assume %ok ["align"(%p, %sixteen : !llvm.ptr, i64)] : i1
    """

    name = "llvm.intr.assume"
    op_bundle_sizes = opt_prop_def(DenseArrayBase)
    op_bundle_tags = opt_prop_def(ArrayAttr[StringAttr])
    ARITY: ClassVar = 1

    def bundles(self) -> list[tuple[StringAttr, list[SSAValue]]]:
        rest = iter(self.operands[1:])
        sizes = integers_of(self.op_bundle_sizes)
        return [
            (tag, list(islice(rest, size)))
            for tag, size in zip(self.op_bundle_tags or (), sizes, strict=True)
        ]

    def check(self) -> None:
        sizes, tags = integers_of(self.op_bundle_sizes), len(self.op_bundle_tags or ())
        if len(sizes) != tags or min(sizes, default=0) < 0:
            raise VerifyException(f"expected the sizes of {tags} bundles, got {list(sizes)}")
        if len(self.operands) != 1 + sum(sizes):
            raise VerifyException(f"expected {1 + sum(sizes)} operands, got {len(self.operands)}")
        expect_type("a condition", self.operands[0].type, i1)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        read.operand()
        types: list[Attribute] = []

        def bundle() -> tuple[StringAttr, int]:
            tag = StringAttr(parser.parse_str_literal())
            with parser.in_parens():
                count = read.operand_list()
                types.extend(read.type_after("," if index else ":") for index in range(count))
            return tag, count

        bundles = parser.parse_optional_comma_separated_list(parser.Delimiter.SQUARE, bundle) or []
        read.properties["op_bundle_sizes"] = array_attr(tuple(count for _, count in bundles))
        if bundles:
            read.properties["op_bundle_tags"] = ArrayAttr(tag for tag, _ in bundles)
        return read.finish(cls, [*read.types(1), *types])

    def print(self, printer: Printer) -> None:
        write(printer, " ", self.operands[0])
        for index, (tag, values) in enumerate(self.bundles()):
            typed = (values, " : ", [value.type for value in values]) if values else ()
            write(printer, ", " if index else " [", tag, "(", *typed, ")")
        write(
            printer,
            "]" if self.op_bundle_tags else "",
            self.others("op_bundle_sizes", "op_bundle_tags"),
            " : i1",
        )


@irdl_op_definition
class TrapOp(_Statement):
    """Stops the whole launch with an error.

    llvm.intr.trap
    """

    name = "llvm.intr.trap"
    ARITY: ClassVar = 0


INTRINSIC_OPS: tuple[type[IntrinsicOperation], ...] = (
    *_family(_FloatFunction, 1, "fabs sqrt floor ceil trunc round roundeven rint nearbyint"),
    *_family(_FloatFunction, 1, "sin cos exp exp2 log log2 log10"),
    *_family(_FloatFunction, 2, "copysign minnum maxnum minimum maximum pow"),
    *_family(_FloatFunction, 3, "fma fmuladd"),
    *_family(_Function, 1, "ctpop bswap bitreverse"),
    *_family(_Function, 2, "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat"),
    *_family(_Function, 3, "fshl fshr"),
    *_family(_Checked, 2, " ".join(f"{s}{op}.with.overflow" for s in "su" for op in ("add", "sub", "mul"))),
    *_family(_CountZeros, 1, "ctlz cttz"),
    *_family(_Absolute, 1, "abs"),
    *(MemcpyOp, MemmoveOp, MemsetOp, LifetimeStartOp, LifetimeEndOp, AssumeOp, TrapOp),
)
