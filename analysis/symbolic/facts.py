"""Inequalities between polynomials that follow from branches, from the ops behind atoms, and from loops' exits.

A machine compares wrapped values, so most of these hold only with provisos: that some polynomial has not wrapped.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xdsl.ir import Block, BlockArgument, SSAValue

from ..checks import Comparison, check_ending, conjunction_of, conjunction_on
from ..flow import Edge
from ..interfaces.questions import PREDICATES, Operator, computation_of, constant_of
from ..loops import Loop
from .polynomials import Atom, Polynomial, Span
from .readings import SIGNED_OPERATORS, Readings, bits_in, operation_of

_MOST_KNOWN = 48
"""Of the facts from branches, only so many of the nearest are kept."""


class Proviso(NamedTuple):
    polynomial: Polynomial
    """It must be at least 0."""
    known: Known | None = None
    """What may be used to show that. By default, what is known where the fact is used."""


@dataclass(frozen=True, eq=False, slots=True)
class Fact:
    """The polynomial is at least 0, if the provisos hold."""

    polynomial: Polynomial
    provisos: Sequence[Proviso] = ()


@dataclass(frozen=True, eq=False, slots=True)
class Known:
    """What holds at some point."""

    facts: tuple[Fact, ...] = ()

    def adding(self, facts: Sequence[Fact]) -> Known:
        return Known((*facts, *self.facts)[:_MOST_KNOWN]) if facts else self


class Case(NamedTuple):
    """One of the polynomials that an atom may equal, and what holds if it does."""

    value: Polynomial
    facts: Sequence[Fact] = ()
    provisos: Sequence[Proviso] = ()


class Definition(NamedTuple):
    facts: Sequence[Fact] = ()
    cases: Sequence[Case] = ()
    """If there are any, one of them holds."""


class _Number(NamedTuple):
    """A value, read with or without its sign."""

    polynomial: Polynomial
    not_below: list[Polynomial]
    """If these are at least 0, the polynomial is not below the type's range, so it is at least the value."""
    not_above: list[Polynomial]
    """If these are, it is at most the value."""

    @property
    def exact(self) -> list[Polynomial]:
        return self.not_below + self.not_above


def _fact(polynomial: Polynomial, provisos: Sequence[Polynomial], known: Known | None = None) -> Fact:
    return Fact(polynomial, [Proviso(each, known) for each in provisos])


def _case(value: Polynomial, provisos: Sequence[Polynomial]) -> Case:
    return Case(value, (), [Proviso(each) for each in provisos])


def _ordered(comparison: Comparison) -> Comparison:
    return comparison.swapped() if comparison.predicate.greater else comparison


