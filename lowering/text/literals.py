"""Constants, and the constant expressions that initialise globals."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import cast

from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, FloatAttr, IntegerAttr, bf16, f16, i8
from xdsl.ir import Attribute, Operation, SSAValue

from ...dialects.llvm import aggregates, arithmetic, casts, constants
from ...dialects.llvm.attributes import integers_of
from ...dialects.llvm.floats import bits_of, double_bits
from ...dialects.llvm.memory import GEPOp, constant_index
from ...dialects.llvm.symbols import AddressOfOp
from ...dialects.llvm.types import (
    ArrayType,
    StructType,
    address_space_of,
    bit_width,
    is_float,
    is_integer,
    is_pointer,
    member_type,
    vector_parts,
)
from .spelling import Spelling, Unprintable, braces, quote

_FILLERS = (constants.UndefOp, constants.PoisonOp, constants.ZeroOp)
_CONSTANT_CASTS = (casts.AddrSpaceCastOp, casts.BitcastOp, casts.PtrToIntOp, casts.IntToPtrOp, casts.TruncOp)
_CONSTANT_ARITHMETIC = (arithmetic.AddOp, arithmetic.SubOp, arithmetic.XOrOp)
_MAX_SPELLED_MEMBERS = 1 << 24


def scalar(bits: int, type_: Attribute) -> str:
    if is_float(type_):
        if type_ in (f16, bf16):
            return f"0x{'H' if type_ == f16 else 'R'}{bits:04X}"
        return f"0x{double_bits(bits, type_):016X}"
    width = bit_width(type_)
    if width == 1:
        return "true" if bits & 1 else "false"
    half = 1 << width - 1
    return str((bits + half) % (2 * half) - half)


def gep_indices(op: GEPOp, operand: Callable[[SSAValue], str]) -> str:
    """The indices, each after a comma. LLVM wants a struct's as a literal `i32`."""
    indices = op.indices
    outer = [None, *op.stepped_types()] if len(indices) > 1 else [None]
    return "".join(
        f", i32 {constant_index(index)}"
        if isinstance(index, int) or isinstance(container, StructType)
        else f", {operand(index)}"
        for index, container in zip(indices, outer, strict=False)
    )


