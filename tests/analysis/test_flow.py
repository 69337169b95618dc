"""Post-dominators, control dependence and loops against their definitions, on random graphs."""

import random

import pytest
from xdsl.ir import Block, Region

from xmir.analysis.dominance import PostDominators
from xmir.analysis.flow import Flow
from xmir.analysis.loops import Loops
from xmir.dialects import mir


def random_flow(seed):
    generator = random.Random(seed)
    blocks = [Block(arg_types=[mir.BOOL]), *(Block() for _ in range(generator.randint(1, 9)))]
    for block in blocks:
        edges = [mir.Edge(generator.choice(blocks[1:])) for _ in range(generator.choice([0, 1, 2, 2, 2]))]
        if len(edges) == 2:
            block.add_op(mir.CondBrOp.branch(blocks[0].args[0], edges))
        else:
            block.add_op(mir.BrOp.branch(None, edges) if edges else mir.ReturnOp.create())
    return Flow(Region(blocks))


FLOWS = [random_flow(seed) for seed in range(400)]


def reached(flow, start, avoiding=None):
    found, pending = set(), [start]
    while pending:
        block = pending.pop()
        if block not in found and block is not avoiding:
            found.add(block)
            pending += [edge.target for edge in flow.edges_from[block]]
    return found


def can_return(flow, start, avoiding=None):
    return any(not flow.edges_from[block] for block in reached(flow, start, avoiding))


def test_post_dominators_and_control_dependence():
    ending = [flow for flow in FLOWS if all(can_return(flow, block) for block in flow.order)]
    assert len(ending) > 100
    for flow in ending:
        post = PostDominators(flow)
        for later in flow.order:
            followed = {block for block in flow.order if not can_return(flow, block, avoiding=later)}
            assert {block for block in flow.order if post.post_dominates(later, block)} == followed
            controllers = {edge.source for block in followed for edge in flow.edges_into[block]}
            assert set(post.controllers(later)) == controllers - (followed - {later})


def test_a_cycle_with_no_way_out_has_post_dominators():
    for flow in FLOWS:
        post = PostDominators(flow)
        for block in flow.order:
            assert post.immediate(block) in reached(flow, block) - {block} | {None}


@pytest.mark.parametrize("irreducible", [False, True])
def test_loops(irreducible):
    checked = 0
    for flow in FLOWS:
        loops = Loops(flow)
        if bool(loops.irreducible) != irreducible:
            continue
        bodies = {}
        for header in flow.order:
            dominated = set(flow.order) - reached(flow, flow.entry, avoiding=header)
            if latches := dominated.intersection(flow.predecessors[header]):
                bodies[header] = {header} | {b for b in dominated if latches & reached(flow, b, header)}
        assert {loop.header: set(loop.blocks) for loop in loops} == bodies
        for loop in loops:
            body = bodies[loop.header]
            assert {block for block in flow.order if block in loop} == body
            assert loop.depth == sum(body <= other for other in bodies.values())
            assert set(loop.exits) == {e for b in body for e in flow.edges_from[b] if e.target not in body}
            checked += 1
    assert checked > 20
