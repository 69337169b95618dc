"""A program under construction, and the state that running it has reached."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import TypeAlias, TypeVar

from ..language.syntax import Assign, Function, Instruction, Label, Local, Move, Operand, Place, operands_of
from ..language.types import Type
from ..model.execution import Execution
from ..model.rejection import Rejected, require
from .type_pool import TypePool

Action: TypeAlias = "Callable[[Builder], object]"
"""Adds a few instructions, or raises Rejected."""

_T = TypeVar("_T")
_TRIES = 4


class Builder:
    def __init__(
        self,
        chance: Random,
        types: TypePool,
        simple: dict[Action, float],
        compound: Mapping[Action, float],
        budget: int,
    ) -> None:
        self.chance = chance
        self.types = types
        self.simple = simple
        """The actions that add straight-line code, with their weights."""
        self.budget = budget
        self.epilogue: list[Action] = []
        self.ready_made: list[Operand] = []
        """Operands that every function may use."""
        self.functions: dict[str, Function] = {}
        self.execution = Execution(self.functions)
        self.unread: tuple[Place, ...] = ()
        """What this function wrote and has not used. A wrong value there would go unseen."""
        self.nesting = 0
        self._compound = compound
        self._numbers = itertools.count(1)

    @property
    def body(self) -> list[Instruction]:
        return self.execution.frame.function.body

    @property
    def size(self) -> int:
        return sum(len(function.body) for function in self.functions.values())

    def maybe(self, probability: float) -> bool:
        return self.chance.random() < probability

    def pick(self, options: Sequence[_T], weights: Sequence[float] | None = None) -> _T:
        require(options, "nothing to choose from")
        return self.chance.choices(options, weights)[0]

    def new_local(self, type_: Type) -> Place:
        return Place(Local(f"v{next(self._numbers)}", type_))

    def new_label(self) -> Label:
        return Label(f"b{next(self._numbers)}")

    def emit(self, instruction: Instruction) -> None:
        self.execution.step(instruction)
        self.record(instruction)

    def record(self, instruction: Instruction) -> None:
        """Adds an instruction that has been run."""
        self.body.append(instruction)
        if not (isinstance(instruction, Assign) and instruction.is_borrow):
            read = [one.place if isinstance(one, Move) else one for one in operands_of(instruction)]
            self.unread = tuple(place for place in self.unread if place not in read)
        if isinstance(instruction, Assign):
            self.expect_use(instruction.place)

    def expect_use(self, place: Place) -> None:
        self.unread = (*(other for other in self.unread if other != place), place)

    def assign(self, place: Place, operator: str, *operands: Operand, variant: int = 0) -> Place:
        self.emit(Assign(place, operator, operands, variant))
        return place

    def attempt(self, action: Action, tries: int = 1) -> bool:
        """Leaves no trace of a try that is rejected."""
        for _ in range(tries):
            mark, body, unread, nesting = self.execution.mark(), self.body, self.unread, self.nesting
            length, function_count = len(body), len(self.functions)
            try:
                action(self)
                return True
            except Rejected:
                self.execution.rewind(mark)
                self.unread, self.nesting = unread, nesting
                del body[length:]
                while len(self.functions) > function_count:
                    self.functions.popitem()
        return False

    def fill(self, count: int, *, simple: bool = False) -> None:
        """Performs `count` random actions."""
        actions = self.simple
        if not simple and self.nesting < 3 and self.size < self.budget:
            actions = {**actions, **self._compound}
        self.nesting += 1
        for action in self.chance.choices([*actions], [*actions.values()], k=count):
            self.attempt(action, _TRIES if action in self.simple else 2)
        self.nesting -= 1
