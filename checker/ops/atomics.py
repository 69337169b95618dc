"""Atomic ops and fences. Other threads may run after each read."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from xdsl.ir import Attribute

from ...dialects import mir
from ...dialects.number_formats import FORMATS
from .. import atomic_access
from ..code import Preparation, Registers, Segment, Step, Transfer, step, transfer
from ..ordering import SCOPE_LEVELS
from ..values import Value
from .loads import place_reader

_UPDATES: dict[str, Callable[[Any, Any], Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "and": lambda a, b: a & b,
    "nand": lambda old, value: ~(old & value),
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "min": min,
    "max": max,
}


def _updater(update: str, type_: Attribute) -> Callable[[Value, Value], Value]:
    if update == "xchg":
        return lambda _, value: value
    function = _UPDATES[update]
    if isinstance(type_, mir.PtrType):
        return lambda old, value: old.at(mir.wrap(function(old.address, value), mir.USIZE))
    if not mir.is_float(type_):
        return lambda old, value: mir.wrap(function(old, value), type_)
    narrow, skips_nan = FORMATS[type_.bitwidth].narrow, update in ("min", "max")
    return lambda old, value: value if skips_nan and math.isnan(old) else narrow(function(old, value))


@transfer(mir.AtomicLoadOp)
def atomic_load(code: Preparation, op: mir.AtomicLoadOp) -> Transfer:
    read_place, result, following = place_reader(code, op, op.place), code.register(op.result), code.following
    type_, ordering, scope = code.types.representation(op.result.type), op.ordering.data, op.scope.data

    def run(r: Registers) -> Segment | None:
        thread, pointer = read_place(r)
        r[result] = atomic_access.load(thread, pointer, type_, ordering, scope)
        return thread.poll(pointer.address, r[result], following)

    return run


@step(mir.AtomicStoreOp)
def atomic_store(code: Preparation, op: mir.AtomicStoreOp) -> Step:
    read_place, value = place_reader(code, op, op.place), code.register(op.value)
    type_, ordering, scope = code.types.representation(op.value.type), op.ordering.data, op.scope.data
    return lambda r: atomic_access.store(*read_place(r), type_, r[value], ordering, scope)


@transfer(mir.AtomicRmwOp)
def atomic_rmw(code: Preparation, op: mir.AtomicRmwOp) -> Transfer:
    read_place, (_, value, result), following = (
        place_reader(code, op, op.place),
        code.registers(op),
        code.following,
    )
    type_, ordering, scope = code.types.representation(op.result.type), op.ordering.data, op.scope.data
    update = _updater(op.update.data, op.result.type)

    def run(r: Registers) -> Segment | None:
        thread, pointer = read_place(r)
        r[result] = atomic_access.update(
            thread, pointer, type_, lambda old: update(old, r[value]), ordering, scope
        )
        return thread.poll(pointer.address, r[result], following)

    return run


@transfer(mir.AtomicCmpxchgOp)
def atomic_cmpxchg(code: Preparation, op: mir.AtomicCmpxchgOp) -> Transfer:
    read_place, following = place_reader(code, op, op.place), code.following
    _, expected, value, result, succeeded = code.registers(op)
    type_, scope = code.types.representation(op.result.type), op.scope.data

    def run(r: Registers) -> Segment | None:
        thread, pointer = read_place(r)
        r[succeeded] = atomic_access.holds(thread, pointer, type_, r[expected])
        if r[succeeded]:
            r[result] = atomic_access.update(
                thread, pointer, type_, lambda _: r[value], op.ordering.data, scope
            )
        else:
            r[result] = atomic_access.load(thread, pointer, type_, op.failure.data, scope)
        return thread.poll(pointer.address, r[result], following)

    return run


@step(mir.FenceOp)
def fence(code: Preparation, op: mir.FenceOp) -> Step:
    ordering, level = op.ordering.data, SCOPE_LEVELS[op.scope.data]
    return lambda r: r[0].thread.view.fence(ordering, level)
