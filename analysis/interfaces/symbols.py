"""What an analysis may ask about functions, statics and calls."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.ir import Operation, Region, SSAValue

from ...dialects.scope import Scope
from .dispatch import Question


class Function(NamedTuple):
    body: Region | None
    """None for a declaration."""
    is_kernel: bool
    is_public: bool
    row_length: int = 1
    """A number that a kernel's blocks promise to be a multiple of along `x`. 0 if they have no other axis."""


class Static(NamedTuple):
    is_constant: bool
    is_shared: bool
    """Whether each block has its own."""
    align: int


class Parameter(NamedTuple):
    by_value: bool = False
    """It points to the function's own copy of what the caller's pointer pointed to."""
    is_unshared: bool = False
    """No other thread changes what it points to while the function runs."""
    align: int = 1
    bounds: range | None = None


class Call(NamedTuple):
    callee: str | SSAValue
    arguments: Sequence[SSAValue]


@Question
def function_of(op: Operation) -> Function | None:
    return None


@Question
def static_of(op: Operation) -> Static | None:
    return None


@Question
def relocations_of(op: Operation) -> Sequence[tuple[int | None, str]]:
    """The addresses in a static's first value: the offset of each, if that is known, and the symbol."""
    return ()


@Question
def parameter_of(function: Operation, index: int, scope: Scope) -> Parameter:
    return Parameter()


@Question
def call_of(op: Operation) -> Call | None:
    return None


@Question
def symbol_addressed_by(op: Operation) -> str | None:
    return None


@Question
def returns(op: Operation) -> bool:
    """Whether it leaves its function, with its operands as the results."""
    return False
