"""The values of a 64-bit integer that each of its uses must get right.

That is its range at the use, and less for an operand of a sum: if `a + b` is used only where it is below 100, then
`a` matters only when it is below `100 - b`. In any other run, narrow code may compute what it likes, poison too.
"""

from __future__ import annotations

from collections.abc import Iterator

from xdsl.dialects.builtin import i64
from xdsl.ir import BlockArgument, Operation, OpResult, SSAValue

from ....analysis.conditions import Compared, Point
from ....analysis.flow import Edge
from ....analysis.interfaces.questions import Operator, computation_of
from ....analysis.intervals import Interval, combine
from ....analysis.ranges import Ranges
from ....dialects.llvm.intrinsics import AssumeOp

NARROW = 32
Use = tuple[Operation, int]


def fits(interval: Interval | None) -> bool:
    """Whether 32 bits hold it, signed or unsigned. None, which stands for code that never runs, does."""
    return interval is None or interval.fits(NARROW, signed=False) or interval.fits(NARROW, signed=True)


def passed_by(op: Operation, edges: list[Edge]) -> Iterator[tuple[int, Edge, BlockArgument]]:
    """The positions of a terminator's operands that go to a block, each with its edge and its receiver."""
    position = len(op.operands) - sum(len(edge.arguments) for edge in edges)
    for edge in edges:
        for index, argument in enumerate(edge.target.args, position):
            yield index, edge, argument
        position += len(edge.arguments)


class Needs:
    def __init__(self, ranges: Ranges) -> None:
        self._ranges = ranges
        self.of_use: dict[Use, Interval | None] = {}
        """For each 64-bit operand of an op that stays."""
        self.of_value: dict[SSAValue, Interval] = {}
        """What all its uses need together."""
        self.spent: dict[Operation, None] = {}
        """The assumptions that would keep an index wide, and what is computed only for them. Users come first."""
        flow = ranges.flow
        for block in reversed(flow.order):
            for op in reversed(block.ops):
                if self._is_spent(op):
                    self.spent[op] = None
                else:
                    self._add_uses(op, flow.edges_from[block] if op.successors else [])

    def _is_spent(self, op: Operation) -> bool:
        if type(op) is AssumeOp:
            return len(op.operands) == 1 and self._bounds_an_index(op)
        if len(op.results) != 1 or (result := op.results[0]).first_use is None:
            return False
        return all(use.operation in self.spent for use in result.uses) and computation_of(result) is not None

    def _bounds_an_index(self, assumption: Operation) -> bool:
        return any(
            isinstance(fact, Compared)
            and fact.predicate.less != fact.predicate.greater
            and fact.value.type == i64
            and computation_of(fact.value) is not None
            and fits(self._ranges.of(fact.value, assumption.next_op))
            for fact in self._ranges.conditions.refinements.get(assumption, ())
        )

    def _add_uses(self, op: Operation, edges: list[Edge]) -> None:
        points: dict[int, Point] = {index: edge for index, edge, _ in passed_by(op, edges)} if edges else {}
        needs = {
            index: self._ranges.of(operand, points.get(index, op))
            for index, operand in enumerate(op.operands)
            if operand.type == i64
        }
        if len(needs) == 2 and op.results and (lhs := needs.get(0)) and (rhs := needs.get(1)):
            needs[0], needs[1] = self._of_summands(op.results[0], lhs, rhs)
        for index, need in needs.items():
            self.of_use[op, index] = need
            if need is not None:
                operand = op.operands[index]
                self.of_value[operand] = need.join(self.of_value.get(operand, need))

    def _of_summands(self, result: OpResult, a: Interval, b: Interval) -> tuple[Interval, Interval]:
        computation, total = computation_of(result), self.of_value.get(result)
        if computation is None or total is None or total == self._ranges.of(result):
            return a, b
        if computation.operator is Operator.ADD:
            for_a, for_b = combine(Operator.SUB, total, b), combine(Operator.SUB, total, a)
        elif computation.operator is Operator.SUB:
            for_a, for_b = combine(Operator.ADD, total, b), combine(Operator.SUB, a, total)
        else:
            return a, b
        return a.meet(for_a) or a, b.meet(for_b) or b
