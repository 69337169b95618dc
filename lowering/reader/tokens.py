"""The lexer. LLVM prints one entity or instruction to a line, so each line is lexed when it is needed."""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from typing import TypeVar

_Item = TypeVar("_Item")
# A word or a string, each with its sigil and the colon of a label or a key; or punctuation; or a comment.
_TOKEN = re.compile(r' *([%@!#]?[-\w.$+]+(?!"):?|[%@!c]?"[^"]*":?|;.*|\S)', re.ASCII)
END = ""
"""The token after a line's last."""


class Unreadable(Exception):
    """The text holds something that the dialect cannot say."""


def unquote(token: str) -> bytes:
    """The bytes of a string, whose escapes are `\\\\` and two hexadecimal digits."""
    text = token[token.index('"') + 1 : -1]
    if "\\" not in text:
        return text.encode()
    escaped = text.replace("\\\\", "\\5C").replace("\\", "\\x")
    return escaped.encode().decode("unicode_escape").encode("latin-1")


def text_of(token: str) -> str:
    return unquote(token).decode(errors="surrogateescape")


def symbol_of(token: str) -> str:
    """The name in `@name`. A global that has only a number gets the name that LLVM would give it in PTX."""
    if token[1] == '"':
        return text_of(token)
    return f"__unnamed_{token[1:]}" if token[1:].isdigit() else token[1:]


class Line:
    """The tokens of one line, and a place among them."""

    __slots__ = ("at", "tokens")

    def __init__(self, text: str) -> None:
        self.tokens: list[str] = _TOKEN.findall(text)
        if self.tokens and self.tokens[-1][0] == ";":
            self.tokens.pop()
        self.tokens.append(END)
        self.at = 0

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.at + ahead]

    def take(self) -> str:
        token = self.tokens[self.at]
        if token is END:
            raise self.unexpected("more")
        self.at += 1
        return token

    def accept(self, token: str) -> bool:
        if self.tokens[self.at] != token:
            return False
        self.at += 1
        return True

    def expect(self, token: str) -> None:
        if self.tokens[self.at] != token:
            raise self.unexpected(f"'{token}'" if token else "the end of the line")
        self.at += 1

    def one_of(self, words: Container[str]) -> str | None:
        return self.take() if self.tokens[self.at] in words else None

    def any_of(self, words: Container[str]) -> tuple[str, ...]:
        """Takes tokens for as long as they are among `words`."""
        start = self.at
        while self.tokens[self.at] in words:
            self.at += 1
        return tuple(self.tokens[start : self.at])

    def integer(self) -> int:
        if not self.peek().removeprefix("-").isdigit():
            raise self.unexpected("an integer")
        return int(self.take())

    def list_until(self, closing: str, item: Callable[[], _Item]) -> list[_Item]:
        """Items with commas between, after an opening bracket."""
        items: list[_Item] = []
        while not self.accept(closing):
            if items:
                self.expect(",")
            items.append(item())
        return items

    def in_parentheses(self) -> tuple[str, ...]:
        """The tokens up to the matching parenthesis, or none if no parenthesis opens here."""
        if not self.accept("("):
            return ()
        start, depth = self.at, 1
        while depth:
            depth += {"(": 1, ")": -1}.get(self.take(), 0)
        return tuple(self.tokens[start : self.at - 1])

    def unexpected(self, wanted: str) -> Unreadable:
        found = self.peek()
        return Unreadable(
            f"expected {wanted}, got " + (f"'{found[:40]}'" if found else "the end of the line")
        )
