"""`mma.sync`: how its matrices lie across a warp, and one lane's part of the product."""

from __future__ import annotations

from collections.abc import Sequence

from ....dialects.mir.intrinsics.opcodes import ProductOpcode
from .floats import Packing
from .formats import FORMATS
from .numbers import Fetch, Number, Numbers, clamped, signed
from .packed_integers import element


class Product(ProductOpcode):
    def compute(self, n: Numbers, lane: Number, fetch: Fetch, c: Sequence[Number]) -> list[Number]:
        """The lane's result. A lane's registers are numbered through A and on into B.

        Four neighbouring lanes share a row of A, or a column of B. A lane computes two neighbouring columns
        of its own row, and of the row eight below.
        """
        halves = self.rows // 8

        def gather(type_: str, first_lane: Number, registers: range) -> list[Number]:
            words = (fetch(first_lane + step, register) for register in registers for step in range(4))
            return [value for word in words for value in self._elements(n, type_, word)]

        rows = [gather(self.a, lane & 28, range(half, self.a_registers, halves)) for half in range(halves)]
        b_registers = range(self.a_registers, self.a_registers + self.b_registers)
        columns = [gather(self.b, (lane & 3) * 8 + 4 * side, b_registers) for side in range(2)]
        return self._accumulate(n, c, [self._dot(n, row, column) for row in rows for column in columns])

    def _elements(self, n: Numbers, type_: str, word: Number) -> list[Number]:
        if type_ in FORMATS:
            return Packing(type_, self.per_register).unpack(n, word)
        if type_ == "b1":
            return [word]
        return [element(word, i, self.element_bits, type_[0] == "s") for i in range(self.per_register)]

    def _dot(self, n: Numbers, row: Sequence[Number], column: Sequence[Number]) -> Number:
        pairs = zip(row, column, strict=True)
        if self.bit_operation:
            return sum(n.apply("ctpop", a & b if self.bit_operation == "and" else a ^ b) for a, b in pairs)
        return sum(a * b for a, b in pairs)

    def _accumulate(self, n: Numbers, c: Sequence[Number], dots: Sequence[Number]) -> list[Number]:
        if self.accumulator == "s32":
            totals = [signed(word, 32) + dot for word, dot in zip(c, dots, strict=True)]
            limit = 1 << 31
            return [(clamped(n, t, -limit, limit - 1) if self.saturates else t) & 0xFFFF_FFFF for t in totals]
        packing = Packing(self.accumulator, len(dots) // len(c))
        olds = (value for word in c for value in packing.unpack(n, word))
        totals = [packing.format.round(n, old + dot) for old, dot in zip(olds, dots, strict=True)]
        return [
            packing.pack(n, totals[i : i + packing.length]) for i in range(0, len(totals), packing.length)
        ]
