"""Gives each loop one way back to its top."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block
from xdsl.passes import ModulePass

from ....dialects.dominance import reverse_postorder, successors_of
from ....dialects.llvm.branches import branch_of, redirect
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.rewriting import defined_functions
from .hints import hint_of, options_of, set_hint


@dataclass(frozen=True)
class MergeLatchesPass(ModulePass):
    """Lead all the back edges of a loop, as `continue` makes them, through one new block.

    LLVM would otherwise split the loop into nested ones. The lanes that stay in the inner one would then keep the
    others waiting, where with one latch they all come together on each trip. The block only passes its arguments on.
    """

    name = "merge-latches"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for function in defined_functions(op):
            position = {block: index for index, block in enumerate(reverse_postorder(function.body))}
            latches: dict[Block, dict[Block, None]] = {}
            for block in position:
                for target in successors_of(block):
                    if position[target] <= position[block]:
                        latches.setdefault(target, {})[block] = None
            for header, sources in latches.items():
                if len(sources) > 1:
                    merge_latches(header, list(sources))


def merge_latches(header: Block, latches: list[Block]) -> None:
    branches = [branch_of(latch) for latch in latches]
    hints = {(hint_of(branch), options_of(branch)) for branch in branches}
    if len(hints) > 1:
        # They are the hints of different loops, which share a header.
        return
    build = Builder(latches[-1], branches[-1].location)
    build.block = merged = build.new_block(header.arg_types)
    build.br(header, merged.args)
    set_hint(branch_of(merged), *hints.pop())
    for branch in branches:
        set_hint(branch, None, ())
        for index, (target, arguments) in enumerate(list(branch.edges())):
            if target is header:
                redirect(branch, index, merged, arguments)
