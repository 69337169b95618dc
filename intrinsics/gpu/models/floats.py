"""PTX's float instructions and conversions, from the bits of their operands to the bits of their result."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from ....dialects.mir.intrinsics.opcodes import FloatOpcode
from .formats import FORMATS, ROUNDINGS, Format
from .numbers import Number, Numbers

_IN_C = {"abs": "fabs", "ex2": "exp2", "lg2": "log2", "div": "divide"}


class Packing(NamedTuple):
    """One number, or a pair with its first in the low half."""

    name: str
    length: int

    @property
    def format(self) -> Format:
        return FORMATS[self.name]

    def unpack(self, n: Numbers, bits: Number) -> list[Number]:
        return [self.format.decode(n, bits >> (i * self.format.width)) for i in range(self.length)]

    def pack(self, n: Numbers, values: Sequence[Number]) -> Number:
        return sum(self.format.encode(n, value) << (i * self.format.width) for i, value in enumerate(values))


class FloatInstruction(NamedTuple):
    operation: str
    modifiers: frozenset[str]
    result: Packing
    source: Packing

    @staticmethod
    def parse(opcode: str) -> FloatInstruction | None:
        if (parts := FloatOpcode.parse(opcode)) is None:
            return None
        return FloatInstruction(
            parts.operation, parts.modifiers, Packing(*parts.result), Packing(*parts.source)
        )

    @property
    def rounding(self) -> str:
        return next((name for name in ROUNDINGS if name in self.modifiers), "rn")

    @property
    def is_modelled(self) -> bool:
        """Models work in doubles, which leaves no spare bits for rounding a double."""
        return self.result.name != "f64" or self.rounding == "rn"

    def compute(self, n: Numbers, operands: Sequence[Number]) -> Number:
        unpacked = [self.source.unpack(n, bits) for bits in operands]
        if self.result.length > self.source.length:
            unpacked = [unpacked[1] + unpacked[0]]
        return self.result.pack(n, [self._element(n, values) for values in zip(*unpacked, strict=True)])

    def _element(self, n: Numbers, values: Sequence[Number]) -> Number:
        if "ftz" in self.modifiers:
            values = [self.source.format.flush(n, value) for value in values]
        exact = self._unrounded(n, values)
        result = self.result.format.round(n, exact, self.rounding, finite="satfinite" in self.modifiers)
        if "ftz" in self.modifiers:
            result = self.result.format.flush(n, result)
        if "relu" in self.modifiers:
            result = n.select(result <= 0.0, 0.0, result)
        if "sat" in self.modifiers:
            result = n.select(result > 1.0, 1.0, n.select(result > 0.0, result, 0.0))
        return result

    def _unrounded(self, n: Numbers, values: Sequence[Number]) -> Number:
        """A double that rounds as the exact result does. For a narrow product, quotient or root, the nearest does."""
        a, b = values[0], values[-1]
        match self.operation:
            case "cvt":
                return a
            case "neg":
                return -a
            case "mul":
                return a * b
            case "rcp":
                return n.apply("divide", 1.0, a)
            case "rsqrt":
                return n.apply("divide", 1.0, n.apply("sqrt", a))
            case "min" | "max":
                return self._extreme(n, a, b)
            case "add" | "sub":
                return self._sum(n, a, b if self.operation == "add" else -b)
            case "fma" if self.result.name != "f64":
                return self._sum(n, a * values[1], b)
            case operation:
                return n.apply(_IN_C.get(operation, operation), *values)

    def _sum(self, n: Numbers, a: Number, b: Number) -> Number:
        """Rounded to odd, so that rounding again does no harm."""
        # Only when rounding down is the sum of opposites -0.
        total = -(-a - b) if self.rounding == "rm" else a + b
        if self.result.name == "f64":
            return total
        part = total - a
        error = (a - (total - part)) + (b - part)
        bits = n.bits(total)
        odd = n.select((error > 0.0) == (total > 0.0), bits | 1, (bits - 1) | 1)
        return n.real(n.select(n.apply("fabs", error) > 0.0, odd, bits))

    def _extreme(self, n: Numbers, a: Number, b: Number) -> Number:
        sign = n.apply("copysign", 1.0, a) * n.apply("copysign", 1.0, b)
        if "abs" in self.modifiers:
            a, b = n.apply("fabs", a), n.apply("fabs", b)
        is_less = (a < b) | ((a == b) & (n.bits(a) >> 63 == 1))
        chosen = n.select(is_less, a, b) if self.operation == "min" else n.select(is_less, b, a)
        if "NaN" in self.modifiers:
            chosen = n.select((a != a) | (b != b), math.nan, chosen)
        else:
            chosen = n.select(a != a, b, n.select(b != b, a, chosen))
        return chosen * sign if "xorsign" in self.modifiers else chosen
