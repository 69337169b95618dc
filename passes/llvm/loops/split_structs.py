"""Takes apart the small structs that a loop merges or selects.

An adapter such as `take_while` returns a tag and a value. Where LLVM is left with the pair as one value, it cannot
thread the test of the tag, and no range is known of the value.
"""

from __future__ import annotations

from typing import cast

from xdsl.ir import BlockArgument, Operation, SSAValue

from ....analysis.flow import Edge
from ....analysis.loops import Loop
from ....dialects.llvm.aggregates import InsertValueOp
from ....dialects.llvm.branches import branch_of, redirect
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.comparisons import SelectOp
from ....dialects.llvm.rewriting import replace
from ....dialects.llvm.types import StructType

_MOST_FIELDS = 4
"""As many as a function returns in registers."""


def split_structs(loop: Loop) -> bool:
    """In the loop's own blocks. Gives whether there were any."""
    selects = [
        op for block in loop.own_blocks for op in block.ops if type(op) is SelectOp and _is_small(op.result)
    ]
    for select in selects:
        _split_select(select)
    changed = bool(selects)
    for block in loop.own_blocks:
        edges = loop.flow.edges_into[block]
        for argument in filter(_is_small, block.args):
            if any(isinstance(_passed(edge)[argument.index].owner, InsertValueOp) for edge in edges):
                _split_argument(argument, edges)
                changed = True
    return changed


def _is_small(value: SSAValue) -> bool:
    type_ = value.type
    is_plain = isinstance(type_, StructType) and type_ == StructType.of(type_.fields)
    return is_plain and len(cast(StructType, type_).fields) <= _MOST_FIELDS


def _passed(edge: Edge) -> list[SSAValue]:
    """As it stands, which may be past what the edge recorded."""
    return list(list(branch_of(edge.source).edges())[edge.index][1])


def _fields(build: Builder, struct: SSAValue) -> list[SSAValue]:
    return [build.extract_value(struct, index) for index in range(len(cast(StructType, struct.type).fields))]


def _split_select(select: SelectOp) -> None:
    build = Builder.ahead_of(select)
    choices = zip(_fields(build, select.if_true), _fields(build, select.if_false), strict=True)
    fields = [build.select(select.condition, *pair) for pair in choices]
    replace(select, [build.struct(fields)])


def _split_argument(argument: BlockArgument, edges: list[Edge]) -> None:
    block, position, type_ = argument.block, argument.index, cast(StructType, argument.type)
    fields = [block.insert_arg(field, position + offset) for offset, field in enumerate(type_.fields)]
    build = Builder.ahead_of(cast(Operation, block.first_op))
    argument.replace_all_uses_with(build.struct(fields))
    block.erase_arg(argument)
    for edge in edges:
        branch, passed = branch_of(edge.source), _passed(edge)
        passed[position : position + 1] = _fields(Builder.ahead_of(branch), passed[position])
        redirect(branch, edge.index, block, passed)
