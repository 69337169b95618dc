"""Numbers a function's SSA values, so that a call keeps them in a list."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import cast

from xdsl.ir import SSAValue

from ...dialects import mir
from ..values import Value
from .segments import Registers


class Numbering:
    """The function's arguments come first. A block's arguments, like an op's results, get numbers in a row."""

    def __init__(self, function: mir.FuncOp) -> None:
        self._numbers: dict[SSAValue, int] = {}
        for block in function.body.blocks:
            for value in (*block.args, *(result for op in block.ops for result in op.results)):
                self._numbers[value] = len(self._numbers)
        self.initial: Registers = [None] * len(self._numbers)
        """What the registers hold when a call begins, but for its arguments."""

    def of(self, value: SSAValue) -> int:
        return self._numbers[value]

    def of_each(self, values: Iterable[SSAValue]) -> list[int]:
        return [self._numbers[value] for value in values]

    def scratch(self) -> int:
        self.initial.append(None)
        return len(self.initial) - 1


def reader(numbers: Sequence[int]) -> Callable[[Registers], tuple[Value, ...]]:
    """Gives what these registers hold."""
    if len(numbers) > 1:
        return itemgetter(*numbers)
    if not numbers:
        return lambda _: ()
    only = numbers[0]
    return lambda registers: (registers[only],)


def row(numbers: Sequence[int]) -> slice:
    """Registers that have numbers in a row."""
    return slice(numbers[0], numbers[-1] + 1) if numbers else slice(0, 0)


def writer(results: Sequence[int]) -> Callable[[Registers, Value], None]:
    """Puts what a rule gave into the registers of its op's results."""
    places = row(results)

    def put_none(registers: Registers, given: Value) -> None:
        pass

    def put_one(registers: Registers, given: Value) -> None:
        registers[places.start] = given

    def put_several(registers: Registers, given: Value) -> None:
        registers[places] = cast("tuple[Value, ...]", given)

    if not results:
        return put_none
    return put_one if len(results) == 1 else put_several
