"""Runs instructions one at a time, so that the generator can try each and take it back.

Where versions of Miri differ, or MIR's meaning is unsettled, this takes the strictest reading.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from ..language.flow import label_positions
from ..language.syntax import (
    BINARY_OPERATORS,
    Assign,
    Call,
    Constant,
    Dump,
    Function,
    Goto,
    Instruction,
    Label,
    Local,
    Move,
    Operand,
    Place,
    Program,
    Return,
    SetDiscriminant,
    Static,
    Switch,
    Tagged,
    Value,
)
from ..language.types import UNIT, Enum, Pointer, Type
from . import arithmetic
from .aliases import Journal
from .memory import Address, Allocation, is_initialised, map_pointers, offset, pointers_in
from .rejection import Rejected, require

STEP_LIMIT = 1500
_COPIES_MEMORY = ("use", "aggregate", "repeat", "CastTransmute")
"""Their operands must not overlap their destination."""


@dataclass
class Frame:
    function: Function
    destination: Address | None = None
    locals: dict[Local, Allocation] = field(default_factory=dict[Local, Allocation])
    protected: list[Address] = field(default_factory=list[Address])


class Execution:
    def __init__(self, functions: Mapping[str, Function]) -> None:
        self.functions = functions
        self.frames: list[Frame] = []
        self.statics: dict[str, Address] = {}
        """Each static's one root, for the whole run."""
        self.dumps: list[tuple[Dump, int]] = []
        self._journal: Journal = []
        self._steps = 0

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    def mark(self) -> tuple[int, int, int, list[Frame]]:
        return len(self._journal), self._steps, len(self.dumps), [*self.frames]

    def rewind(self, mark: tuple[int, int, int, list[Frame]]) -> None:
        changes, self._steps, dumps, self.frames[:] = mark
        del self.dumps[dumps:]
        while len(self._journal) > changes:
            self._journal.pop()()

    def define(self, static: Static) -> None:
        type_ = static.initial.type
        root = Address(Allocation(type_, self._journal, static))
        root.write(map_pointers(type_, static.initial.value, lambda _, other: self.statics[other.name]))
        # MIR names an immutable static by a shared reference.
        self.statics[static.name] = root if static.mutable else root.retagged(mutable=False)

    def start(self, function: Function, arguments: Sequence[Constant]) -> None:
        self._push(Frame(function), [argument.value for argument in arguments])

    def run(self, position: int = 0, until: int | None = None) -> None:
        """Runs the current function to the position `until`, or else through its return."""
        body = self.frame.function.body
        labels = label_positions(body)
        while position != until:
            require(position < len(body), "a function with no end")
            one = body[position]
            if isinstance(one, Return) and until is None:
                return self.leave()
            target = self.step(one)
            position = position + 1 if target is None else labels[target]

    def step(self, one: Instruction) -> str | None:
        """Gives the label to go to, if any."""
        self._steps += 1
        require(self._steps <= STEP_LIMIT, "too many steps")
        match one:
            case Assign():
                self._assign(one)
            case SetDiscriminant(place, variant):
                self._set_discriminant(place, variant)
            case Dump(operand):
                self.dumps.append((one, arithmetic.to_bits(operand.type, self.evaluate(operand))))
            case Call():
                self.enter(one)
                self.run()
            case Switch(operand, arms, otherwise):
                return dict(arms).get(self.evaluate(operand), otherwise)
            case Goto(target):
                return target
            case _:
                require(isinstance(one, Label), "a path that must not be taken")
        return None

    def enter(self, call: Call) -> None:
        """The callee may use moved arguments and the destination in place, so nothing else may."""
        sources = [(one, self.locate(place)) for one in call.operands if (place := _place_of(one))]
        values = [self.evaluate(operand) for operand in call.operands]
        destination = self.locate(call.place)
        require(destination.is_aligned, "a misaligned destination")
        claimed = [destination, *(address for one, address in sources if isinstance(one, Move))]
        for address in claimed:
            others = [destination, *(source for _, source in sources)]
            require(not any(address.overlaps(o) for o in others if o is not address), "overlapping arguments")
        require(len(self.frames) < 32, "too deep a stack")
        protected = [address.retagged(mutable=True, protect=True) for address in claimed]
        for address in protected:
            address.write(None)
        self._push(Frame(self.functions[call.callee], destination, protected=protected), values)

    def leave(self) -> None:
        frame = self.frame
        type_ = frame.function.result
        value: Value = () if type_ == UNIT else self.evaluate(frame.function.return_place)
        for address in frame.protected:
            address.allocation.aliases.unprotect(address.tag)
        for allocation in frame.locals.values():
            allocation.change(None, live=False)
        self.frames.pop()
        if frame.destination:
            self._store(frame.destination, type_, self.retag(type_, value))

    def allocation(self, local: Local) -> Allocation:
        locals_ = self.frame.locals
        if local not in locals_:
            locals_[local] = Allocation(local.type, self._journal)
            self._journal.append(locals_.popitem)
        return locals_[local]

    def locate(self, place: Place) -> Address:
        address = Address(self.allocation(place.local))
        if place.deref:
            address = address.read()
            require(address.allocation.live, "a dangling pointer")
        for step in place.path:
            index: Value = Address(self.allocation(step)).read() if isinstance(step, Local) else step
            address = Address(address.allocation, (*address.path, index), address.tag)
            if isinstance(step, Local):
                require(
                    (array := address.owner) and index in range(len(array.parts)), "an index out of bounds"
                )
        return address

    def evaluate(self, operand: Operand) -> Value:
        match operand:
            case Place():
                return self.locate(operand).read()
            case Move(place):
                address = self.locate(place)
                value = address.read()
                address.write(None)
                return value
            case Static(name):
                return self.statics[name]
            case Constant():
                return operand.value

    def retag(self, type_: Type, value: Value, protected: list[Address] | None = None) -> Value:
        """Gives every reference in a value a fresh child of its tag."""

        def fresh(pointer: Pointer, address: Address) -> Address:
            if pointer.is_reference:
                address = address.retagged(mutable=pointer.mutable, protect=protected is not None)
                if protected is not None:
                    protected.append(address)
            return address

        return map_pointers(type_, value, fresh)

    def borrow(self, pointer: Pointer, address: Address) -> Address:
        require(address.is_aligned, "a pointer to a packed field")
        if not pointer.is_reference:
            return address
        require(is_initialised(address.peek()), "a reference to uninitialised memory")
        return address.retagged(mutable=pointer.mutable)

    def _push(self, frame: Frame, arguments: Sequence[Value]) -> None:
        self.frames.append(frame)
        for local, value in zip(frame.function.parameters, arguments, strict=True):
            Address(self.allocation(local)).write(self.retag(local.type, value, frame.protected))

    def _store(self, destination: Address, type_: Type, value: Value) -> None:
        destination.write(value)
        # Miri retags after the write, and the checker before it.
        for pointer, address in pointers_in(type_, value):
            if pointer.is_reference:
                require(address.allows(write=pointer.mutable), "a reference that its own store invalidates")

    def _assign(self, assign: Assign) -> None:
        type_ = assign.place.type
        places = [place for one in assign.operands if (place := _place_of(one))]
        sources = [*map(self.locate, places)]
        if assign.is_borrow and isinstance(type_, Pointer):
            value = self.borrow(type_, sources[0])
        else:
            value = self.retag(type_, _compute(assign, [*map(self.evaluate, assign.operands)]))
        destination = self.locate(assign.place)
        if assign.operator in _COPIES_MEMORY or type_.parts:
            require(not any(map(destination.overlaps, sources)), "an assignment that overlaps its operand")
        self._store(destination, type_, value)

    def _set_discriminant(self, place: Place, variant: int) -> None:
        address, type_ = self.locate(place), place.type
        assert isinstance(type_, Enum)
        value = address.peek() if type_.variants[variant].fields else Tagged(variant, ())
        require(
            value and value.variant == variant and is_initialised(value.fields), "a variant with no fields"
        )
        address.write(replace(value, complete=True))


