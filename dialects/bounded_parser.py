"""Reads types, attributes and their aliases, within the limits."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from xdsl.context import Context
from xdsl.dialects.builtin import (
    FileLineColLoc,
    FusedLoc,
    LocationAttr,
    NoneAttr,
)
from xdsl.ir import Attribute, Region, TypeAttribute
from xdsl.parser import Parser
from xdsl.utils.lexer import Input
from xdsl.utils.mlir_lexer import MLIRTokenKind

from .lexing import Lexer
from .limits import MAX_ALIAS_CHARACTERS, MAX_NESTING
from .xdsl_internals import OpenParser

_T = TypeVar("_T")
_LOCATION_ALIAS = re.compile(r"^[ \t]*(#[\w$-]+)\s*=\s*(?=loc\b)", re.MULTILINE | re.ASCII)
_TYPE_TEXT = r"[\w.!@, ]"
_SHORT_TYPE = re.compile(
    rf"[suif]{{1,2}}\d+(?![\w$.])|!mir\.\w+<(?:{_TYPE_TEXT}|<(?:{_TYPE_TEXT}|<{_TYPE_TEXT}*+>)*+>)*+>",
    re.ASCII,
)


class BoundedParser(OpenParser):
    """Refuses nesting and alias expansion past the limits, and reads `#loc` aliases defined later."""

    def __init__(self, context: Context, text: str, name: str) -> None:
        super().__init__(context, "", name)
        self.source = Input(text, name)
        self.depth = 0
        self.deepest = 0
        self.expanded = 0
        self.alias_costs: dict[str, tuple[int, int]] = {}
        """The depth and the expanded length of each alias."""
        self.location_aliases = {match[1]: match.end() for match in _LOCATION_ALIAS.finditer(text)}
        self.types: dict[str, TypeAttribute] = {}
        """By their text. Building the same few types again and again would be a third of the time."""
        self.read_early: dict[str, int] = {}
        """Where the definition ends, for each alias that was used before it."""

    def start(self) -> None:
        self.read_with(Lexer(self.source))

    def _reach(self, depth: int) -> None:
        self.deepest = max(self.deepest, depth)
        if depth > MAX_NESTING:
            self.raise_error(f"expected at most {MAX_NESTING} levels of nesting")

    def _nested(self, parse: Callable[[], _T]) -> _T:
        self.depth += 1
        if self.depth > self.deepest:
            self._reach(self.depth)
        parsed = parse()
        self.depth -= 1
        return parsed

    def _charge_for_alias(self) -> None:
        token = self.token
        if token.kind is not MLIRTokenKind.HASH_IDENT and token.kind is not MLIRTokenKind.EXCLAMATION_IDENT:
            return
        name = token.text
        if name not in self.attribute_aliases and name in self.location_aliases:
            self.resume_from(self.location_aliases.pop(name))
            self._define_alias(name)
            self.read_early[name] = self.pos
            self.resume_from(token.span.start)
        if cost := self.alias_costs.get(name):
            self._reach(self.depth + 1 + cost[0])
            self.expanded += cost[1]
            if self.expanded > MAX_ALIAS_CHARACTERS:
                self.raise_error(f"expected aliases to expand to at most {MAX_ALIAS_CHARACTERS} characters")

    def _define_alias(self, name: str) -> None:
        outer_deepest, outer_expanded = self.deepest, self.expanded
        self.deepest, self.expanded, start = self.depth, 0, self.pos
        value = self.parse_type() if name.startswith("!") else self.parse_attribute()
        self.attribute_aliases[name] = value
        # Long text is paid for where it is written. Only repeating it multiplies the cost.
        length = min(self.pos - start, MAX_ALIAS_CHARACTERS // MAX_NESTING) + self.expanded
        self.alias_costs[name] = (self.deepest - self.depth - 1, length)
        self.deepest, self.expanded = outer_deepest, outer_expanded

    def parse_alias_definition(self) -> None:
        token = self.consume_token()
        if (end := self.read_early.pop(token.text, None)) is not None:
            self.resume_from(end)
            return
        if token.text in self.attribute_aliases:
            self.raise_error(f"redefinition of alias '{token.text}'", token.span)
        self.location_aliases.pop(token.text, None)
        self.parse_punctuation("=", " after the alias's name")
        self._define_alias(token.text)

    def parse_optional_type(self) -> TypeAttribute | None:
        spelled = _SHORT_TYPE.match(self.source.content, self.pos)
        if spelled and (known := self.types.get(spelled[0])):
            self.resume_from(spelled.end())
            return known
        expanded = self.expanded
        self._charge_for_alias()
        type_ = self._nested(super().parse_optional_type)
        if spelled and type_ and expanded == self.expanded and self.pos >= spelled.end():
            self.types[spelled[0]] = type_
        return type_

    def parse_optional_attribute(self) -> Attribute | None:
        if self.token.kind is MLIRTokenKind.EXCLAMATION_IDENT or self.token.text in self.types:
            return self.parse_optional_type()
        self._charge_for_alias()
        return self._nested(super().parse_optional_attribute)

    def parse_optional_region(self, arguments: Sequence[Parser.Argument] | None = None) -> Region | None:
        parse = super().parse_optional_region
        return self._nested(lambda: parse(arguments))

    def parse_tensor_literal(self) -> Any:
        return self._nested(super().parse_tensor_literal)

    def parse_location_body(self) -> LocationAttr:
        if self.token.kind is MLIRTokenKind.HASH_IDENT:
            return super().parse_location_body()
        if self.parse_optional_keyword("fused"):
            metadata: Attribute = NoneAttr()
            if self.parse_optional_punctuation("<"):
                metadata = self.parse_attribute()
                self.parse_punctuation(">")
            parts = self._nested(
                lambda: self.parse_comma_separated_list(self.Delimiter.SQUARE, self.parse_location_body)
            )
            return FusedLoc(tuple(parts), metadata)
        location = self._nested(super().parse_location_body)
        if isinstance(location, FileLineColLoc) and self.parse_optional_keyword("to"):
            self.parse_optional_integer()
            self.parse_punctuation(":")
            self.parse_integer()
        return location
