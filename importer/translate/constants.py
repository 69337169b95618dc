"""Evaluated constants. Scalars and pairs are rebuilt from their bytes as ops; the rest become statics."""

from __future__ import annotations

from xdsl.ir import Attribute, SSAValue

from ...dialects import mir
from ..schema import AllocationId, Bytes, Type, TypeId
from .emitter import Emitter
from .places import Place
from .types import fields_of, is_empty, is_register, tags_of
from .unit import Unit


def scalar_constant(emit: Emitter, type_: Attribute, bits: int) -> SSAValue:
    if mir.is_signed(type_):
        return emit.constant(mir.wrap(bits, type_), type_)
    if isinstance(type_, mir.AdtType):
        return emit.reinterpret(emit.constant(bits, mir.UNSIGNED[8 * emit.layouts.of(type_).size]), type_)
    return emit.constant(bits, type_)


def bytes_constant(unit: Unit, emit: Emitter, type_id: TypeId, content: Bytes) -> Place:
    type_ = unit.types.table[type_id]
    if is_empty(type_) or [*map(tuple, content["uninitialized"])] == [(0, type_["size"])]:
        return Place(type_id)
    if is_register(type_) and (value := _Decoder(unit, emit, content).decode(type_id, 0)):
        return Place(type_id, None, value)
    symbol = unit.statics.constant(type_id, content)
    return Place(type_id, emit.address_of(symbol, mir.PtrType(unit.types[type_id])))


def allocation_address(unit: Unit, emit: Emitter, allocation_id: AllocationId, type_: Attribute) -> SSAValue:
    allocation = unit.program["allocations"][allocation_id]
    if "function" in allocation:
        return emit.reinterpret(emit.address_of(*unit.declare(allocation["function"])), type_)
    held = mir.PtrType(mir.U8) if isinstance(type_, mir.FnType) else type_
    return emit.reinterpret(emit.address_of(unit.statics.symbol(allocation_id), held), type_)


class _Decoder:
    def __init__(self, unit: Unit, emit: Emitter, content: Bytes) -> None:
        self._unit = unit
        self._emit = emit
        self._data = bytes.fromhex(content["data"])
        self._targets = dict(content["relocations"])

    def decode(self, type_id: TypeId, offset: int) -> SSAValue | None:
        """None if the value has parts that only memory can hold."""
        source, type_ = self._unit.types.table[type_id], self._unit.types[type_id]
        if is_empty(source):
            return self._emit.undef(type_)
        if mir.is_scalar(type_):
            return scalar_constant(self._emit, type_, self._bits(offset, source["size"]))
        if isinstance(type_, mir.PointerType | mir.FnType):
            return self._pointer(type_, offset)
        if not (is_register(source) and isinstance(type_, mir.AdtType | mir.TupleType)):
            return None
        if "fields" not in source and "variants" not in source:
            return None
        variant = self._variant(source, offset) if "variants" in source else None
        fields = [
            self.decode(field["type"], offset + field["offset"]) for field in fields_of(source, variant)
        ]
        values = [field for field in fields if field is not None]
        return self._emit.aggregate(type_, values, variant) if len(values) == len(fields) else None

    def _bits(self, offset: int, size: int) -> int:
        return int.from_bytes(self._data[offset : offset + size], "little")

    def _variant(self, enum: Type, offset: int) -> int:
        variants = {bits: index for index, bits in tags_of(enum, self._unit.types.table).items()}
        tag = enum.get("tag")
        if tag is None:
            return variants[None]
        start = offset + tag["offset"]
        bits = None if start in self._targets else self._bits(start, tag["scalar"]["size"])
        return variants[bits if bits in variants else None]

    def _pointer(self, type_: Attribute, offset: int) -> SSAValue:
        emit = self._emit
        if isinstance(type_, mir.PointerType) and (metadata := emit.layouts.metadata(type_.pointee)):
            data = self._pointer(mir.PtrType(mir.U8), offset)
            if metadata == mir.USIZE:
                extra = emit.constant(self._bits(offset + 8, 8), mir.USIZE)
            else:
                extra = self._pointer(metadata, offset + 8)
            return emit.reinterpret(
                emit.wide_ptr(data, extra, mir.PtrType(type_.pointee, type_.mutable)), type_
            )
        bits = self._bits(offset, 8)
        if offset not in self._targets:
            return emit.reinterpret(emit.constant(bits, mir.USIZE), type_)
        if not bits:
            return allocation_address(self._unit, emit, self._targets[offset], type_)
        base = allocation_address(self._unit, emit, self._targets[offset], mir.PtrType(mir.U8))
        return emit.reinterpret(emit.offset(base, emit.constant(bits, mir.USIZE), wrapping=True), type_)
