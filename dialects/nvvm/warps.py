"""Ops that exchange values among the lanes of a warp. Each is UB unless all lanes in its mask reach it."""

from __future__ import annotations

from typing import ClassVar, Self

from xdsl.dialects.builtin import IntegerAttr, UnitAttr, f32, i1, i32, i64
from xdsl.ir import Attribute, Data, SpacedOpaqueSyntaxAttribute
from xdsl.irdl import (
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
)
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from ..llvm.attributes import integer_of, parse_word
from ..llvm.syntax import Reader, expect_type, expect_types, write
from ..llvm.types import StructType
from .base import NVVMOperation


class KindAttr(Data[str], SpacedOpaqueSyntaxAttribute):
    """Which of an op's variants is meant: `#nvvm<shfl_kind bfly>`."""

    CHOICES: ClassVar[tuple[str, ...]]

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> str:
        return parse_word(parser, cls.CHOICES)

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(self.data)


@irdl_attr_definition
class ShuffleKindAttr(KindAttr):
    name = "nvvm.shfl_kind"
    CHOICES = ("bfly", "up", "down", "idx")


@irdl_attr_definition
class VoteKindAttr(KindAttr):
    name = "nvvm.vote_sync_kind"
    CHOICES = ("any", "all", "uni", "ballot")


@irdl_attr_definition
class MatchKindAttr(KindAttr):
    name = "nvvm.match_sync_kind"
    CHOICES = ("any", "all")


@irdl_attr_definition
class ReduxKindAttr(KindAttr):
    name = "nvvm.redux_kind"
    CHOICES = ("add", "and", "or", "xor", "min", "max", "umin", "umax")


def _start(parser: Parser, kind: type[KindAttr], operands: int) -> Reader:
    read = Reader(parser)
    read.properties["kind"] = kind(kind.parse_parameter(parser))
    read.operand(operands)
    return read


def _expect_value(type_: Attribute, *allowed: Attribute) -> None:
    if type_ not in allowed:
        raise VerifyException(f"expected a value of type {' or '.join(map(str, allowed))}, got {type_}")


@irdl_op_definition
class ShuffleOp(NVVMOperation):
    """Another lane's value, and with `return_value_and_is_valid` whether that lane was in range.

    %other = nvvm.shfl.sync down %mask, %x, %distance, %clamp : f32 -> f32
    """

    name = "nvvm.shfl.sync"
    mask = operand_def()
    value = operand_def()
    offset = operand_def()
    mask_and_clamp = operand_def()
    result = result_def()
    kind = prop_def(ShuffleKindAttr)
    return_value_and_is_valid = opt_prop_def(UnitAttr)

    @property
    def intrinsic(self) -> str:
        predicate = self.flag("return_value_and_is_valid", "p")
        return f"llvm.nvvm.shfl.sync.{self.kind.data}.{self.value.type}{predicate}"

    def check(self) -> None:
        type_ = self.value.type
        _expect_value(type_, i32, f32)
        expect_types("operands", self.operand_types, (i32, type_, i32, i32))
        result = type_ if self.return_value_and_is_valid is None else StructType.of((type_, i1))
        expect_type("a result", self.result.type, result)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = _start(parser, ShuffleKindAttr, 4)
        return read.finish(cls, [i32, *read.types(1), i32, i32], [read.type_after("->")])

    def print(self, printer: Printer) -> None:
        write(printer, f" {self.kind.data} ", self.operands, self.others("kind"))
        write(printer, " : ", self.value.type, " -> ", self.result.type)


@irdl_op_definition
class VoteOp(NVVMOperation):
    """Whether the predicate holds in any lane, in all, or uniformly; for `ballot`, a bit for each lane.

    %bits = nvvm.vote.sync ballot %mask, %predicate -> i32
    """

    name = "nvvm.vote.sync"
    mask = operand_def()
    predicate = operand_def()
    result = result_def()
    kind = prop_def(VoteKindAttr)

    @property
    def intrinsic(self) -> str:
        return f"llvm.nvvm.vote.{self.kind.data}.sync"

    def check(self) -> None:
        expect_types("operands", self.operand_types, (i32, i1))
        expect_type("a result", self.result.type, i32 if self.kind.data == "ballot" else i1)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = _start(parser, VoteKindAttr, 2)
        read.dictionary()
        return read.finish(cls, [i32, i1], [read.type_after("->")])

    def print(self, printer: Printer) -> None:
        write(printer, f" {self.kind.data} ", self.operands, self.others("kind"), " -> ", self.result.type)


@irdl_op_definition
class MatchOp(NVVMOperation):
    """`any`: the lanes that hold this lane's value. `all`: the mask and true if all do, else 0 and false.

    %peers = nvvm.match.sync any %mask, %x : i64 -> i32
    """

    name = "nvvm.match.sync"
    mask = operand_def()
    value = operand_def()
    result = result_def()
    kind = prop_def(MatchKindAttr)

    @property
    def intrinsic(self) -> str:
        return f"llvm.nvvm.match.{self.kind.data}.sync.{self.value.type}{'p' * (self.kind.data == 'all')}"

    def check(self) -> None:
        _expect_value(self.value.type, i32, i64)
        expect_type("a mask", self.mask.type, i32)
        expect_type(
            "a result", self.result.type, i32 if self.kind.data == "any" else StructType.of((i32, i1))
        )

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = _start(parser, MatchKindAttr, 2)
        return read.finish(cls, [i32, *read.types(1)], [read.type_after("->")])

    def print(self, printer: Printer) -> None:
        write(printer, f" {self.kind.data} ", self.operands, self.others("kind"))
        write(printer, " : ", self.value.type, " -> ", self.result.type)


@irdl_op_definition
class ReduxOp(NVVMOperation):
    """Combines the lanes' integers, and gives each lane the result. Needs sm_80.

    %sum = nvvm.redux.sync add %x, %mask : i32 -> i32
    """

    name = "nvvm.redux.sync"
    value = operand_def()
    mask = operand_def()
    result = result_def()
    kind = prop_def(ReduxKindAttr)
    absolute = opt_prop_def(IntegerAttr, prop_name="abs")
    nan = opt_prop_def(IntegerAttr)

    @property
    def intrinsic(self) -> str:
        return f"llvm.nvvm.redux.sync.{self.kind.data}"

    def check(self) -> None:
        expect_types("operands and a result", (*self.operand_types, self.result.type), [i32] * 3)
        if integer_of(self.absolute) or integer_of(self.nan):
            raise VerifyException("expected neither abs nor nan on a reduction of integers")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = _start(parser, ReduxKindAttr, 2)
        return read.finish(cls, [*read.types(1), i32], [read.type_after("->")])

    def print(self, printer: Printer) -> None:
        write(printer, f" {self.kind.data} ", self.operands, self.others("kind", "abs", "nan"))
        write(printer, " : ", self.value.type, " -> ", self.result.type)
