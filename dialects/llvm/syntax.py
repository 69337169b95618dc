"""What the dialect's ops share: reading and writing upstream's syntax, and checking types."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from types import ModuleType
from typing import TypeAlias, TypeVar

from xdsl.dialects.builtin import StringAttr, UnitAttr
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.irdl import IRDLOperation
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from ..quick_ops import QuickOperation
from .attributes import FastMathAttr, Keywords, integer_of, parse_word
from .types import is_pointer, is_value_type, scalar_of

UNIT = UnitAttr()
_Op = TypeVar("_Op", bound=IRDLOperation)
_Item = TypeVar("_Item")
Part: TypeAlias = "str | SSAValue | Attribute | Block | dict[str, Attribute] | Sequence[Part]"


class LLVMOperation(QuickOperation):
    """An op whose operands and results all have LLVM types."""

    def verify_(self) -> None:
        for value in (*self.operands, *self.results):
            if not is_value_type(value.type):
                raise VerifyException(f"expected an LLVM type, got {value.type}")
        if twice := self.attributes.keys() & self.properties.keys():
            raise VerifyException(f"expected `{min(twice)}` once, got it as a property and as an attribute")
        self.check()

    def check(self) -> None:
        """Raises VerifyException if the op breaks a rule of its own."""

    def flag(self, name: str, text: str) -> str:
        """`text` if the property is set."""
        return text if name in self.properties else ""

    def others(self, *spelled_out: str) -> dict[str, Attribute]:
        """What goes in the attribute dictionary: all that the op's syntax has no place for."""
        rest = {
            name: value
            for name, value in self.properties.items()
            if name not in spelled_out and not (isinstance(value, FastMathAttr) and not value.data)
        }
        return dict(sorted((rest | self.attributes).items()))


def defined_in(base: type[_Item], *modules: ModuleType) -> list[type[_Item]]:
    """The concrete ops or attributes that these modules define."""
    return [
        kind
        for module in modules
        for kind in vars(module).values()
        if isinstance(kind, type)
        # On xDSL's abstract classes, `issubclass` visits every subclass.
        and base in kind.__mro__
        and kind.__module__ == module.__name__
        and "name" in vars(kind)
    ]


def write(printer: Printer, *parts: Part) -> None:
    """Prints text as it is, a dictionary as attributes, and a sequence with commas."""
    for part in parts:
        if isinstance(part, str):
            printer.print_string(part)
        elif isinstance(part, SSAValue):
            printer.print_ssa_value(part)
        elif isinstance(part, Attribute):
            printer.print_attribute(part)
        elif isinstance(part, Block):
            printer.print_block_name(part)
        elif isinstance(part, dict):
            printer.print_op_attributes(part)
        else:
            printer.print_list(part, lambda item: write(printer, item))


class Reader:
    """Reads one op's custom syntax, gathering its operands and properties on the way."""

    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self.operands: list[UnresolvedOperand] = []
        self.properties: dict[str, Attribute] = {}
        self.attributes: dict[str, Attribute] = {}

    def expect(self, *tokens: str) -> None:
        for token in tokens:
            self.parser.parse_characters(token)

    def accept(self, token: str) -> bool:
        return self.parser.parse_optional_characters(token) is not None

    def operand(self, count: int = 1) -> None:
        for index in range(count):
            if index:
                self.expect(",")
            self.operands.append(self.parser.parse_unresolved_operand())

    def operand_list(self) -> int:
        """Reads any number of operands, and returns how many."""
        parser = self.parser
        found = parser.parse_optional_undelimited_comma_separated_list(
            parser.parse_optional_unresolved_operand, parser.parse_unresolved_operand
        )
        self.operands += found or ()
        return len(found or ())

    def flag(self, keyword: str, name: str) -> None:
        if self.accept(keyword):
            self.properties[name] = UNIT

    def keyword(self, keywords: Keywords, name: str) -> None:
        self.properties[name] = keywords.encode(parse_word(self.parser, tuple(keywords.codes)))

    def string(self, name: str) -> None:
        self.properties[name] = StringAttr(self.parser.parse_str_literal())

    def integers(self, bits: int) -> tuple[int, ...]:
        """Reads `[1, 2]`."""
        parser = self.parser
        return tuple(parser.parse_comma_separated_list(parser.Delimiter.SQUARE, lambda: self.integer(bits)))

    def integer(self, bits: int) -> int:
        value = self.parser.parse_integer(allow_boolean=False)
        if not -(1 << bits - 1) <= value < 1 << bits - 1:
            self.parser.raise_error(f"expected an integer that fits i{bits}, got {value}")
        return value

    def in_parentheses(self, read: Callable[[], _Item]) -> list[_Item]:
        return self.parser.parse_comma_separated_list(self.parser.Delimiter.PAREN, read)

    def dictionary(self) -> None:
        self.attributes |= self.parser.parse_optional_attr_dict()

    def type_after(self, token: str) -> Attribute:
        self.expect(token)
        return self.parser.parse_type()

    def types(self, count: int) -> list[Attribute]:
        """Reads the attribute dictionary, a colon, and that many types."""
        self.dictionary()
        return [self.type_after("," if index else ":") for index in range(count)]

    def signature(self) -> tuple[Sequence[Attribute], Sequence[Attribute]]:
        """Reads the attribute dictionary and `: (inputs) -> results`."""
        self.dictionary()
        self.expect(":")
        signature = self.parser.parse_function_type()
        return signature.inputs.data, signature.outputs.data

    def derive(self, compute: Callable[[], _Item]) -> _Item:
        """Works out a type that the syntax leaves implicit."""
        try:
            return compute()
        except VerifyException as error:
            self.parser.raise_error(str(error), self.operands[0].span)

    def finish(
        self,
        kind: type[_Op],
        operand_types: Sequence[Attribute] = (),
        result_types: Sequence[Attribute] = (),
        successors: Sequence[Block] = (),
        regions: Sequence[Region] = (),
    ) -> _Op:
        for name in kind.get_irdl_definition().properties.keys() & self.attributes.keys():
            self.properties[name] = self.attributes.pop(name)
        return kind.create(
            operands=self.parser.resolve_operands(self.operands, operand_types, self.parser.pos),
            result_types=result_types,
            properties=self.properties,
            attributes=self.attributes,
            successors=successors,
            regions=regions,
        )


def write_signature(printer: Printer, op: Operation) -> None:
    printer.print_string(" : ")
    printer.print_function_type(op.operand_types, op.result_types)


def expect_type(role: str, actual: Attribute, expected: Attribute) -> None:
    if actual is not expected and actual != expected:
        raise VerifyException(f"expected {role} of type {expected}, got {actual}")


def expect_types(role: str, actual: Iterable[Attribute], expected: Iterable[Attribute]) -> None:
    actual, expected = tuple(actual), tuple(expected)
    if actual != expected:
        wanted, got = (", ".join(map(str, types)) for types in (expected, actual))
        raise VerifyException(f"expected {role} of types ({wanted}), got ({got})")


def expect_scalars(what: str, accepts: Callable[[Attribute], bool], type_: Attribute) -> None:
    """Checks a type, or the elements of a vector."""
    if not accepts(scalar_of(type_)):
        raise VerifyException(f"expected {what}, got {type_}")


def expect_pointer(value: SSAValue) -> None:
    if not is_pointer(value.type):
        raise VerifyException(f"expected a pointer, got {value.type}")


def expect_alignment(alignment: Attribute | None) -> None:
    value = integer_of(alignment, 1)
    if not 0 < value <= 1 << 32 or value & (value - 1):
        raise VerifyException(f"expected an alignment that is a power of two up to 2^32, got {value}")
