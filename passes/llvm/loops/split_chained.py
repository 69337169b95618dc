"""Turns a `for` over `chain` into one loop after another.

A trip that fetches marks the first iterator as used up, so every later trip fetches too. The loop then leaves for a
copy of itself that does not ask.
"""

from __future__ import annotations

from xdsl.ir import Block, SSAValue

from ....dialects.llvm.branches import branch_of, redirect
from ....dialects.llvm.builder import Builder
from .adapters import Adapted, keep_in_slots, passed_by, release_hint

_LARGEST_COPIED = 300


def is_chained(shape: Adapted) -> bool:
    loop = shape.loop
    if sum(len(block.ops) for block in loop.blocks) > _LARGEST_COPIED:
        return False
    for_next_trip = passed_by(loop.back_edges[0])
    fetched = [
        passed_by(edge) for edge in loop.flow.edges_into[shape.to_body.target] if edge is not shape.to_body
    ]
    return bool(fetched) and all(
        shape.must_fetch({variable: in_body.get(value, value) for variable, value in for_next_trip.items()})
        for in_body in fetched
    )


def split(shape: Adapted) -> None:
    loop, header = shape.loop, shape.loop.header
    keep_in_slots(loop.blocks, loop.flow.entry)
    release_hint(loop, branch_of(loop.latches[0]))

    build = Builder(loop.blocks[-1], branch_of(header).location)
    blocks: dict[Block, Block] = {}
    values: dict[SSAValue, SSAValue] = {}
    for block in loop.blocks:
        build.block = blocks[block] = build.new_block(block.arg_types)
        values.update(zip(block.args, build.block.args, strict=True))
    for block, copy in blocks.items():
        copy.add_ops(op.clone(values, blocks) for op in block.ops)

    build.block = blocks[header]
    question = branch_of(build.block)
    fetch, arguments = list(question.edges())[shape.to_fetch.index]
    build.block.erase_op(question)
    build.br(fetch, arguments)
    redirect(branch_of(header), shape.to_fetch.index, blocks[header], header.args)
