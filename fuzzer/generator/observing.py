"""Actions that dump values into the hash."""

from __future__ import annotations

from ..language.syntax import Assign, Dump, Instruction, Place, operands_of
from ..language.types import BOOL, Enum, Float, Pointer, Scalar, Type
from ..model.rejection import require
from .assignments import discriminant_of
from .builder import Builder
from .places import choose_source, descend, peek


def _is_leaf(type_: Type) -> bool:
    return isinstance(type_, Scalar | Enum | Pointer)


def _observes(one: Instruction) -> bool:
    return isinstance(one, Dump) or (isinstance(one, Assign) and one.operator == "Discriminant")


def dump_part(builder: Builder, place: Place) -> None:
    """Some scalar that `place` holds or points to."""
    leaf = descend(builder, place, _is_leaf)
    if isinstance(leaf.type, Pointer):
        pointer = leaf if leaf.is_local else builder.assign(builder.new_local(leaf.type), "use", leaf)
        return dump_part(builder, Place(pointer.local, deref=True))
    just_read = [operand for one in builder.body[-3:] for operand in operands_of(one) if _observes(one)]
    require(leaf not in just_read, "a repeated dump")
    if isinstance(leaf.type, Enum):
        leaf = discriminant_of(builder, leaf)
    elif isinstance(leaf.type, Float) and (value := peek(builder, leaf)) != value:
        # The bits of a NaN differ between devices.
        leaf = builder.assign(builder.new_local(BOOL), builder.pick(["!=", "!=", "==", "<="]), leaf, leaf)
    builder.emit(Dump(leaf))


def dump_something(builder: Builder) -> None:
    dump_part(builder, choose_source(builder, _is_leaf))


def dump_whole(builder: Builder, place: Place) -> None:
    """As much of it as a few dumps show."""
    for _ in range(1 if isinstance(place.type, Scalar | Pointer) else 3):
        builder.attempt(lambda builder: dump_part(builder, place))


def dump_unread(builder: Builder, most: int) -> None:
    """Pointers come last: most have been used in other ways."""
    unread = builder.chance.sample(builder.unread, len(builder.unread))
    for place in sorted(unread, key=lambda place: isinstance(place.type, Pointer))[:most]:
        dump_whole(builder, place)
