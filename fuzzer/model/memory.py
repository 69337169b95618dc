"""Allocations that hold whole values, and addresses that name a part of one. Every change can be undone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from ..language.syntax import Static, Tagged, Value, VariantField, projected
from ..language.types import Array, Enum, Pointer, Struct, Type
from .aliases import ROOT, Aliases, Journal, Span
from .rejection import Rejected, require

Step: TypeAlias = int | VariantField


class Allocation:
    def __init__(self, type_: Type, journal: Journal, static: Static | None = None) -> None:
        self.type = type_
        self.static = static
        self.aliases = Aliases(type_.units, journal)
        self.value: Value = None
        self.live = True
        self._journal = journal

    def change(self, value: Value, *, live: bool = True) -> None:
        before = self.value, self.live

        def undo() -> None:
            self.value, self.live = before

        self._journal.append(undo)
        self.value, self.live = value, live


@dataclass(frozen=True)
class Address:
    """A pointer's value. Its permissions are those of its tag, wherever it is kept."""

    allocation: Allocation
    path: tuple[Step, ...] = ()
    tag: int = ROOT

    @property
    def span(self) -> Span:
        """Variants overlap, so an access to any part of an enum counts as one to all of it."""
        type_, start = self.allocation.type, 0
        for step in self.path:
            if isinstance(step, VariantField):
                break
            start += sum(part.units for part in type_.parts[:step])
            type_ = type_.parts[step]
        return start, start + type_.units

    @property
    def owner(self) -> Type | None:
        """The type of which this is a field or an element."""
        type_ = self.allocation.type
        for step in self.path[:-1]:
            type_ = projected(type_, step)
        return type_ if self.path else None

    @property
    def is_aligned(self) -> bool:
        owner = self.owner
        return not (isinstance(owner, Struct) and "packed" in owner.representation)

    def overlaps(self, other: Address) -> bool:
        if self.allocation is not other.allocation:
            return False
        (start, end), (other_start, other_end) = self.span, other.span
        return (start, end) == (other_start, other_end) or (start < other_end and other_start < end)

    def allows(self, *, write: bool) -> bool:
        return self.allocation.live and self.allocation.aliases.allows(self.tag, self.span, write=write)

    def peek(self) -> Value:
        """What is there, with no access."""
        value = self.allocation.value
        for step in self.path:
            value = part_of(value, step)
        return value

    def read(self) -> Value:
        self._access(write=False)
        value = self.peek()
        require(is_initialised(value), "a read of uninitialised memory")
        return value

    def write(self, value: Value) -> None:
        self._access(write=True)
        allocation = self.allocation
        allocation.change(_with_part(allocation.type, allocation.value, self.path, value))

    def retagged(self, *, mutable: bool, protect: bool = False) -> Address:
        require(self.allocation.live, "a dangling reference")
        tag = self.allocation.aliases.retag(self.tag, self.span, mutable=mutable, protect=protect)
        return replace(self, tag=tag)

    def _access(self, *, write: bool) -> None:
        require(self.allocation.live, "an access to a frame that has returned")
        self.allocation.aliases.access(self.tag, self.span, write=write)


def part_of(value: Value, step: Step) -> Value:
    if value is None:
        return None
    if isinstance(step, VariantField):
        return value.fields[step.field] if value.variant == step.variant else None
    return value[step]


def is_initialised(value: Value) -> bool:
    if isinstance(value, Tagged):
        return value.complete and is_initialised(value.fields)
    parts: tuple[Value, ...] = value
    return all(map(is_initialised, parts)) if type(value) is tuple else value is not None


def _with_part(type_: Type, whole: Value, path: Sequence[Step], value: Value) -> Value:
    if not path:
        return value
    step = path[0]
    part = _with_part(projected(type_, step), part_of(whole, step), path[1:], value)
    if isinstance(step, VariantField):
        assert isinstance(type_, Enum)
        if whole is None or whole.variant != step.variant:
            whole = Tagged(step.variant, (None,) * len(type_.variants[step.variant].fields), complete=False)
        return replace(whole, fields=(*whole.fields[: step.field], part, *whole.fields[step.field + 1 :]))
    parts: tuple[Value, ...] = whole or (None,) * len(type_.parts)
    return (*parts[:step], part, *parts[step + 1 :])


def map_pointers(type_: Type, value: Value, change: Callable[[Pointer, Value], Value]) -> Value:
    """Through fields, elements and the active variant, but not through pointers."""
    if not type_.holds_pointers or value is None:
        return value
    if isinstance(type_, Pointer):
        return change(type_, value)
    if isinstance(type_, Enum):
        pairs = zip(type_.variant_of(value.variant).fields, value.fields, strict=True)
        return replace(value, fields=tuple(map_pointers(*pair, change) for pair in pairs))
    return tuple(map_pointers(*pair, change) for pair in zip(type_.parts, value, strict=True))


def pointers_in(type_: Type, value: Value) -> list[tuple[Pointer, Value]]:
    found: list[tuple[Pointer, Value]] = []
    map_pointers(type_, value, lambda pointer, address: found.append((pointer, address)))
    return found


def offset(address: Address, count: int) -> Address:
    """Only from one element of an array to another."""
    owner = address.owner
    if not isinstance(owner, Array) or not isinstance(index := address.path[-1], int):
        raise Rejected("an offset outside an array")
    require(address.allocation.live and 0 <= index + count < len(owner.parts), "an offset out of bounds")
    return replace(address, path=(*address.path[:-1], index + count))
