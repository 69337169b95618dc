"""Checks: the branches that go on only if a condition holds, and otherwise end in a panic."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from xdsl.dialects.builtin import ArrayAttr, StringAttr
from xdsl.ir import Block, SSAValue
from xdsl.utils.hints import isa

from ..dialects.llvm.metadata import LOOP_OPTIONS, metadata_of
from .conditions import parts_of
from .flow import Edge, Flow
from .interfaces.questions import (
    Operator,
    Predicate,
    computation_of,
    constant_of,
    signed_constant_of,
    width_of,
)
from .loops import Loop

FALLBACK = ArrayAttr([StringAttr("xmir.loop.fallback")])
"""Among a loop's options: it is the checked copy, which runs only when a test ahead of it fails."""
_MOST_PARTS = 16


class Comparison(NamedTuple):
    lhs: SSAValue
    predicate: Predicate
    rhs: SSAValue

    def swapped(self) -> Comparison:
        return Comparison(self.rhs, self.predicate.swapped(), self.lhs)


class Conjunction(NamedTuple):
    """What holds on an edge, or when a condition has some truth."""

    comparisons: list[Comparison]
    is_whole: bool
    """Whether nothing else is needed."""


def conjunction_on(edge: Edge) -> Conjunction:
    if edge.selector is None or edge.case is None or width_of(edge.selector.type) != 1:
        return Conjunction([], is_whole=False)
    return conjunction_of(edge.selector, edge.case)


def conjunction_of(condition: SSAValue, truth: int) -> Conjunction:
    comparisons: list[Comparison] = []
    is_whole = True
    pending = [(condition, truth)]
    for value, truth in pending:
        computation = computation_of(value)
        if computation and computation.operator is Operator.COMPARE:
            predicate = computation.predicate if truth else computation.predicate.negated()
            comparisons += _apart(Comparison(computation.operands[0], predicate, computation.operands[1]))
        elif computation and len(pending) < _MOST_PARTS and (parts := parts_of(computation, truth)):
            pending += parts
        else:
            is_whole = False
    return Conjunction(comparisons, is_whole)


def _apart(comparison: Comparison) -> list[Comparison]:
    """LLVM tests the signs of several values at once, as `a | b >= 0`."""
    lhs, predicate, rhs = comparison
    least = (signed_constant_of(rhs) or 0) + (not predicate.equal)
    if not (predicate.signed and predicate.greater and constant_of(rhs) is not None and least == 0):
        return [comparison]
    parts = [lhs]
    for part in parts:
        if (
            (computation := computation_of(part))
            and computation.operator is Operator.OR
            and len(parts) < _MOST_PARTS
        ):
            parts += computation.operands
    return [comparison._replace(lhs=part) for part in parts]


class Check(NamedTuple):
    passed: Edge
    failed: Edge

    @property
    def block(self) -> Block:
        """The block that it ends."""
        return self.passed.source

    @property
    def condition(self) -> SSAValue:
        """It passes if this has the bits of `passed.case`."""
        assert self.passed.selector is not None
        return self.passed.selector


def check_ending(block: Block, flow: Flow) -> Check | None:
    edges = flow.edges_from[block]
    if len(edges) != 2 or any(edge.case is None for edge in edges) or block in flow.doomed:
        return None
    for passed, failed in (edges, reversed(edges)):
        if failed.target in flow.doomed:
            return Check(passed, failed)
    return None


def checks_in(blocks: Iterable[Block], flow: Flow) -> list[Check]:
    return [check for block in blocks if (check := check_ending(block, flow))]


def is_fallback(loop: Loop) -> bool:
    for latch in loop.latches:
        options = metadata_of(latch.last_op).get(LOOP_OPTIONS) if latch.last_op else None
        if isa(options, ArrayAttr) and FALLBACK in options.data:
            return True
    return False
