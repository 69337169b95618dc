"""Rust text as token trees."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"""
      (?P<skipped> \s+ | //[^\n]* | \A\ufeff | \A\#!(?!\s*\[)[^\n]* )
    | (?P<comment> /\* )
    | (?P<literal> [bc]?r(?P<hashes>\#*)".*?"(?P=hashes) | [bc]?"(?:[^"\\]|\\.)*"
                 | b?'(?:[^'\\]|\\.[^']*)' | '\w+ | \d\w* )
    | (?:r\#)? (?P<word> \w+ )
    | :: | -> | .
    """,
    re.VERBOSE | re.DOTALL,
)
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class UnbalancedError(Exception):
    """Brackets or comments do not match up. rustc explains that better than we could."""


@dataclass
class Token:
    """A word, a literal or punctuation. A group has its opening bracket as `text`, and spans all of it."""

    text: str
    start: int
    end: int
    is_word: bool = False
    children: list[Token] = field(default_factory=list["Token"])


def _end_of_comment(text: str, start: int) -> int:
    depth = 0
    for edge in _COMMENT_EDGE.finditer(text, start):
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return edge.end()
    raise UnbalancedError


def tokenize(text: str) -> list[Token]:
    groups = [Token("", 0, len(text))]
    position = 0
    while match := _TOKEN.match(text, position):
        position = _end_of_comment(text, position) if match["comment"] else match.end()
        if match[0] in _CLOSERS.values():
            if _CLOSERS.get(groups[-1].text) != match[0]:
                raise UnbalancedError
            groups.pop().end = position
        elif not match["skipped"] and not match["comment"]:
            token = Token(match["word"] or match[0], match.start(), position, bool(match["word"]))
            groups[-1].children.append(token)
            if match[0] in _CLOSERS:
                groups.append(token)
    if len(groups) > 1:
        raise UnbalancedError
    return groups[0].children


def flatten(tokens: Iterable[Token]) -> Iterator[Token]:
    pending = list(tokens)[::-1]
    while pending:
        yield (token := pending.pop())
        pending += reversed(token.children)


def words_of(tokens: Iterable[Token]) -> set[str]:
    return {token.text for token in flatten(tokens) if token.is_word}


def split_at_commas(tokens: Iterable[Token]) -> list[list[Token]]:
    """Each part keeps the comma that ends it."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        parts[-1].append(token)
        if token.text == ",":
            parts.append([])
    return [part for part in parts if part]
