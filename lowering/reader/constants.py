"""Constants, which are operands in LLVM and ops in the dialect. Each is made once for a function or a global."""

from __future__ import annotations

import struct
from collections.abc import Mapping, Sequence
from typing import cast

from xdsl.dialects.builtin import (
    BytesAttr,
    DenseIntOrFPElementsAttr,
    FloatAttr,
    FloatData,
    IntegerAttr,
    IntegerType,
    SymbolRefAttr,
    TensorType,
    VectorType,
    i32,
)
from xdsl.ir import Attribute, Operation, SSAValue

from ...dialects.llvm import aggregates, constants
from ...dialects.llvm.attributes import array_attr, integer_attr, integer_of
from ...dialects.llvm.builder import BINARY_OPS, CAST_OPS, flag_properties
from ...dialects.llvm.floats import bits_of, float_attr
from ...dialects.llvm.memory import DYNAMIC_INDEX, GEP_FLAGS, GEPOp
from ...dialects.llvm.symbols import AddressOfOp
from ...dialects.llvm.syntax import UNIT
from ...dialects.llvm.types import ArrayType, bit_width, is_float, is_integer, is_pointer, vector_parts
from .tokens import Line, Unreadable, symbol_of, unquote
from .types import Types

_FILLERS: dict[str, type[Operation]] = {
    "undef": constants.UndefOp,
    "poison": constants.PoisonOp,
    "null": constants.ZeroOp,
    "zeroinitializer": constants.ZeroOp,
}
_CLOSING = {"[": "]", "{": "}", "<": ">"}
_TRUTHS = {"false": 0, "true": 1}
_FOLDED = {constants.FOLDED: UNIT}


def number(token: str, type_: Attribute) -> Attribute | None:
    """The literal that a token spells, if it is one."""
    if token in _TRUTHS:
        return IntegerAttr(_TRUTHS[token], cast(IntegerType, type_))
    if token[0] not in "-0123456789":
        return None
    if is_integer(type_):
        return integer_attr(int(token), bit_width(type_))
    if not is_float(type_):
        raise Unreadable(f"expected a constant of type {type_}, got {token}")
    if token.startswith(("0xH", "0xR")):
        return float_attr(int(token[3:], 16), type_)
    # LLVM writes a float as the double of the same value, or the same NaN.
    value = struct.unpack(">d", int(token, 16).to_bytes(8))[0] if token.startswith("0x") else float(token)
    return FloatAttr.new((FloatData(value), type_))


def gep_properties(
    flags: Sequence[str], element: Attribute, operands: Sequence[SSAValue]
) -> dict[str, Attribute]:
    """Constant indices stay operands, which keep their widths."""
    indices = operands[1:]
    properties = {"elem_type": element, "rawConstantIndices": array_attr((DYNAMIC_INDEX,) * len(indices))}
    if flags:
        properties["noWrapFlags"] = integer_attr(sum(GEP_FLAGS[flag] for flag in flags), 32)
    return properties


