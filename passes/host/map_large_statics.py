"""Keeps large statics that are mostly zeros out of the object, since the JIT would write every byte of them.

Each becomes a declaration. Loading maps fresh pages for it, which take memory only once they are written.
"""

from __future__ import annotations

from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, ModuleOp, i8
from xdsl.ir import SSAValue

from ...dialects.llvm.aggregates import InsertValueOp
from ...dialects.llvm.attributes import LinkageAttr, integer_of, integers_of
from ...dialects.llvm.constants import ConstantOp, ZeroOp
from ...dialects.llvm.symbols import GlobalOp
from ...dialects.llvm.types import CONSTANT, ArrayType, StructType
from .conventions import MappedStatic

_LEAST_ZEROS = 1 << 20


def _fields(value: SSAValue) -> list[SSAValue]:
    """Of a packed struct that is put together from its first field to its last. Anything else is one field."""
    fields: list[SSAValue] = []
    rest = value
    count = len(value.type.fields) if isinstance(value.type, StructType) and value.type.packed else 0
    for index in reversed(range(count)):
        if not isinstance(rest.owner, InsertValueOp) or integers_of(rest.owner.position) != (index,):
            return [value]
        fields.append(rest.owner.value)
        rest = rest.owner.container
    return fields[::-1] or [value]


def _as_mapped(static: GlobalOp) -> MappedStatic | None:
    """None unless its initial value is arrays of bytes alone, and has many zeros."""
    if static.address_space == CONSTANT or not static.body.blocks or not (end := static.body.block.last_op):
        return None
    size, zeros, pieces = 0, 0, list[tuple[int, str]]()
    for field in _fields(end.operands[0]):
        if not isinstance(field.type, ArrayType) or field.type.element != i8:
            return None
        match field.owner:
            case ZeroOp():
                zeros += field.type.length
            case ConstantOp(value=DenseIntOrFPElementsAttr(data=data)) if len(data.data) == field.type.length:
                pieces.append((size, data.data.hex()))
            case _:
                return None
        size += field.type.length
    return MappedStatic(size, integer_of(static.alignment, 1), pieces) if zeros >= _LEAST_ZEROS else None


def map_large_statics(module: ModuleOp) -> dict[str, MappedStatic]:
    """What the loader must supply, by symbol."""
    mapped: dict[str, MappedStatic] = {}
    for static in module.ops:
        if isinstance(static, GlobalOp) and (found := _as_mapped(static)):
            mapped[static.symbol] = found
            static.body.erase_block(static.body.block)
            static.linkage_attr = LinkageAttr("external")
            static.properties.pop("externally_initialized", None)
    return mapped
