"""Keeps a function that could not be read as text, with all that it needs to be printed again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from xdsl.dialects.builtin import ArrayAttr, StringAttr

from ...dialects.llvm.unread import UnreadOp
from .tokens import Line


def keep_as_text(lines: Sequence[str], definitions: Mapping[str, str], reason: str) -> UnreadOp:
    """`lines` go from `define` to the closing brace. Source lines are left out: the printer makes its own table."""
    kept = [_without_source_line(Line(text).tokens) for text in lines]
    needed: dict[str, str] = {}
    pending = [token for tokens in kept for token in tokens]
    words = sorted({token for token in pending if token.isalpha()})
    while pending:
        name = pending.pop()
        if name in definitions and name not in needed and not name.startswith("@"):
            needed[name] = definitions[name]
            pending += Line(needed[name]).tokens
    properties = {
        "reason": StringAttr(reason),
        "words": ArrayAttr(map(StringAttr, words)),
        "lines": ArrayAttr(StringAttr(" ".join(tokens).strip()) for tokens in kept),
        "definitions": ArrayAttr(map(StringAttr, needed.values())),
    }
    return UnreadOp.create(properties=properties)


def _without_source_line(tokens: list[str]) -> list[str]:
    if "!dbg" not in tokens:
        return tokens
    at = tokens.index("!dbg")
    start = at - 1 if tokens[at - 1] == "," else at
    return tokens[:start] + tokens[at + 2 :]
