"""Prints the `llvm` and `nvvm` dialects as LLVM IR, and refuses whatever it does not know."""

from __future__ import annotations

from xdsl.dialects.builtin import ModuleOp

from .flavor import Flavor
from .module import ModulePrinter
from .output import Output

__all__ = ["Flavor", "Output", "print_llvm_ir", "print_with_origins"]


def print_with_origins(module: ModuleOp, flavor: Flavor) -> Output:
    """The text of a verified module, with the op behind each line."""
    return ModulePrinter(module, flavor).print()


def print_llvm_ir(module: ModuleOp, flavor: Flavor | None = None) -> str:
    return print_with_origins(module, flavor or Flavor()).text
