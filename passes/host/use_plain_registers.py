"""Lets empty assembly compile for the host."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.passes import ModulePass

from ...dialects.llvm.calls import InlineAsmOp
from ...dialects.llvm.rewriting import defined_functions, ops_in

_PTX_REGISTER_CLASSES = frozenset("bchlfd")
_MODIFIERS = "=&*"


@dataclass(frozen=True)
class UsePlainRegistersPass(ModulePass):
    """Give the operands of empty assembly general registers, in place of PTX's classes.

    It is there only to hinder the optimiser, as in `black_box`, so any register will do.
    """

    name = "host-use-plain-registers"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for function in defined_functions(op):
            for assembly in ops_in(function, InlineAsmOp):
                if not assembly.asm_string.data.strip():
                    constraints = assembly.constraints.data.split(",")
                    assembly.constraints = StringAttr(",".join(map(_plain, constraints)))


def _plain(constraint: str) -> str:
    kind = constraint.lstrip(_MODIFIERS)
    return constraint.removesuffix(kind) + "r" if kind in _PTX_REGISTER_CLASSES else constraint
