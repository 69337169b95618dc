"""What the program tells the optimiser, and hides from it."""

from __future__ import annotations

from typing import Any

from xdsl.dialects.builtin import i1, i8
from xdsl.ir import SSAValue

from ..checker.intrinsic_api import Call, Undefined
from ..lowering.intrinsic_api import Emit, Opaque
from .row import Row


def _lower_assume(call: Emit, condition: SSAValue) -> None:
    call.build.assume(condition)


def _assume(call: Call, condition: int) -> None:
    if not condition:
        raise Undefined("`assume` of a condition that is false")


def _lower_black_box(call: Emit, value: SSAValue | Opaque | tuple[Any, ...]) -> object:
    """Each scalar goes through a volatile slot."""
    if isinstance(value, tuple):
        return tuple(_lower_black_box(call, field) for field in value)
    if isinstance(value, Opaque):
        return value
    build, slot = call.build, call.scratch(16, 16)
    stored = build.cast("zext", value, i8) if value.type == i1 else value
    build.store(stored, slot, 16, volatile=True)
    return build.cast("trunc", build.load(slot, stored.type, 16, volatile=True), value.type)


def _unchanged(call: Emit | Call, value: object) -> object:
    return value


ROWS = [
    Row("assume", _lower_assume, _assume),
    Row("black_box", _lower_black_box, _unchanged),
    Row("expect_uniform", _unchanged, _unchanged),
]
