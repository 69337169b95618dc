"""Leaves aside the host code of a cuda-oxide program, whose crates we do not have.

Device code is what the kernels reach, judged by names alone: an item is kept if kept code holds its name. The
rest is replaced by spaces, so lines and columns stay. Keeping too much is harmless, and leaving out too much
is an error from rustc. Only an `impl` could go unnoticed, so one is left out only with its type or trait, or
when it names something of the host's.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from .scanner.items import Item, SourceTree
from .scanner.tokens import Token, flatten, split_at_commas, words_of

HOST_CRATES = frozenset({"cuda_core", "cuda_host", "cuda_async", "cuda_bindings"})
_SIGNS_OF_HOST_CODE = HOST_CRATES | {"cuda_module"}
_TYPES = ("struct", "enum", "union", "trait")

Import = tuple[list[str], list[Token]]
"""A leaf of a `use` tree: its path, ending with the name that it binds, and the tokens that only it needs."""


def may_have_host_code(text: str) -> bool:
    return re.search("|".join(_SIGNS_OF_HOST_CODE), text) is not None


def has_host_code(tree: SourceTree) -> bool:
    return any(_words(item) & _SIGNS_OF_HOST_CODE for item in tree.root.walk())


def _words(item: Item) -> set[str]:
    """Those that are not its children's."""
    return words_of(item.attributes + (item.tokens[:-1] if item.children else item.tokens))


def _imports(tokens: list[Token], prefix: list[str]) -> Iterable[Import]:
    path = prefix + [token.text for token in tokens if token.is_word or token.text == "*"]
    group = next((token for token in tokens if token.text == "{"), None)
    if group is None:
        yield path[:-1] if path[-1:] == ["self"] else path, tokens
    for part in split_at_commas(group.children if group else []):
        yield from _imports(part, path)


def _imports_of(item: Item) -> list[Import]:
    start = next(index for index, token in enumerate(item.tokens) if token.text == item.kind)
    return [(path, tokens) for path, tokens in _imports(item.tokens[start + 1 :], []) if path]


class DeviceCode:
    """The part of some crates that their kernels need."""

    def __init__(
        self, trees: Sequence[SourceTree], wanted: Iterable[str] = (), *, whole: bool = False
    ) -> None:
        """With `whole`, other crates may use any item, so only those that name the host's are left out."""
        self._trees = trees
        items = [item for tree in trees for item in tree.root.walk()]
        self._imports = {item: _imports_of(item) for item in items if item.kind in ("use", "crate")}
        self._words = {item: _words(item) for item in items}
        paths = [path for leaves in self._imports.values() for path, _ in leaves]
        self._defined = {item.name for item in items if item not in self._imports and item.kind != "!"}
        self._types = {item.name for item in items if item.kind in _TYPES}
        elsewhere = self._defined | {path[-1] for path in paths if path[0] not in HOST_CRATES}
        self._host_names = HOST_CRATES | ({path[-1] for path in paths if path[0] in HOST_CRATES} - elsewhere)
        self._host_names |= {"DeviceCopy"} - elsewhere
        self._kept: set[Item] = set()
        self.names = set(wanted) | (self._defined if whole else set[str]())
        """Every word of the device code."""
        size = None
        while size != (size := (len(self._kept), len(self.names))):
            for tree in trees:
                self._visit(tree.root, at_root=True)

    def _is_needed(self, item: Item) -> bool:
        if item.kind in ("mod", "extern") or item.has_attribute("kernel", "device"):
            return True
        uses = (
            words_of(item.tokens) if item.kind == "impl" and "for" in self._words[item] else self._words[item]
        )
        if item.kind not in _TYPES and not item.kind.startswith("macro") and uses & self._host_names:
            return False
        if item.kind == "impl":
            return self._words[item] & self._types <= self.names
        if item.kind == "trait":
            tokens = list(flatten(item.tokens))
            members = (
                name.text
                for word, name in zip(tokens, tokens[1:], strict=False)
                if word.text in ("fn", "const")
            )
            return not self.names.isdisjoint([item.name, *members])
        if item.kind in _TYPES and words_of(item.tokens) & self._host_names:
            return False
        return item.kind == "!" or item.name == "_" or item.name in self.names

    def _visit(self, parent: Item, *, at_root: bool = False) -> None:
        is_whole = parent.kind == "impl" and "for" in self._words[parent]
        for item in parent.children:
            if item in self._imports:
                for path, _ in self._imports[item]:
                    if path[-1] in self.names and path[0] not in HOST_CRATES:
                        self.names.update(path)
            elif (
                item in self._kept
                or is_whole
                or ((not at_root or item.name != "main") and self._is_needed(item))
            ):
                self._kept.add(item)
                self.names |= self._words[item] if item.kind != "mod" else words_of(item.attributes)
                self._visit(item)

    def _keeps_import(self, path: list[str], absent: set[str]) -> bool:
        if path[0] in absent or not self._defined.isdisjoint(set(path) - self._kept_names):
            return False
        # A trait is used without being named. What a `#[cuda_module]` would generate is neither.
        is_local = path[0] in ("crate", "self", "super", *self._defined)
        may_be_trait = path[-1][0].isupper() and (not is_local or path[-1] in self._defined)
        return path[-1] in self.names or path[-1] in ("*", "_") or may_be_trait

    @property
    def _kept_names(self) -> set[str]:
        return {item.name for item in self._kept}

    def blank_the_rest(self, absent_crates: Iterable[str] = ()) -> None:
        absent = {*HOST_CRATES, *absent_crates}
        pending = [item for tree in self._trees for item in tree.root.children]
        while pending:
            item = pending.pop()
            leaves = self._imports.get(item, [])
            dropped = [tokens for path, tokens in leaves if not self._keeps_import(path, absent)]
            if item not in self._kept and len(dropped) == len(leaves):
                item.file.blank(item.start, item.tokens[-1].end)
                continue
            derives = (
                it.children[1] for it in item.attributes if [t.text for t in it.children] == ["derive", "("]
            )
            parts = (part for derive in derives for part in split_at_commas(derive.children))
            for tokens in dropped + [part for part in parts if words_of(part) & self._host_names]:
                item.file.blank(tokens[0].start, tokens[-1].end)
            pending += item.children
