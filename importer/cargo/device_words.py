"""Guesses the words of a program's device code, so that the dependencies of its host code need not be built.

The guess goes by names alone: an item is device code if device code holds its name. It changes no source. If it
misses a dependency, rustc rejects the code that names it, which is then refused where a kernel reaches it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise

from ..host_code import HOST_CRATES, own_words
from ..host_code.syntax import imports_of, is_trait_impl
from ..scanner.items import Item, SourceTree
from ..scanner.tokens import Token, flatten, words_of

_HOST_NAMES = {"DeviceCopy", "LoadedModule"}
"""Often imported by a glob, or made by cuda-oxide's `#[cuda_module]`."""
_TYPES = ("struct", "enum", "union", "trait")


def _members_of_trait(trait: Item) -> set[str]:
    return {name.text for word, name in pairwise(flatten(trait.tokens)) if word.text in ("fn", "const")}


def trait_methods(tree: SourceTree) -> set[str]:
    return {name for item in tree.root.walk() if item.kind == "trait" for name in _members_of_trait(item)}


def _is_of_host(path: list[str]) -> bool:
    return path[0] in HOST_CRATES and path[-1] != "cuda_module"


class _Search:
    def __init__(self, trees: Sequence[SourceTree]) -> None:
        items = [item for tree in trees for item in tree.root.walk()]
        self._words = {item: own_words(item) for item in items}
        self._imports = {
            item: [[word.text for word in leaf.path] for leaf in imports_of(item)]
            for item in items
            if item.kind in ("use", "crate")
        }
        self.defined = {item.name for item in items if item.kind not in ("use", "crate", "impl", "!")}
        self._types = {item.name for item in items if item.kind in _TYPES}
        paths = [path for leaves in self._imports.values() for path in leaves]
        others = self.defined | {path[-1] for path in paths if not _is_of_host(path)}
        imported = {path[-1] for path in paths if _is_of_host(path)}
        self._host_names = HOST_CRATES | (_HOST_NAMES - self.defined) | (imported - others)
        self.found: set[Item] = set()
        self.names: set[str] = set()

    def _names_the_host(self, tokens: list[Token]) -> bool:
        """A variable may have the name of an imported module or function."""
        return any(
            word.text in self._host_names and (word.text[0].isupper() or following.text in ("::", "(", "!"))
            for word, following in pairwise(flatten(tokens))
        )

    def _is_needed(self, item: Item) -> bool:
        if item.kind in ("mod", "extern") or item.has_attribute("kernel", "device"):
            return True
        if item.kind == "macro_rules":
            return item.name in self.names
        tokens = item.tokens[:-1] if item.children and not is_trait_impl(item) else item.tokens
        if self._names_the_host(tokens) and "Drop" not in self._words[item]:
            return False
        if item.kind == "impl":
            types = self._words[item] & self._types
            return types <= self.names or not (is_trait_impl(item) or self.names.isdisjoint(types))
        if item.kind == "trait":
            return not self.names.isdisjoint([item.name, *_members_of_trait(item)])
        return item.kind == "!" or item.name == "_" or item.name in self.names

    def visit(self, parent: Item, *, at_root: bool = False) -> None:
        for item in parent.children:
            if item in self._imports:
                for path in self._imports[item]:
                    if path[-1] in self.names and not _is_of_host(path):
                        self.names.update(path)
            elif at_root and item.name == "main" and item.kind == "fn":
                continue
            elif item in self.found or is_trait_impl(parent) or self._is_needed(item):
                self.found.add(item)
                self.names |= self._words[item] if item.kind != "mod" else words_of(item.attributes)
                self.visit(item)


def device_words(trees: Sequence[SourceTree], wanted: Iterable[str], *, whole: bool) -> set[str]:
    """With `whole`, other crates may use any item, so only those that name the host's are left out."""
    search = _Search(trees)
    search.names.update(wanted, search.defined if whole else ())
    size = -1
    while size < len(search.found) + len(search.names):
        size = len(search.found) + len(search.names)
        for tree in trees:
            search.visit(tree.root, at_root=True)
    return search.names
