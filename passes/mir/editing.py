"""Small edits and questions that the rewrites of `mir` share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, Region, SSAValue

from ...dialects import mir
from ...dialects.dominance import reverse_postorder


def editable_functions(module: ModuleOp) -> Iterator[mir.FuncOp]:
    """The functions with a body whose control flow is all `mir`'s. Another dialect's is not ours to rewrite."""
    for function in list(module.ops):
        if isinstance(function, mir.FuncOp) and not function.is_declaration:
            ops = ops_of(function)
            if all(isinstance(op, mir.MirOp) or not (op.regions or op.successors) for op in ops):
                yield function


def ops_of(function: mir.FuncOp) -> list[Operation]:
    return [op for block in function.body.blocks for op in block.ops]


def constant_of(value: SSAValue) -> int | None:
    """An integer's value or a float's bits."""
    return value.owner.value if isinstance(value.owner, mir.ConstantOp) else None


def branch_of(block: Block) -> mir.BranchOp | None:
    return block.last_op if isinstance(block.last_op, mir.BranchOp) else None


def builder_before(op: Operation, layouts: mir.Layouts) -> mir.OpBuilder:
    """What it creates has the location of `op`."""
    assert op.parent is not None
    builder = mir.OpBuilder(layouts, op.parent, op.location)
    builder.before = op
    return builder


def erase(op: Operation) -> None:
    """Whatever still uses its results must be erased too."""
    op.detach()
    op.drop_all_references()


def replace(op: Operation, values: Sequence[SSAValue]) -> None:
    for result, value in zip(op.results, values, strict=True):
        result.replace_all_uses_with(value)
    erase(op)


def replace_branch(old: mir.BranchOp, new: mir.BranchOp) -> None:
    assert old.parent is not None
    new.location = old.location
    old.parent.insert_op_before(new, old)
    erase(old)


def erase_unreachable_blocks(region: Region) -> bool:
    reachable = set(reverse_postorder(region))
    unreachable = [block for block in region.blocks if block not in reachable]
    for block in unreachable:
        region.detach_block(block)
        block.drop_all_references()
    return bool(unreachable)
