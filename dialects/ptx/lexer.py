"""Cuts PTX into tokens. It never fails: a character that PTX lacks is a token that the parser refuses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from string import ascii_letters, digits
from typing import TypeAlias

Token: TypeAlias = tuple[str, str]
"""The white space and comments before a token, and the token. The last of a text is `END`."""

END = ""
BEGIN_INLINE, END_INLINE = "// begin inline asm", "// end inline asm"
"""The comments that both back ends put around inline PTX."""

_COMMENT = r"//[^\n]*|/\*.*?\*/"
_MODIFIER = r"\.\w+(?:::\w+)*"
_TOKEN = re.compile(
    rf"""
    ( (?: \s+ | {_COMMENT} | (?:\#|@@DWARF)[^\n]* )*+ )
    ( (?:[A-Za-z_$]|%[\w$])[\w$]* (?:{_MODIFIER})*          # ld.shared::cta.b32, %tid.x, $L__BB0_1
    | [,;]
    | 0[xXfFdD][0-9a-fA-F]+U?
    | (?:\d+\.?\d*|\.\d+)[eE][+-]?\d+
    | \d[\w.]*
    | {_MODIFIER}
    | "(?:[^"\\\n]|\\.)*+"
    | =\ \{{[\d,\ ]*+\}}                                      # A table of plain numbers may run to megabytes.
    | /\*
    | .
    | \Z
    )
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_COMMENTS = re.compile(_COMMENT, re.DOTALL)
_NAME_STARTS = frozenset(ascii_letters + "_$%")
_DIGITS = frozenset(digits)


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = _TOKEN.findall(text)
    if len(tokens) > 1 and tokens[-2][1] == END:
        # The pattern matches once more after the white space that ends a text.
        tokens.pop()
    return tokens


def comments_in(space: str) -> Iterator[str]:
    return (comment[0].rstrip() for comment in _COMMENTS.finditer(space))


def is_name(token: str) -> bool:
    return token[:1] in _NAME_STARTS and token != "%"


def is_number(token: str) -> bool:
    return token.removeprefix(".")[:1] in _DIGITS


def is_directive(token: str) -> bool:
    """Or a modifier that white space parts from its instruction."""
    return token.startswith(".") and token != "."


def is_string(token: str) -> bool:
    return token.startswith('"') and token != '"'


def integer_of(token: str) -> int | None:
    """The value of an integer literal, which is written as in C."""
    literal = token.removesuffix("U")
    try:
        return int(literal, 8 if literal.startswith("0") and literal.isdigit() else 0)
    except ValueError:
        return None
