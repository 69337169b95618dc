"""Ends each loop with the form of branch that ptxas knows how to unroll."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ....dialects.dominance import reverse_postorder
from ....dialects.llvm.attributes import array_attr, integers_of
from ....dialects.llvm.branches import redirect
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.comparisons import ICmpOp
from ....dialects.llvm.control_flow import CondBrOp
from ....dialects.llvm.rewriting import defined_functions


@dataclass(frozen=True)
class BranchBackPass(ModulePass):
    """Make a loop that leaves when its counter equals a limit go back when the two differ.

    The meaning is the same. ptxas unrolls a small loop of the second form further, as it does nvcc's, but one of the
    first form only by luck. LLVM's optimiser prefers the first, and its code generator keeps what it is given.
    """

    name = "branch-back"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for function in defined_functions(op):
            position = {block: index for index, block in enumerate(reverse_postorder(function.body))}
            for block, index in position.items():
                if type(branch := block.last_op) is not CondBrOp:
                    continue
                if_true, if_false = (position[target] for target in branch.successors)
                test = branch.condition.owner
                if if_false <= index < if_true and type(test) is ICmpOp and test.predicate == "eq":
                    _turn_round(branch, test)


def _turn_round(branch: CondBrOp, test: ICmpOp) -> None:
    branch.operands[0] = Builder.ahead_of(branch).icmp("ne", *test.operands)
    leave, go_back = branch.edges()
    redirect(branch, 0, *go_back)
    redirect(branch, 1, *leave)
    if weights := integers_of(branch.branch_weights):
        branch.properties["branch_weights"] = array_attr(weights[::-1])
    if test.results[0].first_use is None:
        test.detach()
        test.erase()
