"""Control flow: branches, returns and panics."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple, Self

from xdsl.dialects.builtin import UNKNOWN_LOC, StringAttr
from xdsl.ir import Attribute, Block, BlockArgument, SSAValue
from xdsl.irdl import (
    irdl_op_definition,
    opt_prop_def,
    prop_def,
    traits_def,
    var_operand_def,
    var_successor_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import IsTerminator
from xdsl.utils.exceptions import VerifyException

from ..effects import PARTIAL, Declares, Effects
from ..xdsl_internals import new_op, successors_in
from .attributes import NumberAttr, ParamsAttr
from .base import DISCRETE, MirOp, expect_type, expect_types
from .functions import FuncOp
from .layouts import Layouts
from .syntax import (
    parse_arguments,
    parse_count_after,
    parse_flag,
    parse_text,
    parse_typed_operands,
    print_arguments,
    print_typed_operands,
)
from .types import BOOL, STR, PointerType, value_range


class Edge(NamedTuple):
    block: Block
    arguments: Sequence[SSAValue] = ()


def _parse_edge(parser: Parser) -> Edge:
    return Edge(parser.parse_successor(), parse_arguments(parser))


def _print_edge(printer: Printer, edge: Edge) -> None:
    printer.print_block_name(edge.block)
    print_arguments(printer, edge.arguments)


class BranchOp(MirOp):
    """A terminator with successors. Its operands are its selector, if it has one, then each edge's arguments."""

    inputs = var_operand_def()
    targets = var_successor_def()
    argument_counts = opt_prop_def(ParamsAttr)
    """How many arguments each edge passes; absent if none passes any."""
    traits = traits_def(IsTerminator(), Declares(PARTIAL))

    def passed_to(self, argument: BlockArgument) -> list[SSAValue]:
        return [edge.arguments[argument.index] for edge in self.edges if edge.block is argument.block]

    @classmethod
    def branch(cls, selector: SSAValue | None, edges: Sequence[Edge], **properties: Attribute) -> Self:
        operands = [selector] if selector else []
        if any(edge.arguments for edge in edges):
            properties["argument_counts"] = ParamsAttr(tuple(len(edge.arguments) for edge in edges))
            operands += [argument for edge in edges for argument in edge.arguments]
        op = new_op(cls, operands, (), properties, UNKNOWN_LOC)
        op.successors = [edge.block for edge in edges]
        return op

    @property
    def selector(self) -> SSAValue:
        return self.operands[0]

    @property
    def edges(self) -> list[Edge]:
        if self.argument_counts is None:
            return [Edge(block) for block in successors_in(self)]
        operands, counts = tuple(self.operands), self.argument_counts.integers or ()
        starts = accumulate(counts, initial=len(operands) - sum(counts))
        return [
            Edge(b, operands[s : s + n]) for b, s, n in zip(self.successors, starts, counts, strict=False)
        ]

    def with_edges(self, edges: Sequence[Edge]) -> Self:
        """A copy that goes elsewhere, to replace this op with."""
        kept = {key: value for key, value in self.properties.items() if key != "argument_counts"}
        op = self.branch(None if isinstance(self, BrOp) else self.selector, edges, **kept)
        op.attributes.update(self.attributes)
        op.location = self.location
        return op

    def verify_edges(self, selectors: int, edge_count: int) -> None:
        counts = self.argument_counts.integers if self.argument_counts else (0,) * edge_count
        if len(self.successors) != edge_count:
            raise VerifyException(f"expected {edge_count} successors, got {len(self.successors)}")
        if (
            not counts
            or len(counts) != edge_count
            or min(counts) < 0
            or selectors + sum(counts) != len(self.operands)
        ):
            raise VerifyException("expected argument_counts to share out the operands among the successors")
        for edge in self.edges:
            expect_types("block argument", edge.block.arg_types, [value.type for value in edge.arguments])

    def parse_attributes(self, parser: Parser) -> Self:
        self.attributes.update(parser.parse_optional_attr_dict())
        return self


