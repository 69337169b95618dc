"""LLVM counts a loop's trips by running it on constants, but cannot do that with a pointer.

So a loop that handles first one part of an array and then another stays a loop, and the array stays in memory.
"""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, i64
from xdsl.ir import BlockArgument
from xdsl.passes import ModulePass

from ....analysis.flow import edges_of
from ....dialects.llvm.branches import add_argument, branch_of, pass_on
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.comparisons import ICmpOp
from ....dialects.llvm.rewriting import replace
from ....dialects.llvm.types import ptr
from ....dialects.scope import Scope
from ..read_back import functions_to_improve
from .accesses import constant_offset


@dataclass(frozen=True)
class IndexMergedPointersPass(ModulePass):
    """Where a block's argument is one pointer plus a constant on each edge, compare the constants and not the pointers.

    The block takes the offset as a further argument. Offsets from one pointer are equal just when the sums are.
    """

    name = "index-merged-pointers"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        scope = Scope(op)
        for function in functions_to_improve(op, self.name):
            for block in list(function.body.blocks)[1:]:
                for argument in block.args:
                    if argument.type == ptr:
                        _compare_offsets(argument, scope)


def _compare_offsets(argument: BlockArgument, scope: Scope) -> None:
    tests = [
        (op, op.operands[1 - use.index])
        for use in argument.uses
        if isinstance(op := use.operation, ICmpOp) and op.predicate in ("eq", "ne")
    ]
    if not tests:
        return
    block = argument.block
    sources = dict.fromkeys(block.predecessors())
    edges = [edge for source in sources for edge in edges_of(source) if edge.target is block]
    passed = [constant_offset(edge.arguments[argument.index], scope) for edge in edges]
    bases = {base for base, _ in passed}
    if len(bases) != 1 or any(base.owner is block for base in bases):
        return
    compared = [(op, *constant_offset(other, scope)) for op, other in tests]
    if not (compared := [(op, offset) for op, base, offset in compared if base in bases]):
        return
    merged = add_argument(block, i64)
    for edge, (_, offset) in zip(edges, passed, strict=True):
        branch = branch_of(edge.source)
        pass_on(branch, edge.index, Builder.ahead_of(branch).constant(offset, i64))
    for op, offset in compared:
        build = Builder.ahead_of(op)
        replace(op, [build.icmp(op.predicate, merged, build.constant(offset, i64))])
