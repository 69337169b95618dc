"""How functions that are not kernels pass values.

Each part of an argument is a parameter. An argument in memory is a pointer to a copy that the callee may change. A
result of several parts is a struct, and one in memory is written through a first parameter. The panic record is last.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from xdsl.ir import Attribute, Operation, SSAValue

from ..dialects import mir
from ..dialects.llvm.types import StructType, ptr
from .emitter import Emitter
from .representation import Held
from .unit import Unit

_FRESH_COPIES = (mir.LoadOp, mir.CallOp, mir.CallIndirectOp, mir.AggregateOp, mir.UndefOp)


def passed_signature(
    unit: Unit, inputs: Sequence[Attribute], outputs: Sequence[Attribute]
) -> tuple[list[Attribute], Attribute | None]:
    """The parameter types, without the panic record, and the result type."""
    parameters = [passed for type_ in inputs for passed in unit.representations.of(type_).passed_types]
    if not outputs:
        return parameters, None
    result = unit.representations.of(outputs[0])
    if result.in_memory:
        return [ptr, *parameters], None
    types = result.passed_types
    return parameters, StructType.of(types) if len(types) > 1 else next(iter(types), None)


def receive(emitter: Emitter, type_: Attribute, passed: Iterator[SSAValue]) -> Held:
    return tuple(emitter.coerce(next(passed), held) for held in emitter.representation(type_).types)


def _send(emitter: Emitter, value: SSAValue) -> list[SSAValue]:
    types = emitter.shape(value).passed_types
    return [emitter.coerce(part, type_) for part, type_ in zip(emitter.held[value], types, strict=True)]


def _argument(emitter: Emitter, value: SSAValue, call: Operation) -> Sequence[SSAValue]:
    shape, source = emitter.shape(value), value.owner
    is_spare = isinstance(source, _FRESH_COPIES) and source.parent is call.parent and value.has_one_use()
    if shape.in_memory and not is_spare:
        return emitter.load(shape, emitter.scalar(value), shape.align)
    return _send(emitter, value)


def emit_call(
    emitter: Emitter,
    op: Operation,
    callee: str | SSAValue,
    arguments: Sequence[SSAValue],
    *,
    with_record: bool,
) -> Held | None:
    passed = [part for argument in arguments for part in _argument(emitter, argument, op)]
    if with_record:
        assert emitter.panic_record is not None
        passed.append(emitter.panic_record)
    if op.results and emitter.shape(op.results[0]).in_memory:
        result = emitter.undefined(emitter.shape(op.results[0]))
        emitter.build.call(callee, [*result, *passed])
        return result
    type_ = passed_signature(emitter.unit, (), op.result_types)[1]
    returned = emitter.build.call(callee, passed, type_)
    if isinstance(type_, StructType):
        returned = [emitter.build.extract_value(returned[0], index) for index in range(len(type_.fields))]
    return receive(emitter, op.results[0].type, iter(returned)) if op.results else None


def emit_return(emitter: Emitter, value: SSAValue | None) -> None:
    parts: Sequence[SSAValue] = ()
    if value and emitter.result_address:
        shape = emitter.shape(value)
        emitter.store(shape, emitter.held[value], emitter.result_address, shape.align)
    elif value:
        parts = _send(emitter, value)
    emitter.build.ret(emitter.build.struct(parts) if len(parts) > 1 else next(iter(parts), None))
