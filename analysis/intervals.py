"""Sets of integers that are bounded both as unsigned and as signed numbers, and wrapping arithmetic on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from .interfaces.questions import PREDICATES, Computation, Operator, Predicate

_Bounds = tuple[int, int]


class Interval(NamedTuple):
    """The bit patterns that lie within both pairs of bounds. Each bound is itself a member."""

    width: int
    umin: int
    umax: int
    smin: int
    smax: int

    @staticmethod
    @cache
    def full(width: int) -> Interval:
        half = 1 << (width - 1)
        return Interval(width, 0, 2 * half - 1, -half, half - 1)

    @staticmethod
    @lru_cache(maxsize=4096)
    def between(low: int, high: int, width: int) -> Interval:
        """The low `width` bits of each number from `low` to `high`."""

        def wrapped(least: int) -> _Bounds:
            start = (low - least) % (1 << width) + least
            most = least + (1 << width) - 1
            return (start, start + high - low) if start + high - low <= most else (least, most)

        return Interval(width, *wrapped(0), *wrapped(-(1 << (width - 1))))

    @property
    def constant(self) -> int | None:
        """Its bits, if it has one member."""
        return self.umin if self.umin == self.umax else None

    def bounds(self, *, signed: bool) -> _Bounds:
        return (self.smin, self.smax) if signed else (self.umin, self.umax)

    def fits(self, width: int, *, signed: bool) -> bool:
        """Whether each member is its own low `width` bits, extended by their sign or by zeros."""
        if signed:
            return -(1 << (width - 1)) <= self.smin and self.smax < 1 << (width - 1)
        return self.umax < 1 << width

    def holds(self, number: int) -> bool:
        """Whether the low bits of `number` are a member."""
        return self.meet(Interval.between(number, number, self.width)) is not None

    def join(self, other: Interval) -> Interval:
        unsigned = min(self.umin, other.umin), max(self.umax, other.umax)
        return Interval(self.width, *unsigned, min(self.smin, other.smin), max(self.smax, other.smax))

    def meet(self, other: Interval) -> Interval | None:
        """None if they share no member."""
        umin, umax = max(self.umin, other.umin), min(self.umax, other.umax)
        smin, smax = max(self.smin, other.smin), min(self.smax, other.smax)
        if (umin, umax) == (smin, smax) and umin <= umax:
            return Interval(self.width, umin, umax, smin, smax)
        modulus = 1 << self.width
        non_negative = max(umin, smin), min(umax, smax)
        negative = max(umin - modulus, smin), min(umax - modulus, smax)
        return _hull([non_negative, negative], self.width)

    def restricted(self, predicate: Predicate, other: Interval) -> Interval | None:
        """The members `x` for which `x predicate y` holds with some `y` in `other`."""
        if predicate.less == predicate.greater:
            return self.meet(other) if predicate.equal else self._without(other.constant)
        least, most = Interval.full(self.width).bounds(signed=predicate.signed)
        low, high = other.bounds(signed=predicate.signed)
        gap = 0 if predicate.equal else 1
        allowed = _hull([(least, high - gap) if predicate.less else (low + gap, most)], self.width)
        return None if allowed is None else self.meet(allowed)

    def _without(self, bits: int | None) -> Interval | None:
        if bits is None:
            return self
        modulus, signed = 1 << self.width, Interval.between(bits, bits, self.width).smin
        halves = [(bits + 1, modulus - 1), (0, bits - 1)]
        parts = [self.meet(Interval.between(*half, self.width)) for half in halves if half[0] <= half[1]]
        bounds = [part.bounds(signed=False) for part in parts if part is not None]
        if (rest := _hull(bounds, self.width)) is None:
            return None
        smin = self.smin + 1 if self.smin == signed else self.smin
        smax = self.smax - 1 if self.smax == signed else self.smax
        return rest.meet(self._replace(smin=smin, smax=smax))

    def __str__(self) -> str:
        if self == Interval.full(self.width):
            return "any"
        if self.constant is not None:
            return str(self.umin if self.width == 1 else self.smin)
        unsigned, signed = f"[{self.umin}, {self.umax}]", f"[{self.smin}, {self.smax}]"
        if self == Interval.between(self.smin, self.smax, self.width):
            return signed
        is_plain = self == Interval.between(self.umin, self.umax, self.width)
        return unsigned if is_plain else f"{unsigned} and {signed}"


def _hull(parts: Sequence[_Bounds], width: int) -> Interval | None:
    """Of the parts that are not empty."""
    hull: Interval | None = None
    for low, high in parts:
        if low <= high:
            part = Interval.between(low, high, width)
            hull = part if hull is None else hull.join(part)
    return hull


def _corners(function: Callable[[int, int], int], a: _Bounds, b: _Bounds) -> _Bounds:
    """For a function that is monotonic in each argument."""
    results = [function(x, y) for x in a for y in b]
    return min(results), max(results)


def _wrapping(computation: Computation, width: int, exact: Callable[[bool], _Bounds]) -> Interval | None:
    """`exact` gives the bounds of the true result, with the operands read as signed or not."""
    views: list[Interval] = []
    for signed, never_wraps in ((False, computation.no_unsigned_wrap), (True, computation.no_signed_wrap)):
        low, high = exact(signed)
        if never_wraps:
            least, most = Interval.full(width).bounds(signed=signed)
            low, high = max(low, least), min(high, most)
        if low > high:
            return None
        views.append(Interval.between(low, high, width))
    return views[0].meet(views[1])


def _shifts(amount: Interval, width: int) -> _Bounds:
    if amount.constant is not None:
        return amount.constant % width, amount.constant % width
    return (amount.umin, amount.umax) if amount.umax < width else (0, width - 1)


def _toward_zero(dividend: int, divisor: int) -> int:
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


def _quotient(a: Interval, b: Interval, *, signed: bool) -> Interval | None:
    low, high = b.bounds(signed=signed)
    divisors = [part for part in ((low, min(high, -1)), (max(low, 1), high)) if part[0] <= part[1]]
    return _hull([_corners(_toward_zero, a.bounds(signed=signed), part) for part in divisors], a.width)


def _remainder(a: Interval, b: Interval, *, signed: bool) -> Interval | None:
    (low, high), divisors = a.bounds(signed=signed), b.bounds(signed=signed)
    largest = max(map(abs, divisors))
    if b.constant and (quotient := _toward_zero(low, largest)) == _toward_zero(high, largest):
        return Interval.between(low - quotient * largest, high - quotient * largest, a.width)
    return _hull([(max(min(low, 0), 1 - largest), min(max(high, 0), largest - 1))], a.width)


def _ones_up_to(number: int) -> int:
    return (1 << number.bit_length()) - 1


def _bitwise(operator: Operator, a: Interval, b: Interval) -> Interval:
    width = a.width
    if a.constant is not None and b.constant is not None:
        x, y = a.constant, b.constant
        bits = {Operator.AND: x & y, Operator.OR: x | y, Operator.XOR: x ^ y}[operator]
        return Interval.between(bits, bits, width)
    ones = _ones_up_to(max(a.umax, b.umax))
    if operator is Operator.OR:
        return Interval.between(max(a.umin, b.umin), ones, width)
    if operator is Operator.XOR:
        return Interval.between(0, ones, width)
    if (mask := b.constant) is not None and _ones_up_to(a.umax) & ~(mask | (mask - 1)) == 0:
        # A mask that clears only low bits rounds down.
        return Interval.between(a.umin & mask, a.umax & mask, width)
    return Interval.between(0, min(a.umax, b.umax), width)


def _with_as_many_sign_bits(a: Interval, b: Interval) -> Interval:
    """High bits that are all alike in each operand are all alike in a bitwise result."""
    ones = _ones_up_to(max(a.smax, b.smax, ~a.smin, ~b.smin))
    return Interval.between(~ones, ones, a.width)


def possible_outcomes(a: Interval, b: Interval, *, signed: bool) -> Predicate:
    """The ways in which a member of `a` may compare with one of `b`."""
    (a_low, a_high), (b_low, b_high) = a.bounds(signed=signed), b.bounds(signed=signed)
    return Predicate(a_low < b_high, a.restricted(PREDICATES["eq"], b) is not None, a_high > b_low, signed)


def truth_of(predicate: Predicate, outcomes: Predicate) -> Interval:
    """Of a comparison whose operands can only compare in these ways."""
    can_hold, can_fail = (
        outcomes.within(predicate).is_possible,
        outcomes.within(predicate.negated()).is_possible,
    )
    return Interval.full(1) if can_hold == can_fail else Interval.between(int(can_hold), int(can_hold), 1)


def apply(computation: Computation, operands: Sequence[Interval], width: int) -> Interval:
    """Where every choice of operands is UB or poison, anything is true, and this says nothing."""
    return _apply(computation, operands, width) or Interval.full(width)


def combine(operator: Operator, a: Interval, b: Interval) -> Interval:
    """For an operator on two values of one width, which may wrap."""
    return apply(Computation(operator), (a, b), a.width)


def _apply(computation: Computation, operands: Sequence[Interval], width: int) -> Interval | None:
    operator = computation.operator
    if operator is Operator.CONSTANT:
        return Interval.between(computation.bits, computation.bits, width)
    a, b = operands[0], operands[-1]

    def each(function: Callable[[int, int], int]) -> Interval | None:
        return _wrapping(
            computation, width, lambda s: _corners(function, a.bounds(signed=s), b.bounds(signed=s))
        )

    def shifted(function: Callable[[int, int], int], signed: bool) -> _Bounds:
        return _corners(function, a.bounds(signed=signed), _shifts(b, width))

    match operator:
        case Operator.ADD:
            return each(lambda x, y: x + y)
        case Operator.SUB:
            return each(lambda x, y: x - y)
        case Operator.MUL:
            return each(lambda x, y: x * y)
        case Operator.NEG:
            return each(lambda x, _: -x)
        case Operator.NOT:
            return each(lambda x, _: ~x)
        case Operator.SHL:
            return _wrapping(computation, width, lambda signed: shifted(lambda x, y: x << y, signed))
        case Operator.LSHR | Operator.ASHR:
            return Interval.between(*shifted(lambda x, y: x >> y, operator is Operator.ASHR), width)
        case Operator.UDIV | Operator.SDIV:
            return _quotient(a, b, signed=operator is Operator.SDIV)
        case Operator.UREM | Operator.SREM:
            return _remainder(a, b, signed=operator is Operator.SREM)
        case Operator.AND | Operator.OR | Operator.XOR:
            return _bitwise(operator, a, b).meet(_with_as_many_sign_bits(a, b))
        case Operator.UMIN | Operator.UMAX | Operator.SMIN | Operator.SMAX:
            signed = operator in (Operator.SMIN, Operator.SMAX)
            choose = min if operator in (Operator.UMIN, Operator.SMIN) else max
            chosen = _corners(choose, a.bounds(signed=signed), b.bounds(signed=signed))
            return Interval.between(*chosen, width).meet(a.join(b))
        case Operator.UADD_SAT:
            most = Interval.full(width).umax
            return Interval.between(min(a.umin + b.umin, most), min(a.umax + b.umax, most), width)
        case Operator.USUB_SAT:
            return Interval.between(max(a.umin - b.umax, 0), max(a.umax - b.umin, 0), width)
        case Operator.UCAST | Operator.SCAST if width <= a.width:
            return each(lambda x, _: x)
        case Operator.UCAST | Operator.SCAST:
            return Interval.between(*a.bounds(signed=operator is Operator.SCAST), width)
        case Operator.SELECT:
            return operands[1].join(b) if a.constant is None else operands[1] if a.constant else b
        case Operator.COMPARE:
            predicate = computation.predicate
            return truth_of(predicate, possible_outcomes(a, b, signed=predicate.signed))
