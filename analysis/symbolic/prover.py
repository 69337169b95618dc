"""Eliminates the atoms that vary from an inequality, in the manner of Fourier and Motzkin.

To bound `slope * x + rest` from below, where `x` is its latest atom, subtract a multiple of a fact that has `x`.
What is left has only earlier atoms, and is bounded in turn. Each fact that fits gives one alternative. An atom that
may equal any of several polynomials must pass as each.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from math import gcd
from typing import NamedTuple

from xdsl.ir import Block, SSAValue

from ..checks import Check, Comparison, conjunction_on
from ..flow import Flow
from ..interfaces.questions import PREDICATES, geometry_of
from .facts import Case, Fact, Facts, Known, Proviso
from .polynomials import Atom, Polynomial
from .readings import Readings

_MOST_ALTERNATIVES = 4
_MOST_STEPS = 400
"""For one question."""

Demands = tuple[Polynomial, ...]
"""Fixed polynomials that must all be at least 0."""
Test = list[Demands]
"""It passes if any of these is met. The likeliest is first."""
ALWAYS: Test = [()]


class _Bound(NamedTuple):
    """If the demands are met, a polynomial is at least the least of `lows`."""

    lows: tuple[Polynomial, ...]
    demands: Demands


_FREE = _Bound((), ())


def strongest(demands: Iterable[Polynomial]) -> Demands:
    """Of those that differ by a constant, only the least matters."""
    by_rest: dict[object, Polynomial] = {}
    for demand in demands:
        rest = demand.varying
        if rest not in by_rest or demand.offset < by_rest[rest].offset:
            by_rest[rest] = demand
    return tuple(by_rest.values())


def _is_as_good(bound: _Bound, other: _Bound) -> bool:
    return bound.lows == other.lows and strongest(other.demands + bound.demands) == other.demands


def _pruned(bounds: Iterable[_Bound]) -> list[_Bound]:
    kept: list[_Bound] = []
    for bound in bounds:
        if not any(_is_as_good(each, bound) for each in kept):
            kept = [*(each for each in kept if not _is_as_good(bound, each)), bound]
    # A fact that has nothing to do with an index leaves its own terms behind, so the shortest test is the likeliest.
    kept.sort(key=lambda bound: sum(len(each.terms) for each in bound.lows + bound.demands))
    return kept[:_MOST_ALTERNATIVES]


def _all_of(parts: Iterable[list[_Bound]]) -> list[_Bound]:
    together = [_FREE]
    for part in parts:
        together = _pruned(
            _Bound(strongest(mine.lows + theirs.lows), strongest(mine.demands + theirs.demands))
            for mine in together
            for theirs in part
        )
        if not together:
            break
    return together


class Prover:
    def __init__(
        self,
        flow: Flow,
        is_fixed: Callable[[SSAValue], bool],
        believes: Callable[[Block], bool],
        *,
        widest_guess: int = 0,
        distrusted: Container[Block] = (),
    ) -> None:
        """A test may read the values that are fixed.

        Data with at most `widest_guess` possible values is expected to take them all, as an index that is a byte does.
        """
        self.readings = Readings(flow, is_fixed, distrusted)
        self.facts = Facts(self.readings, believes)
        self._widest_guess = widest_guess
        self._bounds: dict[tuple[Polynomial, Known, bool], list[_Bound]] = {}
        self._in_use: set[Fact] = set()
        self._block_counts: dict[str | None, SSAValue] = {}
        self._steps = 0

    def limit_block_index(self, axis: str, count: SSAValue) -> None:
        """Says that this fixed value is the number of blocks along an axis."""
        self._block_counts[f"ctaid.{axis}"] = count

    def test_for(self, comparisons: Sequence[Comparison], block: Block) -> Test:
        """If it passes, the comparisons hold whenever the block ends. It is empty if none was found."""
        self._steps = 0
        known = self.facts.at(block)
        bounds = _all_of(self._compare(each, known) for each in comparisons)
        return [bound.demands for bound in bounds if not _asks_for_zero(bound.demands)]

    def test_for_check(self, check: Check) -> Test:
        comparisons, is_whole = conjunction_on(check.passed)
        return self.test_for(comparisons, check.block) if is_whole else []

    def test_for_goals(self, goals: Sequence[Polynomial], block: Block) -> Test:
        """The same, for polynomials that are to be at least 0."""
        self._steps = 0
        known = self.facts.at(block)
        return [bound.demands for bound in _all_of(self._show(goal, known) for goal in goals)]

    def _compare(self, comparison: Comparison, known: Known) -> list[_Bound]:
        if comparison.predicate.less and comparison.predicate.greater:
            sides = (comparison._replace(predicate=PREDICATES[name]) for name in ("lt", "gt"))
            return _pruned(bound for side in sides for bound in self._compare(side, known))
        return _all_of(self._show(goal, known) for goal in self.facts.goals_for(comparison))

    def _show(self, goal: Polynomial, known: Known) -> list[_Bound]:
        return self._bound(goal, known, is_goal=True)

    def _bound(self, polynomial: Polynomial, known: Known, *, is_goal: bool) -> list[_Bound]:
        """A goal need only be at least 0, so its bounds have demands alone."""
        if is_goal and polynomial.span.low >= 0:
            return [_FREE]
        if is_goal and polynomial.span.high < 0:
            return []
        if (atom := polynomial.latest) is None:
            if not is_goal:
                return [_Bound((polynomial,), ())]
            demand = _in_lowest_terms(polynomial)
            if _is_known(demand, known):
                return [_FREE]
            return [] if _is_far_fetched(demand) else [_Bound((), (demand,))]
        key = polynomial, known, is_goal
        if key not in self._bounds:
            # An argument that comes back to its own question fails.
            self._bounds[key] = []
            self._steps += 1
            found: list[_Bound] = []
            for bounds in self._ways(polynomial, atom, known, is_goal) if self._steps < _MOST_STEPS else ():
                found += bounds
                if _FREE in bounds:
                    found = [_FREE]
                    break
            self._bounds[key] = _pruned(found)
        return self._bounds[key]

    def _ways(
        self, polynomial: Polynomial, atom: Atom, known: Known, is_goal: bool
    ) -> Iterator[list[_Bound]]:
        slope, _ = polynomial.split(atom)
        rises = slope.looks_positive
        definition = self.facts.definition_of(atom)
        # A clamp's fixed side is the likelier to be the one that matters.
        defining = sorted(
            definition.facts, key=lambda fact: sum(not each.is_fixed for each in fact.polynomial.atoms)
        )
        fitting = [
            fact
            for fact in (*known.facts, *defining, *self._of_block_index(atom))
            if atom in fact.polynomial.atoms and fact.polynomial.split(atom)[0].looks_positive == rises
        ]
        direct = [fact for fact in fitting if fact.polynomial.latest is atom]
        is_helpless = True
        for fact in direct:
            yield (bounds := self._using(fact, polynomial, atom, known, is_goal))
            is_helpless = is_helpless and not bounds
        if definition.cases and not any(fact in definition.facts for fact in direct):
            cases = definition.cases
            yield (bounds := _all_of(self._in_case(case, polynomial, atom, known, is_goal) for case in cases))
            is_helpless = is_helpless and not bounds
        low, high = atom.span
        is_narrow = high - low < self._widest_guess and not (definition.facts or definition.cases)
        if is_narrow or (rises and low >= 0) or not any(each.is_fixed for each in polynomial.atoms):
            end = Fact(Polynomial.of(atom) - low if rises else -Polynomial.of(atom) + high)
            yield (bounds := self._using(end, polynomial, atom, known, is_goal))
            is_helpless = is_helpless and not bounds
        for fact in fitting if is_helpless else ():
            if fact not in direct:
                yield self._using(fact, polynomial, atom, known, is_goal)

    def _of_block_index(self, atom: Atom) -> list[Fact]:
        count = (
            self._block_counts.get(geometry_of(atom.meaning)) if isinstance(atom.meaning, SSAValue) else None
        )
        return [Fact(self.readings.of(count).polynomial - 1 - Polynomial.of(atom))] if count else []

    def _provided(self, provisos: Sequence[Proviso], known: Known) -> list[_Bound]:
        return _all_of(self._show(each.polynomial, each.known or known) for each in provisos)

    def _in_case(
        self, case: Case, polynomial: Polynomial, atom: Atom, known: Known, is_goal: bool
    ) -> list[_Bound]:
        known = known.adding(case.facts)
        bounds = self._bound(polynomial.replaced(atom, case.value), known, is_goal=is_goal)
        return bounds and _all_of([bounds, self._provided(case.provisos, known)])

    def _using(
        self, fact: Fact, polynomial: Polynomial, atom: Atom, known: Known, is_goal: bool
    ) -> list[_Bound]:
        # No fact may serve to show its own provisos.
        if fact in self._in_use:
            return []
        self._in_use.add(fact)
        provided = self._provided(fact.provisos, known)
        self._in_use.remove(fact)
        if not provided:
            return []
        found: list[_Bound] = []
        for bounds in self._eliminations(fact.polynomial, polynomial, atom, known, is_goal):
            found = bounds if _FREE in bounds else found + bounds
            if _FREE in found:
                break
        return _all_of([found, provided])

    def _eliminations(
        self, fact: Polynomial, polynomial: Polynomial, atom: Atom, known: Known, is_goal: bool
    ) -> Iterator[list[_Bound]]:
        (slope, _), (weight, rest) = polynomial.split(atom), fact.split(atom)
        has_quotient = weight.constant != -1 and weight.latest is None and not weight.looks_positive
        # A quotient is exact, but one by a variable is dear.
        if has_quotient and weight.constant:
            yield self._by_quotient(rest, -weight, polynomial, atom, known, is_goal)
        if (multiple := slope.divided_by(weight)) is not None:
            bounds = self._bound(polynomial - multiple * fact, known, is_goal=is_goal)
            yield bounds and _all_of([bounds, self._show(multiple, known)])
        elif is_goal and weight.constant:
            scale = abs(weight.constant)
            multiple = slope * (weight.constant // scale)
            bounds = self._show(polynomial * scale + (scale - 1) - multiple * fact, known)
            yield bounds and _all_of([bounds, self._show(multiple, known)])
        if has_quotient and not weight.constant:
            yield self._by_quotient(rest, -weight, polynomial, atom, known, is_goal)

    def _by_quotient(
        self,
        dividend: Polynomial,
        divisor: Polynomial,
        polynomial: Polynomial,
        atom: Atom,
        known: Known,
        is_goal: bool,
    ) -> list[_Bound]:
        """The atom is at most `dividend / divisor`, and the polynomial falls as the atom rises."""
        slope, rest = polynomial.split(atom)
        found: list[_Bound] = []
        for lows, demands in self._bound(-dividend, known, is_goal=False):
            parts = [[_Bound((), demands)], self._show(-slope, known), self._show(divisor - 1, known)]
            for highest in (-low for low in lows):
                at_most = slope * self.readings.quotient(highest, divisor) + rest
                parts += [self._show(highest, known), self._bound(at_most, known, is_goal=is_goal)]
            found += _all_of(parts)
        return found


def _in_lowest_terms(demand: Polynomial) -> Polynomial:
    """`4 * n - 3` is at least 0 just if `n - 1` is."""
    common = gcd(*(factor for monomial, factor in demand.terms.items() if monomial))
    return Polynomial({monomial: factor // common for monomial, factor in demand.terms.items()})


def _is_far_fetched(demand: Polynomial) -> bool:
    """Whether it asks that a size be at most 1. Such a test is sound, but would crowd out those that can pass."""
    terms = [(monomial, factor) for monomial, factor in demand.terms.items() if monomial]
    are_sizes = all(atom.span.low >= 0 for atom in demand.atoms)
    return are_sizes and demand.offset <= 1 and all(factor < 0 for _, factor in terms)


def _asks_for_zero(demands: Demands) -> bool:
    """As far-fetched, for a size that is not known to be one until the test has seen its sign."""
    alone = (each for each in demands if len(each.terms) == 1 and not each.offset)
    return any(-each in demands for each in alone)


def _is_known(demand: Polynomial, known: Known) -> bool:
    return any(
        not fact.provisos and fact.polynomial.offset <= demand.offset
        for fact in known.facts
        if fact.polynomial.varying == demand.varying
    )
