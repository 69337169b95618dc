"""Follows a loop trip by trip, as unrolling it would, for as long as constants decide whether it goes on.

`induction.py` solves for a counter with a constant start, step and limit. This also counts loops whose counter
doubles, is a pointer, runs from `i` to `i + 100`, or depends on the trip of a loop around it. It takes each value to be
an unknown base plus a known offset. Two with one base are compared as if neither wrapped, so the count is an estimate.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from xdsl.ir import Block, OpResult, SSAValue

from ..dialects.scope import Scope
from . import intervals
from .flow import Edge
from .interfaces.memory import POINTER_SIZE, Displacement, displacement_of
from .interfaces.questions import Computation, Operator, computation_of, width_of
from .loops import Loop

_DEEPEST_EXPRESSION = 24
_FURTHEST_GUARD = 16


class Offset(NamedTuple):
    base: SSAValue | None
    """None for a constant."""
    bits: int


Known: TypeAlias = Mapping[SSAValue, Offset]
"""What the arguments of loops' headers are on one trip."""


class Trips(NamedTuple):
    each: list[Known]
    """What is known on each."""
    end_in_check: bool = False
    """No constant decides the loop's own test, but one makes a check fail."""


def trips_of(loop: Loop, around: Known, most: int, scope: Scope) -> Trips | None:
    """None if constants do not end the loop. It stops once there are over `most`.

    A bounds check may end the loop, but does not count as a reason to go past `most`.
    """
    flow, latches = loop.flow, loop.latches
    exits = [edge for edge in loop.exits if all(flow.dominators.dominates(edge.source, to) for to in latches)]
    trips: list[Known] = []
    outside = _Values(around, scope)
    if around and _is_skipped(loop, outside):
        return Trips([])
    arguments = outside.passed_by(loop.entries, loop.header)
    while True:
        trips.append({**around, **arguments})
        values = _Values(trips[-1], scope)
        decided = {edge: taken for edge in exits if (taken := values.taken(flow.edges_from[edge.source]))}
        if not decided:
            return None
        only_checks = all(edge.target in flow.doomed for edge in decided)
        for taken in decided.values():
            if taken.target not in loop:
                # A test at the top runs once more than the body.
                is_at_top = taken.source is loop.header and loop.header not in latches
                return Trips(trips[:-1] if is_at_top else trips, end_in_check=only_checks)
        if len(trips) > most:
            return None if only_checks else Trips(trips)
        arguments = {
            argument: value
            for argument, value in values.passed_by(loop.back_edges, loop.header).items()
            if value.base is None or loop.is_invariant(value.base)
        }


def _is_skipped(loop: Loop, values: _Values) -> bool:
    """A loop that tests at its bottom has a guard ahead, without which an empty range would seem endless."""
    flow, block = loop.flow, loop.header
    for _ in range(_FURTHEST_GUARD):
        edges = loop.entries if block is loop.header else flow.edges_into[block]
        if len(edges) == 1 and values.taken(flow.edges_from[edges[0].source]) not in (None, edges[0]):
            return True
        if block is flow.entry:
            break
        block = flow.dominators.parent[block]
    return False


def _width(value: SSAValue) -> int:
    return width_of(value.type) or 8 * POINTER_SIZE


def _signed(bits: int, width: int) -> int:
    half = 1 << (width - 1)
    return (bits + half) % (2 * half) - half


class _Values:
    """Works out values on one trip, as they are asked for."""

    def __init__(self, known: Known, scope: Scope) -> None:
        self._known = dict(known)
        self._scope = scope

    def passed_by(self, edges: list[Edge], header: Block) -> dict[SSAValue, Offset]:
        """For the arguments on which all the edges agree."""
        choices = {each: {self._of(edge.arguments[each.index]) for edge in edges} for each in header.args}
        return {argument: values.pop() for argument, values in choices.items() if len(values) == 1}

    def taken(self, edges: list[Edge]) -> Edge | None:
        """Which of a terminator's edges, if a constant says."""
        if edges[0].selector is None or (selector := self._of(edges[0].selector)).base is not None:
            return None
        by_case = {edge.case: edge for edge in edges}
        return by_case.get(selector.bits) or by_case[None]

    def _of(self, value: SSAValue, depth: int = 0) -> Offset:
        if value not in self._known:
            base, bits = (depth < _DEEPEST_EXPRESSION and self._computed(value, depth + 1)) or (value, 0)
            self._known[value] = Offset(base, bits % (1 << _width(value)))
        return self._known[value]

    def _computed(self, value: SSAValue, depth: int) -> Offset | None:
        if computation := computation_of(value):
            return _apply(
                computation, [self._of(each, depth) for each in computation.operands], _width(value)
            )
        if isinstance(value, OpResult) and (displacement := displacement_of(value.op, self._scope)):
            return self._displaced(displacement, depth)
        return None

    def _displaced(self, displacement: Displacement, depth: int) -> Offset | None:
        base, bits = self._of(displacement.base, depth)
        for index, scale in displacement.terms:
            if (term := self._of(index, depth)).base is not None:
                return None
            bits += _signed(term.bits, _width(index)) * scale
        return Offset(base, bits + displacement.constant)


def _apply(computation: Computation, operands: list[Offset], width: int) -> Offset | None:
    operator = computation.operator
    if operator is Operator.CONSTANT:
        return Offset(None, computation.bits)
    a, b = operands[0], operands[-1]
    if operator is Operator.ADD and None in (a.base, b.base):
        return Offset(a.base or b.base, a.bits + b.bits)
    if operator is Operator.SUB and b.base in (None, a.base):
        return Offset(a.base if b.base is None else None, a.bits - b.bits)
    if operator is Operator.SELECT and a.base is None:
        return operands[1] if a.bits else b
    if operator is Operator.COMPARE and a.base is b.base:
        predicate, compared = computation.predicate, _width(computation.operands[0])
        as_signed = predicate.signed or a.base is not None
        left, right = (_signed(each.bits, compared) if as_signed else each.bits for each in (a, b))
        holds = predicate.less if left < right else predicate.equal if left == right else predicate.greater
        return Offset(None, int(holds))
    if any(operand.base is not None for operand in operands):
        return None
    exact = [
        intervals.Interval.between(operand.bits, operand.bits, _width(value))
        for operand, value in zip(operands, computation.operands, strict=True)
    ]
    bits = intervals.apply(computation, exact, width).constant
    return None if bits is None else Offset(None, bits)
