"""The small language in which an intrinsic states its operand and result types.

    "T:int, ui32 -> T"        `T` is bound at its first use, here to any integer
    "P:ptr, ptr -> si64"      `ptr` is any thin pointer; `*T` points to a `T`
    "ui32, ... -> ..."        `...` is any number of any types

The kinds are `int`, `float`, `scalar`, `ptr` and `any`. Any other word is a type, spelled as `mir` prints it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from xdsl.ir import Attribute, Operation

from .. import types
from ..layouts import Layouts

_KINDS: dict[str, Callable[[Attribute], bool]] = {
    "int": types.is_integer,
    "float": types.is_float,
    "scalar": types.is_scalar,
    "any": lambda _: True,
}
_COMMON: dict[str, Attribute] = {
    str(type_): type_
    for type_ in (*types.SIGNED.values(), *types.UNSIGNED.values(), *types.FLOATS.values(), types.BOOL)
}


def matches(signature: str, op: Operation, layouts: Layouts) -> bool:
    bound: dict[str, Attribute] = {}

    def fits(word: str, type_: Attribute) -> bool:
        if word == "ptr" or word.startswith("*"):
            if not isinstance(type_, types.PointerType) or layouts.is_wide(type_):
                return False
            return word == "ptr" or fits(word[1:], type_.pointee)
        if word[0].isupper():
            variable, _, kind = word.partition(":")
            return bound.setdefault(variable, type_) == type_ and fits(kind or "any", type_)
        if word in _COMMON:
            return _COMMON[word] == type_
        return _KINDS[word](type_) if word in _KINDS else str(type_) == word

    def all_fit(text: str, given: Sequence[Attribute]) -> bool:
        words = text.replace(",", " ").split()
        if words[-1:] == ["..."]:
            words, given = words[:-1], given[: len(words) - 1]
        return len(words) == len(given) and all(map(fits, words, given))

    inputs, _, outputs = signature.partition("->")
    return all_fit(inputs, op.operand_types) and all_fit(outputs, op.result_types)