class Facts:
    def __init__(self, readings: Readings, believes: Callable[[Block], bool]) -> None:
        """`believes` says whether to learn from the check that ends a block. No check speaks of later trips."""
        self._readings = readings
        self._flow = readings.flow
        self._believes = believes
        self._known: dict[Block | Edge, Known] = {self._flow.entry: Known()}
        self._definitions: dict[Atom, Definition] = {}

    def at(self, block: Block) -> Known:
        parent = self._flow.dominators.parent
        way: list[Block] = []
        above = block
        while above not in self._known:
            way.append(above)
            above = parent[above]
        for below in reversed(way):
            entry = self._only_entry(below)
            known = self._known[parent[below]] if entry is None else self.on(entry)
            self._known[below] = known.adding(list(self._kept_by_loop(below, entry, known)))
        return self._known[block]

    def on(self, edge: Edge) -> Known:
        if edge not in self._known:
            before = self.at(edge.source)
            self._known[edge] = before.adding(self._following(self._comparisons_on(edge), before))
        return self._known[edge]

    def goals_for(self, comparison: Comparison) -> list[Polynomial]:
        """The comparison holds if all these are at least 0. It is not `!=`."""
        lhs, predicate, rhs = comparison
        if not (predicate.less or predicate.greater):
            difference = self._readings.of(lhs).polynomial - self._readings.of(rhs).polynomial
            return [difference, -difference]
        lhs, predicate, rhs = _ordered(comparison)
        low, high = self._number(lhs, predicate.signed), self._number(rhs, predicate.signed)
        return [high.polynomial - low.polynomial - int(not predicate.equal), *low.not_below, *high.not_above]

    def definition_of(self, atom: Atom) -> Definition:
        if atom not in self._definitions:
            self._definitions[atom] = self._define(atom)
        return self._definitions[atom]

    def _number(self, value: SSAValue, signed: bool) -> _Number:
        polynomial, span = self._readings.as_number(value, signed=signed)
        low, high = Span.of_type(bits_in(value), signed=signed)
        return _Number(
            polynomial,
            [polynomial - low] if span.low < low else [],
            [-polynomial + high] if span.high > high else [],
        )

    def _only_entry(self, block: Block) -> Edge | None:
        dominates = self._flow.dominators.dominates
        entries = [edge for edge in self._flow.edges_into[block] if not dominates(block, edge.source)]
        return entries[0] if len(entries) == 1 else None

    def _comparisons_on(self, edge: Edge, *, of_checks: bool = True) -> list[Comparison]:
        if check_ending(edge.source, self._flow) and not (of_checks and self._believes(edge.source)):
            return []
        return conjunction_on(edge).comparisons

    def _following(self, comparisons: Sequence[Comparison], known: Known | None) -> list[Fact]:
        return [fact for comparison in comparisons for fact in self._from(comparison, known)]

    def _from(self, comparison: Comparison, known: Known | None) -> Iterator[Fact]:
        lhs, predicate, rhs = comparison
        if predicate.less and predicate.greater:
            apart = self._readings.of(lhs).polynomial - self._readings.of(rhs).polynomial
            yield from (_fact(gap - 1, [gap], known) for gap in (apart, -apart))
        elif not (predicate.less or predicate.greater):
            at_most = Comparison(lhs, PREDICATES["le"], rhs)
            yield from self._from(at_most, known)
            yield from self._from(at_most._replace(predicate=PREDICATES["ge"]), known)
        else:
            lhs, predicate, rhs = _ordered(comparison)
            low, high = self._number(lhs, predicate.signed), self._number(rhs, predicate.signed)
            gap = high.polynomial - low.polynomial - int(not predicate.equal)
            yield _fact(gap, low.not_above + high.not_below, known)
            if low.not_below and not predicate.signed:
                # A number a little below 0 wraps to a huge one, which is not below a length.
                provisos = self._number(lhs, True).not_below + self._number(rhs, True).not_above
                yield _fact(low.polynomial, provisos + high.not_below, known)

    def _on_whole_trips(self, loop: Loop) -> list[Comparison]:
        """What has held whenever the loop goes round."""
        if len(loop.back_edges) != 1:
            return []
        (edge,) = loop.back_edges
        found = self._comparisons_on(edge, of_checks=False)
        block = edge.source
        while block is not loop.header:
            if entry := self._only_entry(block):
                found += self._comparisons_on(entry, of_checks=False)
            block = self._flow.dominators.parent[block]
        return found

    def _kept_by_loop(self, header: Block, entry: Edge | None, known: Known) -> Iterator[Fact]:
        """A test on what the next trip gets holds of the header's arguments, provided that it holds at first."""
        if entry is None or (loop := self._readings.loop_headed_by(header)) is None:
            return
        variables = {
            passed: variable
            for passed, variable in zip(loop.back_edges[0].arguments, header.args, strict=True)
            if self._readings.induction_of(variable) is None
        }
        starts: dict[SSAValue, SSAValue] = dict(zip(header.args, entry.arguments, strict=True))
        for lhs, predicate, rhs in self._on_whole_trips(loop) if variables else ():
            carried = [variables.get(operand) for operand in (lhs, rhs)]
            stay = [operand for operand in (lhs, rhs) if operand not in variables]
            if (
                predicate.less == predicate.greater
                or not any(carried)
                or not all(map(loop.is_invariant, stay))
            ):
                continue
            now = [variable or operand for variable, operand in zip(carried, (lhs, rhs), strict=True)]
            first = [starts.get(each, each) for each in now]
            at_first = [
                Proviso(goal, known) for goal in self.goals_for(Comparison(first[0], predicate, first[1]))
            ]
            for fact in self._from(Comparison(now[0], predicate, now[1]), known):
                yield Fact(fact.polynomial, [*fact.provisos, *at_first])

    def _define(self, atom: Atom) -> Definition:
        meaning = atom.meaning
        if isinstance(meaning, Loop):
            return Definition(list(self._of_trips(meaning, atom)))
        assert isinstance(meaning, SSAValue)
        if choices := self._readings.choices.get(atom):
            return Definition((), self._chosen(meaning, choices))
        if isinstance(meaning, BlockArgument):
            return Definition(list(self._monotone(meaning, atom)))
        return self._of_operation(meaning, Polynomial.of(atom))

    def _chosen(self, value: SSAValue, choices: Sequence[SSAValue]) -> list[Case]:
        if isinstance(value, BlockArgument):
            common = self.at(value.block).facts
            edges = self._flow.edges_into[value.block]
            facts = [[fact for fact in self.on(edge).facts if fact not in common] for edge in edges]
        else:
            computation = computation_of(value)
            assert computation is not None
            sides = (conjunction_of(computation.operands[0], truth).comparisons for truth in (1, 0))
            facts = [self._following(comparisons, None) for comparisons in sides]
        values = (self._readings.of(choice).polynomial for choice in choices)
        return [Case(*case) for case in zip(values, facts, strict=True)]

    def _of_trips(self, loop: Loop, trip: Atom) -> Iterator[Fact]:
        """A trip runs only if the one before it passed the loop's tests."""
        if (entry := self._only_entry(loop.header)) is None:
            return
        before = self.on(entry)
        for comparison in self._on_whole_trips(loop):
            lhs, predicate, rhs = comparison
            operands = [self._readings.of(lhs).polynomial, self._readings.of(rhs).polynomial]
            if any(atom.rank > trip.rank for operand in operands for atom in operand.atoms):
                continue
            if predicate.less and predicate.greater:
                slope, rest = (operands[0] - operands[1]).split(trip)
                if (
                    slope.terms
                    and trip not in slope.atoms
                    and (last := (-rest).divided_by(slope)) is not None
                ):
                    yield _fact(last - Polynomial.of(trip), [last], before)
            elif predicate.less or predicate.greater:
                passed = next(self._from(comparison, None))
                earlier = passed.polynomial.replaced(trip, Polynomial.of(trip) - 1)
                # By induction over the trips, the fact may be used to show that this trip's test does not wrap.
                so_far = before.adding([Fact(earlier)])
                at_first = Proviso(earlier.replaced(trip, Polynomial.of(0)), before)
                yield Fact(earlier, [at_first, *(each._replace(known=so_far) for each in passed.provisos)])

    def _monotone(self, variable: BlockArgument, atom: Atom) -> Iterator[Fact]:
        """A variable that no trip raises stays at or below its start, as a search's upper end does."""
        loop, entry = self._readings.loop_headed_by(variable.block), self._only_entry(variable.block)
        if loop is None or entry is None:
            return
        signed, now = atom.span.low < 0, Polynomial.of(atom)
        start = self._number(entry.arguments[variable.index], signed)
        for name, gap, unwrapped in (
            ("le", start.polynomial - now, start.not_below),
            ("ge", now - start.polynomial, start.not_above),
        ):
            predicate = PREDICATES[name]._replace(signed=signed)
            provisos = [Proviso(each, self.on(entry)) for each in unwrapped]
            for edge in loop.back_edges:
                step = Comparison(edge.arguments[variable.index], predicate, variable)
                # By induction over the trips, the fact may be used here.
                so_far = self.on(edge).adding([Fact(gap)])
                provisos += [Proviso(goal, so_far) for goal in self.goals_for(step)]
            yield Fact(gap, provisos)

    def _of_operation(self, value: SSAValue, result: Polynomial) -> Definition:
        if (computation := operation_of(value)) is None:
            return Definition()
        operator = computation.operator
        signed = operator in SIGNED_OPERATORS
        if operator in (Operator.UCAST, Operator.SCAST):
            if bits_in(computation.operands[0]) >= bits_in(value):
                return Definition()
            source = self._number(computation.operands[0], signed)
            gap = source.polynomial - result
            return Definition([_fact(gap, source.not_below), _fact(-gap, source.not_above)])
        if len(computation.operands) != 2:
            return Definition()
        lhs, rhs = (self._number(operand, signed) for operand in computation.operands)
        if operator in (Operator.LSHR, Operator.ASHR):
            if (shift := constant_of(computation.operands[1])) is None or shift >= bits_in(value):
                return Definition([] if signed else [_fact(lhs.polynomial - result, lhs.not_below)])
            operator, rhs = Operator.UDIV, _Number(Polynomial.of(1 << shift), [], [])
        return _of_binary(operator, result, lhs, rhs)


