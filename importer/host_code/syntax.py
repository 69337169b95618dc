"""Finds the parts of items that get replaced, wherever the items are: in modules, in bodies or in macros."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ..scanner.items import Item, SourceFile, split_items
from ..scanner.tokens import Token, split_at_commas

REFUSER = "__host_code"
"""The function that a refused body calls. Its attribute holds the reason, so that it gets into libraries too."""
_QUALIFIERS = {"pub", "(", "default", "const", "async", "unsafe", "safe", "extern", "auto"}


def contains(tokens: list[Token], offset: int) -> bool:
    return bool(tokens) and tokens[0].start <= offset < tokens[-1].end


def keyword_index(item: Item) -> int:
    return next(index for index, token in enumerate(item.tokens) if token.text == item.kind)


def is_item(piece: Item) -> bool:
    """Whether it is a definition or an import, and no statement that merely holds a keyword."""
    if piece.kind in ("!", "extern"):
        return False
    before = [token.text for token in piece.tokens[: keyword_index(piece)]]
    # A macro may take the visibility as an argument.
    qualifiers = before[2:] if before[:1] == ["$"] else before
    return all(text in _QUALIFIERS or text.startswith('"') for text in qualifiers)


def is_macro_call(piece: Item) -> bool:
    if piece.kind != "!":
        return False
    texts = [token.text for token in piece.tokens]
    before_name = texts[: texts.index("!") - 1]
    return not before_name or (before_name[-1] == "::" and "=" not in before_name)


def is_refused(tokens: Iterable[Token]) -> bool:
    return any(token.text == REFUSER for group in tokens for token in group.children)


def spelled(file: SourceFile, tokens: Iterable[Token]) -> str:
    """On one line, without comments."""
    return " ".join(
        f"{it.text}{spelled(file, it.children)}{file.text[it.end - 1]}"
        if it.children
        else file.text[it.start : it.end]
        for it in tokens
    )


def pieces_of(file: SourceFile, group: Token) -> Iterator[Item]:
    """The items and statements in a group. A macro's repetition, `$(..)*`, is a piece of its own."""
    tokens, start = group.children, group.start + 1
    while tokens:
        for piece in split_items(file, tokens, start):
            if [token.text for token in piece.tokens[:2]] == ["$", "("]:
                yield Item(file, piece.start, [], piece.tokens[:3], "extern", "")
                start = piece.tokens[:3][-1].end
                tokens = [token for token in tokens if token.start >= start]
                break
            yield piece
        else:
            return


def all_pieces(file: SourceFile, group: Token) -> Iterator[Item]:
    """Those in a group at any depth."""
    for piece in pieces_of(file, group):
        yield piece
        for token in piece.tokens:
            yield from all_pieces(file, token)


def items_around(file: SourceFile, offset: int) -> list[Item]:
    """From the outside in. Of the calls of macros, only those that stand where an item could."""
    found: list[Item] = []
    group: Token | None = file.whole
    while group:
        around = (it for it in pieces_of(file, group) if it.start <= offset < it.tokens[-1].end)
        if (piece := next(around, None)) is None:
            break
        is_among_items = (
            not found or found[-1].kind in ("mod", "impl", "trait") or is_refused(found[-1].tokens)
        )
        if is_item(piece) or (is_macro_call(piece) and is_among_items):
            found.append(piece)
        group = next((it for it in piece.tokens if it.children and it.start < offset < it.end), None)
    return found


def body_of(item: Item) -> Token | None:
    return item.tokens[-1] if item.tokens[-1].text == "{" else None


def is_trait_impl(item: Item) -> bool:
    """`for` may also start a bound, as in `for<'a>`."""
    texts = [token.text for token in item.tokens]
    return item.kind == "impl" and any(
        texts[at] == "for" and texts[at + 1] != "<" for at in range(len(texts) - 1)
    )


def trait_of(item: Item) -> str | None:
    """The last word of the path of the trait that an `impl` is of."""
    if not is_trait_impl(item):
        return None
    path = item.tokens[after_generics(item.tokens, keyword_index(item) + 1) :]
    return next(word.text for word, following in pairwise(path) if following.text in ("<", "for"))


class Import(NamedTuple):
    """A leaf of a `use` tree."""

    path: list[Token]
    """From the tree's root. It ends with the name that the leaf binds, or with `*`."""
    tokens: list[Token]
    """Those that only this leaf needs."""


def _leaves(tokens: list[Token], prefix: list[Token]) -> Iterator[Import]:
    path = prefix + [token for token in tokens if token.is_word or token.text == "*"]
    group = next((token for token in tokens if token.text == "{"), None)
    if group is None:
        yield Import(path[:-1] if path and path[-1].text == "self" else path, tokens)
    for part in split_at_commas(group.children if group else []):
        yield from _leaves(part, path)


def imports_of(item: Item) -> list[Import]:
    """Of a `use` or an `extern crate`."""
    return [leaf for leaf in _leaves(item.tokens[keyword_index(item) + 1 :], []) if leaf.path]


def after_generics(tokens: list[Token], index: int) -> int:
    """The index past the `<..>` that starts at `index`, if one does."""
    depth = 0
    for at in range(index, len(tokens)):
        depth += {"<": 1, ">": -1}.get(tokens[at].text, 0)
        if depth <= 0:
            return at if at == index else at + 1
    return index


class Mention(NamedTuple):
    """A path that names a type or a trait, with its generic arguments."""

    tokens: list[Token]
    before: str
    after: str
    is_bound: bool


def mention_at(tokens: list[Token], offset: int, *, is_nested: bool = False) -> Mention | None:
    """`tokens` are the head of an item."""
    index = next((at for at, token in enumerate(tokens) if token.start <= offset < token.end), None)
    if index is None or not tokens[index].is_word:
        return None if index is None else mention_at(tokens[index].children, offset, is_nested=True)
    texts = [*(token.text for token in tokens), "", ""]
    first, end = index, index + 1
    while first > 0 and texts[first - 1] == "::":
        first -= (
            2 if first > 1 and tokens[first - 2].is_word and texts[first - 2] not in ("dyn", "impl") else 1
        )
    while texts[end] == "::" and texts[end + 1] != "<":
        end += 2
    end = after_generics(tokens, end + (texts[end] == "::"))
    before = texts[first - 1]
    # In brackets, a colon leads to a parameter's type.
    is_bound = before in ("+", "dyn", "impl") or (before == ":" and not is_nested)
    return Mention(tokens[first:end], before, texts[end], is_bound)
