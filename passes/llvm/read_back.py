"""What the passes that follow LLVM's optimiser share: a function that the reader refused is still text."""

from __future__ import annotations

from collections.abc import Iterator

from xdsl.dialects.builtin import ModuleOp, StringAttr

from ...dialects.llvm.rewriting import defined_functions
from ...dialects.llvm.symbols import FuncOp
from ...dialects.llvm.unread import unread_body
from ...dialects.locations import error_at
from ...dialects.remarks import remark_at


def functions_to_improve(module: ModuleOp, pass_name: str) -> Iterator[FuncOp]:
    """For a pass that is optional. It leaves the unread functions alone, and says so."""
    for function in defined_functions(module):
        if unread := unread_body(function):
            remark_at(function, f"'{pass_name}' left @{function.symbol} alone: {unread.reason.data}")
        else:
            yield function


def functions_to_repair(module: ModuleOp, pass_name: str, *keywords: str) -> Iterator[FuncOp]:
    """For a pass that correctness needs. An unread function that has all these keywords of LLVM's is an error."""
    for function in defined_functions(module):
        if (unread := unread_body(function)) is None:
            yield function
        elif all(StringAttr(keyword) in unread.words.data for keyword in keywords):
            raise error_at(function, f"'{pass_name}' cannot repair @{function.symbol}: {unread.reason.data}")
