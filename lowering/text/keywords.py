"""The attributes of a function or a call."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import Operation

from ...dialects.llvm.attributes import MEMORY_KINDS, CallingConventionAttr, MemoryEffectsAttr
from ...dialects.llvm.definitions import FUNCTION_KEYWORDS, OTHER_FUNCTION_KEYWORDS
from ...dialects.llvm.symbols import LINKED_LATE, passed_through
from .flavor import Flavor
from .spelling import quote

_KEYWORDS = {*FUNCTION_KEYWORDS, *OTHER_FUNCTION_KEYWORDS}
_KNOWN_TO_LIBNVVM = {*FUNCTION_KEYWORDS, "cold", "noreturn", "norecurse"} - {"willreturn"}


def calling_convention(convention: CallingConventionAttr | None, flavor: Flavor) -> str:
    """After a space. LLVM chooses one itself, for a function and all its calls, some of which may still be text."""
    is_fast = convention is not None and convention.data == "fastcc"
    return " fastcc" if is_fast and flavor.read_back else ""


def function_attributes(op: Operation, flavor: Flavor, implied: Sequence[str] = ()) -> list[str]:
    stated = [word for word, name in FUNCTION_KEYWORDS.items() if name in op.properties]
    words: list[str] = []
    for key, value in dict.fromkeys([*((word, None) for word in (*stated, *implied)), *passed_through(op)]):
        if value is not None or key not in _KEYWORDS:
            words.append(quote(key) if value is None else f"{quote(key)}={quote(value)}")
        elif key in _KNOWN_TO_LIBNVVM or not flavor.libnvvm:
            words.append(key)
    effects = op.properties.get("memory_effects")
    is_trusted = flavor.read_back or (LINKED_LATE, None) in passed_through(op)
    if isinstance(effects, MemoryEffectsAttr) and is_trusted and not flavor.libnvvm:
        accesses = dict(effects.data)
        otherwise = accesses.pop("other", "readwrite")
        named = (f"{MEMORY_KINDS[kind]}: {access}" for kind, access in accesses.items())
        words.append(f"memory({', '.join((otherwise, *named))})")
    return words
