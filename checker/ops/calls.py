"""Calls: direct, through a pointer, and of intrinsics."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from types import GeneratorType
from typing import cast

from xdsl.ir import Attribute

from ...dialects import mir
from ...dialects.number_formats import FORMATS
from .. import signatures
from ..allocation import Pointer
from ..faults import Undefined
from ..indeterminate import UNDEF, Arbitrary, Indeterminate
from ..intrinsic_api import Call, CallSite
from ..meanings import Calls, CallsThrough, Link, MayWait, Meaning, defines, not_modelled
from ..program import Program
from ..threads import Thread, Waiting
from ..values import Value, unchanged


@defines(mir.CallOp)
def call(program: Program, op: mir.CallOp) -> Meaning:
    return Calls(program.functions[op.symbol])


@defines(mir.CallIndirectOp)
def call_indirect(program: Program, op: mir.CallIndirectOp) -> Meaning:
    @cache
    def link_to(callee: mir.FuncOp) -> Link:
        return signatures.link(program, op, callee)

    def link(pointer: Pointer) -> Link:
        """The address must be a function's, and the provenance too, unless it was cast from an integer."""
        callee = program.function_at.get(pointer.address)
        has_provenance = pointer.wildcard or (
            pointer.allocation is not None and pointer.allocation.is_function
        )
        if callee is None or not has_provenance:
            raise Undefined(f"call through a pointer that is not to a function: {pointer.address:#x}")
        return link_to(callee)

    return CallsThrough(link)


@defines(mir.IntrinsicOp)
def intrinsic(program: Program, op: mir.IntrinsicOp) -> Meaning:
    """Its row says what it does. `intrinsic_api` is what the row is given."""
    row = program.intrinsics.get(op.intrinsic)
    interpret = row.interpret if row else None
    if interpret is None:
        return not_modelled(f"the intrinsic `{op.intrinsic}`")
    layouts = program.types.layouts
    first = op.arguments[0].type if op.arguments else mir.UNIT
    site = CallSite(
        op.intrinsic,
        op.params,
        tuple(op.operand_types),
        tuple(op.result_types),
        width=mir.bit_width(first) if mir.is_scalar(first) else 8 * layouts.of(first).size,
        representation=program.types.representation,
    )
    types = op.result_types
    fit = _fitter(layouts, types[0]) if len(types) == 1 else _fields_fitter(layouts, types)

    def after_waiting(thread: Thread, rest: Waiting[object]) -> Waiting[Value]:
        result = yield from rest
        # That is how a collective says that it read a lane which took no part.
        return fit(Arbitrary(op.intrinsic, thread.site) if result is UNDEF else result)

    def run(thread: Thread, *arguments: Value) -> Value | Waiting[Value]:
        result = interpret(Call(thread, site), *arguments)
        if isinstance(result, GeneratorType):
            return after_waiting(thread, cast("Waiting[object]", result))
        return fit(result)

    return MayWait(run)


def _fitter(layouts: mir.Layouts, type_: Attribute) -> Callable[..., Value]:
    """Brings what a row returns into its type: integers are wrapped, and floats rounded."""
    if mir.is_float(type_):
        narrow = FORMATS[type_.bitwidth].narrow

        def rounded(value: float | Indeterminate) -> Value:
            return value if isinstance(value, Indeterminate) or math.isnan(value) else narrow(float(value))

        return rounded
    if mir.is_scalar(type_):
        wrap = mir.integer_format(type_).wrap

        def wrapped(value: int | Indeterminate) -> Value:
            return value if isinstance(value, Indeterminate) else wrap(int(value))

        return wrapped
    # An array of zero-sized elements has no end to iterate to.
    if isinstance(type_, mir.ArrayType) and layouts.of(type_).size:
        fit = _fitter(layouts, type_.element)

        def each_element(elements: Iterable[object]) -> Value:
            return tuple(map(fit, elements))

        return each_element
    if isinstance(type_, mir.TupleType):
        return _fields_fitter(layouts, type_.types)
    return unchanged


def _fields_fitter(layouts: mir.Layouts, types: Sequence[Attribute]) -> Callable[..., Value]:
    fitters = [_fitter(layouts, type_) for type_ in types]

    def each_field(fields: Sequence[object]) -> Value:
        return tuple([fit(fields[index]) for index, fit in enumerate(fitters)])

    return each_field