class Literals:
    def __init__(self, spell: Spelling, address_of: Callable[[str], str]) -> None:
        self._spell = spell
        self._address_of = address_of

    def of_attribute(self, value: Attribute, type_: Attribute) -> str:
        if isinstance(value, IntegerAttr):
            return scalar(cast(IntegerAttr, value).value.data, type_)
        if isinstance(value, FloatAttr):
            return scalar(bits_of(cast(FloatAttr, value)), type_)
        if (text := constants.string_bytes(value)) is not None:
            return f"c{quote(text)}"
        return self._dense(cast(DenseIntOrFPElementsAttr, value).data.data, type_)

    def _dense(self, data: bytes, type_: Attribute) -> str:
        parts = type_.data if isinstance(type_, ArrayType) else vector_parts(type_)
        if parts is None:
            return scalar(int.from_bytes(data, "little"), type_)
        if data.count(0) == len(data):
            return "zeroinitializer"
        length, element = parts
        if element == i8 and isinstance(type_, ArrayType):
            return f"c{quote(data)}"
        step = len(data) // length
        members = [self._dense(data[start : start + step], element) for start in range(0, len(data), step)]
        return self._aggregate(type_, [element] * length, members)

    def _aggregate(self, type_: Attribute, member_types: Sequence[Attribute], members: Sequence[str]) -> str:
        typed = [f"{self._spell.type(t)} {text}" for t, text in zip(member_types, members, strict=True)]
        if isinstance(type_, StructType):
            return braces(type_, typed)
        return ("[{}]" if isinstance(type_, ArrayType) else "<{}>").format(", ".join(typed))

    def filler(self, op: Operation, type_: Attribute) -> str:
        if not isinstance(op, constants.ZeroOp):
            return (
                "poison" if isinstance(op, constants.PoisonOp) and not self._spell.flavor.typed else "undef"
            )
        if is_integer(type_) or is_float(type_):
            return scalar(0, type_)
        return "null" if is_pointer(type_) else "zeroinitializer"

    def of_value(self, value: SSAValue) -> str:
        """The result of a constant op, or of a constant expression."""
        op = value.owner
        if isinstance(op, constants.ConstantOp):
            return self.of_attribute(op.value, value.type)
        if isinstance(op, AddressOfOp):
            return self._address_of(op.symbol)
        if isinstance(op, _FILLERS):
            return self.filler(op, value.type)
        if isinstance(op, _CONSTANT_CASTS):
            opcode = op.name.removeprefix("llvm.")
            return f"{opcode} ({self._typed(op.value)} to {self._spell.type(value.type)})"
        if isinstance(op, _CONSTANT_ARITHMETIC):
            return f"{op.name.removeprefix('llvm.')} ({self._typed(op.lhs)}, {self._typed(op.rhs)})"
        if isinstance(op, aggregates.InsertElementOp):
            return self._lanes(op)
        if isinstance(op, GEPOp):
            return self._gep(op)
        if isinstance(op, aggregates.InsertValueOp):
            return self._inserted(op)
        name = op.name if isinstance(op, Operation) else "a block argument"
        raise Unprintable(f"'{name}' cannot initialise a global")

    def _typed(self, value: SSAValue) -> str:
        return f"{self._spell.type(value.type)} {self.of_value(value)}"

    def _gep(self, op: GEPOp) -> str:
        spell, space = self._spell, address_space_of(op.base.type)
        element, base = spell.type(op.elem_type), self._typed(op.base)
        indices = gep_indices(op, self._typed)
        if not spell.flavor.typed or element == "i8":
            flags = "" if spell.flavor.libnvvm else "".join(f" {flag}" for flag in op.flags)
            return f"getelementptr{flags} ({element}, {base}{indices})"
        before, after = (
            spell.pointer_to(spell.type(t), space) for t in (op.elem_type, op.stepped_types()[-1])
        )
        address = f"getelementptr ({element}, {before} bitcast ({base} to {before}){indices})"
        return f"bitcast ({after} {address} to {spell.type(op.result.type)})"

    def _lanes(self, last: aggregates.InsertElementOp) -> str:
        lanes: dict[int | None, str] = {}
        base: SSAValue = last.result
        while isinstance(op := base.owner, aggregates.InsertElementOp):
            lanes.setdefault(constant_index(op.index), self.of_value(op.value))
            base = op.vector
        if None in lanes or not isinstance(base.owner, _FILLERS):
            raise Unprintable("a constant can only insert into known lanes of undef, poison or zero")
        length, element = cast(tuple[int, Attribute], vector_parts(base.type))
        members = [lanes.get(index) or self.filler(base.owner, element) for index in range(length)]
        return self._aggregate(base.type, [element] * length, members)

    def _inserted(self, last: aggregates.InsertValueOp) -> str:
        insertions: list[tuple[tuple[int, ...], SSAValue]] = []
        base: SSAValue = last.result
        while isinstance(op := base.owner, aggregates.InsertValueOp):
            insertions.append((integers_of(op.position), op.value))
            base = op.container
        return self._assemble(base.type, base, insertions[::-1])

    def _assemble(
        self, type_: Attribute, base: SSAValue, insertions: Sequence[tuple[tuple[int, ...], SSAValue]]
    ) -> str:
        """A `type_`, which is `base` or a member of it, after these insertions in order."""
        by_member: dict[int, list[tuple[tuple[int, ...], SSAValue]]] = {}
        for position, value in insertions:
            if position:
                by_member.setdefault(position[0], []).append((position[1:], value))
            else:
                base, by_member = value, {}
        if not by_member and base.type == type_:
            return self.of_value(base)
        if not isinstance(base.owner, _FILLERS):
            raise Unprintable("an initialiser can only insert into undef, poison or zero")
        if not by_member:
            return self.filler(base.owner, type_)
        count = len(type_.fields) if isinstance(type_, StructType) else cast(ArrayType, type_).length
        if count > _MAX_SPELLED_MEMBERS:
            raise Unprintable(f"an initialiser can only insert into {_MAX_SPELLED_MEMBERS} elements")
        types = [member_type(type_, index) for index in range(count)]
        members = [self._assemble(t, base, by_member.get(index, ())) for index, t in enumerate(types)]
        return self._aggregate(type_, types, members)
