"""The loop that a `for` over `flat_map`, `flatten` or `chain` leaves.

Each trip starts with a question: has the current iterator more? If so, it goes on to the body. If not, it first
fetches from another iterator.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple, cast

from xdsl.ir import Block, Operation, SSAValue

from ....analysis.conditions import parts_of
from ....analysis.flow import Edge
from ....analysis.interfaces.questions import Operator, computation_of, constant_of
from ....analysis.loops import Loop
from ....dialects.effects import effects_of
from ....dialects.llvm.branches import branch_of
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.constants import ZeroOp
from ....dialects.llvm.control_flow import CondBrOp
from .finding import meets_other_threads
from .hints import ASKED, POSTPONED, hint_of, option, set_hint, value_of

_LONGEST_QUESTION = 16
_MOST_PARTS = 8


class Adapted(NamedTuple):
    loop: Loop
    has_more: Edge
    to_fetch: Edge
    to_body: Edge
    """Where the path of `has_more` meets those that fetch."""

    def must_fetch(self, known: Mapping[SSAValue, SSAValue]) -> bool:
        """Whether the answer is no, on a trip for which the header's arguments are these."""
        return any(truth_of(value, known) == 1 - truth for value, truth in conditions_on(self.has_more))


def passed_by(edge: Edge) -> dict[SSAValue, SSAValue]:
    return dict(zip(edge.target.args, edge.arguments, strict=True))


def adapted_shapes(loop: Loop) -> Iterator[Adapted]:
    """The ways to read it as such a loop, if it may be reshaped."""
    flow, header = loop.flow, loop.header
    if type(header.last_op) is not CondBrOp or len(loop.back_edges) != 1 or len(loop.entries) != 1:
        return
    edges = flow.edges_from[header]
    if loop.has_irreducible_cycle or any(edge.target not in loop or edge.target is header for edge in edges):
        return
    for has_more, to_fetch in (edges, reversed(edges)):
        to_body = _end_of_side(has_more, loop)
        body = to_body.target
        is_apart = body not in (header, to_fetch.target) and body in loop.own_blocks
        if is_apart and flow.dominators.dominates(body, loop.latches[0]) and _may_be_reshaped(loop):
            yield Adapted(loop, has_more, to_fetch, to_body)


def _end_of_side(edge: Edge, loop: Loop) -> Edge:
    """The edge by which a straight run of blocks meets other paths."""
    flow = loop.flow
    while len(flow.edges_into[edge.target]) == 1:
        onward = [each for each in flow.edges_from[edge.target] if each.target in loop]
        if len(onward) != 1:
            break
        (edge,) = onward
    return edge


def conditions_on(edge: Edge) -> list[tuple[SSAValue, int]]:
    conditions = [(cast(SSAValue, edge.selector), cast(int, edge.case))]
    for value, truth in conditions:
        if len(conditions) < _MOST_PARTS and (computation := computation_of(value)):
            conditions += parts_of(computation, truth)
    return conditions


def truth_of(condition: SSAValue, known: Mapping[SSAValue, SSAValue]) -> int | None:
    """Of a flag, or of a test for equality."""
    test = computation_of(condition)
    if test is None or test.operator is not Operator.COMPARE:
        return _bits_of(known.get(condition, condition))
    lhs, rhs = (_bits_of(known.get(operand, operand)) for operand in test.operands)
    if lhs is None or rhs is None or (lhs != rhs and test.predicate.less != test.predicate.greater):
        return None
    return int(test.predicate.equal if lhs == rhs else test.predicate.less)


def _bits_of(value: SSAValue) -> int | None:
    return 0 if isinstance(value.owner, ZeroOp) else constant_of(value)


def _may_be_reshaped(loop: Loop) -> bool:
    """A new shape changes which lanes run together, so nothing in the loop may depend on that."""
    *question, _ = loop.header.ops
    if len(question) > _LONGEST_QUESTION or not all(effects_of(op).is_removable for op in question):
        return False
    latch = branch_of(loop.latches[0])
    # A factor is meant for the loop as it was written.
    if hint_of(latch) is not None and value_of(latch, POSTPONED) != 0:
        return False
    return not meets_other_threads(loop)


def release_hint(loop: Loop, new_latch: Operation) -> None:
    """`check-unrolling` could not count the new loops, so LLVM's own limits decide. One that stays is reported."""
    latch = branch_of(loop.latches[0])
    is_hinted = value_of(latch, POSTPONED) == 0
    set_hint(latch, None, ())
    set_hint(new_latch, None, [option(ASKED, 0)] if is_hinted else ())


def keep_in_slots(blocks: list[Block], entry: Block) -> None:
    """Makes the uses beyond these blocks load their values, so that a copy of the blocks can give them too."""
    inside = set(blocks)
    at_entry = Builder.ahead_of(cast(Operation, entry.first_op))
    for block in blocks:
        at_end = Builder.ahead_of(branch_of(block))
        for value in [*block.args, *(result for op in block.ops for result in op.results)]:
            if uses := [use for use in value.uses if use.operation.parent not in inside]:
                slot = at_entry.alloca(value.type)
                at_end.store(value, slot)
                for use in uses:
                    use.operation.operands[use.index] = Builder.ahead_of(use.operation).load(slot, value.type)
