"""What an analysis may ask about pointers, and about the bytes that an op moves. Sizes and offsets are in bytes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.ir import Attribute, Operation, SSAValue

from ...dialects.scope import Scope
from .dispatch import Question

POINTER_SIZE = 8
UNBOUNDED = 1 << 64
"""A size or an offset that is not known."""


@Question
def is_pointer(type_: Attribute) -> bool:
    """Whether a value of this type is an address, perhaps with a length or a vtable after it."""
    return False


@Question
def may_hold_pointer(type_: Attribute, scope: Scope) -> bool:
    """Whether a value of this type may carry the right to access some memory."""
    return True


@Question
def slot_alignment(op: Operation, scope: Scope) -> int | None:
    """None unless the op's result is a new stack slot."""
    return None


@Question
def pointer_sources(op: Operation) -> Sequence[SSAValue]:
    """If the op's result is a pointer, the operands that it may be a copy of, or an offset from."""
    return ()


class Displacement(NamedTuple):
    """An op's result is `base + constant + sum(index * scale)`. An index is extended by its sign."""

    base: SSAValue
    constant: int = 0
    terms: Sequence[tuple[SSAValue, int]] = ()
    reach: tuple[int, int] = (-UNBOUNDED, UNBOUNDED)
    """The least and the most that the terms can add without UB."""
    is_known: bool = True
    """False if it adds something else besides."""


@Question
def displacement_of(op: Operation, scope: Scope) -> Displacement | None:
    return None


class Part(NamedTuple):
    """Where some bytes start: in a value, or in the memory that it points to."""

    value: SSAValue
    offset: int = 0
    in_memory: bool = False


class Move(NamedTuple):
    """An op copies bytes. Whatever else it puts in its results, it computes from its other operands."""

    source: Part | None
    """None if the bytes are computed, and so hold no pointer."""
    target: Part | None
    """None if the op computes its results from them."""
    size: int = UNBOUNDED
    scatters: bool = False
    """Whether any byte may land at any place within the size."""


def memory_at(pointer: SSAValue, offset: int = 0) -> Part:
    return Part(pointer, offset, in_memory=True)


@Question
def moves_of(op: Operation, scope: Scope) -> Sequence[Move] | None:
    """All that the op does with its operands' bytes and with memory. None leaves only its effects to go by."""
    return None
