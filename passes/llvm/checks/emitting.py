"""Emits a prover's test. It computes in 64 bits, and fails where that would not be exact."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from xdsl.dialects.builtin import i1, i64
from xdsl.ir import SSAValue

from ....analysis.symbolic.polynomials import Atom, Polynomial, Quotient, Span
from ....analysis.symbolic.prover import Demands, Test
from ....dialects.llvm.arithmetic import FreezeOp
from ....dialects.llvm.builder import Builder
from .editing import joined

_WORD = Span.of_type(64, signed=True)
_FACTOR = Span.of_type(32, signed=True)
_TERM = Span.of_type(62, signed=True)
"""Any two factors can be multiplied, and any two terms added."""


class _Number(NamedTuple):
    value: SSAValue
    span: Span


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
        self._build = build
        self._atoms: dict[Atom, _Number] = {}
        self.conditions: list[SSAValue] = []

    def demand(self, polynomial: Polynomial) -> None:
        rest = polynomial - polynomial.offset
        if any(factor > 0 for factor in rest.terms.values()):
            self._confined(self._polynomial(rest), Span(-polynomial.offset, _WORD.high))
        else:
            self._confined(self._polynomial(-rest), Span(_WORD.low, polynomial.offset))

    def _require(self, predicate: str, value: SSAValue, bound: int) -> None:
        holds = self._build.icmp(predicate, value, self._build.constant(bound, i64))
        # The test reads values that the loop may never use, and those may be poison.
        self.conditions.append(self._build.value(FreezeOp, [holds], i1))

    def _confined(self, number: _Number, limits: Span) -> _Number:
        span = number.span.meet(limits)
        if span.low > span.high:
            self.conditions.append(self._build.constant(0, i1))
            return self._constant(1)
        if number.span.low < span.low:
            self._require("sge", number.value, span.low)
        if number.span.high > span.high:
            self._require("sle", number.value, span.high)
        return _Number(number.value, span)

    def _constant(self, number: int) -> _Number:
        if not _WORD.low <= number <= _WORD.high:
            self.conditions.append(self._build.constant(0, i1))
            number = 0
        return _Number(self._build.constant(number, i64), Span(number, number))

    def _sum(self, lhs: _Number, rhs: _Number, sign: int) -> _Number:
        if not lhs.span.plus(rhs.span.times(Span(sign, sign))).is_within(_WORD):
            lhs, rhs = self._confined(lhs, _TERM), self._confined(rhs, _TERM)
        value = self._build.binary("add" if sign > 0 else "sub", lhs.value, rhs.value, "nsw")
        return _Number(value, lhs.span.plus(rhs.span.times(Span(sign, sign))))

    def _product(self, lhs: _Number, rhs: _Number) -> _Number:
        if not lhs.span.times(rhs.span).is_within(_WORD):
            rhs = self._confined(rhs, _FACTOR)
            room = _WORD.high // max(abs(rhs.span.low), abs(rhs.span.high), 1)
            lhs = self._confined(lhs, Span(-room, room))
        return _Number(self._build.binary("mul", lhs.value, rhs.value, "nsw"), lhs.span.times(rhs.span))

    def _polynomial(self, polynomial: Polynomial) -> _Number:
        total: _Number | None = None
        for monomial, factor in sorted(polynomial.terms.items(), key=lambda term: term[1] < 0):
            factors = list(map(self._atom, monomial))
            if abs(factor) != 1 or not factors:
                factors.append(self._constant(abs(factor)))
            term = reduce(self._product, factors)
            if total is None and factor > 0:
                total = term
            else:
                total = self._sum(total or self._constant(0), term, 1 if factor > 0 else -1)
        return total or self._constant(0)

    def _atom(self, atom: Atom) -> _Number:
        if atom not in self._atoms:
            if isinstance(atom.meaning, Quotient):
                self._atoms[atom] = self._quotient(atom.meaning)
            else:
                assert isinstance(atom.meaning, SSAValue)
                self._atoms[atom] = _Number(self._build.resize(atom.meaning, i64, signed=True), atom.span)
        return self._atoms[atom]

    def _quotient(self, quotient: Quotient) -> _Number:
        build = self._build
        dividend = self._confined(self._polynomial(quotient.dividend), Span(0, _WORD.high))
        divisor = self._confined(self._polynomial(quotient.divisor), Span(1, _WORD.high))
        defined = build.value(FreezeOp, [divisor.value], i64)
        not_zero = build.intrinsic("llvm.umax", [defined, build.constant(1, i64)], i64)
        span = Span(0, dividend.span.high // divisor.span.low)
        return _Number(build.binary("udiv", dividend.value, not_zero), span)
