"""Calls: direct, through pointers and vtables, and of drop glue."""

from __future__ import annotations

import re
from collections.abc import Sequence

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import SSAValue

from ...dialects import mir
from ..schema import Call, Function, FunctionId, SpanId, TypeId
from . import in_place
from .builtins import Site, expansion_of
from .frame import Frame
from .places import Place
from .preconditions import require_preconditions
from .refusals import Unsupported, is_placeholder, why_unavailable
from .types import fields_of, is_empty

DROP_GLUE = "core::ptr::drop_in_place"
_WRITTEN_ABI = re.compile(r'(?:for<[^>]*> )?(?:unsafe )?extern "([^"]*)"')


def convention_of(abi: str) -> str:
    """On the device, every foreign calling convention is C's."""
    return "Rust" if abi.lower().startswith("rust") else "C"


def call(frame: Frame, call: Call, span: SpanId) -> None:
    arguments = [frame.operand(operand) for operand in call["arguments"]]
    if call["spread"]:
        packed = arguments.pop()
        arguments += [frame.field(packed, i) for i in range(len(fields_of(frame.table[packed.type])))]
    result_type = frame.type_of(call["destination"])
    if call["callee"][0] == "direct":
        function = frame.unit.program["functions"][call["callee"][1]]
        site = Site(frame, function, arguments, result_type, call["caller"], call["arguments"])
        if expand := expansion_of(site):
            if result := expand(site):
                frame.assign(call["destination"], result)
            return
        require_preconditions(site)
    # The destination is found before the call, which may change the pointer that leads to it.
    destination = frame.walk(*call["destination"])
    arguments, loans = in_place.lend(frame, call, arguments, destination)
    results = _invoke(frame, call, span, arguments)
    in_place.reclaim(frame, loans)
    for result in results:
        if destination.address is None:
            frame.assign(call["destination"], frame.retagged(result, result_type))
        else:
            frame.store(frame.retagged(result, result_type), destination)


def _invoke(frame: Frame, call: Call, span: SpanId, arguments: Sequence[Place]) -> Sequence[SSAValue]:
    match call["callee"]:
        case ("direct", function_id):
            function = frame.unit.program["functions"][function_id]
            values = _passed(frame, arguments)
            if function["track_caller"]:
                exact = not frame.unit.spans.in_library(function["span"])
                values.append(frame.caller_location(call["caller"], exact=exact))
            if tracking := function_id in frame.unit.implicit_trackers:
                values.append(frame.caller_location(span, exact=False))
            return call_function(frame, function_id, values, tracking=tracking)
        case ("pointer", operand):
            callee = frame.operand(operand)
            written = _WRITTEN_ABI.match(frame.table[callee.type]["name"])
            abi = written[1] if written else "Rust"
            return _call_pointer(frame, frame.read(callee), _passed(frame, arguments), abi)
        case ("virtual", slot, takes_location):
            values = _passed(frame, arguments[1:])
            if takes_location:
                values.append(frame.caller_location(call["caller"]))
            return _call_method(frame, arguments[0], slot, values, frame.type_of(call["destination"]))


def _passed(frame: Frame, arguments: Sequence[Place]) -> list[SSAValue]:
    return [frame.read(argument) for argument in arguments if not is_empty(frame.table[argument.type])]


def _converted(frame: Frame, values: Sequence[SSAValue], signature: mir.FnType) -> list[SSAValue]:
    """Types may differ in their lifetimes, and an external function may be declared twice."""
    sizes = frame.emit.layouts.of
    if len(values) != len(signature.inputs) or any(
        value.type is not type_ and sizes(value.type).size != sizes(type_).size
        for value, type_ in zip(values, signature.inputs, strict=True)
    ):
        raise Unsupported("a call whose arguments do not match the function's parameters is not supported")
    return list(map(frame.emit.reinterpret, values, signature.inputs))


def call_function(
    frame: Frame, function_id: FunctionId, values: Sequence[SSAValue], *, tracking: bool = False
) -> Sequence[SSAValue]:
    function = frame.unit.program["functions"][function_id]
    if "definition" in function:
        return _call_definition(frame, function, function["definition"], values)
    if is_placeholder(function) or (function["body"] is None and not frame.unit.is_external(function)):
        raise Unsupported(why_unavailable(function))
    if function["path"] == DROP_GLUE and _does_nothing(function) and not frame.unit.checked:
        return ()
    symbol, signature = frame.unit.declare(function_id, tracking=tracking)
    return frame.emit.call(symbol, _converted(frame, values, signature), signature.outputs)


def _call_definition(
    frame: Frame, declaration: Function, definition: FunctionId, values: Sequence[SSAValue]
) -> Sequence[SSAValue]:
    """Nothing has compared the two signatures, so this is a call through a pointer."""
    emit, unit = frame.emit, frame.unit
    agree = convention_of(declaration["abi"]) == convention_of(unit.program["functions"][definition]["abi"])
    if agree and unit.signature(declaration) == unit.declare(definition).type:
        return call_function(frame, definition, values)
    callee = emit.reinterpret(emit.address_of(*unit.declare(definition)), unit.signature(declaration))
    return _call_pointer(frame, callee, values, declaration["abi"])


def _does_nothing(function: Function) -> bool:
    blocks = function["body"]["blocks"] if function["body"] else []
    return len(blocks) == 1 and not blocks[0][0] and blocks[0][1][0] == "return"


def _call_pointer(frame: Frame, callee: SSAValue, values: Sequence[SSAValue], abi: str) -> Sequence[SSAValue]:
    assert isinstance(callee.type, mir.FnType)
    op = frame.emit.create(
        mir.CallIndirectOp, (callee, *_converted(frame, values, callee.type)), callee.type.outputs
    )
    if frame.unit.checked:
        op.attributes["convention"] = StringAttr(convention_of(abi))
    return op.results


def _call_method(
    frame: Frame, receiver: Place, slot: int, values: Sequence[SSAValue], result: TypeId
) -> Sequence[SSAValue]:
    emit = frame.emit
    if frame.table[receiver.type]["sized"]:
        # A receiver such as `Pin<&mut Self>` is passed as the one pointer that it holds.
        while "pointee" not in frame.table[receiver.type]:
            fields = fields_of(frame.table[receiver.type])
            receiver = frame.field(receiver, [is_empty(frame.table[f["type"]]) for f in fields].index(False))
        pointer = frame.read(receiver)
    else:
        pointer = frame.address(receiver)
    values = [emit.point_to(pointer, mir.UNIT), *values]
    signature = mir.FnType(tuple(value.type for value in values), frame.types.passed([result]))
    return emit.call_indirect(emit.vtable_entry(emit.metadata(pointer), slot, signature), values)


def drop(frame: Frame, place: Place, glue: FunctionId | None) -> None:
    emit, pointer = frame.emit, frame.address(place)
    if glue is not None:
        call_function(frame, glue, [pointer])
        return
    # The vtable of a type with nothing to drop holds null.
    entry = emit.vtable_entry(emit.metadata(pointer), 0, mir.VTABLE)
    present = emit.cmp(mir.Predicate.NE, emit.reinterpret(entry, mir.USIZE), emit.constant(0, mir.USIZE))
    dropping, rest = emit.new_block(), emit.new_block()
    emit.cond_br(present, mir.Edge(dropping), mir.Edge(rest))
    emit.block = dropping
    data = emit.cast(mir.PtrCastOp, pointer, mir.PtrType(mir.UNIT, True))
    emit.call_indirect(emit.reinterpret(entry, mir.FnType((data.type,), ())), [data])
    emit.br(rest)
    emit.block = rest
