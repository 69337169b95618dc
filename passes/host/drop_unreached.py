"""Removes what the `cpu` device would never run."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ...analysis.references import References
from ...dialects.dominance import reverse_postorder
from .symbols import kernels_of, symbols_of, visible_statics


@dataclass(frozen=True)
class DropUnreachedPass(ModulePass):
    """Remove the blocks and symbols that no kernel reaches, nor any static that Python can see.

    Nothing is linked with the host's code, so even an external function goes. What only a GPU can run may be
    among them, and the passes that follow need not allow for it.
    """

    name = "host-drop-unreached"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        symbols = symbols_of(op)
        reached = References(symbols).reach(root.symbol for root in (*kernels_of(op), *visible_statics(op)))
        for name, symbol in symbols.items():
            if name not in reached:
                symbol.detach()
                continue
            live = set(reverse_postorder(symbol.body))
            for block in [block for block in symbol.body.blocks if block not in live]:
                symbol.body.detach_block(block).drop_all_references()
