"""MLIR's tokens in one regular expression.

xDSL's lexer takes exponential time on an unclosed string, and reads escaped UTF-8 as raw bytes.
"""

from __future__ import annotations

import re
from typing import NoReturn

from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Span, Token
from xdsl.utils.mlir_lexer import (
    KIND_BY_PUNCTUATION_SPELLING,
    MLIRLexer,
    MLIRToken,
    MLIRTokenKind,
    StringLiteral,
)

from .limits import MAX_NUMBER_CHARACTERS

_SPACE = r"(?:\s++|//[^\n]*+)*+"
_BARE = r"[a-zA-Z_][\w$.]*+"
_SUFFIX = r"(?:\d++|[a-zA-Z$._-][\w$.-]*+)"
_STRING_BODY = r'"(?:[^"\\\n\v\f]++|\\["nt\\]|\\[0-9A-Fa-f]{2})*+'
_PUNCTUATION = "|".join(map(re.escape, sorted(KIND_BY_PUNCTUATION_SPELLING, key=len, reverse=True)))
_PATTERNS: list[tuple[MLIRTokenKind | None, str]] = [
    (None, _PUNCTUATION),
    (MLIRTokenKind.BARE_IDENT, _BARE),
    (MLIRTokenKind.PERCENT_IDENT, f"%{_SUFFIX}"),
    (MLIRTokenKind.EXCLAMATION_IDENT, f"!{_SUFFIX}"),
    (MLIRTokenKind.CARET_IDENT, rf"\^{_SUFFIX}"),
    (MLIRTokenKind.HASH_IDENT, f"#{_SUFFIX}"),
    (MLIRTokenKind.AT_IDENT, f'@(?:{_BARE}|{_STRING_BODY}")'),
    (MLIRTokenKind.FLOAT_LIT, r"\d++\.\d*+(?:[eE][+-]?\d++)?"),
    (MLIRTokenKind.INTEGER_LIT, r"0x[0-9a-fA-F]++|\d++"),
    (MLIRTokenKind.STRING_LIT, f'{_STRING_BODY}"'),
    (MLIRTokenKind.EOF, r"\Z"),
]
_KINDS = [None, *(kind for kind, _ in _PATTERNS)]
_TOKEN = re.compile(_SPACE + "(?:" + "|".join(f"({pattern})" for _, pattern in _PATTERNS) + ")", re.ASCII)


class Lexer(MLIRLexer):
    def lex(self) -> MLIRToken:
        match = _TOKEN.match(self.input.content, self.pos)
        if match is None:
            self._refuse()
        group = match.lastindex or 0
        start, self.pos = match.span(group)
        kind = _KINDS[group] or KIND_BY_PUNCTUATION_SPELLING[match[group]]
        if kind is MLIRTokenKind.STRING_LIT:
            return self._string(StringLiteral(start, self.pos, self.input))
        span = Span(start, self.pos, self.input)
        if kind is MLIRTokenKind.INTEGER_LIT and self.pos - start > MAX_NUMBER_CHARACTERS:
            raise ParseError(span, f"expected a number of at most {MAX_NUMBER_CHARACTERS} digits")
        return Token(kind, span)

    @staticmethod
    def _string(literal: StringLiteral) -> MLIRToken:
        if "\\" in literal.text:
            try:
                literal.bytes_contents.decode()
            except UnicodeDecodeError:
                return Token(MLIRTokenKind.BYTES_LIT, literal)
        return Token(MLIRTokenKind.STRING_LIT, literal)

    def _refuse(self) -> NoReturn:
        text = self.input.content
        skipped = re.compile(f"{_SPACE}(@?{_STRING_BODY})?", re.ASCII).match(text, self.pos)
        assert skipped is not None
        at = skipped.end()
        if skipped[1] is not None:
            message = (
                "unknown escape in string"
                if text.startswith("\\", at)
                else "expected '\"' to close the string"
            )
        elif text[at] in "@%^#!":
            message = f"expected a name after {text[at]!r}"
        else:
            message = f"unexpected character {text[at]!r}"
        raise ParseError(Span(at, at + 1, self.input), message)
