"""Builds `mir.func` ops: kernels with their contracts, and the functions that they reach."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from xdsl.dialects.builtin import ArrayAttr, StringAttr
from xdsl.ir import SSAValue
from xdsl.utils.exceptions import VerifyException

from ...dialects import mir
from ...errors import CompileError, Diagnostic
from ..schema import Function, Root
from .body import BodyTranslator
from .builtins import Site, expansion_of
from .builtins.launch import launch_contract
from .calls import call_function, convention_of
from .emitter import Emitter
from .frame import Frame
from .index_ranks import index_sites
from .places import Place
from .refusals import Unsupported, is_placeholder, why_unavailable
from .statics import IN_SHARED
from .types import fields_of, is_empty, pointee_of
from .unit import Declaration, Unit


def build_kernel(unit: Unit, root: Root, symbol: str) -> mir.FuncOp:
    function = unit.program["functions"][root["function"]]
    op = mir.FuncOp.declare(symbol, [unit.types[type_id] for type_id in function["parameters"]], kernel=True)
    frame = _enter(unit, function, op, root["name"])
    frame.launch_facts = {}
    if function["track_caller"]:
        frame.own_caller = frame.caller_location(function["span"])
    if any(unit.types.reaches(type_id, IN_SHARED) for type_id in function["parameters"]):
        frame.emit.unsupported(
            "a `SharedArray` or a `Barrier` must be in a `static mut`: a kernel's argument is not shared memory"
        )
    elif is_empty(frame.table[function["result"]]):
        _fill(frame, list(op.body.blocks[0].args))
    else:
        _call_main(frame, root)

    # A variable that only copies a parameter names the same local, but later.
    names = dict(reversed(function["body"]["names"])) if function["body"] else {}
    if op.inputs:
        op.attributes["parameter_names"] = ArrayAttr(
            StringAttr(names.get(index + 1, f"arg{index}")) for index in range(len(op.inputs))
        )
    if function["abi"] == "Rust" and (facts := list(_reference_facts(unit, function, root))):
        op.attributes["reference_param_validity"] = ArrayAttr(map(mir.ReferenceParamValidity, facts))
    op.attributes |= index_sites(unit, root["function"])
    if frame.launch_facts or frame.launch_requires:
        contract = launch_contract(frame.launch_facts, frame.launch_requires)
        op.attributes["launch_contract"] = mir.LaunchContractAttr(contract)
    return op


def _call_main(frame: Frame, root: Root) -> None:
    """A `main` that returns an `Err` fails as a panic does."""
    emit, result = frame.emit, frame.table[frame.function["result"]]
    is_result = root["name"] == "main" and result.get("path") == "core::result::Result"
    if not is_result or not is_empty(frame.table[fields_of(result, 0)[0]["type"]]):
        emit.unsupported(f"expected `{root['name']}` to return `()`, got `{result['name']}`")
        return
    (returned,) = call_function(frame, root["function"], [])
    variant = emit.discriminant(returned, mir.ISIZE)
    emit.assert_(emit.cmp(mir.Predicate.EQ, variant, emit.constant(0, mir.ISIZE)), "`main` returned an `Err`")
    emit.return_()


def _reference_facts(unit: Unit, function: Function, root: Root) -> Iterator[mir.ReferenceFacts]:
    table = unit.types.table
    for index, (type_id, facts) in enumerate(zip(function["parameters"], root["facts"], strict=False)):
        if facts is not None and table[type_id]["kind"] == "ref":
            yield mir.ReferenceFacts(
                index,
                facts["nonnull"],
                facts["align"] if facts["align"] != 1 else None,
                facts["size"] if facts["size"] and table[pointee_of(table[type_id])]["sized"] else None,
                facts["noalias"],
                facts["readonly"],
            )


def build_function(
    unit: Unit, function: Function, declared: Declaration, *, private: bool = True
) -> mir.FuncOp:
    is_external = unit.is_external(function)
    inputs, outputs = declared.type.data
    op = mir.FuncOp.declare(declared.symbol, inputs, outputs, private=private and not is_external)
    if is_external:
        op.location = unit.spans.location(function["span"])
        return op
    frame = _enter(unit, function, op, function["name"])
    # `#[kernel]` adds an `#[inline(never)]` that the user did not write.
    if function["inline"] and "kernel" not in function["attributes"]:
        op.attributes["inline_intent"] = mir.InlineIntentAttr(mir.InlineIntent(function["inline"]))
    if unit.checked and (convention := convention_of(function["abi"])) != "Rust":
        op.attributes["convention"] = StringAttr(convention)
    arguments = iter(op.body.blocks[0].args)
    parameters = [None if is_empty(frame.table[t]) else next(arguments) for t in function["parameters"]]
    frame.own_caller = next(arguments, None)
    _fill(frame, parameters)
    return op


def _enter(unit: Unit, function: Function, op: mir.FuncOp, name: str) -> Frame:
    emit = Emitter(unit.types.layouts, op.add_entry(), checked=unit.checked)
    op.location = emit.location = unit.spans.location(function["span"])
    if name != op.symbol:
        op.attributes["source_name"] = StringAttr(name)
    return Frame(unit, emit, function)


def _fill(frame: Frame, parameters: Sequence[SSAValue | None]) -> None:
    function = frame.function
    try:
        if function["body"] and not is_placeholder(function):
            BodyTranslator(frame, function["body"]).translate(parameters)
            return
        # Its address was taken, so it needs a body: that of a call of it.
        arguments = [
            Place(t, None, value) for t, value in zip(function["parameters"], parameters, strict=True)
        ]
        site = Site(frame, function, arguments, function["result"], None, [])
        expand = expansion_of(site)
        if expand is None:
            raise Unsupported(why_unavailable(function))
        result = expand(site)
        frame.emit.return_([result] if result and not is_empty(frame.table[function["result"]]) else [])
    except Unsupported as refusal:
        frame.emit.unsupported(str(refusal))
    except VerifyException as limit:
        # Rust has no limit on how deep types nest, but the dialect's layouts do.
        raise CompileError(Diagnostic(str(limit), frame.unit.spans.position(function["span"]))) from None