def _of_binary(operator: Operator, result: Polynomial, lhs: _Number, rhs: _Number) -> Definition:
    left, right = lhs.polynomial, rhs.polynomial
    at_most_each = [_fact(each.polynomial - result, each.not_below) for each in (rhs, lhs)]
    at_least_each = [_fact(result - each.polynomial, each.not_above) for each in (rhs, lhs)]
    either = [_case(left, lhs.exact), _case(right, rhs.exact)]
    exact = lhs.exact + rhs.exact
    match operator:
        case Operator.UMIN | Operator.SMIN:
            return Definition(at_most_each, either)
        case Operator.UMAX | Operator.SMAX:
            return Definition(at_least_each, either)
        case Operator.AND:
            return Definition(at_most_each)
        case Operator.OR | Operator.UADD_SAT:
            return Definition([*at_least_each, _fact(left + right - result, lhs.not_below + rhs.not_below)])
        case Operator.USUB_SAT:
            return Definition(
                [_fact(result - left + right, exact)], [_case(left - right, exact), Case(Polynomial.of(0))]
            )
        case Operator.UREM:
            return Definition([_fact(right - 1 - result, rhs.not_below), at_most_each[1]])
        case Operator.SREM:
            within = [_fact(right - 1 + each, [*rhs.exact, right]) for each in (-result, result)]
            return Definition([*within, _fact(result, [*lhs.exact, left])])
        case Operator.UDIV | Operator.SDIV:
            remainder = left - right * result
            # Only for such operands does a signed quotient round down.
            signs = [*exact, left, right] if operator is Operator.SDIV else []
            return Definition(
                [
                    _fact(remainder, [*lhs.not_below, *rhs.not_above, *signs]),
                    _fact(right - 1 - remainder, [*lhs.not_above, *rhs.not_below, *signs]),
                ]
            )
        case _:
            return Definition()
