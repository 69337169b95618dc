"""Our passes by name. Each is imported when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from xdsl.passes import ModulePass


def _loader(module: str, name: str) -> Callable[[], type[ModulePass]]:
    return lambda: getattr(import_module(f".{module}", __package__), name)


PASSES: dict[str, Callable[[], type[ModulePass]]] = {
    "canonicalize": _loader("canonicalize", "CanonicalizePass"),
    "cse": _loader("cse", "CsePass"),
    "legalize-for-libnvvm": _loader("legalize_for_libnvvm", "LegalizeForLibnvvmPass"),
    "legalize-for-nvptx": _loader("legalize_for_nvptx", "LegalizeForNvptxPass"),
    "legalize-global-cycles": _loader("legalize_global_cycles", "LegalizeGlobalCyclesPass"),
    "legalize-math": _loader("legalize_math", "LegalizeMathPass"),
    "legalize-pointer-returns": _loader("legalize_pointer_returns", "LegalizePointerReturnsPass"),
    "legalize-stack-atomics": _loader("legalize_stack_atomics", "LegalizeStackAtomicsPass"),
    "legalize-unreachable": _loader("legalize_unreachable", "LegalizeUnreachablePass"),
    "mir-check-escapes": _loader("escapes", "CheckEscapesPass"),
    "mir-inline": _loader("inline", "InlinePass"),
    "mir-mem2reg": _loader("mem2reg", "Mem2RegPass"),
    "symbol-dce": _loader("symbol_dce", "SymbolDcePass"),
}
