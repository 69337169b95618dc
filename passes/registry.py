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
    "canonicalize": _loader("mir.canonicalize", "CanonicalizePass"),
    "cse": _loader("mir.cse", "CsePass"),
    "legalize-for-libnvvm": _loader("llvm.legalize_for_libnvvm", "LegalizeForLibnvvmPass"),
    "legalize-for-nvptx": _loader("llvm.legalize_for_nvptx", "LegalizeForNvptxPass"),
    "legalize-global-cycles": _loader("llvm.legalize_global_cycles", "LegalizeGlobalCyclesPass"),
    "legalize-math": _loader("llvm.legalize_math", "LegalizeMathPass"),
    "legalize-pointer-returns": _loader("llvm.legalize_pointer_returns", "LegalizePointerReturnsPass"),
    "legalize-stack-atomics": _loader("llvm.legalize_stack_atomics", "LegalizeStackAtomicsPass"),
    "legalize-unreachable": _loader("llvm.legalize_unreachable", "LegalizeUnreachablePass"),
    "mir-check-escapes": _loader("mir.escapes", "CheckEscapesPass"),
    "mir-inline": _loader("mir.inline", "InlinePass"),
    "mir-mem2reg": _loader("mir.mem2reg", "Mem2RegPass"),
    "symbol-dce": _loader("mir.symbol_dce", "SymbolDcePass"),
}
