"""Terminators."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Self, cast

from xdsl.dialects.builtin import (
    DenseArrayBase,
    DenseIntElementsAttr,
    DenseIntOrFPElementsAttr,
    IntegerType,
    VectorType,
    i1,
)
from xdsl.ir import Attribute, Block, SSAValue
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    successor_def,
    traits_def,
    var_operand_def,
    var_successor_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import IsTerminator
from xdsl.utils.exceptions import VerifyException

from ..effects import PARTIAL, Declares
from ..xdsl_internals import operands_of, successors_in
from .attributes import LoopAnnotationAttr, array_attr, integers_of
from .symbols import FuncOp, GlobalOp
from .syntax import LLVMOperation, Reader, expect_type, expect_types, write
from .types import bit_width, is_integer

MAX_SWITCH_BITS = 64
"""Upstream cannot parse wider case values, and truncates them when it translates."""


class Branch(LLVMOperation):
    """A terminator that passes values to the arguments of the block that it goes to."""

    traits = traits_def(IsTerminator(), Declares(PARTIAL))

    def edge_sizes(self) -> Sequence[int]:
        """How many operands go to each successor. They are the op's last."""
        return (len(self.operands),)

    def edges(self) -> Iterator[tuple[Block, Sequence[SSAValue]]]:
        operands, sizes = tuple(operands_of(self)), self.edge_sizes()
        start = len(operands) - sum(sizes)
        for block, size in zip(successors_in(self), sizes, strict=True):
            yield block, operands[start : start + size]
            start += size

    def check(self) -> None:
        sizes, selectors = self.edge_sizes(), int(not isinstance(self, BrOp))
        if (
            len(sizes) != len(self.successors)
            or min(sizes) < 0
            or sum(sizes) != len(self.operands) - selectors
        ):
            raise VerifyException(f"expected segment sizes that share out the operands, got {list(sizes)}")
        for block, values in self.edges():
            expect_types("branch operands", (value.type for value in values), block.arg_types)
        weights = integers_of(self.properties.get("branch_weights"))
        if weights and len(weights) != len(sizes):
            raise VerifyException(f"expected {len(sizes)} branch weights, got {len(weights)}")


class _EdgeReader(Reader):
    def __init__(self, parser: Parser) -> None:
        super().__init__(parser)
        self.blocks: list[Block] = []
        self.sizes: list[int] = []
        self.passed: list[Attribute] = []

    def edge(self) -> None:
        self.blocks.append(self.parser.parse_successor())
        self.sizes.append(0)
        if self.accept("("):
            self.sizes[-1] = self.operand_list()
            self.passed += [self.type_after("," if index else ":") for index in range(self.sizes[-1])]
            self.expect(")")


def _print_edge(printer: Printer, edge: tuple[Block, Sequence[SSAValue]]) -> None:
    block, values = edge
    write(printer, block)
    if values:
        write(printer, "(", values, " : ", [value.type for value in values], ")")


@irdl_op_definition
class BrOp(Branch):
    """Goes to a block.

    llvm.br ^loop(%next : i32)
    """

    name = "llvm.br"
    arguments = var_operand_def()
    target = successor_def()
    loop_annotation = opt_prop_def(LoopAnnotationAttr)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = _EdgeReader(parser)
        read.edge()
        read.dictionary()
        return read.finish(cls, read.passed, (), read.blocks)

    def print(self, printer: Printer) -> None:
        write(printer, " ")
        _print_edge(printer, next(self.edges()))
        write(printer, self.others())


@irdl_op_definition
class CondBrOp(Branch):
    """Goes to the first block if the condition is true, else to the second. UB on poison.

    llvm.cond_br %ok weights([2000, 1]), ^next(%x : i32), ^fail
    """

    name = "llvm.cond_br"
    condition = operand_def()
    arguments = var_operand_def()
    if_true = successor_def()
    if_false = successor_def()
    segments = prop_def(DenseArrayBase, prop_name="operandSegmentSizes")
    branch_weights = opt_prop_def(DenseArrayBase)
    loop_annotation = opt_prop_def(LoopAnnotationAttr)

    def edge_sizes(self) -> Sequence[int]:
        return integers_of(self.segments)[1:]

    def check(self) -> None:
        expect_type("a condition", self.condition.type, i1)
        super().check()

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = _EdgeReader(parser)
        read.operand()
        if read.accept("weights"):
            with parser.in_parens():
                read.properties["branch_weights"] = array_attr(read.integers(32))
        for _ in range(2):
            read.expect(",")
            read.edge()
        read.dictionary()
        read.properties["operandSegmentSizes"] = array_attr((1, *read.sizes))
        return read.finish(cls, [i1, *read.passed], (), read.blocks)

    def print(self, printer: Printer) -> None:
        write(printer, " ", self.condition)
        if self.branch_weights is not None:
            write(printer, f" weights({list(integers_of(self.branch_weights))})")
        for edge in self.edges():
            write(printer, ", ")
            _print_edge(printer, edge)
        write(printer, self.others("operandSegmentSizes", "branch_weights"))