_Kind = TypeVar("_Kind", bound=Execution)


def _place_of(operand: Operand) -> Place | None:
    return operand.place if isinstance(operand, Move) else operand if isinstance(operand, Place) else None


def _compute(assign: Assign, values: Sequence[Value]) -> Value:
    type_, name = assign.place.type, assign.operator
    if name == "aggregate":
        return Tagged(assign.variant, tuple(values)) if isinstance(type_, Enum) else tuple(values)
    source, first = assign.operands[0].type, values[0]
    if name in BINARY_OPERATORS:
        return arithmetic.binary(name, source, first, values[1])
    match name:
        case "use" | "CastPtrToPtr":
            return first
        case "checked+" | "checked-" | "checked*":
            return arithmetic.checked(name[-1], source, first, values[1])
        case "neg" | "not":
            return arithmetic.unary(name, source, first)
        case "as":
            return arithmetic.cast(first, type_)
        case "repeat":
            return (first,) * len(type_.parts)
        case "CastTransmute":
            return arithmetic.from_bits(type_, arithmetic.to_bits(source, first))
        case "Offset":
            return offset(first, values[1])
        case "Discriminant" if isinstance(source, Enum):
            return source.variant_of(first.variant).discriminant
        case _:
            raise Rejected(f"the operator {name}")


def execute(program: Program, kind: type[_Kind] = Execution) -> _Kind:
    """Runs a whole program. Raises Rejected."""
    execution = kind(program.functions)
    for static in program.statics:
        execution.define(static)
    execution.start(program.entry, program.arguments)
    execution.run()
    return execution
