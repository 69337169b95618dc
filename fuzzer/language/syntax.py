"""Programs. A body is a flat list of instructions with labels, so any part of it can be cut out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from .types import Enum, Pointer, Type

RETURN_PLACE = "RET"
BORROWS = {"&": "&", "&mut": "&mut", "*const": "&raw const", "*mut": "&raw mut"}
"""The operator that makes each kind of pointer."""
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
BINARY_OPERATORS = ("+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", *COMPARISONS)

Value: TypeAlias = Any
"""A number (a `char` is its code), a tuple of parts, a `Tagged` or a pointer. None is uninitialised."""


@dataclass(frozen=True)
class Tagged:
    """An enum's value."""

    variant: int
    fields: tuple[Value, ...]
    complete: bool = True
    """False from the write of another variant's field until `SetDiscriminant`."""


class Local(NamedTuple):
    """Its name is unique in the program, but for the return place."""

    name: str
    type: Type


class VariantField(NamedTuple):
    variant: int
    field: int


Projection: TypeAlias = int | Local | VariantField
"""A field, the element that a local names, or a field of a variant."""


def projected(type_: Type, step: Projection) -> Type:
    if isinstance(step, VariantField):
        assert isinstance(type_, Enum)
        return type_.variants[step.variant].fields[step.field]
    return type_.parts[0 if isinstance(step, Local) else step]


@dataclass(frozen=True)
class Place:
    local: Local
    deref: bool = False
    """rustc allows a dereference only as the first projection."""
    path: tuple[Projection, ...] = ()

    @property
    def type(self) -> Type:
        type_ = self.local.type
        if self.deref:
            assert isinstance(type_, Pointer)
            type_ = type_.pointee
        for step in self.path:
            type_ = projected(type_, step)
        return type_

    @property
    def is_local(self) -> bool:
        return not (self.deref or self.path)

    def then(self, step: Projection) -> Place:
        return Place(self.local, self.deref, (*self.path, step))


@dataclass(frozen=True)
class Move:
    place: Place

    @property
    def type(self) -> Type:
        return self.place.type


@dataclass(frozen=True)
class Constant:
    type: Type
    value: Value


@dataclass(frozen=True)
class Static:
    """As an operand, or inside another's initial value, it stands for its address."""

    name: str
    mutable: bool
    initial: Constant

    @property
    def type(self) -> Pointer:
        return Pointer("*mut" if self.mutable else "&", self.initial.type)


Operand: TypeAlias = Place | Move | Constant | Static


@dataclass(frozen=True)
class Assign:
    """`operator` is a binary one or a borrow, or one of `use`, `neg`, `not`, `as`, `checked+`, `checked-`,
    `checked*`, `aggregate`, `repeat`, `CastTransmute`, `CastPtrToPtr`, `Offset` and `Discriminant`."""

    place: Place
    operator: str
    operands: tuple[Operand, ...]
    variant: int = 0

    @property
    def is_borrow(self) -> bool:
        return self.operator in BORROWS.values() and len(self.operands) == 1


@dataclass(frozen=True)
class SetDiscriminant:
    place: Place
    variant: int


@dataclass(frozen=True)
class Dump:
    operand: Operand


@dataclass(frozen=True)
class Call:
    place: Place
    callee: str
    operands: tuple[Operand, ...]


@dataclass(frozen=True)
class Label:
    name: str


@dataclass(frozen=True)
class Goto:
    target: str


@dataclass(frozen=True)
class Switch:
    operand: Operand
    arms: tuple[tuple[int, str], ...]
    otherwise: str


@dataclass(frozen=True)
class Return:
    pass


@dataclass(frozen=True)
class Unreachable:
    pass


Instruction: TypeAlias = Assign | SetDiscriminant | Dump | Call | Label | Goto | Switch | Return | Unreachable


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[Local, ...]
    result: Type
    inline: str = ""
    """The argument of `#[inline]`."""
    body: list[Instruction] = field(default_factory=list[Instruction])

    @property
    def return_place(self) -> Place:
        return Place(Local(RETURN_PLACE, self.result))


@dataclass(frozen=True)
class Program:
    functions: dict[str, Function]
    """The first is the entry."""
    arguments: tuple[Constant, ...]
    """The entry's, which no optimiser can see."""
    statics: tuple[Static, ...] = ()

    @property
    def entry(self) -> Function:
        return next(iter(self.functions.values()))


def operands_of(instruction: Instruction) -> tuple[Operand, ...]:
    if isinstance(instruction, Assign | Call):
        return instruction.operands
    return (instruction.operand,) if isinstance(instruction, Dump | Switch) else ()


def locals_of(instruction: Instruction) -> Iterator[Local]:
    written = (instruction.place,) if isinstance(instruction, Assign | Call | SetDiscriminant) else ()
    for operand in (*written, *operands_of(instruction)):
        place = operand.place if isinstance(operand, Move) else operand
        if isinstance(place, Place):
            yield place.local
            yield from (step for step in place.path if isinstance(step, Local))
