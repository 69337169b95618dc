"""Tests that run ahead of a loop, and speak for all its trips."""

from __future__ import annotations

from collections.abc import Container

from xdsl.ir import Block, SSAValue

from ....analysis.flow import block_of
from ....analysis.loops import Loop
from ....analysis.symbolic.prover import Prover


def prover_ahead_of(
    loop: Loop, *, distrusted: Container[Block] = (), believes_checks: bool = False
) -> Prover:
    """With `believes_checks`, it may use those that the current trip has passed."""
    flow = loop.flow

    def is_fixed(value: SSAValue) -> bool:
        block = block_of(value)
        return block is not loop.header and flow.dominators.dominates(block, loop.header)

    return Prover(flow, is_fixed, lambda block: believes_checks or block not in loop, distrusted=distrusted)
