"""Leaves aside the host code of a cuda-oxide program, whose crates we do not have.

Device code is what the kernels reach, judged by names alone: an item is kept if kept code holds its name. The
rest is replaced by spaces, so lines and columns stay. Keeping too much is harmless, and leaving out too much
is an error from rustc. Only an `impl` could go unnoticed, so one is left out only with its type or trait, or
when it names something of the host's and is not of `Drop`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from .scanner.items import Item, SourceFile, SourceTree, split_items
from .scanner.tokens import Token, flatten, split_at_commas, words_of

HOST_CRATES = frozenset({"cuda_core", "cuda_host", "cuda_async", "cuda_bindings"})
_SIGNS_OF_HOST_CODE = HOST_CRATES | {"cuda_module"}
_HOST_NAMES = {"DeviceCopy", "LoadedModule"}
"""Often imported by a glob, or made by cuda-oxide's `#[cuda_module]`."""
_TYPES = ("struct", "enum", "union", "trait")

Import = tuple[list[str], list[Token]]
"""A leaf of a `use` tree: its path, ending with the name that it binds, and the tokens that only it needs."""


def may_have_host_code(text: str) -> bool:
    return re.search("|".join(_SIGNS_OF_HOST_CODE), text) is not None


def has_host_code(tree: SourceTree) -> bool:
    return any(_own_words(item) & _SIGNS_OF_HOST_CODE for item in tree.root.walk())


def _own_words(item: Item) -> set[str]:
    """Those that are not its children's."""
    return words_of(item.attributes + (item.tokens[:-1] if item.children else item.tokens))


def _leaves(tokens: list[Token], prefix: list[str]) -> Iterator[Import]:
    path = prefix + [token.text for token in tokens if token.is_word or token.text == "*"]
    group = next((token for token in tokens if token.text == "{"), None)
    if group is None:
        yield path[:-1] if path[-1:] == ["self"] else path, tokens
    for part in split_at_commas(group.children if group else []):
        yield from _leaves(part, path)


def _imports(item: Item) -> list[Import]:
    start = next(index for index, token in enumerate(item.tokens) if token.text == item.kind)
    return [(path, tokens) for path, tokens in _leaves(item.tokens[start + 1 :], []) if path]


def _is_of_host(path: list[str]) -> bool:
    return path[0] in HOST_CRATES and path[-1] != "cuda_module"


def _items_in_macro(file: SourceFile, group: Token) -> Iterator[Item]:
    """The functions and `impl`s of a `macro_rules!` template, repeated or not."""
    tokens, start = group.children, group.start + 1
    while tokens:
        repetitions = (at for at, (a, b) in enumerate(pairwise(tokens)) if (a.text, b.text) == ("$", "("))
        end = next(repetitions, len(tokens))
        yield from (item for item in split_items(file, tokens[:end], start) if item.kind in ("fn", "impl"))
        if repetition := tokens[end + 1 : end + 3]:
            yield from _items_in_macro(file, repetition[0])
            start = repetition[-1].end
        tokens = tokens[end + 3 :]


