"""Binds a rule to the registers of its op. Each common count of operands and results has a closure of its own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

from xdsl.ir import Operation

from ...dialects import mir
from ...dialects.mir import scalars
from ...errors import Position
from ..threads import Thread
from ..values import Value, unchanged
from .registers import reader, writer
from .segments import Registers

Step: TypeAlias = Callable[[Registers, Thread], None]
_Rule: TypeAlias = Callable[..., Value]


def computing(op: Operation, rule: _Rule, operands: Sequence[int], results: Sequence[int]) -> Step:
    match operands, results:
        case [a], [result] if rule is unchanged:

            def move(registers: Registers, _: Thread) -> None:
                registers[result] = registers[a]

            return move
        case [a], [result]:

            def unary(registers: Registers, _: Thread) -> None:
                registers[result] = rule(registers[a])

            return unary
        case [a, b], [result]:
            if type(op) in scalars.EXACT and mir.is_integer(op.results[0].type):
                return _integer_arithmetic(op, rule, a, b, result)

            def binary(registers: Registers, _: Thread) -> None:
                registers[result] = rule(registers[a], registers[b])

            return binary
        case _:
            read, write = reader(operands), writer(results)
            return lambda registers, _: write(registers, rule(*read(registers)))


def _integer_arithmetic(op: Operation, rule: _Rule, a: int, b: int, result: int) -> Step:
    """Where the exact result fits its type, every rule gives it, and none need be asked."""
    exact: Callable[..., int] = scalars.EXACT[type(op)]
    type_ = mir.integer_format(op.results[0].type)
    low, high = type_.low, type_.high

    def step(registers: Registers, _: Thread) -> None:
        value = exact(registers[a], registers[b])
        registers[result] = value if low <= value <= high else rule(registers[a], registers[b])

    return step


def acting(rule: _Rule, operands: Sequence[int], results: Sequence[int], site: Position | None) -> Step:
    """`site` is the op's place in the user's code, or None if it is in a library."""
    match operands, results:
        case [a], [result]:

            def unary(registers: Registers, thread: Thread) -> None:
                thread.site = site or thread.frame.site
                registers[result] = rule(thread, registers[a])

            return unary
        case [a, b], [result]:

            def binary(registers: Registers, thread: Thread) -> None:
                thread.site = site or thread.frame.site
                registers[result] = rule(thread, registers[a], registers[b])

            return binary
        case [a], []:

            def unary_effect(registers: Registers, thread: Thread) -> None:
                thread.site = site or thread.frame.site
                rule(thread, registers[a])

            return unary_effect
        case [a, b], []:

            def binary_effect(registers: Registers, thread: Thread) -> None:
                thread.site = site or thread.frame.site
                rule(thread, registers[a], registers[b])

            return binary_effect
        case _:
            read, write = reader(operands), writer(results)

            def general(registers: Registers, thread: Thread) -> None:
                thread.site = site or thread.frame.site
                write(registers, rule(thread, *read(registers)))

            return general
