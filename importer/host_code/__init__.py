"""Leaves aside the host code of a cuda-oxide program, whose crates we do not have.

Host code is whatever rustc rejects without those crates. Each item that it rejects is replaced by a stand-in of
the same name, and rustc is asked again, until it is content. So every name means what it did, and a call
resolves as it did. If a kernel then reaches a stand-in, the error that rustc gave for the original is reported.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from ...errors import CompileError, ToolCrashed
from ..rustc import Crate
from ..scanner.items import Item, SourceTree
from ..scanner.tokens import words_of
from .remedies import Remedies

HOST_CRATES = frozenset({"cuda_core", "cuda_host", "cuda_async", "cuda_bindings"})
_SIGNS_OF_HOST_CODE = HOST_CRATES | {"cuda_module"}
_MOST_ROUNDS = 64
"""Each round finds the host code that uses that of the round before."""

_Result = TypeVar("_Result")


def own_words(item: Item) -> set[str]:
    """Those that are not its children's."""
    return words_of(item.attributes + (item.tokens[:-1] if item.children else item.tokens))


def may_have_host_code(text: str) -> bool:
    return re.search("|".join(_SIGNS_OF_HOST_CODE), text) is not None


def has_host_code(tree: SourceTree) -> bool:
    return any(own_words(item) & _SIGNS_OF_HOST_CODE for item in tree.root.walk())


def without_host_code(crate: Crate, compile_: Callable[[Crate], _Result]) -> _Result:
    """Compiles `crate`, with stand-ins for as much as it takes."""
    if not crate.has_host_code:
        return compile_(crate)
    remedies = Remedies(crate.root, crate.overlays)
    remedies.anticipate(HOST_CRATES - crate.externs.keys())
    for _ in range(_MOST_ROUNDS):
        try:
            return compile_(replace(crate, overlays=remedies.overlays))
        except ToolCrashed:
            raise
        except CompileError as error:
            if not remedies.apply(error.diagnostics):
                raise CompileError(*map(remedies.explained, error.diagnostics)) from None
    raise CompileError(
        f"the host code of {crate.root} depends on itself more than {_MOST_ROUNDS} levels deep"
    )
