"""Moves to the entry block every op that passes the test of xDSL's `licm`, which itself knows only `scf` loops."""

import sys

from xdsl.traits import is_side_effect_free, is_speculatable

from xmir import embedding

module = embedding.read(sys.argv[1])
entry, *others = module.body.block.last_op.body.blocks
for op in [op for block in others for op in block.ops]:
    is_invariant = all(entry in (value.owner, value.owner.parent) for value in op.operands)
    if is_invariant and is_speculatable(op) and is_side_effect_free(op):
        op.detach()
        entry.insert_op_before(op, entry.last_op)
print(module)
