"""Emits a prover's test. It computes in 64 bits, and fails where that would not be exact."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects.builtin import i1, i64
from xdsl.ir import SSAValue

from ....analysis.symbolic.polynomials import Monomial, Polynomial, Quotient, Span
from ....analysis.symbolic.prover import Demands, Test
from ....dialects.llvm.builder import Builder
from .editing import joined

_WORD = Span.of_type(64, signed=True)
_FACTOR = Span.of_type(32, signed=True)
_TERM = Span.of_type(59, signed=True)
"""Any two factors can be multiplied, and a polynomial's terms added."""


def emit_tests(tests: Sequence[Test], build: Builder) -> SSAValue:
    """Whether they all pass."""
    outcomes = [joined("or", [emit_demands(each, build) for each in test], build) for test in tests]
    return joined("and", outcomes, build)


def emit_demands(demands: Demands, build: Builder) -> SSAValue:
    emitter = _Emitter(build)
    for demand in demands:
        emitter.demand(demand)
    return joined("and", emitter.conditions or [build.constant(1, i1)], build)


class _Emitter:
    def __init__(self, build: Builder) -> None:
        self.conditions: list[SSAValue] = []
        self._build = build
        self._monomials: dict[Monomial, SSAValue] = {}
        self._spans: dict[SSAValue, Span] = {}
        """Where each value lies, if the conditions hold."""

    def demand(self, polynomial: Polynomial) -> None:
        rest = polynomial - polynomial.offset
        if any(factor > 0 for factor in rest.terms.values()):
            self._confine(self._polynomial(rest), Span(-polynomial.offset, _WORD.high))
        else:
            self._confine(self._polynomial(-rest), Span(_WORD.low, polynomial.offset))

    def _within(self, value: SSAValue, span: Span) -> SSAValue:
        self._spans[value] = span
        return value

    def _confine(self, value: SSAValue, limits: Span) -> None:
        build, before = self._build, self._spans[value]
        span = before.meet(limits)
        if span.low > span.high:
            self.conditions.append(build.constant(0, i1))
            span = Span(1, 1)
        elif before.low < span.low and span.high < before.high:
            shifted = build.binary("sub", value, build.constant(span.low, i64))
            self.conditions.append(build.icmp("ule", shifted, build.constant(span.high - span.low, i64)))
        elif before.low < span.low:
            self.conditions.append(build.icmp("sge", value, build.constant(span.low, i64)))
        elif span.high < before.high:
            self.conditions.append(build.icmp("sle", value, build.constant(span.high, i64)))
        self._spans[value] = span

    def _constant(self, number: int) -> SSAValue:
        if not _WORD.low <= number <= _WORD.high:
            self.conditions.append(self._build.constant(0, i1))
            number = 0
        return self._within(self._build.constant(number, i64), Span(number, number))

    def _sum(self, lhs: SSAValue, rhs: SSAValue, sign: int) -> SSAValue:
        def span() -> Span:
            return self._spans[lhs].plus(self._spans[rhs].times(Span(sign, sign)))

        for term in (rhs, lhs):
            if not span().is_within(_WORD):
                self._confine(term, _TERM)
        return self._within(self._build.binary("add" if sign > 0 else "sub", lhs, rhs), span())

    def _product(self, lhs: SSAValue, rhs: SSAValue) -> SSAValue:
        if not self._spans[lhs].times(self._spans[rhs]).is_within(_WORD):
            self._confine(rhs, _FACTOR)
            room = _WORD.high // max(*map(abs, self._spans[rhs]), 1)
            self._confine(lhs, Span(-room, room))
        return self._within(self._build.binary("mul", lhs, rhs), self._spans[lhs].times(self._spans[rhs]))

    def _polynomial(self, polynomial: Polynomial) -> SSAValue:
        total: SSAValue | None = None
        for monomial, factor in sorted(polynomial.terms.items(), key=lambda term: term[1] < 0):
            term = self._monomial(monomial) if monomial else self._constant(abs(factor))
            if monomial and abs(factor) != 1:
                term = self._product(term, self._constant(abs(factor)))
            if total is None and factor > 0:
                total = term
            else:
                total = self._sum(total or self._constant(0), term, 1 if factor > 0 else -1)
        return total or self._constant(0)

    def _monomial(self, monomial: Monomial) -> SSAValue:
        if monomial not in self._monomials:
            *others, last = monomial
            if others:
                value = self._product(self._monomial(tuple(others)), self._monomial((last,)))
            elif isinstance(last.meaning, Quotient):
                value = self._quotient(last.meaning)
            else:
                assert isinstance(last.meaning, SSAValue)
                # The test reads values that the loop may never use, and those may be poison.
                frozen = self._build.freeze(last.meaning)
                value = self._within(self._build.resize(frozen, i64, signed=True), last.span)
            self._monomials[monomial] = value
        return self._monomials[monomial]

    def _quotient(self, quotient: Quotient) -> SSAValue:
        build = self._build
        dividend, divisor = map(self._polynomial, quotient)
        self._confine(dividend, Span(0, _WORD.high))
        self._confine(divisor, Span(1, _WORD.high))
        not_zero = build.intrinsic("llvm.umax", [divisor, build.constant(1, i64)], i64)
        span = Span(0, self._spans[dividend].high // self._spans[divisor].low)
        return self._within(build.binary("udiv", dividend, not_zero), span)
