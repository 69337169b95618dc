"""Pieces of syntax that several types, attributes and ops share."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from enum import StrEnum
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeVar, cast

from xdsl.ir import Attribute, Data, SSAValue
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer

from ..quick_ops import PlainInstances

_Payload = TypeVar("_Payload", bound=Hashable)


class Value(Data[_Payload], Generic[_Payload], metaclass=PlainInstances):
    """An attribute that holds plain Python data, and remembers its hash: xDSL's do not."""

    _hash: int | None = None

    def __hash__(self) -> int:
        if self._hash is None:
            object.__setattr__(self, "_hash", hash((self.name, self.data)))
        return self._hash or 0

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and self.data == other.__dict__["data"])


_Tuple = TypeVar("_Tuple", bound=tuple[Any, ...])
_Enum = TypeVar("_Enum", bound=StrEnum)
_Arguments = ParamSpec("_Arguments")


class _Parsed(tuple[Any, ...]):
    pass


def parsed(arguments: _Tuple) -> _Tuple:
    """Marks what `parse_parameter` returns as the arguments of a constructor that `spreads_parsed`."""
    return cast(_Tuple, _Parsed(arguments))


def spreads_parsed(init: Callable[_Arguments, None]) -> Callable[_Arguments, None]:
    """Lets a constructor have several parameters, though xDSL's parser calls it with one."""

    @wraps(init)
    def spread(*arguments: Any, **keywords: Any) -> None:
        if type(arguments[-1]) is _Parsed:
            arguments = (arguments[0], *arguments[-1])
        init(*arguments, **keywords)

    return spread


def parse_count(parser: AttrParser) -> int:
    return parser.parse_integer(allow_boolean=False, allow_negative=False)


def parse_signed(parser: AttrParser) -> int:
    return parser.parse_integer(allow_boolean=False)


def parse_count_after(parser: AttrParser, keyword: str) -> int | None:
    return parse_count(parser) if parser.parse_optional_keyword(keyword) else None


def parse_flag(parser: AttrParser, keyword: str) -> bool:
    return parser.parse_optional_keyword(keyword) is not None


def parse_choice(parser: AttrParser, choices: type[_Enum]) -> _Enum:
    word = parser.parse_optional_keyword_in({choice.value for choice in choices})
    return choices(word) if word else parser.raise_error(f"expected one of {', '.join(choices)}")


def parse_optional_text(parser: AttrParser) -> str | None:
    """A string literal. xDSL takes one with escapes beyond ASCII for bytes."""
    start = parser.pos
    if (text := parser.parse_optional_str_literal()) is not None:
        return text
    if (encoded := parser.parse_optional_bytes_literal()) is None:
        return None
    try:
        return encoded.decode()
    except UnicodeDecodeError:
        parser.raise_error("expected UTF-8 text", start)


def parse_text(parser: AttrParser) -> str:
    return parser.expect(lambda: parse_optional_text(parser), "expected a string")


def parse_name(parser: AttrParser) -> str:
    return parser.expect(
        lambda: parser.parse_optional_identifier() or parse_optional_text(parser), "expected a name"
    )


def print_types(printer: Printer, types: Sequence[Attribute]) -> None:
    printer.print_list(types, printer.print_attribute)


def parse_typed_operands(parser: Parser) -> Sequence[SSAValue]:
    """`%a, %b : T, U`, or nothing."""
    start = parser.pos
    first = parser.parse_optional_unresolved_operand()
    if first is None:
        return ()
    operands = [first]
    while parser.parse_optional_punctuation(","):
        operands.append(parser.parse_unresolved_operand())
    parser.parse_punctuation(":")
    return parser.resolve_operands(
        operands, parser.parse_comma_separated_list(parser.Delimiter.NONE, parser.parse_type), start
    )


def print_typed_operands(printer: Printer, operands: Sequence[SSAValue]) -> None:
    printer.print_list(operands, printer.print_operand)
    printer.print_string(" : ")
    print_types(printer, [operand.type for operand in operands])


def parse_arguments(parser: Parser) -> Sequence[SSAValue]:
    """`(%a, %b : T, U)`, or nothing."""
    if not parser.parse_optional_punctuation("("):
        return ()
    operands = parse_typed_operands(parser)
    parser.parse_punctuation(")")
    return operands


def print_arguments(printer: Printer, operands: Sequence[SSAValue]) -> None:
    if operands:
        with printer.in_parens():
            print_typed_operands(printer, operands)
