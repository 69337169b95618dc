"""Reading and writing memory, with types. `memory.access` checks the place, and the type checks the bytes."""

from __future__ import annotations

from collections.abc import Callable

from xdsl.ir import Operation, SSAValue

from ...dialects import mir
from .. import memory
from ..allocation import Pointer
from ..compounds import Enum, EnumTag
from ..fast.copies import copy_value
from ..faults import Undefined
from ..meanings import Acts, Meaning, Polls, defines
from ..permissions import READ, WRITE
from ..pointees import alignment_of
from ..program import Program
from ..threads import Thread
from ..values import Value
from .aggregates import discriminants, no_such_variant


def in_promised_spaces(op: Operation, rule: Callable[..., Value], *places: SSAValue) -> Callable[..., Value]:
    """The same rule, and it is UB if a place is not in the address space that its pointer's type names."""
    spaces = {list(op.operands).index(place): mir.pointer_type(place).space for place in places}
    promises = {index: space for index, space in spaces.items() if space is not mir.AddressSpace.GENERIC}

    def checked(thread: Thread, *operands: Pointer) -> Value:
        for index, promised in promises.items():
            found = memory.space_of(thread, operands[index])
            if found is not None and found != promised:
                raise Undefined(f"expected a pointer to {promised} memory, got one to {found} memory")
        return rule(thread, *operands)

    return checked if promises else rule


@defines(mir.LoadOp)
def load(program: Program, op: mir.LoadOp) -> Meaning:
    """A volatile load is a plain one, and so can race. But a thread may be spinning on it."""
    type_ = program.types.representation(op.result.type)
    align = op.alignment(program.types.layouts)

    def read(thread: Thread, place: Pointer) -> Value:
        allocation, start = memory.access(thread, place, type_.size, align, READ)
        return type_.decode(allocation, start)

    rule = in_promised_spaces(op, read, op.place)
    return Polls(rule) if op.flag("volatile") else Acts(rule)


@defines(mir.StoreOp)
def store(program: Program, op: mir.StoreOp) -> Meaning:
    type_ = program.types.representation(op.value.type)
    align = op.alignment(program.types.layouts)

    def write(thread: Thread, value: Value, place: Pointer) -> None:
        allocation, start = memory.access(thread, place, type_.size, align, WRITE)
        type_.store(allocation, start, value)

    return Acts(in_promised_spaces(op, write, op.place))


@defines(mir.CopyOp)
def copy(program: Program, op: mir.CopyOp) -> Meaning:
    """A load and a store. The two places are the same, or do not overlap."""
    type_ = program.types.representation(mir.pointee_of(op.place))
    align = op.alignment(program.types.layouts)
    size = type_.size

    def assign(thread: Thread, source: Pointer, place: Pointer) -> None:
        if 0 < abs(source.address - place.address) < size:
            raise Undefined(f"the source and target of an assignment of {size} bytes overlap")
        origin, start = memory.access(thread, source, size, align, READ)
        target, at = memory.access(thread, place, size, align, WRITE)
        copy_value(type_, origin, start, target, at)

    return Acts(in_promised_spaces(op, assign, op.source, op.place))


@defines(mir.FillOp)
def fill(program: Program, op: mir.FillOp) -> Meaning:
    element = program.types.representation(op.value.type)
    align = op.alignment(program.types.layouts)
    size = program.types.layouts.of(mir.pointee_of(op.place)).size

    def write_each(thread: Thread, value: Value, place: Pointer) -> None:
        allocation, start = memory.access(thread, place, size, align, WRITE)
        if size:
            one = element.spill(value).get(0, element.size)
            allocation.put(start, one.repeated(size // element.size))

    return Acts(in_promised_spaces(op, write_each, op.place))


def _enum_at(program: Program, place: SSAValue) -> Enum:
    enum = program.types.representation(mir.pointee_of(place))
    assert isinstance(enum, Enum)
    return enum


def _tag_align(program: Program, op: mir.AccessOp, tag: EnumTag | None) -> int:
    """What follows from the alignment of the whole. A tag in a packed field may have less than its type's."""
    align = op.alignment(program.types.layouts)
    return min(align, alignment_of(tag.offset)) if tag and tag.offset else align


@defines(mir.LoadDiscriminantOp)
def load_discriminant(program: Program, op: mir.LoadDiscriminantOp) -> Meaning:
    """It reads only the tag, so the fields need not be valid."""
    enum = _enum_at(program, op.place)
    tag = enum.tag
    align = _tag_align(program, op, tag)
    table = discriminants(program.types.layouts, mir.pointee_of(op.place), op.result.type)

    def read_tag(thread: Thread, place: Pointer) -> int:
        if tag is None:
            return table[enum.variant_at(memory.NOTHING, 0)]
        allocation, start = memory.access(thread, place.plus(tag.offset), tag.type.size, align, READ)
        return table[enum.variant_at(allocation, start)]

    return Acts(in_promised_spaces(op, read_tag, op.place))


@defines(mir.SetVariantOp)
def set_variant(program: Program, op: mir.SetVariantOp) -> Meaning:
    """It writes only the tag, and nothing for a variant that its fields alone select."""
    enum = _enum_at(program, op.place)
    tag = enum.tag
    align = _tag_align(program, op, tag)
    variant = enum.variants.get(op.variant.data)

    def write_tag(thread: Thread, place: Pointer) -> None:
        if variant is None:
            raise no_such_variant(enum)
        if tag is not None and variant.tag_value is not None:
            allocation, start = memory.access(thread, place.plus(tag.offset), tag.type.size, align, WRITE)
            tag.type.encode(allocation, start, variant.tag_value)

    return Acts(in_promised_spaces(op, write_tag, op.place))
