"""Gives each field of a struct, tuple or short array its own stack slot."""

from __future__ import annotations

from xdsl.ir import Operation, SSAValue

from ...dialects import mir
from .editing import builder_before, constant_of, erase, replace
from .slots import SlotUses, uses_of

MAX_ELEMENTS = 32
MAX_COPIED_BYTES = 256
"""A larger value that is only ever copied whole stays in memory."""


def split_slots(function: mir.FuncOp, layouts: mir.Layouts) -> bool:
    pending = [op for op in function.body.blocks[0].ops if isinstance(op, mir.AllocaOp)]
    changed = False
    while pending:
        uses = uses_of(pending.pop(), layouts)
        if uses and (fields := _fields_to_split(uses, layouts)):
            pending += _split(uses, fields, layouts)
            changed = True
    return changed


def _fields_to_split(uses: SlotUses, layouts: mir.Layouts) -> list[mir.Field]:
    type_ = uses.slot.slot_type
    layout = layouts.of(type_)
    paths = [path for path in uses.pointers.values() if path]
    moved_in_memory = any(isinstance(access.op, mir.CopyOp | mir.FillOp) for access in uses.accesses)
    if not paths and not (moved_in_memory and 0 < layout.size <= MAX_COPIED_BYTES):
        return []
    if layout.is_enum or layout.is_union or any(path[0].position is None for path in paths):
        return []
    if isinstance(type_, mir.ArrayType):
        return [layouts.field(type_, i) for i in range(type_.length)] if type_.length <= MAX_ELEMENTS else []
    return list(layout.fields)


def _split(uses: SlotUses, fields: list[mir.Field], layouts: mir.Layouts) -> list[mir.AllocaOp]:
    builder = builder_before(uses.slot, layouts)
    parts = [builder.create(mir.AllocaOp, (), (mir.PtrType(field.type, True),)) for field in fields]
    for op in dict.fromkeys(access.op for access in uses.accesses if not access.path):
        _access_by_field(op, fields, layouts)
    for op, path, _ in uses.accesses:
        # A field's own slot is only as aligned as its type.
        if path and op.alignment(layouts) > layouts.of(mir.pointee_of(op.operands[-1])).align:
            del op.properties["align"]
    for marker in uses.markers:
        builder = builder_before(marker, layouts)
        for part in parts:
            builder.create(type(marker), (part.result,))
        erase(marker)
    whole = [pointer for pointer, path in uses.pointers.items() if not path]
    for op in [use.operation for pointer in whole for use in pointer.uses]:
        if isinstance(op, mir.FieldOp | mir.IndexOp):
            part = parts[op.index.data if isinstance(op, mir.FieldOp) else constant_of(op.index) or 0]
            replace(op, [builder_before(op, layouts).cast(mir.PtrCastOp, part.result, op.result.type)])
    for pointer in whole:
        assert isinstance(pointer.owner, Operation)
        erase(pointer.owner)
    return parts


def _access_by_field(op: mir.AccessOp, fields: list[mir.Field], layouts: mir.Layouts) -> None:
    builder = builder_before(op, layouts)
    loaded: list[SSAValue] = []
    for index, field in enumerate(fields):
        # The other side of a copy may be packed, or less aligned than its type.
        known = op.alignment(layouts) | field.offset
        align = known & -known if known & -known < layouts.of(field.type).align else None
        place = builder.field(op.operands[-1], index)
        match op:
            case mir.LoadOp():
                loaded.append(builder.load(place, align=align))
            case mir.StoreOp():
                builder.store(_field_of(op.value, index, field, builder), place, align=align)
            case mir.FillOp():
                builder.store(op.value, place, align=align)
            case _:
                builder.copy(builder.field(op.operands[0], index), place, align=align)
    replace(op, [builder.aggregate(result.type, loaded) for result in op.results])


def _field_of(value: SSAValue, index: int, field: mir.Field, builder: mir.OpBuilder) -> SSAValue:
    if isinstance(value.owner, mir.UndefOp):
        return builder.undef(field.type)
    if isinstance(value.owner, mir.AggregateOp):
        return value.owner.operands[index]
    return builder.extract(value, index)