class DeviceCode:
    """The part of some crates that their kernels need."""

    def __init__(
        self, trees: Sequence[SourceTree], wanted: Iterable[str] = (), *, whole: bool = False
    ) -> None:
        """With `whole`, other crates may use any item, so only those that name the host's are left out."""
        self._trees = trees
        items = [item for tree in trees for item in tree.root.walk()]
        self._words = {item: _own_words(item) for item in items}
        self._imports = {item: _imports(item) for item in items if item.kind in ("use", "crate")}
        self._named = [item for item in items if item.kind not in ("use", "crate", "impl", "!")]
        self._defined = {item.name for item in self._named}
        self._types = {item.name for item in items if item.kind in _TYPES}
        paths = [path for leaves in self._imports.values() for path, _ in leaves]
        others = self._defined | {path[-1] for path in paths if not _is_of_host(path)}
        imported = {path[-1] for path in paths if _is_of_host(path)}
        self._host_names = HOST_CRATES | (_HOST_NAMES - self._defined) | (imported - others)
        self._kept: set[Item] = set()
        self.names = set(wanted) | (self._defined if whole else set[str]())
        """Every word of the device code."""
        size = -1
        while size < len(self._kept) + len(self.names):
            size = len(self._kept) + len(self.names)
            for tree in trees:
                self._visit(tree.root, at_root=True)

    def _is_trait_impl(self, item: Item) -> bool:
        return item.kind == "impl" and "for" in self._words[item]

    def _is_needed(self, item: Item) -> bool:
        if item.kind in ("mod", "extern") or item.has_attribute("kernel", "device"):
            return True
        if item.kind == "macro_rules":
            return item.name in self.names
        tokens = item.tokens[:-1] if item.children and not self._is_trait_impl(item) else item.tokens
        if words_of(tokens) & self._host_names and "Drop" not in self._words[item]:
            return False
        if item.kind == "impl":
            return self._words[item] & self._types <= self.names
        if item.kind == "trait":
            members = (name.text for word, name in pairwise(flatten(tokens)) if word.text in ("fn", "const"))
            return not self.names.isdisjoint([item.name, *members])
        return item.kind == "!" or item.name == "_" or item.name in self.names

    def _visit(self, parent: Item, *, at_root: bool = False) -> None:
        for item in parent.children:
            if item in self._imports:
                for path, _ in self._imports[item]:
                    if path[-1] in self.names and not _is_of_host(path):
                        self.names.update(path)
            elif at_root and item.name == "main" and item.kind == "fn":
                continue
            elif item in self._kept or self._is_trait_impl(parent) or self._is_needed(item):
                self._kept.add(item)
                self.names |= self._words[item] if item.kind != "mod" else words_of(item.attributes)
                self._visit(item)

    def _keeps_import(self, path: list[str], absent: set[str], blanked: set[str]) -> bool:
        if _is_of_host(path) or path[0] in absent or path[-1] in self._host_names:
            return False
        is_local = path[0] in ("crate", "self", "super") or path[0] in self._defined
        if path[0] not in ("core", "std", "alloc", "cuda_device") and not blanked.isdisjoint(path):
            return False
        # A trait is used without being named. What a `#[cuda_module]` would generate is no trait.
        may_be_trait = path[-1][0].isupper() and (not is_local or path[-1] in self._defined)
        return path[-1] in self.names or path[-1] in ("*", "_") or may_be_trait

    def _host_parts(self, item: Item) -> Iterator[list[Token]]:
        """Of an item that stays."""
        derives = (
            it.children[1] for it in item.attributes if [t.text for t in it.children] == ["derive", "("]
        )
        for part in (part for derive in derives for part in split_at_commas(derive.children)):
            if words_of(part) & self._host_names:
                yield part

    def blank_the_rest(self, absent_crates: Iterable[str] = ()) -> None:
        absent = set(absent_crates) - HOST_CRATES
        blanked = self._defined - {item.name for item in self._named if item in self._kept}
        pending = [item for tree in self._trees for item in tree.root.children]
        while pending:
            item = pending.pop()
            leaves = self._imports.get(item, [])
            dropped = [tokens for path, tokens in leaves if not self._keeps_import(path, absent, blanked)]
            if item not in self._kept and len(dropped) == len(leaves):
                item.file.blank(item.start, item.tokens[-1].end)
                continue
            for tokens in (*dropped, *self._host_parts(item)):
                item.file.blank(tokens[0].start, tokens[-1].end)
            templates = (
                it for it in item.tokens[-1].children if it.text == "{" and item.kind == "macro_rules"
            )
            for inner in (inner for template in templates for inner in _items_in_macro(item.file, template)):
                if words_of(inner.tokens) & self._host_names:
                    item.file.blank(inner.start, inner.tokens[-1].end)
            pending += item.children
