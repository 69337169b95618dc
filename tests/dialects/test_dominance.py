"""The dominator tree against the definition, on random graphs."""

import random

import pytest
from xdsl.ir import Block, Region

from xmir.dialects import mir
from xmir.dialects.dominance import DominatorTree


def region_of(successors):
    blocks = [Block() for _ in successors]
    for block, targets in zip(blocks, successors, strict=True):
        block.add_op(mir.SwitchOp.branch(None, [mir.Edge(blocks[target]) for target in targets]))
    return Region(blocks), blocks


def reachable(successors, avoiding=None):
    seen, pending = set(), [0]
    while pending:
        node = pending.pop()
        if node != avoiding and node not in seen:
            seen.add(node)
            pending += successors[node]
    return seen


@pytest.mark.parametrize("seed", range(4))
def test_a_block_dominates_those_that_are_cut_off_without_it(seed):
    rng = random.Random(seed)
    for _ in range(100):
        count = rng.randint(2, 14)
        successors = [[rng.randrange(1, count) for _ in range(rng.randint(1, 3))] for _ in range(count)]
        region, blocks = region_of(successors)
        tree = DominatorTree(region)
        for above in range(count):
            found = {below for below in reachable(successors) if tree.dominates(blocks[above], blocks[below])}
            assert found == reachable(successors) - reachable(successors, above), successors


def test_a_chain_deeper_than_python_recurses():
    region, blocks = region_of([[n + 1, 1] for n in range(5000)] + [[]])
    tree = DominatorTree(region)
    assert tree.dominates(blocks[1], blocks[-1])
    assert not tree.dominates(blocks[-1], blocks[1])
