"""Conversions between types."""

from __future__ import annotations

from collections.abc import Callable

from xdsl.ir import Attribute

from ...dialects import mir
from .. import memory
from ..code import Preparation, Registers, Step, step
from ..indeterminate import UNDEF
from ..types import Types
from ..values import Pointer, Value
from .arithmetic import unary


@step(mir.PtrCastOp)
def ptr_cast(code: Preparation, op: mir.PtrCastOp) -> Step:
    layouts = code.types.layouts
    drops_metadata = layouts.is_wide(op.source.type) and not layouts.is_wide(op.result.type)
    return unary(code, op, (lambda pointer: pointer[0]) if drops_metadata else (lambda pointer: pointer))


@step(mir.ExposeAddressOp)
def expose_address(code: Preparation, op: mir.ExposeAddressOp) -> Step:
    source, result = code.registers(op)

    def run(r: Registers) -> None:
        r[result] = memory.expose(r[0].thread, r[source])

    return run


@step(mir.FromExposedOp)
def from_exposed(code: Preparation, op: mir.FromExposedOp) -> Step:
    return unary(code, op, lambda address: Pointer(+address, wildcard=True))


def transmuter(types: Types, source: Attribute, result: Attribute) -> Callable[[Value], Value]:
    spill, decode = types.representation(source).spill, types.representation(result).decode
    return lambda value: value if value is UNDEF else decode(spill(value), 0)


@step(mir.TransmuteOp)
def transmute(code: Preparation, op: mir.TransmuteOp) -> Step:
    return unary(code, op, transmuter(code.types, op.source.type, op.result.type))
