"""Spells a generic's value in Rust. What a user gives is one type or one constant, and can be nothing more."""

from __future__ import annotations

import numbers
import re
import sys
from typing import Any

import numpy as np

from ...outline import NUMBERS_PATH, Generic
from ..arguments.dtypes import NARROW_FLOATS, RUST_TYPES
from ..arguments.refusal import Refusal, is_one_of, unexpected

_PATH = re.compile(r"(?:::)?[^\W\d]\w*(?:::[^\W\d]\w*)*")
_TYPE_TOKEN = re.compile(r"\w+|::|'static\b|[<>\[\](),;&* ]|-(?=\d)")
_OPENERS = {">": "<", "]": "[", ")": "("}
_NARROW_NAME = re.compile(rf"(?<![\w:])(?:{'|'.join(NARROW_FLOATS)})\b")
_OTHER_DTYPES = {"complex64": "[f32; 2]", "complex128": "[f64; 2]", "str32": "char"}


def type_of_dtype(name: str) -> str | None:
    return RUST_TYPES.get(name) or _OTHER_DTYPES.get(name)


def spell(generic: Generic, value: Any) -> str:
    return _constant(value) if generic.is_const else _type(value)


def _constant(value: Any) -> str:
    if is_one_of(value, bool, np.bool_):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral) and int(value).bit_length() <= 128:
        return str(int(value))
    if isinstance(value, str) and len(value) == 1:
        return f"'{value}'" if value.isascii() and value.isalnum() else f"'\\u{{{ord(value):x}}}'"
    if isinstance(value, str) and _PATH.fullmatch(value):
        return f"{{{value}}}"
    raise unexpected("an integer, a bool, a character or the path of a constant", value)


def _type(value: Any) -> str:
    if isinstance(value, str):
        if not _is_one_type(value):
            raise unexpected("one Rust type, such as `f32` or `[Pair; 2]`", value)
        return RUST_TYPES.get(value) or _NARROW_NAME.sub(lambda name: NUMBERS_PATH + name[0], value.strip())
    name = _dtype_name(value)
    if not (spelled := type_of_dtype(name)):
        raise Refusal(f"no Rust type matches {name}; give the type's name")
    return spelled


def _dtype_name(value: Any) -> str:
    if is_one_of(value, getattr(sys.modules.get("torch"), "dtype", np.dtype)) and not hasattr(value, "name"):
        return str(value).removeprefix("torch.")
    # NumPy would also take `float` and `int`, which say nothing of a width.
    if is_one_of(value, np.dtype) or (isinstance(value, type) and hasattr(value, "dtype")) or value is bool:
        try:
            return np.dtype(value).name
        except TypeError:
            pass
    raise unexpected("a dtype, or the name of a Rust type", value)


def _is_one_type(text: str) -> bool:
    """Whether it has only a type's tokens, and cannot end the list of generic arguments or add to it."""
    tokens: list[str] = _TYPE_TOKEN.findall(text)
    opened: list[str] = []
    for token in tokens:
        if token in _OPENERS.values():
            opened.append(token)
        elif token in _OPENERS:
            if not opened or opened.pop() != _OPENERS[token]:
                return False
        elif (token == "," and not opened) or (token == ";" and opened[-1:] != ["["]):
            return False
    return "".join(tokens) == text and bool(text.strip()) and not opened