def switch_properties(type_: Attribute, values: Sequence[int], sizes: Sequence[int]) -> dict[str, Attribute]:
    """`sizes` counts the operands for the default, then for each case."""
    properties: dict[str, Attribute] = {
        "operandSegmentSizes": array_attr((1, sizes[0], sum(sizes[1:]))),
        "case_operand_segments": array_attr(tuple(sizes[1:])),
    }
    if values:
        properties["case_values"] = _case_values(bit_width(type_), tuple(values))
    return properties


@lru_cache(maxsize=64)
def _case_values(width: int, values: tuple[int, ...]) -> Attribute:
    """Most are those of an `Option` or a `bool`."""
    half = 1 << (width - 1)
    wrapped = [(value + half) % (2 * half) - half for value in values]
    return DenseIntOrFPElementsAttr.from_list(VectorType(IntegerType(width), [len(values)]), wrapped)


def _expect_switchable(type_: Attribute) -> None:
    if not is_integer(type_) or not 0 < bit_width(type_) <= MAX_SWITCH_BITS:
        raise VerifyException(f"expected an integer of at most {MAX_SWITCH_BITS} bits, got {type_}")


@irdl_op_definition
class SwitchOp(Branch):
    """Goes to the block of the case that equals the value, or to the default. UB on poison.

    llvm.switch %x : i32, ^default [0: ^zero, 7: ^seven(%y : i8)]
    """

    name = "llvm.switch"
    value = operand_def()
    arguments = var_operand_def()
    default = successor_def()
    cases = var_successor_def()
    case_values = opt_prop_def(DenseIntOrFPElementsAttr)
    case_operand_segments = prop_def(DenseArrayBase)
    segments = prop_def(DenseArrayBase, prop_name="operandSegmentSizes")
    branch_weights = opt_prop_def(DenseArrayBase)
    loop_annotation = opt_prop_def(LoopAnnotationAttr)

    @property
    def values(self) -> Sequence[int]:
        return () if self.case_values is None else cast(DenseIntElementsAttr, self.case_values).get_values()

    def edge_sizes(self) -> Sequence[int]:
        return integers_of(self.segments)[1:2] + integers_of(self.case_operand_segments)

    def check(self) -> None:
        _expect_switchable(self.value.type)
        if self.case_values is not None:
            expect_type("case values", self.case_values.get_element_type(), self.value.type)
        values, cases = self.values, len(self.successors) - 1
        if not len(set(values)) == len(values) == cases:
            raise VerifyException(f"expected {cases} different case values, got {list(values)}")
        super().check()

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = _EdgeReader(parser)
        read.operand()
        type_ = read.type_after(":")
        read.derive(lambda: _expect_switchable(type_))
        read.expect(",")
        read.edge()

        def case() -> int:
            value = parser.parse_integer(allow_boolean=False)
            if not -(1 << bit_width(type_) - 1) <= value < 1 << bit_width(type_):
                parser.raise_error(f"expected a case value that fits {type_}, got {value}")
            read.expect(":")
            read.edge()
            return value

        values = parser.parse_comma_separated_list(parser.Delimiter.SQUARE, case)
        read.dictionary()
        read.properties |= switch_properties(type_, values, read.sizes)
        return read.finish(cls, [type_, *read.passed], (), read.blocks)

    def print(self, printer: Printer) -> None:
        default, *cases = self.edges()
        write(printer, " ", self.value, " : ", self.value.type, ", ")
        _print_edge(printer, default)
        write(printer, " [")
        with printer.indented():
            for index, (value, edge) in enumerate(zip(self.values, cases, strict=True)):
                write(printer, ",\n" if index else "\n", f"{value}: ")
                _print_edge(printer, edge)
        write(printer, "\n]", self.others("operandSegmentSizes", "case_operand_segments", "case_values"))


@irdl_op_definition
class ReturnOp(LLVMOperation):
    """Leaves a function, or gives a global its first value.

    llvm.return %x : i32
    """

    name = "llvm.return"
    value = opt_operand_def()
    traits = traits_def(IsTerminator(), Declares(PARTIAL))

    def check(self) -> None:
        parent = self.parent_op()
        if not isinstance(parent, FuncOp | GlobalOp):
            raise VerifyException("expected to be inside an llvm.func or llvm.mlir.global")
        result = parent.function_type.result if isinstance(parent, FuncOp) else parent.global_type
        expect_types("returned values", self.operand_types, () if result is None else (result,))

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        read.dictionary()
        count = read.operand_list()
        return read.finish(cls, read.types(count) if count else ())

    def print(self, printer: Printer) -> None:
        write(printer, self.others())
        if self.operands:
            write(printer, " ", self.operands, " : ", self.operand_types)


@irdl_op_definition
class UnreachableOp(LLVMOperation):
    """UB if reached.

    llvm.unreachable
    """

    name = "llvm.unreachable"
    traits = traits_def(IsTerminator(), Declares(PARTIAL))

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        read.dictionary()
        return read.finish(cls)

    def print(self, printer: Printer) -> None:
        write(printer, self.others())
