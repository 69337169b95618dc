"""Atomic ops and fences. Other threads may run after each read."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable

from xdsl.ir import Attribute

from ...dialects import mir
from ...dialects.number_formats import FORMATS, FloatFormat, IntegerFormat
from .. import atomic_access
from ..allocation import Pointer
from ..atomic_access import Atomic
from ..meanings import Acts, Meaning, Polls, defines
from ..program import Program
from ..threads import Thread
from ..values import Value
from .loads import in_promised_spaces


def _skipping_nan(choose: Callable[[float, float], float]) -> Callable[[float, float], float]:
    """Python's `min` and `max` already pass over a NaN that comes second."""
    return lambda old, value: value if math.isnan(old) else choose(old, value)


_ON_INTEGERS: dict[mir.Update, Callable[[int, int], int]] = {
    mir.Update.ADD: operator.add,
    mir.Update.SUB: operator.sub,
    mir.Update.AND: lambda old, value: old & value,
    mir.Update.NAND: lambda old, value: ~(old & value),
    mir.Update.OR: lambda old, value: old | value,
    mir.Update.XOR: lambda old, value: old ^ value,
    mir.Update.MIN: min,
    mir.Update.MAX: max,
}
_ON_FLOATS: dict[mir.Update, Callable[[float, float], float]] = {
    mir.Update.ADD: operator.add,
    mir.Update.SUB: operator.sub,
    mir.Update.MIN: _skipping_nan(min),
    mir.Update.MAX: _skipping_nan(max),
}


def _updater(update: mir.Update, type_: Attribute) -> Callable[..., Value]:
    """From the old value and the operand to the new value."""

    def exchange(old: Value, value: Value) -> Value:
        return value

    if update is mir.Update.XCHG:
        return exchange
    if mir.is_float(type_):
        return _on_floats(_ON_FLOATS[update], FORMATS[type_.bitwidth])
    if isinstance(type_, mir.PtrType):
        return _on_addresses(_on_integers(_ON_INTEGERS[update], mir.integer_format(mir.USIZE)))
    return _on_integers(_ON_INTEGERS[update], mir.integer_format(type_))


def _on_floats(exact: Callable[[float, float], float], type_: FloatFormat) -> Callable[[float, float], float]:
    return lambda old, value: type_.narrow(exact(old, value))


def _on_integers(exact: Callable[[int, int], int], type_: IntegerFormat) -> Callable[[int, int], int]:
    return lambda old, value: type_.wrap(exact(old, value))


def _on_addresses(update: Callable[[int, int], int]) -> Callable[[Pointer, int], Pointer]:
    """The pointer keeps its provenance."""
    return lambda old, value: old.at(update(old.address, value))


@defines(mir.AtomicLoadOp)
def atomic_load(program: Program, op: mir.AtomicLoadOp) -> Meaning:
    atomic = Atomic(program.types.representation(op.result.type), op.ordering.data, op.scope.data)

    def load(thread: Thread, place: Pointer) -> Value:
        return atomic_access.load(thread, place, atomic)

    return Polls(in_promised_spaces(op, load, op.place))


@defines(mir.AtomicStoreOp)
def atomic_store(program: Program, op: mir.AtomicStoreOp) -> Meaning:
    atomic = Atomic(program.types.representation(op.value.type), op.ordering.data, op.scope.data)

    def store(thread: Thread, place: Pointer, value: Value) -> None:
        atomic_access.store(thread, place, atomic, value)

    return Acts(in_promised_spaces(op, store, op.place))


@defines(mir.AtomicRmwOp)
def atomic_rmw(program: Program, op: mir.AtomicRmwOp) -> Meaning:
    atomic = Atomic(program.types.representation(op.result.type), op.ordering.data, op.scope.data)
    updated = _updater(op.update.data, op.result.type)

    def update(thread: Thread, place: Pointer, value: Value) -> Value:
        return atomic_access.update(thread, place, atomic, lambda old: updated(old, value))

    return Polls(in_promised_spaces(op, update, op.place))


@defines(mir.AtomicCmpxchgOp)
def atomic_cmpxchg(program: Program, op: mir.AtomicCmpxchgOp) -> Meaning:
    """One that fails is only a load, with an ordering of its own."""
    type_ = program.types.representation(op.result.type)
    success = Atomic(type_, op.ordering.data, op.scope.data)
    failure = Atomic(type_, op.failure.data, op.scope.data)

    def compare_and_swap(thread: Thread, place: Pointer, expected: Value, value: Value) -> tuple[Value, bool]:
        if atomic_access.holds(thread, place, type_, expected):
            return atomic_access.update(thread, place, success, lambda _: value), True
        return atomic_access.load(thread, place, failure), False

    return Polls(in_promised_spaces(op, compare_and_swap, op.place))


@defines(mir.FenceOp)
def fence(program: Program, op: mir.FenceOp) -> Meaning:
    def order(thread: Thread) -> None:
        thread.view.fence(op.ordering.data, op.scope.data)

    return Acts(order)
