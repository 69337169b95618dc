"""Actions that make and use pointers. They crowd onto memory that is already borrowed, where the rules bite."""

from __future__ import annotations

from ..language.syntax import BORROWS, Constant, Dump, Place
from ..language.types import ISIZE, POINTER_KINDS, USIZE, Array, Pointer, Type
from .builder import Builder
from .places import anything, choose_destination, choose_index, choose_place, peek
from .values import copy_or_move, is_scalar, produce


def is_pointer(type_: Type) -> bool:
    return isinstance(type_, Pointer)


def _is_data(type_: Type) -> bool:
    return not is_pointer(type_)


def _is_raw(type_: Type) -> bool:
    return isinstance(type_, Pointer) and not type_.is_reference


def point_to(builder: Builder, target: Place) -> Place:
    pointer = Pointer(builder.pick(POINTER_KINDS, [3, 4, 0.7, 3]), target.type)
    return builder.assign(choose_destination(builder, pointer), BORROWS[pointer.kind], target)


def borrow(builder: Builder) -> None:
    wanted = anything if builder.maybe(0.15) else _is_data
    point_to(builder, choose_place(builder, wanted, aliased=8))


def copy_pointer(builder: Builder) -> None:
    def wanted(type_: Type) -> bool:
        return isinstance(type_, Pointer) and (type_.is_reference or any_kind)

    any_kind = builder.maybe(0.3)
    source = choose_place(builder, wanted)
    builder.assign(choose_destination(builder, source.type), "use", copy_or_move(builder, source))


def overwrite_pointer(builder: Builder) -> None:
    """What was derived from the old value keeps its permissions, and gains none."""
    produce(builder, choose_place(builder, is_pointer))


def cast_pointer(builder: Builder) -> None:
    source = choose_place(builder, _is_raw)
    assert isinstance(source.type, Pointer)
    pointer = Pointer("*const" if source.type.mutable else "*mut", source.type.pointee)
    builder.assign(builder.new_local(pointer), "CastPtrToPtr", source)


def step_through_array(builder: Builder) -> None:
    array = choose_place(builder, lambda type_: isinstance(type_, Array) and len(type_.parts) > 1)
    length = len(array.type.parts)
    first = array.then(index := choose_index(builder, length))
    start = peek(builder, Place(index))
    count = Place(choose_index(builder, length - start))
    if start or builder.maybe(0.3):
        count = Constant(ISIZE if start else USIZE, builder.chance.randrange(length) - start)
    pointer = builder.assign(builder.new_local(Pointer("*mut", first.type)), "&raw mut", first)
    builder.assign(pointer, "Offset", pointer, count)


def write_aliased(builder: Builder) -> None:
    """Through a pointer, or behind its back."""
    place = choose_place(builder, _is_data, aliased=30, direct=0.3)
    root = place.local.type
    if place.deref and isinstance(root, Pointer) and not root.mutable:
        # As unsafe code would, since Rust has no assignment through `&` or `*const`.
        pointer = Pointer(builder.pick(["*mut", "*mut", "&mut"]), place.type)
        place = Place(
            builder.assign(builder.new_local(pointer), BORROWS[pointer.kind], place).local, deref=True
        )
    produce(builder, place)


def read_through(builder: Builder) -> None:
    source = choose_place(builder, anything, direct=0)
    if is_scalar(source.type) and builder.maybe(0.5):
        builder.emit(Dump(source))
    else:
        builder.assign(builder.new_local(source.type), "use", source)
