"""Changes where terminators go, and what they pass."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from xdsl.ir import Attribute, Block, BlockArgument, SSAValue

from .attributes import array_attr
from .control_flow import Branch, BrOp, CondBrOp, SwitchOp, switch_properties

Jump = tuple[Block, Sequence[SSAValue]]


def branch_of(block: Block) -> Branch:
    """The terminator of a block that has a successor."""
    return cast(Branch, block.last_op)


def redirect(branch: Branch, index: int, target: Block, arguments: Sequence[SSAValue]) -> None:
    """Makes the edge of that index go to `target`."""
    jumps: list[Jump] = list(branch.edges())
    jumps[index] = target, arguments
    selector = () if isinstance(branch, BrOp) else (branch.operands[0],)
    branch.operands = (*selector, *(value for _, passed in jumps for value in passed))
    branch.successors = [block for block, _ in jumps]
    sizes = [len(passed) for _, passed in jumps]
    if isinstance(branch, CondBrOp):
        branch.properties["operandSegmentSizes"] = array_attr((1, *sizes))
    elif isinstance(branch, SwitchOp):
        branch.properties.update(switch_properties(branch.value.type, branch.values, sizes))


def add_argument(block: Block, type_: Attribute) -> BlockArgument:
    """Each edge into the block must then be given a value for it, by `pass_on`."""
    return block.insert_arg(type_, len(block.args))


def pass_on(branch: Branch, index: int, value: SSAValue) -> None:
    """Adds a value to those that an edge passes."""
    target, passed = list(branch.edges())[index]
    redirect(branch, index, target, [*passed, value])
