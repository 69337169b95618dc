"""The tree of a crate's items, through `mod` files and `include!`, and edits that keep line numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import Position
from .tokens import Token, UnbalancedError, tokenize, words_of

_KEYWORDS = {"fn", "mod", "impl", "trait", "struct", "enum", "union", "use", "static", "type", "crate"}
_END_AT_SEMICOLON = {"use", "static", "const", "type"}


@dataclass(eq=False)
class SourceFile:
    path: Path
    text: str
    tokens: list[Token] = field(default_factory=list[Token])
    edits: list[tuple[int, int, str]] = field(default_factory=list[tuple[int, int, str]])

    @property
    def whole(self) -> Token:
        """A group of all its tokens, as if brackets lay around the text."""
        return Token("{", -1, len(self.text) + 1, children=self.tokens)

    def replace(self, start: int, end: int, text: str) -> None:
        """Lines stay. `text` ends where the old text did, so columns stay too, unless it has no room."""
        lines, newline, last = re.sub(r"[^\n]", " ", self.text[start:end]).rpartition("\n")
        self.edits.append((start, end, lines + newline + text.rjust(len(last))))

    def insert(self, offset: int, text: str) -> None:
        self.edits.append((offset, offset, text))

    def edited(self) -> str:
        parts: list[str] = []
        done = 0
        # At one place, insertions come first, and then the longest edit. Those inside another are left out.
        for start, end, text in sorted(self.edits, key=lambda edit: (edit[0], edit[1] > edit[0], -edit[1])):
            if start >= done:
                parts += [self.text[done:start], text]
                done = end
        return "".join(parts) + self.text[done:]

    def offset(self, position: Position) -> int:
        """rustc does not count a byte-order mark."""
        lines = self.text.split("\n")[: position.line - 1]
        start = sum(map(len, lines)) + len(lines) if lines else int(self.text.startswith("\ufeff"))
        return start + position.column - 1

    def position(self, offset: int) -> Position:
        line_start = self.text.rfind("\n", 0, offset) + 1
        return Position(str(self.path), self.text.count("\n", 0, offset) + 1, offset - line_start + 1)


@dataclass(eq=False)
class Item:
    file: SourceFile
    start: int
    """The end of the item before, so that doc comments belong to this one."""
    attributes: list[Token]
    tokens: list[Token]
    kind: str
    """A keyword, `macro_rules`, `!` for a macro call, or `extern` for a block of foreign items."""
    name: str
    children: list[Item] = field(default_factory=list["Item"])
    """Of a module, an `include!`, an `impl` or an `extern` block."""
    body_end: tuple[SourceFile, int] | None = None
    """Where an item can be added to this module."""

    def has_attribute(self, *names: str) -> bool:
        paths = (
            [token for token in attribute.children if token.text != "("] for attribute in self.attributes
        )
        conditional = [it for it in self.attributes if it.children and it.children[0].text == "cfg_attr"]
        return any(path and path[-1].text in names for path in paths) or not words_of(conditional).isdisjoint(
            names
        )

    def walk(self) -> Iterator[Item]:
        yield self
        for child in self.children:
            yield from child.walk()


def _classify(tokens: list[Token], start: int) -> tuple[str, str]:
    head = [token.text for token in tokens[start : start + 12]] + ["", ""]
    for index, text in enumerate(head[:-2]):
        following = head[index + 1 : index + 3]
        if text == "macro_rules" or (text, following[0]) == ("static", "mut"):
            return text, following[1]
        if following[0] == "!" and text != "impl":
            return "!", text
        if (text in _KEYWORDS and following[0] != "::") or (text == "const" and following[1] == ":"):
            return text, following[0]
        if text in ("{", ";"):
            break
    return "extern", ""


def _end_of_item(tokens: list[Token], start: int, kind: str) -> int:
    for index in range(start, len(tokens)):
        following = tokens[index + 1].text if index + 1 < len(tokens) else ""
        # The braces of `Tile<{ N }>` are no body.
        is_body = tokens[index].text == "{" and following not in (">", ",") and kind not in _END_AT_SEMICOLON
        if is_body or tokens[index].text == ";":
            return index + 1
    return len(tokens)


def split_items(file: SourceFile, tokens: list[Token], start: int) -> Iterator[Item]:
    index = 0
    attributes: list[Token] = []
    while index < len(tokens):
        head = [token.text for token in tokens[index : index + 3]]
        if head == ["#", "!", "["]:
            start, index = tokens[index + 2].end, index + 3
        elif head[:2] == ["#", "["]:
            attributes.append(tokens[index + 1])
            index += 2
        else:
            kind, name = _classify(tokens, index)
            end = _end_of_item(tokens, index, kind)
            yield Item(file, start, attributes, tokens[index:end], kind, name)
            start, index, attributes = tokens[end - 1].end, end, []


def _string(tokens: list[Token]) -> str | None:
    match = re.fullmatch(r'"([^\\]*)"', tokens[-1].text) if tokens else None
    return match and match[1]


class SourceTree:
    """A crate's source. A file that cannot be read or scanned has no items: rustc will say why."""

    def __init__(self, root: Path, texts: Mapping[Path, str]) -> None:
        self._texts = texts
        self.files: dict[Path, SourceFile] = {}
        self.root = Item(SourceFile(root, ""), 0, [], [], "mod", "")
        self._load(self.root, root, root.parent)

    def overlays(self) -> dict[Path, str]:
        return {**self._texts, **{file.path: file.edited() for file in self.files.values() if file.edits}}

    def _load(self, parent: Item, path: Path, folder: Path) -> None:
        try:
            text = self._texts[path] if path in self._texts else path.read_bytes().decode()
            tokens, identity = tokenize(text), path.resolve()
        except (OSError, ValueError, UnbalancedError):
            return
        if identity not in self.files:
            file = self.files[identity] = SourceFile(path, text, tokens)
            parent.body_end = file, len(text)
            self._fill(parent, file, tokens, 0, folder, path.parent)

    def _fill(
        self, parent: Item, file: SourceFile, tokens: list[Token], start: int, folder: Path, base: Path
    ) -> None:
        """Modules' files are in `folder`, or where `#[path]` says, starting from `base`."""
        parent.children = list(split_items(file, tokens, start))
        for item in parent.children:
            body = item.tokens[-1]
            paths = (
                _string(it.children)
                for it in item.attributes
                if it.children and it.children[0].text == "path"
            )
            chosen = next(paths, None)
            if item.kind in ("mod", "impl", "extern") and body.text == "{":
                inner = base / chosen if chosen else folder / item.name
                item.body_end = file, body.end - 1
                self._fill(item, file, body.children, body.start + 1, inner, inner)
            elif item.kind == "mod":
                plain = folder / f"{item.name}.rs"
                path = base / chosen if chosen else plain if plain.exists() else folder / item.name / "mod.rs"
                self._load(item, path, path.parent if chosen else folder / item.name)
            elif item.name == "include" and (
                included := _string([t for it in item.tokens for t in it.children])
            ):
                path = file.path.parent / included
                self._load(item, path, path.parent)
