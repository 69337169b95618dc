"""What branches and assertions say about values, in the code that they guard.

Below `if i < n`, both `i` and `n` get a new version, which records the comparison. Each use sees the latest version
that dominates it. So an analysis keeps one fact for each version, and not one for each value in each block.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import cast

from xdsl.ir import Block, Operation, SSAValue

from ..dialects.xdsl_internals import ops_of
from .flow import Edge, Flow
from .interfaces.questions import (
    PREDICATES,
    Computation,
    Operator,
    Predicate,
    computation_of,
    condition_assured_by,
    constant_of,
    width_of,
)
from .ssa import Definitions

_MOST_FACTS = 16
"""Taken from one condition or one `switch`. Many branches may share a long chain of `and`."""
_ANY_OUTCOME = Predicate(True, True, True)
_CASTS = (Operator.UCAST, Operator.SCAST)
_WITH_CONSTANT = (Operator.ADD, Operator.SUB, Operator.AND, Operator.UREM, Operator.SREM)


@dataclass(frozen=True, eq=False, slots=True)
class Compared:
    """A value, where `value predicate other` holds. An `int` is a constant's bits."""

    value: SSAValue
    previous: Version
    predicate: Predicate
    other: Version | int


@dataclass(frozen=True, eq=False, slots=True)
class Feeds:
    """A value, where more is known of a result that was computed from it and at most one constant."""

    value: SSAValue
    previous: Version
    operator: Operator
    constant: int
    result: Refinement


Refinement = Compared | Feeds
Version = SSAValue | Refinement
Point = Operation | Edge
"""Just before an op, or on an edge."""
_Pair = tuple[SSAValue, SSAValue, bool]


class Conditions:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.refinements: dict[Point, list[Refinement]] = {}
        """Those that hold after an op, or on an edge. Each follows those that it names."""
        self._known = Definitions[SSAValue | _Pair, Refinement | Predicate]()
        self._times: dict[Point, int] = {}
        self._learnt: dict[Point, list[tuple[SSAValue | _Pair, Refinement | Predicate]]] = {}
        for block in self._known.walk(flow.dominators):
            self._visit(block)

    def version(self, value: SSAValue, point: Point) -> Version:
        return cast(Refinement | None, self._known.at(value, self._times[point])) or value

    def outcomes(self, lhs: SSAValue, rhs: SSAValue, point: Point, *, signed: bool) -> Predicate:
        """The ways in which two values may compare there, by earlier comparisons of the same two."""
        known = self._known.at((lhs, rhs, signed), self._times[point])
        return cast(Predicate, known or _ANY_OUTCOME)

    def _visit(self, block: Block) -> None:
        flow, known = self.flow, self._known
        entries = [
            edge for edge in flow.edges_into[block] if not flow.dominators.dominates(block, edge.source)
        ]
        if len(entries) == 1:
            for variable, definition in self._learnt.get(entries[0], ()):
                known.define(variable, definition)
        for op in ops_of(block):
            self._times[op] = known.time
            if condition := condition_assured_by(op):
                self._learn_equal(op, condition, 1)
        edges = flow.edges_from[block]
        cases = sorted(edge.case for edge in edges if edge.case is not None)
        for edge in edges:
            mark = known.mark()
            if edge.selector is not None and edge.case is not None:
                self._learn_equal(edge, edge.selector, edge.case)
            elif edge.selector is not None:
                for case in cases[:_MOST_FACTS]:
                    self._compare(edge, edge.selector, PREDICATES["ne"], case)
            self._times[edge] = known.time
            known.rewind(mark)

    def _learn_equal(self, point: Point, value: SSAValue, bits: int) -> None:
        facts = [(value, bits)]
        for value, bits in facts:
            self._compare(point, value, PREDICATES["eq"], bits)
            computation = computation_of(value)
            if computation is None or width_of(value.type) != 1:
                continue
            if computation.operator is Operator.COMPARE:
                predicate = computation.predicate if bits else computation.predicate.negated()
                self._relate(point, computation.operands[0], predicate, computation.operands[1])
            elif len(facts) < _MOST_FACTS:
                facts += parts_of(computation, bits)

    def _relate(self, point: Point, lhs: SSAValue, predicate: Predicate, rhs: SSAValue) -> None:
        for value, holds, other in ((lhs, predicate, rhs), (rhs, predicate.swapped(), lhs)):
            if constant_of(value) is None:
                self._compare(point, value, holds, self._current(other))
            is_equality = holds.less == holds.greater
            for signed in (False, True) if is_equality else (holds.signed,):
                before = cast(Predicate, self._known.current((value, other, signed)) or _ANY_OUTCOME)
                self._define(point, (value, other, signed), before.within(holds))

    def _compare(self, point: Point, value: SSAValue, predicate: Predicate, other: Version | int) -> None:
        refinement = self._refine(point, Compared(value, self._current(value), predicate, other))
        # Two steps back reach the pointer in `address & 15 == 0`.
        for _ in range(2):
            computation = computation_of(refinement.value)
            if computation is None or computation.operator not in (*_CASTS, *_WITH_CONSTANT):
                return
            operator, (source, *others) = computation.operator, computation.operands
            constant = constant_of(others[0]) if others else 0
            if constant is None:
                return
            refinement = self._refine(
                point, Feeds(source, self._current(source), operator, constant, refinement)
            )

    def _current(self, value: SSAValue) -> Version:
        return cast(Refinement | None, self._known.current(value)) or value

    def _refine(self, point: Point, refinement: Refinement) -> Refinement:
        self.refinements.setdefault(point, []).append(refinement)
        self._define(point, refinement.value, refinement)
        return refinement

    def _define(self, point: Point, variable: SSAValue | _Pair, definition: Refinement | Predicate) -> None:
        self._known.define(variable, definition)
        self._learnt.setdefault(point, []).append((variable, definition))


def parts_of(condition: Computation, truth: int) -> list[tuple[SSAValue, int]]:
    """The conditions that this one is made of, with the truth that each must then have."""
    match condition.operator, truth, condition.operands:
        case (Operator.AND, 1, operands) | (Operator.OR, 0, operands):
            return [(operand, truth) for operand in operands]
        case Operator.NOT, _, (operand,):
            return [(operand, 1 - truth)]
        case Operator.XOR, _, (operand, flip) if (bit := constant_of(flip)) is not None:
            return [(operand, truth ^ bit)]
        case Operator.SELECT, _, (first, second, otherwise) if constant_of(otherwise) == 1 - truth:
            return [(first, 1), (second, truth)]
        case Operator.SELECT, _, (first, then, second) if constant_of(then) == 1 - truth:
            return [(first, 0), (second, truth)]
        case _:
            return []
