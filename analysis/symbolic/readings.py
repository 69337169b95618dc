"""Reads integers and addresses as polynomials.

Adding and multiplying commute with wrapping, so a value always has the low bits of its polynomial. The two are
equal if the polynomial lies in the range of the value's type. Whatever else computes a value makes it an atom.
"""

from __future__ import annotations

from collections.abc import Callable, Container
from functools import cached_property
from itertools import count, permutations
from typing import NamedTuple

from xdsl.ir import Block, BlockArgument, OpResult, SSAValue

from ..flow import Flow, block_of
from ..induction import Induction, inductions_of, max_trip_count
from ..interfaces.memory import displacement_of, is_pointer
from ..interfaces.questions import (
    Computation,
    Operator,
    computation_of,
    constant_of,
    geometry_of,
    signed_constant_of,
    width_of,
)
from ..loops import Loop, Loops
from ..ranges import Ranges
from .polynomials import Atom, Polynomial, Quotient, Span

_MOST_TERMS = 24
_HIGHEST_DEGREE = 6
_MOST_CHOICES = 4
_DEEPEST = 48
_ADDRESS_BITS = 64
_ANY_NUMBER = Span(-(1 << 512), 1 << 512)
_MOST_TRIPS = 1 << 64
_REMAINDERS = {Operator.UDIV: Operator.UREM, Operator.SDIV: Operator.SREM}
SIGNED_OPERATORS = (Operator.SCAST, Operator.SMIN, Operator.SMAX, Operator.SDIV, Operator.SREM, Operator.ASHR)


class Reading(NamedTuple):
    polynomial: Polynomial
    span: Span
    """Of the polynomial, wherever the value is defined and is not poison."""


def bits_in(value: SSAValue) -> int:
    return width_of(value.type) or _ADDRESS_BITS


def operation_of(value: SSAValue) -> Computation | None:
    """As `computation_of`, but that it knows the remainder in `a - a / d * d`, to which LLVM expands some."""
    computation = computation_of(value)
    if computation and computation.operator is Operator.SUB:
        dividend, taken = computation.operands
        product = computation_of(taken)
        factors = product.operands if product and product.operator is Operator.MUL else ()
        for quotient, divisor in permutations(factors, 2):
            division = computation_of(quotient)
            if division and division.operator in _REMAINDERS and (*division.operands,) == (dividend, divisor):
                return Computation(_REMAINDERS[division.operator], division.operands)
    return computation


