"""The pieces of a kernel: numbers, slices and statements, each as Rust and as a function that rehearses it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..kernels.program import INTEGERS
from .rehearsal import Panicked, Part, Rehearsal, wrap


def _quotient(dividend: int, divisor: int) -> int:
    if divisor == 0:
        raise Panicked
    size = abs(dividend) // abs(divisor)
    return size if (dividend < 0) == (divisor < 0) else -size


_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "%": lambda dividend, divisor: dividend - _quotient(dividend, divisor) * divisor,
    "&": int.__and__,
    ">>": int.__rshift__,
}
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_METHODS: dict[str, Callable[[int, int], int]] = {
    "min": min,
    "max": max,
    "abs_diff": lambda one, other: abs(one - other),
    "saturating_sub": lambda one, other: max(one - other, 0),
    "div_ceil": lambda dividend, divisor: _quotient(dividend + divisor - 1, divisor),
}
"""The last three are for unsigned numbers."""


@dataclass(frozen=True)
class Number:
    """An expression. Its arithmetic wraps."""

    rust: str
    type: str
    value: Callable[[Rehearsal], int]
    needs_brackets: bool = False

    @staticmethod
    def named(name: str, type_: str = "usize") -> Number:
        return Number(name, type_, lambda run: run.variables[name])

    @staticmethod
    def constant(number: int, type_: str = "usize") -> Number:
        return Number(f"{number}{type_}", type_, lambda run: number, number < 0)

    @property
    def operand(self) -> str:
        return f"({self.rust})" if self.needs_brackets else self.rust

    def _alike(self, other: Number | int) -> Number:
        if isinstance(other, Number):
            return other.cast(self.type)
        return Number(str(other) if self.type in INTEGERS else f"{other}.0", self.type, lambda run: other)

    def apply(self, symbol: str, other: Number | int) -> Number:
        """An operator, or a method with one argument."""
        right = self._alike(other)
        compute = _OPERATORS.get(symbol) or _METHODS[symbol]
        is_operator = symbol in _OPERATORS
        rust = (
            f"{self.operand} {symbol} {right.operand}"
            if is_operator
            else f"{self.operand}.{symbol}({right.rust})"
        )
        return Number(
            rust,
            self.type,
            lambda run: wrap(compute(self.value(run), right.value(run)), self.type),
            is_operator,
        )

    def compare(self, symbol: str, other: Number | int) -> Number:
        right, holds = self._alike(other), COMPARISONS[symbol]
        rust = f"{self.operand} {symbol} {right.operand}"
        return Number(rust, "bool", lambda run: holds(self.value(run), right.value(run)), True)

    def cast(self, type_: str) -> Number:
        if type_ == self.type:
            return self
        return Number(f"{self.operand} as {type_}", type_, lambda run: wrap(self.value(run), type_), True)

    def negated(self) -> Number:
        return Number(f"!{self.operand}", "bool", lambda run: not self.value(run), True)

    def __add__(self, other: Number | int) -> Number:
        return self if other == 0 else self.apply("+", other)

    def __sub__(self, other: Number | int) -> Number:
        return self if other == 0 else self.apply("-", other)

    def __mul__(self, other: Number | int) -> Number:
        return self if other == 1 else self.apply("*", other)

    def __mod__(self, other: Number | int) -> Number:
        return self.apply("%", other)

    def __and__(self, other: Number | int) -> Number:
        return self.apply("&", other)


@dataclass(frozen=True)
class Slice:
    rust: str
    type: str
    """Of its elements."""
    value: Callable[[Rehearsal], Part]

    @staticmethod
    def named(name: str, type_: str) -> Slice:
        return Slice(name, type_, lambda run: run.variables[name])

    @property
    def length(self) -> Number:
        return Number(f"{self.rust}.len()", "usize", lambda run: self.value(run).length)

    def __getitem__(self, index: Number) -> Number:
        rust = f"{self.rust}[{index.rust}]"
        return Number(rust, self.type, lambda run: run.element(self.value(run), index.value(run)))

    def cut(self, start: Number, length: Number, *, in_two_steps: bool = False) -> Slice:
        end = start + length
        bounds = f"[{start.rust}..][..{length.rust}]" if in_two_steps else f"[{start.rust}..{end.rust}]"
        return Slice(
            self.rust + bounds,
            self.type,
            lambda run: run.touch(self.value(run).cut(start.value(run), end.value(run))),
        )


Jump = Literal["continue", "break", "return"]


class Statement(NamedTuple):
    lines: tuple[str, ...]
    perform: Callable[[Rehearsal], Jump | None]

    @staticmethod
    def using(line: str, *parts: Number | Slice) -> Statement:
        """A line that evaluates these, and decides nothing."""

        def perform(run: Rehearsal) -> None:
            for part in parts:
                part.value(run)

        return Statement((line,), perform)

    @staticmethod
    def jump(jump: Jump) -> Statement:
        def perform(run: Rehearsal) -> Jump:
            return jump

        return Statement((f"{jump};",), perform)

    def only_if(self, condition: Number) -> Statement:
        def perform(run: Rehearsal) -> Jump | None:
            return self.perform(run) if condition.value(run) else None

        return Statement((f"if {condition.rust} {{", *self.lines, "}"), perform)

    @staticmethod
    def assertion(condition: Number) -> Statement:
        def perform(run: Rehearsal) -> None:
            if not condition.value(run):
                raise Panicked

        return Statement((f'assert!({condition.rust}, "too far");',), perform)

    @staticmethod
    def let(name: str, given: Number | Slice) -> Statement:
        def perform(run: Rehearsal) -> None:
            run.variables[name] = given.value(run)

        borrow = "&" if isinstance(given, Slice) else ""
        return Statement((f"let {name} = {borrow}{given.rust};",), perform)

    @staticmethod
    def sequence(statements: Sequence[Statement]) -> Statement:
        def perform(run: Rehearsal) -> Jump | None:
            for statement in statements:
                if jump := statement.perform(run):
                    return jump
            return None

        return Statement(tuple(line for statement in statements for line in statement.lines), perform)