@irdl_op_definition
class BrOp(BranchOp):
    """Jumps. On a loop's back edge, `unroll N` asks to unroll it N times: 0 is fully, and 1 not at all.

    mir.br ^loop(%next : ui64) unroll 4
    """

    name = "mir.br"
    unroll = opt_prop_def(NumberAttr)

    def verify_(self) -> None:
        self.verify_edges(0, 1)
        if not 0 <= (self.number("unroll") or 0) < 1 << 31:
            raise VerifyException(f"expected an unroll count below 2^31, got {self.number('unroll')}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        op = cls.branch(None, [_parse_edge(parser)])
        if (count := parse_count_after(parser, "unroll")) is not None:
            op.properties["unroll"] = NumberAttr(count)
        return op.parse_attributes(parser)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        _print_edge(printer, self.edges[0])
        printer.print_string(f" unroll {self.unroll.data}" if self.unroll else "")
        printer.print_op_attributes(self.attributes)


@irdl_op_definition
class CondBrOp(BranchOp):
    """Takes the first edge if the condition holds, else the second.

    mir.cond_br %in_range, ^body(%i : ui64), ^done
    """

    name = "mir.cond_br"

    def verify_(self) -> None:
        self.verify_edges(1, 2)
        expect_type("a condition", BOOL, self.selector.type)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        condition = parser.resolve_operand(parser.parse_unresolved_operand(), BOOL)
        parser.parse_punctuation(",")
        edges = parser.parse_comma_separated_list(parser.Delimiter.NONE, lambda: _parse_edge(parser))
        return cls.branch(condition, edges).parse_attributes(parser)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.selector)
        for edge in self.edges:
            printer.print_string(", ")
            _print_edge(printer, edge)
        printer.print_op_attributes(self.attributes)