class Readings:
    def __init__(
        self, flow: Flow, is_fixed: Callable[[SSAValue], bool], distrusted: Container[Block] = ()
    ) -> None:
        """In `distrusted` blocks neither flags nor ranges are believed, as these may rest on a check."""
        self.flow = flow
        self.loops = flow.analysis(Loops)
        self.choices: dict[Atom, list[SSAValue]] = {}
        """These atoms stand for a `select` or a merge, and equal the polynomial of the value that it chose."""
        self._is_fixed = is_fixed
        self._distrusted = distrusted
        self._readings: dict[SSAValue | str, Reading] = {}
        self._atoms: dict[Loop | Quotient, Atom] = {}
        self._inductions: dict[Loop, dict[SSAValue, Induction]] = {}
        self._depth = 0

    def of(self, value: SSAValue) -> Reading:
        # Every read of one register gives the same number.
        key = geometry_of(value) or value
        if key not in self._readings:
            self._depth += 1
            reading = self._computed(value) if self._depth < _DEEPEST else None
            if reading is None or _is_unwieldy(reading.polynomial):
                self._readings[key] = self._as_atom(value)
            else:
                self._readings[key] = self._refined(reading, value)
            self._depth -= 1
        return self._readings[key]

    def as_number(self, value: SSAValue, *, signed: bool) -> Reading:
        """The same, but that a constant is read with or without its sign."""
        bits = None if signed else constant_of(value)
        return self.of(value) if bits is None else _constant(bits)

    def trip_of(self, loop: Loop) -> Atom:
        if loop not in self._atoms:
            span = Span(0, (max_trip_count(loop) or _MOST_TRIPS) - 1)
            self._atoms[loop] = Atom(loop, self._ranks[loop.header], span, is_fixed=False)
        return self._atoms[loop]

    def quotient(self, dividend: Polynomial, divisor: Polynomial) -> Polynomial:
        """Of fixed polynomials, of which the first is at least 0 and the second at least 1."""
        if (exact := dividend.divided_by(divisor)) is not None:
            return exact
        if dividend.constant is not None and divisor.constant is not None:
            return Polynomial.of(dividend.constant // divisor.constant)
        meaning = Quotient(dividend, divisor)
        if meaning not in self._atoms:
            span = Span(0, max(dividend.span.high, 0) // max(divisor.span.low, 1))
            self._atoms[meaning] = Atom(meaning, len(self._ranks) + len(self._atoms), span, is_fixed=True)
        return Polynomial.of(self._atoms[meaning])

    def loop_headed_by(self, block: Block) -> Loop | None:
        loop = self.loops.innermost(block)
        return loop if loop and loop.header is block else None

    def induction_of(self, variable: BlockArgument) -> Induction | None:
        if (loop := self.loop_headed_by(variable.block)) is None:
            return None
        if loop not in self._inductions:
            self._inductions[loop] = {each.variable: each for each in inductions_of(loop)}
        return self._inductions[loop].get(variable)

    @cached_property
    def _ranks(self) -> dict[Block | SSAValue, int]:
        ranks: dict[Block | SSAValue, int] = {}
        numbers = count()
        for block in self.flow.order:
            results = (result for op in block.ops for result in op.results)
            ranks.update(zip((block, *block.args, *results), numbers, strict=False))
        return ranks

    def _known_span(self, value: SSAValue, *, signed: bool) -> Span:
        is_given = block_of(value) is self.flow.entry and isinstance(value, BlockArgument)
        is_trusted = is_given or geometry_of(value) or block_of(value) not in self._distrusted
        interval = self.flow.analysis(Ranges).of(value) if is_trusted and width_of(value.type) else None
        return (
            Span(*interval.bounds(signed=signed)) if interval else Span.of_type(bits_in(value), signed=signed)
        )

    def _refined(self, reading: Reading, value: SSAValue) -> Reading:
        span = reading.span.meet(reading.polynomial.span)
        for signed in (True, False):
            if span.low < span.high and span.is_within(Span.of_type(bits_in(value), signed=signed)):
                return Reading(reading.polynomial, span.meet(self._known_span(value, signed=signed)))
        return Reading(reading.polynomial, span)

    def _as_atom(self, value: SSAValue) -> Reading:
        is_fixed = not is_pointer(value.type) and self._is_fixed(value)
        span = self._known_span(value, signed=is_fixed or _is_read_as_signed(value))
        choices = [] if is_fixed or self._depth >= _DEEPEST else self._choices_of(value)
        if choices:
            spans = [self.of(each).span for each in choices]
            span = Span(min(each.low for each in spans), max(each.high for each in spans))
        elif (computation := computation_of(value)) and _extends(computation, value):
            signed = computation.operator is Operator.SCAST
            span = span.meet(Span.of_type(bits_in(computation.operands[0]), signed=signed))
        # A register has its value from the start, wherever it is read.
        rank = self._ranks[value] - (len(self._ranks) if geometry_of(value) else 0)
        atom = Atom(value, rank, span, is_fixed)
        if choices:
            self.choices[atom] = choices
        return Reading(Polynomial.of(atom), span)

    def _choices_of(self, value: SSAValue) -> list[SSAValue]:
        if (computation := computation_of(value)) and computation.operator is Operator.SELECT:
            return list(computation.operands[1:])
        if not isinstance(value, BlockArgument) or is_pointer(value.type):
            return []
        edges = self.flow.edges_into[value.block]
        if len(edges) > _MOST_CHOICES or any(map(self.flow.goes_back, edges)):
            return []
        return [edge.arguments[value.index] for edge in edges]

    def _computed(self, value: SSAValue) -> Reading | None:
        if (number := signed_constant_of(value)) is not None:
            return _constant(number)
        is_fixed = not is_pointer(value.type) and self._is_fixed(value)
        if isinstance(value, BlockArgument):
            induction = None if is_fixed else self.induction_of(value)
            return induction and self._counter(induction)
        if is_pointer(value.type):
            return self._address(value)
        computation = operation_of(value)
        if computation is None:
            return None
        # A test should use what the program has computed already, but must still see that `n + 1` exceeds `n`.
        if is_fixed and all(constant_of(operand) is None for operand in computation.operands):
            return None
        return self._arithmetic(computation, value)

    def _arithmetic(self, computation: Computation, value: SSAValue) -> Reading | None:
        operator, width = computation.operator, bits_in(value)
        if operator in (Operator.UCAST, Operator.SCAST):
            (source,) = computation.operands
            limits = Span.of_type(bits_in(source), signed=operator is Operator.SCAST)
            reading = self.of(source)
            return reading if not _extends(computation, value) or reading.span.is_within(limits) else None
        if operator not in (Operator.ADD, Operator.SUB, Operator.MUL, Operator.SHL, Operator.XOR):
            return None
        lhs, rhs = computation.operands
        if operator is Operator.XOR:
            is_complement = width > 1 and signed_constant_of(rhs) == -1
            return _sum(_constant(-1), _product(self.of(lhs), _constant(-1))) if is_complement else None
        if operator is Operator.SHL:
            if (shift := constant_of(rhs)) is None or shift >= width:
                return None
            operands = self.of(lhs), _constant(1 << shift)
        else:
            operands = self.of(lhs), self.of(rhs)
        if operator in (Operator.MUL, Operator.SHL):
            reading = _product(*operands)
        elif operator is Operator.SUB:
            reading = _sum(operands[0], _product(operands[1], _constant(-1)))
        else:
            reading = _sum(*operands)
        for limits in self._promised_limits(computation, value):
            if all(operand.span.is_within(limits) for operand in operands):
                reading = Reading(reading.polynomial, reading.span.meet(limits))
        return reading

    def _promised_limits(self, computation: Computation | None, value: SSAValue) -> list[Span]:
        """Those that a result stays within, if its operands do."""
        if computation is None or block_of(value) in self._distrusted:
            return []
        promises = ((computation.no_signed_wrap, True), (computation.no_unsigned_wrap, False))
        return [
            Span.of_type(bits_in(value), signed=signed) for is_promised, signed in promises if is_promised
        ]

    def _counter(self, induction: Induction) -> Reading | None:
        variable, loop = induction.variable, self.loop_headed_by(induction.variable.block)
        assert loop is not None
        if induction.step is None:
            step = _constant(induction.stride or 0)
        elif bits_in(induction.step[0]) == bits_in(variable):
            step = _product(self.of(induction.step[0]), _constant(induction.step[1]))
        else:
            return None
        start, span = self.of(induction.start), _ANY_NUMBER
        update = computation_of(induction.next)
        if update and update.operator is Operator.ADD:
            for limits in self._promised_limits(update, induction.next):
                if start.span.is_within(limits) and step.span.is_within(limits):
                    span = span.meet(limits)
        return Reading(start.polynomial + step.polynomial * Polynomial.of(self.trip_of(loop)), span)

    def _address(self, value: SSAValue) -> Reading | None:
        assert isinstance(value, OpResult)
        moved = displacement_of(value.op, self.flow.scope)
        if moved is None or not moved.is_known or moved.base.type != value.type:
            return None
        if any(width_of(index.type) != _ADDRESS_BITS for index, _ in moved.terms):
            return None
        address = self.of(moved.base).polynomial + moved.constant
        for index, scale in moved.terms:
            address += self.of(index).polynomial * scale
        return Reading(address, _ANY_NUMBER)


def _is_read_as_signed(value: SSAValue) -> bool:
    """For an atom that varies. A `usize` has no sign, and a shorter number may well have one."""
    if computation := operation_of(value):
        return computation.operator in SIGNED_OPERATORS
    return 1 < bits_in(value) < _ADDRESS_BITS


def _extends(computation: Computation, value: SSAValue) -> bool:
    is_cast = computation.operator in (Operator.UCAST, Operator.SCAST)
    return is_cast and bits_in(computation.operands[0]) < bits_in(value)


def _is_unwieldy(polynomial: Polynomial) -> bool:
    return len(polynomial.terms) > _MOST_TERMS or polynomial.degree > _HIGHEST_DEGREE


def _constant(number: int) -> Reading:
    return Reading(Polynomial.of(number), Span(number, number))


def _sum(lhs: Reading, rhs: Reading) -> Reading:
    return Reading(lhs.polynomial + rhs.polynomial, lhs.span.plus(rhs.span))


def _product(lhs: Reading, rhs: Reading) -> Reading:
    return Reading(lhs.polynomial * rhs.polynomial, lhs.span.times(rhs.span))
