"""The rules for an op's attribute dictionary.

An op lists the keys that mean something to it, and what each holds. Any other entry is somebody's note and is kept,
unless it was plainly meant as one of ours: nothing would read it, and the program would silently mean something else.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import NamedTuple

from xdsl.dialects.builtin import ArrayAttr
from xdsl.ir import Attribute, TypeAttribute
from xdsl.irdl import IRDLOperation
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

_PREFIX = "mir."
# One wrong letter in seven.
_CLOSENESS = 0.85


class ListOf(NamedTuple):
    item: type[Attribute]


Keys = Mapping[str, type[Attribute] | ListOf]


def verify_attributes(op: IRDLOperation, keys: Keys) -> None:
    for key, value in op.attributes.items():
        if key in keys:
            _verify_value(key, keys[key], value)
        elif key.startswith(_PREFIX) or "." not in key:
            _verify_note(op, keys, key, value)


def _verify_value(key: str, kind: type[Attribute] | ListOf, value: Attribute) -> None:
    if not isinstance(kind, ListOf):
        if not isinstance(value, kind):
            raise VerifyException(f"expected {key} to be a {kind.name} attribute, got {value}")
    elif not isa(value, ArrayAttr) or not all(isinstance(item, kind.item) for item in value.data):
        raise VerifyException(f"expected {key} to be a list of {kind.item.name} attributes, got {value}")


def _verify_note(op: IRDLOperation, keys: Keys, key: str, value: Attribute) -> None:
    bare = key.removeprefix(_PREFIX)
    if meant := _most_like(bare, keys):
        raise VerifyException(f"has no attribute `{key}`: did you mean `{meant}`?")
    if meant := _most_like(bare, op.get_irdl_definition().properties):
        raise VerifyException(f"has no attribute `{key}`: `{meant}` is a part of the op's own syntax")
    if key.startswith(_PREFIX) or key == "volatile" or _is_ours(value):
        raise VerifyException(f"has no attribute `{key}`")


def _most_like(key: str, known: Iterable[str]) -> str | None:
    key, known = key.lower(), list(known)
    swapped = [name for name in known if sorted(name) == sorted(key)]
    return next(iter(swapped or get_close_matches(key, known, 1, _CLOSENESS)), None)


def _is_ours(value: Attribute) -> bool:
    items = value.data if isa(value, ArrayAttr) else (value,)
    return any(item.name.startswith(_PREFIX) and not isinstance(item, TypeAttribute) for item in items)
