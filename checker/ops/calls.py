"""Calls: direct, through a pointer, and of intrinsics."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from types import GeneratorType
from typing import cast

from xdsl.ir import Attribute, SSAValue

from ...dialects import mir
from ...dialects.number_formats import FORMATS
from ..allocation import Contents
from ..code import Function, Preparation, Registers, Segment, Transfer, refuse, transfer
from ..faults import Undefined
from ..indeterminate import UNDEF, Arbitrary, Indeterminate
from ..intrinsic_api import Call, CallSite
from ..threads import Frame, Waiting
from ..types import Types
from ..values import Pointer, Value
from .arithmetic import wrapping
from .casts import transmuter

_Convert = Callable[[Sequence[Value]], Sequence[Value]]
_MISMATCH = "call with the wrong signature"


@transfer(mir.CallOp)
def call(code: Preparation, op: mir.CallOp) -> Transfer:
    callee, gather, following = code.program.functions[op.symbol], code.gather(op.arguments), code.following
    results, site = tuple(map(code.register, op.outputs)), code.site(op)
    spent = [code.register(value) for value in op.arguments if _is_borrowed_for(op, value)]

    def run(r: Registers) -> None:
        frame: Frame = r[0]
        frame.resume = following
        callee.enter(frame.thread, frame, gather(r), site or frame.site, results)
        for register in spent:
            r[register] = None

    return run


def _is_borrowed_for(op: mir.CallOp, value: SSAValue) -> bool:
    """If so, the caller can forget it, and its tag is collected as soon as the callee returns."""
    owner = value.owner
    return isinstance(owner, mir.BorrowOp | mir.RetagOp) and owner.parent is op.parent and value.has_one_use()


def _converter(types: Types, given: Sequence[Attribute], taken: Sequence[Attribute], what: str) -> _Convert:
    """Zero-sized values are not passed. The rest must match in ABI, and are transmuted."""
    if tuple(given) == tuple(taken):
        return lambda values: values
    sources, targets = (
        [i for i, t in enumerate(side) if types.layouts.of(t).size] for side in (given, taken)
    )
    if len(sources) != len(targets):
        raise Undefined(f"{_MISMATCH}: {len(sources)} {what}s are given, and {len(targets)} expected")
    moves: dict[int, tuple[int, Callable[[Value], Value]]] = {}
    for source, target in zip(sources, targets, strict=True):
        have, want = given[source], taken[target]
        if types.abi_class(have) != types.abi_class(want):
            names = types.representation(want).name, types.representation(have).name
            raise Undefined(f"{_MISMATCH}: expected {names[0]} as the {what}, got {names[1]}")
        moves[target] = source, transmuter(types, have, want)
    return lambda values: [
        moves[i][1](values[moves[i][0]]) if i in moves else types.representation(t).decode(Contents(0), 0)
        for i, t in enumerate(taken)
    ]


@transfer(mir.CallIndirectOp)
def call_indirect(code: Preparation, op: mir.CallIndirectOp) -> Transfer:
    program, target, gather = code.program, code.register(op.callee), code.gather(op.arguments)
    outputs, site, following = [code.register(value) for value in op.outputs], code.site(op), code.following
    returned = code.scratch()

    @cache
    def link(callee: Function) -> tuple[_Convert, Segment]:
        """How to convert the arguments, and a segment that converts the result."""
        given, taken = (getattr(side.attributes.get("convention"), "data", None) for side in (op, callee.op))
        if given not in (None, taken or "Rust"):
            raise Undefined(f'{_MISMATCH}: expected `extern "{taken or "Rust"}"`, got `extern "{given}"`')
        arguments = _converter(code.types, op.signature.inputs, callee.op.inputs, "argument")
        results = _converter(code.types, callee.op.outputs, op.signature.outputs, "result")

        def finish(r: Registers) -> Segment:
            for output, value in zip(outputs, results([r[returned]]), strict=False):
                r[output] = value
            return following

        landing = Segment(code, after=op)
        landing.ops, landing.transfer = [op], finish
        return arguments, landing

    def run(r: Registers) -> None:
        frame: Frame = r[0]
        pointer: Pointer = r[target]
        callee = program.function_at.get(pointer.address)
        if not (callee and (pointer.wildcard or (pointer.allocation and pointer.allocation.is_function))):
            raise Undefined(f"call through a pointer that is not to a function: {pointer.address:#x}")
        convert, frame.resume = link(callee)
        callee.enter(frame.thread, frame, convert(gather(r)), site or frame.site, (returned,))

    return run


def _fitter(types: Types, type_: Attribute) -> Callable[[Value], Value]:
    """Wraps the integers and rounds the floats in what a row returns."""
    if mir.is_float(type_):
        narrow = FORMATS[type_.bitwidth].narrow
        return lambda value: (
            value if isinstance(value, Indeterminate) or value != value else narrow(float(value))
        )
    if mir.is_scalar(type_):
        low, mask = wrapping(type_)
        return lambda value: value if isinstance(value, Indeterminate) else (value - low & mask) + low
    if isinstance(type_, mir.ArrayType):
        if not types.layouts.of(type_).size:
            # Such a value is no tuple, and has no end.
            return lambda value: value
        element = _fitter(types, type_.element)
        return lambda value: tuple(map(element, value))
    if isinstance(type_, mir.TupleType):
        fields = [_fitter(types, field) for field in type_.types]
        return lambda value: tuple([fit(value[index]) for index, fit in enumerate(fields)])
    return lambda value: value


@transfer(mir.IntrinsicOp)
def intrinsic(code: Preparation, op: mir.IntrinsicOp) -> Transfer:
    row = code.program.intrinsics.get(op.intrinsic)
    interpret = row.interpret if row else None
    if interpret is None:
        return refuse(f"the intrinsic `{op.intrinsic}`")
    here, gather, following = code.locator(op), code.gather(op.arguments), code.following
    outputs = [(code.register(value), _fitter(code.types, value.type)) for value in op.outputs]
    first = op.arguments[0].type if op.arguments else mir.UNIT
    width = mir.bit_width(first) if mir.is_scalar(first) else 8 * code.types.layouts.of(first).size
    site = CallSite(
        op.intrinsic,
        op.params,
        tuple(op.operand_types),
        tuple(op.result_types),
        width,
        code.types.representation,
    )

    def deliver(r: Registers, result: Value) -> None:
        for index, (output, fit) in enumerate(outputs):
            r[output] = fit(result if len(outputs) == 1 else result[index])

    def wait(r: Registers, rest: Waiting[Value]) -> Waiting[None]:
        result = yield from rest
        deliver(r, Arbitrary(op.intrinsic, r[0].thread.site) if result is UNDEF else result)

    def run(r: Registers) -> Segment | None:
        thread = here(r)
        thread.frame.resume = following
        result = interpret(Call(thread, site), *gather(r))
        if type(result) is GeneratorType:
            thread.waiting = wait(r, cast("Waiting[Value]", result))
            return None
        deliver(r, result)
        return following

    return run
