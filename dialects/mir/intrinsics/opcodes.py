"""The opcodes of PTX that intrinsics take as constants, split into their parts."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

INTEGER_OPCODES = (
    *(f"prmt.b32{mode}" for mode in ("", ".f4e", ".b4e", ".rc8", ".ecl", ".ecr", ".rc16")),
    *(f"{name}.{type_}.{type_}" for name in ("dp4a", "dp2a.lo") for type_ in ("u32", "s32")),
)
"""Each takes three words."""

_FLOAT_WIDTHS = {"f64": 64, "f32": 32, "tf32": 32, "f16": 16, "bf16": 16, "e4m3": 8, "e5m2": 8}
_ARITY = {
    **dict.fromkeys(["abs", "neg", "rcp", "sqrt", "rsqrt", "sin", "cos", "ex2", "lg2", "tanh", "cvt"], 1),
    **dict.fromkeys(["add", "sub", "mul", "div", "min", "max"], 2),
    "fma": 3,
}
_ROUNDINGS = ("rn", "rna", "rz", "rm", "rp")
_MODIFIERS = {*_ROUNDINGS, "approx", "ftz", "sat", "satfinite", "relu", "NaN", "xorsign", "abs"}


class FloatOperand(NamedTuple):
    """One number, or a pair."""

    name: str
    length: int

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(text.removesuffix("x2"), 2 if text.endswith("x2") else 1)

    @property
    def width(self) -> int:
        return _FLOAT_WIDTHS[self.name]

    @property
    def register(self) -> str:
        return self.name if self.name in ("f32", "f64") else f"b{self.width * self.length}"


class FloatOpcode(NamedTuple):
    """Such as `fma.rn.relu.f16x2`."""

    operation: str
    modifiers: frozenset[str]
    result: FloatOperand
    source: FloatOperand

    @classmethod
    def parse(cls, opcode: str) -> Self | None:
        operation, *rest = opcode.split(".")
        types = [FloatOperand.parse(part) for part in rest if part not in _MODIFIERS]
        known = operation in _ARITY and all(type_.name in _FLOAT_WIDTHS for type_ in types)
        if not known or len(types) != (2 if operation == "cvt" else 1) or types[0].length < types[-1].length:
            return None
        return cls(operation, frozenset(_MODIFIERS.intersection(rest)), types[0], types[-1])

    @property
    def arity(self) -> int:
        return _ARITY[self.operation] * self.result.length // self.source.length


_FACTOR = "f64|tf32|f16|bf16|e4m3|e5m2|[su]8|[su]4|b1"
_PRODUCT = re.compile(
    rf"m(8|16)n8k(4|8|16|32|64|128|256)\.row\.col(\.satfinite)?\.(f64|f32|f16|s32)\.({_FACTOR})\.({_FACTOR})\.\4"
    r"(?:\.(and|xor)\.popc)?"
)


@dataclass(frozen=True)
class ProductOpcode:
    """What follows `mma.sync.aligned`, such as `m16n8k16.row.col.f32.f16.f16.f32`."""

    rows: int
    depth: int
    saturates: bool
    accumulator: str
    a: str
    b: str
    bit_operation: str | None

    @classmethod
    def parse(cls, opcode: str) -> Self | None:
        if not (found := _PRODUCT.fullmatch(opcode)):
            return None
        product = cls(int(found[1]), int(found[2]), bool(found[3]), found[4], found[5], found[6], found[7])
        return product if product.b_registers else None

    @property
    def element_bits(self) -> int:
        return _FLOAT_WIDTHS.get(self.a) or int(self.a[1:])

    @property
    def per_register(self) -> int:
        return max(32 // self.element_bits, 1)

    @property
    def b_registers(self) -> int:
        return self.depth // (4 * self.per_register)

    @property
    def a_registers(self) -> int:
        return self.b_registers * self.rows // 8

    @property
    def c_registers(self) -> int:
        return self.rows // (8 if self.accumulator == "f16" else 4)
