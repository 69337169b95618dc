"""The low bits of each integer and address in a function: which power of two divides it, or what that leaves.

Only powers of two are tracked, since divisibility by any other number is lost when arithmetic wraps.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.ir import Attribute, BlockArgument, Operation, OpResult, SSAValue

from .conditions import Feeds, Point
from .interfaces.memory import POINTER_SIZE, Displacement, displacement_of, is_pointer, slot_alignment
from .interfaces.questions import Computation, Operator, Predicate, computation_of, constant_of, width_of
from .interfaces.symbols import parameter_of, static_of, symbol_addressed_by
from .values import ValueAnalysis


class LowBits(NamedTuple):
    """The numbers that leave `remainder` when divided by 2 to the power `known`."""

    known: int
    remainder: int = 0

    @staticmethod
    def of(number: int, known: int) -> LowBits:
        return LowBits(known, number % (1 << known))

    @staticmethod
    def multiple_of(divisor: int) -> LowBits:
        return LowBits(_trailing_zeros(divisor, 0))

    @property
    def zeros(self) -> int:
        """How many of the lowest bits are known to be zero."""
        return _trailing_zeros(self.remainder, self.known)

    @property
    def divisor(self) -> int:
        """The largest power of two that is known to divide them all. Of an address, its alignment."""
        return 1 << self.zeros

    def lowest(self, count: int) -> LowBits:
        return LowBits.of(self.remainder, min(self.known, count))

    def join(self, other: LowBits) -> LowBits:
        return self.lowest(min(other.known, _trailing_zeros(self.remainder ^ other.remainder, other.known)))

    def meet(self, other: LowBits) -> LowBits | None:
        fewer, more = sorted((self, other))
        return more if more.lowest(fewer.known) == fewer else None

    def plus(self, other: LowBits) -> LowBits:
        return LowBits.of(self.remainder + other.remainder, min(self.known, other.known))

    def negated(self) -> LowBits:
        return LowBits.of(-self.remainder, self.known)

    def times(self, other: LowBits) -> LowBits:
        known = min(self.known + other.zeros, other.known + self.zeros)
        return LowBits.of(self.remainder * other.remainder, known)

    def __str__(self) -> str:
        if not self.known:
            return "any"
        return f"{1 << self.known}n + {self.remainder}" if self.remainder else f"{1 << self.known}n"


_ANY = LowBits(0)
_ADDRESS_BITS = 8 * POINTER_SIZE


def _trailing_zeros(number: int, of_zero: int) -> int:
    return (number & -number).bit_length() - 1 if number else of_zero


def _power_of_two(number: int | None) -> int | None:
    """Its exponent."""
    return number.bit_length() - 1 if number and not number & (number - 1) else None


class Divisibility(ValueAnalysis[LowBits]):
    def is_multiple(self, value: SSAValue, divisor: int, at: Point | None = None) -> bool:
        """Never true unless `divisor` is a power of two."""
        bits = constant_of(value)
        fact = self.of(value, at) if bits is None else self._constant(bits, width_of(value.type) or 0)
        return fact is not None and fact.divisor % divisor == 0

    def _width(self, type_: Attribute) -> int | None:
        return width_of(type_) or (_ADDRESS_BITS if is_pointer(type_) else None)

    def _constant(self, bits: int, width: int) -> LowBits:
        return LowBits.of(bits, width)

    def _of_parameter(self, parameter: BlockArgument, width: int) -> LowBits:
        return LowBits.multiple_of(parameter_of(self.flow.function, parameter.index, self.flow.scope).align)

    def _of_result(self, result: OpResult, width: int) -> LowBits | None:
        op, computation = result.op, computation_of(result)
        if computation is None:
            return self._of_address(op) if is_pointer(result.type) else _ANY
        operands: list[LowBits] = []
        for operand in computation.operands:
            if (fact := self.of(operand, op)) is None:
                return None
            operands.append(fact)
        return _apply(computation, operands, width).lowest(width)

    def _of_address(self, op: Operation) -> LowBits | None:
        scope = self.flow.scope
        if displacement := displacement_of(op, scope):
            return self._displaced(displacement, op) if displacement.is_known else _ANY
        if (name := symbol_addressed_by(op)) is not None:
            static = static_of(scope.symbols[name])
            return LowBits.multiple_of(static.align if static else 1)
        return LowBits.multiple_of(slot_alignment(op, scope) or 1)

    def _displaced(self, displacement: Displacement, op: Operation) -> LowBits | None:
        if (address := self.of(displacement.base, op)) is None:
            return None
        for index, scale in displacement.terms:
            if (count := self.of(index, op)) is None:
                return None
            address = address.plus(count.times(LowBits.of(scale, _ADDRESS_BITS)))
        return address.plus(LowBits.of(displacement.constant, _ADDRESS_BITS))

    def _compared(self, fact: LowBits, predicate: Predicate, other: LowBits) -> LowBits | None:
        return fact if predicate.less or predicate.greater else fact.meet(other)

    def _feeding(self, fact: LowBits, feeds: Feeds, result: LowBits) -> LowBits | None:
        width = self._width(feeds.value.type) or 0
        constant = LowBits.of(feeds.constant, width)
        match feeds.operator:
            case Operator.ADD:
                return fact.meet(result.plus(constant.negated()))
            case Operator.SUB:
                return fact.meet(result.plus(constant))
            case Operator.AND:
                return fact.meet(result.lowest(_trailing_zeros(~feeds.constant, 0)))
            case Operator.UREM | Operator.SREM:
                return fact.meet(result.lowest(constant.zeros))
            case _:
                return fact.meet(result.lowest(width))


def _apply(computation: Computation, operands: Sequence[LowBits], width: int) -> LowBits:
    if computation.operator is Operator.CONSTANT:
        return LowBits.of(computation.bits, width)
    a, b = operands[0], operands[-1]
    constant = constant_of(computation.operands[-1])
    match computation.operator:
        case Operator.ADD:
            return a.plus(b)
        case Operator.SUB:
            return a.plus(b.negated())
        case Operator.MUL:
            return a.times(b)
        case Operator.NEG:
            return a.negated()
        case Operator.NOT:
            return LowBits.of(~a.remainder, a.known)
        case Operator.AND:
            return _both_set(a, b)
        case Operator.OR:
            neither = _both_set(LowBits.of(~a.remainder, a.known), LowBits.of(~b.remainder, b.known))
            return LowBits.of(~neither.remainder, neither.known)
        case Operator.XOR:
            return LowBits.of(a.remainder ^ b.remainder, min(a.known, b.known))
        case Operator.SHL:
            return LowBits(a.zeros) if constant is None else a.times(LowBits.of(1 << constant % width, width))
        case Operator.LSHR | Operator.ASHR if constant is not None:
            return _shifted_down(a, constant % width)
        case Operator.UDIV if (exponent := _power_of_two(constant)) is not None:
            return _shifted_down(a, exponent)
        case Operator.UREM if (exponent := _power_of_two(constant)) is not None and exponent <= a.known:
            return LowBits.of(a.remainder % (1 << exponent), width)
        case Operator.UREM | Operator.SREM:
            # It differs from the dividend by a multiple of the divisor.
            return a.lowest(b.zeros)
        case Operator.UCAST | Operator.SCAST:
            return a
        case Operator.UMIN | Operator.UMAX | Operator.SMIN | Operator.SMAX | Operator.SELECT:
            return operands[-2].join(b)
        case _:
            return _ANY


def _shifted_down(fact: LowBits, amount: int) -> LowBits:
    return LowBits.of(fact.remainder >> amount, max(fact.known - amount, 0))


def _both_set(a: LowBits, b: LowBits) -> LowBits:
    """Past the bits that both know, the zeros of one still decide."""
    fewer, more = sorted((a, b))
    further_zeros = _trailing_zeros(more.remainder >> fewer.known, more.known - fewer.known)
    return LowBits(fewer.known + further_zeros, a.remainder & b.remainder)
