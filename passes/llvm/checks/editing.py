"""Changes to one check."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from xdsl.dialects.builtin import i1
from xdsl.ir import Region, SSAValue

from ....analysis.checks import Check
from ....dialects.dominance import reverse_postorder
from ....dialects.llvm.branches import branch_of
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.metadata import LOOP_OPTIONS, attach, metadata_of

LIKELY = (2000, 1)
"""The weights of a branch that nearly always takes its first edge."""


def joined(opcode: str, conditions: Sequence[SSAValue], build: Builder) -> SSAValue:
    return reduce(lambda one, other: build.binary(opcode, one, other), conditions)


def passes(check: Check, build: Builder, condition: SSAValue | None = None) -> SSAValue:
    """Whether it passes, as a value. `condition` may stand in for its own."""
    condition = condition or check.condition
    return condition if check.passed.case else build.binary("xor", condition, build.constant(1, i1))


def remove(check: Check, *, assume: bool) -> None:
    """With `assume`, later passes still learn what the check would have told them."""
    branch = branch_of(check.block)
    build = Builder.ahead_of(branch)
    if assume:
        build.assume(passes(check, build))
    target, arguments = list(branch.edges())[check.passed.index]
    build.br(target, arguments)
    jump = branch.prev_op
    assert jump is not None
    if annotation := branch.properties.get("loop_annotation"):
        jump.properties["loop_annotation"] = annotation
    if options := metadata_of(branch).get(LOOP_OPTIONS):
        attach(jump, LOOP_OPTIONS, options)
    check.block.erase_op(branch)


def erase_unreached(region: Region) -> None:
    reached = set(reverse_postorder(region))
    for block in [block for block in region.blocks if block not in reached]:
        region.detach_block(block).drop_all_references()