@irdl_op_definition
class SwitchOp(BranchOp):
    """Takes the edge whose value equals the selector, else the default, which is the last edge.

    mir.switch %order : si8 [-1: ^less, 1: ^greater(%x : f32), default: ^equal]
    """

    name = "mir.switch"
    cases = prop_def(ParamsAttr)

    @property
    def values(self) -> tuple[int, ...]:
        return self.cases.integers or ()

    def verify_(self) -> None:
        if self.cases.integers is None or len(set(self.values)) < len(self.values):
            raise VerifyException("expected cases that are distinct integers")
        self.verify_edges(1, len(self.values) + 1)
        if not DISCRETE.test(self.selector.type):
            raise VerifyException(f"expected {DISCRETE.description}, got {self.selector.type}")
        for value in self.values:
            if value not in value_range(self.selector.type):
                raise VerifyException(f"expected a case that {self.selector.type} can hold, got {value}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        operand = parser.parse_unresolved_operand()
        parser.parse_punctuation(":")
        selector = parser.resolve_operand(operand, parser.parse_type())
        values: list[int] = []
        edges: list[Edge] = []
        with parser.in_square_brackets():
            while not parse_flag(parser, "default"):
                values.append(int(parser.parse_integer(context_msg=" or `default`")))
                parser.parse_punctuation(":")
                edges.append(_parse_edge(parser))
                parser.parse_punctuation(",", " and then the default")
            parser.parse_punctuation(":")
            edges.append(_parse_edge(parser))
        return cls.branch(selector, edges, cases=ParamsAttr(tuple(values))).parse_attributes(parser)

    def print(self, printer: Printer) -> None:
        def print_case(case: tuple[object, Edge]) -> None:
            printer.print_string(f"{case[0]}: ")
            _print_edge(printer, case[1])

        printer.print_string(" ")
        print_typed_operands(printer, [self.selector])
        printer.print_string(" ")
        with printer.in_square_brackets():
            printer.print_list(zip([*self.values, "default"], self.edges, strict=True), print_case)
        printer.print_op_attributes(self.attributes)


@irdl_op_definition
class ReturnOp(MirOp):
    """Leaves the function. Its stack slots die.

    mir.return %sum : f32
    """

    name = "mir.return"
    values = var_operand_def()
    traits = traits_def(IsTerminator(), Declares(PARTIAL))

    def verify_(self) -> None:
        if isinstance(function := self.parent_op(), FuncOp):
            expect_types("returned value", function.outputs, self.operand_types)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        attributes = parser.parse_optional_attr_dict()
        return cls.create(operands=parse_typed_operands(parser), attributes=attributes)

    def print(self, printer: Printer) -> None:
        printer.print_op_attributes(self.attributes)
        if self.operands:
            printer.print_string(" ")
            print_typed_operands(printer, self.operands)


@irdl_op_definition
class UnreachableOp(MirOp):
    """Reaching it is UB. A panic is never written this way.

    mir.unreachable
    """

    name = "mir.unreachable"
    traits = traits_def(IsTerminator(), Declares(PARTIAL))
    assembly_format = "attr-dict"


class PanickingOp(MirOp):
    """An op that can panic. Its details are what only the running program knows."""

    message = prop_def(StringAttr)
    inputs = var_operand_def()
    traits = traits_def(Declares(Effects(volatile=True)))

    @property
    def details(self) -> Sequence[SSAValue]:
        return self.inputs[isinstance(self, AssertOp) :]

    @property
    def dynamic_message(self) -> SSAValue | None:
        return next(filter(_is_text, self.details), None)

    @property
    def dynamic_location(self) -> SSAValue | None:
        return next((detail for detail in self.details if not _is_text(detail)), None)

    def verify_layouts(self, layouts: Layouts) -> None:
        location = self.dynamic_location
        if list(self.details) != [detail for detail in (self.dynamic_message, location) if detail] or (
            location and (not isinstance(location.type, PointerType) or layouts.is_wide(location.type))
        ):
            raise VerifyException("expected at most a pointer to !mir.str, then a thin pointer to a location")

    @classmethod
    def parse_rest(cls, parser: Parser, *operands: SSAValue) -> Self:
        message = StringAttr(parse_text(parser))
        operands += tuple(parse_arguments(parser))
        return cls.create(
            operands=operands, properties={"message": message}, attributes=parser.parse_optional_attr_dict()
        )

    def print_rest(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_string_literal(self.message.data)
        print_arguments(printer, self.details)
        printer.print_op_attributes(self.attributes)


def _is_text(value: SSAValue) -> bool:
    return isinstance(value.type, PointerType) and value.type.pointee == STR


@irdl_op_definition
class PanicOp(PanickingOp):
    """Stops this thread, and fails the launch with a message and this op's location.

    A `str` in the parentheses replaces the message. A pointer to a `core::panic::Location` replaces the location: it
    holds the file's name as a `&str`, then the line and the column as `ui32`.

    mir.panic "no such shape"
    """

    name = "mir.panic"
    traits = traits_def(IsTerminator())

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        return cls.parse_rest(parser)

    def print(self, printer: Printer) -> None:
        self.print_rest(printer)


@irdl_op_definition
class AssertOp(PanickingOp):
    """Panics, as `mir.panic` does, unless the condition holds.

    mir.assert %in_range, "index out of bounds"
    """

    name = "mir.assert"

    @property
    def condition(self) -> SSAValue:
        return self.operands[0]

    def verify_(self) -> None:
        expect_types("condition", [BOOL], self.operand_types[:1])

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        condition = parser.resolve_operand(parser.parse_unresolved_operand(), BOOL)
        parser.parse_punctuation(",")
        return cls.parse_rest(parser, condition)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.condition)
        printer.print_string(",")
        self.print_rest(printer)


@irdl_op_definition
class UnsupportedOp(MirOp):
    """Stands for source that cannot be compiled. Compiling fails, with this reason, if an entry point can reach it.

    mir.unsupported "heap allocation is not supported"
    """

    name = "mir.unsupported"
    reason = prop_def(StringAttr)
    traits = traits_def(IsTerminator(), Declares(Effects(volatile=True)))

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        reason = StringAttr(parse_text(parser))
        return cls.create(properties={"reason": reason}, attributes=parser.parse_optional_attr_dict())

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_string_literal(self.reason.data)
        printer.print_op_attributes(self.attributes)


OPS = [BrOp, CondBrOp, SwitchOp, ReturnOp, UnreachableOp, PanicOp, AssertOp, UnsupportedOp]
