"""What an instruction works on. Each operand prints as PTX, and has the `names` that it mentions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Name:
    """A register, variable, function or label, or a part of one: `%r1`, `%tid.x`, `$L__BB0_1`."""

    text: str

    @property
    def names(self) -> tuple[str, ...]:
        return (self.text.partition(".")[0],)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Vector:
    """`{%r1, %r2}`."""

    elements: tuple[Operand, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for element in self.elements for name in element.names)

    def __str__(self) -> str:
        return "{" + ", ".join(map(str, self.elements)) + "}"


@dataclass(frozen=True, slots=True)
class Address:
    """`[%rd1+4]`, or a tensor's `[%rd1, {%r1, %r2}]`."""

    text: str
    names: tuple[str, ...]

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Expression:
    """Any other operand: `-1`, `1 << 4`, `!%p1`, the results `%r1|%p1`, or a call's `(param0, param1)`."""

    text: str
    names: tuple[str, ...]

    def __str__(self) -> str:
        return self.text


Operand: TypeAlias = Name | Vector | Address | Expression
