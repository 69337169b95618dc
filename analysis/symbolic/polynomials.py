"""Polynomials over whole numbers, which never wrap."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from xdsl.ir import SSAValue

from ..loops import Loop


class Span(NamedTuple):
    """The whole numbers from `low` to `high`."""

    low: int
    high: int

    @staticmethod
    def of_type(width: int, *, signed: bool) -> Span:
        half = 1 << (width - 1)
        return Span(-half, half - 1) if signed else Span(0, 2 * half - 1)

    def plus(self, other: Span) -> Span:
        return Span(self.low + other.low, self.high + other.high)

    def times(self, other: Span) -> Span:
        corners = [mine * theirs for mine in self for theirs in other]
        return Span(min(corners), max(corners))

    def meet(self, other: Span) -> Span:
        return Span(max(self.low, other.low), min(self.high, other.high))

    def is_within(self, other: Span) -> bool:
        return other.low <= self.low and self.high <= other.high


class Quotient(NamedTuple):
    """Rounded down. A test that has one also demands a dividend of at least 0, and a divisor of at least 1."""

    dividend: Polynomial
    divisor: Polynomial


@dataclass(frozen=True, eq=False, slots=True)
class Atom:
    meaning: SSAValue | Loop | Quotient
    """A loop stands for the number of its current trip, from 0."""
    rank: int
    """Higher than that of each atom that it is computed from."""
    span: Span
    is_fixed: bool


Monomial = tuple[Atom, ...]
_RANK = attrgetter("rank")


class Polynomial:
    __slots__ = ("_span", "_varying", "terms")

    def __init__(self, terms: Mapping[Monomial, int]) -> None:
        self.terms = {monomial: factor for monomial, factor in terms.items() if factor}
        self._varying: frozenset[tuple[Monomial, int]] | None = None
        self._span: Span | None = None

    @staticmethod
    def of(value: Polynomial | Atom | int) -> Polynomial:
        if isinstance(value, Polynomial):
            return value
        return Polynomial({(value,): 1} if isinstance(value, Atom) else {(): value})

    @staticmethod
    def _total(terms: Iterable[tuple[Monomial, int]]) -> Polynomial:
        total: dict[Monomial, int] = {}
        for monomial, factor in terms:
            total[monomial] = total.get(monomial, 0) + factor
        return Polynomial(total)

    def __hash__(self) -> int:
        return hash((self.varying, self.offset))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __add__(self, other: Polynomial | int) -> Polynomial:
        return self._plus(other, 1)

    def __neg__(self) -> Polynomial:
        return Polynomial({monomial: -factor for monomial, factor in self.terms.items()})

    def __sub__(self, other: Polynomial | int) -> Polynomial:
        return self._plus(other, -1)

    def _plus(self, other: Polynomial | int, sign: int) -> Polynomial:
        total = self.terms.copy()
        for monomial, factor in other.terms.items() if isinstance(other, Polynomial) else [((), other)]:
            total[monomial] = total.get(monomial, 0) + sign * factor
        return Polynomial(total)

    def __mul__(self, other: Polynomial | int) -> Polynomial:
        theirs = Polynomial.of(other).terms.items()
        return Polynomial._total(
            (tuple(sorted(left + right, key=_RANK)), factor * scale)
            for left, factor in self.terms.items()
            for right, scale in theirs
        )

    @property
    def atoms(self) -> Iterator[Atom]:
        return (atom for monomial in self.terms for atom in monomial)

    @property
    def offset(self) -> int:
        """The term that has no atom."""
        return self.terms.get((), 0)

    @property
    def varying(self) -> frozenset[tuple[Monomial, int]]:
        """The other terms. Two polynomials have the same if they differ by a constant."""
        if self._varying is None:
            self._varying = frozenset([term for term in self.terms.items() if term[0]])
        return self._varying

    @property
    def constant(self) -> int | None:
        return None if any(self.terms) else self.offset

    @property
    def degree(self) -> int:
        return max(map(len, self.terms), default=0)

    @property
    def latest(self) -> Atom | None:
        """Of the atoms that vary, the one of the highest rank."""
        return max((atom for atom in self.atoms if not atom.is_fixed), key=_RANK, default=None)

    @property
    def span(self) -> Span:
        if self._span is None:
            self._span = Span(0, 0)
            for monomial, factor in self.terms.items():
                term = Span(factor, factor)
                for atom in monomial:
                    term = term.times(atom.span)
                self._span = self._span.plus(term)
        return self._span

    @property
    def looks_positive(self) -> bool:
        """A guess at its sign, on the view that atoms are large: `n - 1` looks positive, and `-n` does not."""
        top = self.degree
        return any(factor > 0 for monomial, factor in self.terms.items() if len(monomial) == top)

    def split(self, atom: Atom) -> tuple[Polynomial, Polynomial]:
        """`slope` and `rest`, such that it is `slope * atom + rest`, and `rest` lacks the atom."""
        slope: dict[Monomial, int] = {}
        rest: dict[Monomial, int] = {}
        for monomial, factor in self.terms.items():
            if atom in monomial:
                at = monomial.index(atom)
                slope[monomial[:at] + monomial[at + 1 :]] = factor
            else:
                rest[monomial] = factor
        return Polynomial(slope), Polynomial(rest)

    def replaced(self, atom: Atom, value: Polynomial) -> Polynomial:
        slope, rest = self.split(atom)
        return slope.replaced(atom, value) * value + rest if slope.terms else rest

    def divided_by(self, divisor: Polynomial) -> Polynomial | None:
        """The exact quotient, if the divisor is one term, or this is a whole multiple of it."""
        monomial, scale = next(iter(divisor.terms.items()))
        if len(divisor.terms) > 1:
            multiple = self.terms.get(monomial, 0) // scale
            return Polynomial.of(multiple) if divisor * multiple == self else None
        quotient = self
        for atom in monomial:
            quotient, rest = quotient.split(atom)
            if rest.terms:
                return None
        if any(factor % scale for factor in quotient.terms.values()):
            return None
        return Polynomial({term: factor // scale for term, factor in quotient.terms.items()})
