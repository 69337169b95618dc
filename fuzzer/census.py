"""Counts what programs do, by reading each back from its text and running it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from .generator import generate
from .language.parsing import parse_program
from .language.printing import show_program
from .language.syntax import Assign, Call, Dump, Function, Instruction, Move, Operand, Place, Static, Value
from .language.types import Pointer, Scalar
from .model.execution import Execution, execute
from .model.memory import Address, pointers_in
from .profiles.base import Tally

_STATIC_DEEDS = (
    "a scalar `static` is reached by `Static`",
    "an aggregate `static` is reached by `Static`",
    "a scalar `static mut` is reached by `StaticMut`",
    "an aggregate `static mut` is reached by `StaticMut`",
    *(f"a static is {deed}" for deed in ("read", "written", "borrowed", "passed", "returned", "dumped")),
    "an immutable `static` is read",
    "a `static mut` is read",
    "a static is written in more than one function",
)
_ALIAS_DEEDS = (
    *(f"a reference is {deed}" for deed in ("made", "moved", "copied", "passed")),
    "a `&mut` is made through another pointer",
    *(f"an access uses a pointer that was {how}" for how in ("derived", "copied", "passed", "returned")),
    "an access uses a pointer that overwrote another",
    "an access uses a pointer whose source was retired",
    "a reference is invalidated while a local holds it",
)


class _Census(Execution):
    def __init__(self, functions: Mapping[str, Function]) -> None:
        super().__init__(functions)
        self.counts = Counter[str]()
        self._history: dict[Address, set[str]] = {}
        """What has happened to each pointer."""
        self._sources: dict[Address, tuple[Address, Address]] = {}
        """For a derived pointer: where its source was kept, and that source."""
        self._writers: dict[str, set[str]] = {}
        self._invalidated: set[Address] = set()

    def step(self, one: Instruction) -> str | None:
        if isinstance(one, Dump):
            self._note_access(one.operand, "read", "dumped")
        if not isinstance(one, Assign | Call):
            return super().step(one)
        for operand in one.operands:
            self._note_access(operand, "borrowed" if isinstance(one, Assign) and one.is_borrow else "read")
        self._note_access(one.place, "written")
        destination = self.locate(one.place)
        old = pointers_in(one.place.type, destination.peek())
        source = self._source_of(one.operands[0]) if isinstance(one, Assign) and one.is_borrow else None
        super().step(one)
        for pointer, address in pointers_in(one.place.type, destination.peek()):
            self._note_result(one, pointer, address, source)
            if old:
                self._history.setdefault(address, set()).add("overwrote another")
        self._note_invalidated()
        return None

    def enter(self, call: Call) -> None:
        super().enter(call)
        for local in self.frame.function.parameters:
            for pointer, address in pointers_in(local.type, self.allocation(local).value):
                self._history.setdefault(address, set()).add("was passed")
                self.counts["a reference is passed"] += pointer.is_reference
                self.counts["a static is passed"] += bool(address.allocation.static)

    def evaluate(self, operand: Operand) -> Value:
        if isinstance(operand, Static):
            shape = "a scalar" if isinstance(operand.initial.type, Scalar) else "an aggregate"
            how = (
                "`static mut` is reached by `StaticMut`"
                if operand.mutable
                else "`static` is reached by `Static`"
            )
            self.counts[f"{shape} {how}"] += 1
        return super().evaluate(operand)

    def _source_of(self, operand: Operand) -> tuple[Address, Address] | None:
        if not (isinstance(operand, Place) and operand.deref):
            return None
        holder = Address(self.allocation(operand.local))
        return holder, holder.peek()

    def _note_result(
        self, one: Assign | Call, pointer: Pointer, address: Address, source: tuple[Address, Address] | None
    ) -> None:
        history = self._history.setdefault(address, set())
        if isinstance(one, Call):
            history.add("was returned")
            self.counts["a static is returned"] += bool(address.allocation.static)
        elif one.is_borrow:
            self.counts["a reference is made"] += pointer.is_reference
            if source:
                history.add("was derived")
                self._sources[address] = source
                self.counts["a `&mut` is made through another pointer"] += pointer.kind == "&mut"
        elif held := [it for it in one.operands if isinstance(it, Place | Move) and pointer in it.type.held]:
            history.add("was copied")
            self.counts[f"a reference is {'moved' if isinstance(held[0], Move) else 'copied'}"] += (
                pointer.is_reference
            )

    def _note_access(self, operand: Operand, *deeds: str) -> None:
        if not (source := self._source_of(operand)):
            return
        pointer = source[1]
        if static := pointer.allocation.static:
            self.counts.update(f"a static is {deed}" for deed in deeds)
            if "read" in deeds:
                self.counts[f"{'a `static mut`' if static.mutable else 'an immutable `static`'} is read"] += 1
            if "written" in deeds:
                writers = self._writers.setdefault(static.name, set())
                self.counts[_STATIC_DEEDS[-1]] += len(writers - {self.frame.function.name}) > 0
                writers.add(self.frame.function.name)
        if "borrowed" not in deeds:
            self.counts.update(
                f"an access uses a pointer that {what}" for what in self._history.get(pointer, ())
            )
            if origin := self._sources.get(pointer):
                self.counts["an access uses a pointer whose source was retired"] += (
                    origin[0].peek() != origin[1]
                )

    def _note_invalidated(self) -> None:
        for local, allocation in self.frame.locals.items():
            for pointer, address in pointers_in(local.type, allocation.value):
                if (
                    pointer.is_reference
                    and address not in self._invalidated
                    and not address.allows(write=False)
                ):
                    self._invalidated.add(address)
                    self.counts[_ALIAS_DEEDS[-1]] += 1


def take_census(seeds: Sequence[int], static_count: int) -> dict[str, Tally]:
    texts = (show_program(generate(seed, static_count)) for seed in seeds)
    counts = [execute(parse_program(text), _Census).counts for text in texts]
    deeds = (*(_STATIC_DEEDS if static_count else ()), *_ALIAS_DEEDS)
    return {deed: Tally.of([one[deed] for one in counts]) for deed in deeds}