class Constants:
    def __init__(self, types: Types) -> None:
        self.ops: list[Operation] = []
        """Each after its operands, and in no block yet."""
        self._types = types
        self._known: dict[object, SSAValue] = {}

    def read(self, line: Line, type_: Attribute) -> SSAValue:
        start = line.at
        if (value := self._known.get((line.take(), id(type_)))) is not None:
            return value
        made = len(self.ops)
        value = self._new(line.tokens[start], line, type_)
        if line.at == start + 1:
            self._known[line.tokens[start], id(type_)] = value
            return value
        earlier = self._known.setdefault((*line.tokens[start : line.at], id(type_)), value)
        if earlier is not value:
            # Its parts were known too, so all that is new belongs to the second copy alone.
            for op in self.ops[made:]:
                op.drop_all_references()
            del self.ops[made:]
        return earlier

    def integer(self, value: int, type_: Attribute) -> SSAValue:
        return self.read(Line(str(value)), type_)

    def _typed(self, line: Line) -> SSAValue:
        return self.read(line, self._types.read(line))

    def _make(
        self,
        kind: type[Operation],
        type_: Attribute,
        properties: Mapping[str, Attribute],
        operands: Sequence[SSAValue] = (),
    ) -> SSAValue:
        attributes = _FOLDED if operands else {}
        op = kind.create(
            operands=operands, result_types=(type_,), properties=properties, attributes=attributes
        )
        self.ops.append(op)
        return op.results[0]

    def _new(self, token: str, line: Line, type_: Attribute) -> SSAValue:
        if token in _FILLERS:
            return self._make(_FILLERS[token], type_, {})
        if (literal := number(token, type_)) is not None:
            return self._make(constants.ConstantOp, type_, {"value": literal})
        if token[0] == "@":
            return self._make(AddressOfOp, type_, {"global_name": SymbolRefAttr(symbol_of(token))})
        if token.startswith('c"'):
            return self._dense(unquote(token), type_)
        if token == "splat" and (parts := vector_parts(type_)):
            line.expect("(")
            return self._aggregate(line.list_until(")", lambda: self._typed(line)) * parts[0], type_)
        if token not in _CLOSING:
            return self._expression(token, line, type_)
        packed = token == "<" and vector_parts(type_) is None and line.accept("{")
        members = line.list_until("}" if packed else _CLOSING[token], lambda: self._typed(line))
        if packed:
            line.expect(">")
        return self._aggregate(members, type_)

    def _dense(self, data: bytes, type_: Attribute) -> SSAValue:
        shape = TensorType(type_.element, [type_.length]) if isinstance(type_, ArrayType) else type_
        value = DenseIntOrFPElementsAttr(cast(VectorType[IntegerType], shape), BytesAttr(data))
        return self._make(constants.ConstantOp, type_, {"value": value})

    def _aggregate(self, members: Sequence[SSAValue], type_: Attribute) -> SSAValue:
        is_vector = vector_parts(type_) is not None
        if is_vector or isinstance(type_, ArrayType):
            pieces = [piece for member in members if (piece := _bytes_of(member))]
            if members and len(pieces) == len(members):
                return self._dense(b"".join(pieces), type_)
        whole = self.read(Line("poison"), type_)
        for index, member in enumerate(members):
            if is_vector:
                whole = self._make(
                    aggregates.InsertElementOp, type_, {}, (whole, member, self.integer(index, i32))
                )
            else:
                position = {"position": array_attr((index,), 64)}
                whole = self._make(aggregates.InsertValueOp, type_, position, (whole, member))
        return whole

    def _expression(self, opcode: str, line: Line, type_: Attribute) -> SSAValue:
        if opcode not in CAST_OPS and opcode not in ("getelementptr", "add", "sub", "xor"):
            raise Unreadable(f"the constant '{opcode}' is not known")
        flags = line.any_of((*GEP_FLAGS, "nsw"))
        line.expect("(")
        if opcode in CAST_OPS:
            source = self._typed(line)
            line.expect("to")
            self._types.read(line)
            line.expect(")")
            return self._make(CAST_OPS[opcode], type_, {}, (source,))
        if opcode != "getelementptr":
            operands = line.list_until(")", lambda: self._typed(line))
            return self._make(BINARY_OPS[opcode], type_, flag_properties(flags), operands)
        element = self._types.read(line)
        line.expect(",")
        operands = line.list_until(")", lambda: self._typed(line))
        if not is_pointer(type_):
            raise Unreadable("a constant 'getelementptr' of vectors is not known")
        return self._make(GEPOp, type_, gep_properties(flags, element, operands), operands)


def _bytes_of(value: SSAValue) -> bytes | None:
    """Of a number that a dense attribute can hold."""
    op, width = value.owner, bit_width(value.type)
    if not isinstance(op, constants.ConstantOp) or width not in (8, 16, 32, 64):
        return None
    if is_integer(value.type):
        return (integer_of(op.value) % (1 << width)).to_bytes(width // 8, "little")
    if is_float(value.type):
        return bits_of(cast(FloatAttr, op.value)).to_bytes(width // 8, "little")
    return None
