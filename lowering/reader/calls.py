"""Calls. An intrinsic that one of the dialects has an op for becomes that op."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from xdsl.dialects.builtin import ArrayAttr, StringAttr, SymbolRefAttr
from xdsl.ir import Attribute, Operation, SSAValue

from ...dialects.llvm import calls
from ...dialects.llvm.attributes import (
    CallingConventionAttr,
    MemoryEffectsAttr,
    TailCallKindAttr,
    array_attr,
)
from ...dialects.llvm.constants import ConstantOp
from ...dialects.llvm.intrinsics import INTRINSIC_OPS, AssumeOp, IntrinsicOperation
from ...dialects.llvm.memory import constant_index
from ...dialects.llvm.metadata import ARGUMENT, attach
from ...dialects.llvm.parameters import Facts, store_facts
from ...dialects.llvm.syntax import UNIT
from ...dialects.llvm.types import FunctionType, ptr
from ...dialects.nvvm import threads, warps
from ...dialects.nvvm.registers import REGISTERS
from .attributes import as_properties, parameter_facts
from .instructions import Rule, flags, make
from .scope import FunctionScope
from .tokens import Line, Unreadable, symbol_of, text_of

FAST = CallingConventionAttr("fastcc")
_NAMED = {"convergent": "convergent", "nounwind": "no_unwind", "willreturn": "will_return"}
_ASM_OPTIONS: dict[str, tuple[str, Attribute]] = {
    "sideeffect": ("has_side_effects", UNIT),
    "alignstack": ("is_align_stack", UNIT),
    "inteldialect": ("asm_dialect", calls.ASM_DIALECTS.encode("intel")),
}
_ANY_MEMORY: dict[str, Attribute] = {"memory_effects": MemoryEffectsAttr((("other", "readwrite"),))}
_NO_MEMORY = MemoryEffectsAttr((("other", "none"),))
_INTRINSIC_OPS = {"llvm." + kind.name.removeprefix("llvm.intr."): kind for kind in INTRINSIC_OPS}
_BARRIER = "llvm.nvvm.barrier.cta.sync.aligned."


class _Call(NamedTuple):
    """What every kind of call has."""

    arguments: list[SSAValue]
    argument_facts: list[Facts]
    result: Attribute | None
    result_facts: Facts
    flags: dict[str, Attribute]

    def properties(self) -> dict[str, Attribute]:
        properties = dict(self.flags)
        store_facts(properties, "arg_attrs", self.argument_facts)
        store_facts(properties, "res_attrs", [self.result_facts])
        return properties


def _call(scope: FunctionScope, line: Line, tail: str | None = None) -> Operation:
    if tail:
        line.expect("call")
    types = scope.module.types
    fast_math = flags(line)
    is_fast = line.accept("fastcc")
    result_facts = parameter_facts(line, types)
    call = _Call([], [], types.read_result(line), result_facts, fast_math)
    if line.peek().startswith("@llvm."):
        return _intrinsic(scope, line, call)
    if line.accept("asm"):
        return _inline_asm(scope, line, call, tail)
    properties: dict[str, Attribute] = {}
    if line.accept("("):
        inputs = line.list_until(")", lambda: None if line.accept("...") else scope.type(line))
        fixed = [type_ for type_ in inputs if type_ is not None]
        properties["var_callee_type"] = FunctionType.of(fixed, call.result, variadic=None in inputs)
    pointer: list[SSAValue] = []
    if line.peek().startswith("@llvm."):
        raise Unreadable("an intrinsic with a variable number of arguments is not known")
    if line.peek().startswith("@"):
        properties["callee"] = SymbolRefAttr(symbol_of(line.take()))
    else:
        pointer.append(scope.value(line, ptr))
    _arguments(scope, line, call)
    if is_fast:
        properties["CConv"] = FAST
    if tail:
        properties["TailCallKind"] = TailCallKindAttr(tail)
    operands = [*pointer, *call.arguments]
    properties |= as_properties(scope.module.groups.read(line), _NAMED) | calls.no_bundles(len(operands))
    return make(calls.CallOp, operands, call.result, call.properties() | properties)


def _arguments(scope: FunctionScope, line: Line, call: _Call) -> None:
    def argument() -> None:
        type_ = scope.type(line)
        call.argument_facts.append(parameter_facts(line, scope.module.types))
        call.arguments.append(scope.value(line, type_))

    line.expect("(")
    line.list_until(")", argument)


def _inline_asm(scope: FunctionScope, line: Line, call: _Call, tail: str | None) -> Operation:
    properties = dict(_ASM_OPTIONS[word] for word in line.any_of(_ASM_OPTIONS))
    properties["asm_string"] = StringAttr(text_of(line.take()))
    line.expect(",")
    properties["constraints"] = StringAttr(text_of(line.take()))
    _arguments(scope, line, call)
    if tail:
        properties["tail_call_kind"] = TailCallKindAttr(tail)
    properties |= _ANY_MEMORY | as_properties(scope.module.groups.read(line), _NAMED)
    return make(calls.InlineAsmOp, call.arguments, call.result, properties)


def _intrinsic(scope: FunctionScope, line: Line, call: _Call) -> Operation:
    callee, node = line.take(), None
    if line.peek(1) == "metadata":
        node = scope.module.metadata.node(" ".join(line.in_parentheses()[1:]))
    else:
        _arguments(scope, line, call)
    # LLVM knows an intrinsic's attributes again from its name.
    scope.module.groups.read(line)
    name = callee.removeprefix("@")
    if (kind := _op_for(name)) is AssumeOp:
        return _assume(scope, line, call)
    if kind is not None and (op := _standard_intrinsic(kind, call)):
        return op
    if op := _nvvm_op(name, call):
        return op
    properties = {"intrin": StringAttr(name), **calls.no_bundles(len(call.arguments))}
    declared = scope.module.intrinsic_attributes(callee)
    if "convergent" not in declared and declared.get("memory") == _NO_MEMORY:
        if "speculatable" in declared:
            properties["speculatable"] = UNIT
        elif "willreturn" in declared:
            properties["only_computes"] = UNIT
    op = make(calls.CallIntrinsicOp, call.arguments, call.result, call.properties() | properties)
    if node is not None:
        attach(op, ARGUMENT, node)
    return op


@cache
def _op_for(name: str) -> type[IntrinsicOperation] | None:
    """The op for a name with its type suffixes, each of which ends in a number."""
    while name not in _INTRINSIC_OPS and name[-1].isdigit():
        name = name.rpartition(".")[0]
    return _INTRINSIC_OPS.get(name)


def _standard_intrinsic(kind: type[IntrinsicOperation], call: _Call) -> Operation | None:
    if len(call.arguments) != kind.ARITY + (kind.FLAG is not None):
        return None
    if kind.FLAG is None:
        return make(kind, call.arguments, call.result, call.properties())
    *operands, flag = call.arguments
    if not isinstance(flag.owner, ConstantOp):
        raise Unreadable(f"expected a literal as the last argument of {kind.name}")
    properties = call._replace(argument_facts=call.argument_facts[:-1]).properties()
    return make(kind, operands, call.result, {kind.FLAG: flag.owner.value, **properties})


def _assume(scope: FunctionScope, line: Line, call: _Call) -> Operation:
    def bundle() -> tuple[StringAttr, list[SSAValue]]:
        tag = StringAttr(text_of(line.take()))
        line.expect("(")
        return tag, line.list_until(")", lambda: scope.typed(line))

    bundles = line.list_until("]", bundle) if line.accept("[") else []
    properties: dict[str, Attribute] = {
        "op_bundle_sizes": array_attr(tuple(len(values) for _, values in bundles))
    }
    if bundles:
        properties["op_bundle_tags"] = ArrayAttr(tag for tag, _ in bundles)
    return make(AssumeOp, [*call.arguments, *(v for _, values in bundles for v in values)], None, properties)


def _nvvm_op(name: str, call: _Call) -> Operation | None:
    arguments: Sequence[SSAValue] = call.arguments
    if register := REGISTERS.get(name.removeprefix("llvm.nvvm.read.ptx.sreg.")):
        bounds = call.result_facts.get("llvm.range")
        return make(register, (), call.result, {} if bounds is None else {"range": bounds})
    if name == _BARRIER + "all" and constant_index(arguments[0]) == 0:
        return make(threads.Barrier0Op, (), None, {})
    if name in (_BARRIER + "all", _BARRIER + "count"):
        segments = array_attr((1, len(arguments) - 1, 0))
        return make(threads.BarrierOp, arguments, None, {"operandSegmentSizes": segments})
    if entry := _nvvm_ops().get(name):
        return make(entry[0], arguments, call.result, entry[1])
    return None


@cache
def _nvvm_ops() -> dict[str, tuple[type[Operation], dict[str, Attribute]]]:
    """The op and its properties for each intrinsic whose arguments are the op's operands."""
    table: dict[str, tuple[type[Operation], dict[str, Attribute]]] = {
        "exit": (threads.ExitOp, {}),
        "bar.warp.sync": (threads.SyncWarpOp, {}),
    }
    for kind in warps.ShuffleKindAttr.CHOICES:
        plain: dict[str, Attribute] = {"kind": warps.ShuffleKindAttr(kind)}
        for type_ in ("i32", "f32"):
            table[f"shfl.sync.{kind}.{type_}"] = warps.ShuffleOp, plain
            table[f"shfl.sync.{kind}.{type_}p"] = warps.ShuffleOp, plain | {"return_value_and_is_valid": UNIT}
    for kind in warps.VoteKindAttr.CHOICES:
        table[f"vote.{kind}.sync"] = warps.VoteOp, {"kind": warps.VoteKindAttr(kind)}
    for type_ in ("i32", "i64"):
        table[f"match.any.sync.{type_}"] = warps.MatchOp, {"kind": warps.MatchKindAttr("any")}
        table[f"match.all.sync.{type_}p"] = warps.MatchOp, {"kind": warps.MatchKindAttr("all")}
    for kind in warps.ReduxKindAttr.CHOICES:
        table[f"redux.sync.{kind}"] = warps.ReduxOp, {"kind": warps.ReduxKindAttr(kind)}
    return {f"llvm.nvvm.{name}": entry for name, entry in table.items()}


RULES: dict[str, Rule] = {"call": _call, **{word: partial(_call, tail=word) for word in ("tail", "notail")}}
