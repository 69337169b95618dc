"""The instruction for each op that is a call."""

from __future__ import annotations

import re
from collections.abc import Sequence

from xdsl.dialects.builtin import i1, i32, i64
from xdsl.ir import Attribute, Operation

from ...dialects.llvm import calls, intrinsics
from ...dialects.llvm.attributes import TailCallKindAttr
from ...dialects.llvm.memory import AllocaOp
from ...dialects.llvm.metadata import ARGUMENT, metadata_of
from ...dialects.llvm.parameters import Facts, facts_at
from ...dialects.llvm.symbols import passed_through
from ...dialects.llvm.types import GENERIC, address_space_of, is_float, scalar_of
from ...dialects.nvvm.base import NVVMOperation
from ...dialects.nvvm.registers import SpecialRegisterOp
from ...dialects.nvvm.threads import Barrier0Op, BarrierOp
from .keywords import calling_convention, function_attributes
from .overloads import full_name
from .spelling import Unprintable, global_name, quote, range_attribute
from .writer import Writer

_ABI_FACTS = ("llvm.byval", "llvm.sret", "llvm.zeroext", "llvm.signext")
_PTX_CONSTRAINT = re.compile(r"(=&?)?[bchrlqfdniN]|\d+|~\{\w+\}")
_Argument = tuple[Attribute, str]
"""A type, and the value's text with its attributes."""


def _result(op: Operation) -> Attribute | None:
    return op.results[0].type if op.results else None


def _opening(write: Writer, op: Operation) -> str:
    """From `call` up to the result's type."""
    result = _result(op)
    flags = write.fast_math(op) if result is not None and is_float(scalar_of(result)) else ""
    if isinstance(op, calls.CallOp):
        flags += calling_convention(op.convention, write.flavor)
    return f"call{flags}{write.out.spell.facts(facts_at(op, 'res_attrs', 0))}"


def _argument_facts(write: Writer, op: calls.CallOp, index: int) -> Facts:
    """A call that left out how its callee takes an argument would be UB."""
    facts = facts_at(op, "arg_attrs", index)
    if op.symbol is None:
        return facts
    declared = facts_at(write.out.symbols[op.symbol], "arg_attrs", index)
    names = (*_ABI_FACTS, "llvm.align") if "llvm.byval" in declared else _ABI_FACTS
    own = {name: value for name, value in facts.items() if name not in _ABI_FACTS}
    return own | {name: declared[name] for name in names if name in declared}


def call(write: Writer, op: calls.CallOp) -> None:
    spell = write.out.spell
    types: list[str] = []
    arguments: list[str] = []
    for index, value in enumerate(op.arguments):
        facts = _argument_facts(write, op, index)
        types.append(spell.parameter_type(value.type, facts))
        arguments.append(f"{types[-1]}{spell.facts(facts)} {write.converted(value, types[-1])}")
    if op.var_callee_type is not None and op.var_callee_type.variadic:
        types[len(op.var_callee_type.inputs) :] = ["..."]
    result = write.type(_result(op))
    signature = f"{result} ({', '.join(types)})"
    if op.symbol is None:
        pointer = op.operands[0]
        callee = write.converted(pointer, spell.pointer_to(signature, address_space_of(pointer.type)))
    else:
        callee = write.out.name(op.symbol)
    if write.flavor.read_back:
        attributes = function_attributes(op, write.flavor)
    else:
        convergent = write.flavor.gpu and (op.symbol is None or "convergent" in op.properties)
        attributes = ["convergent"] if convergent else []
    stated = signature if "..." in types else result
    text = f"{_tail(write, op.tail)}{_opening(write, op)} {stated} {callee}({', '.join(arguments)})"
    write.define(op, " ".join((text, *attributes)))


def _tail(write: Writer, kind: TailCallKindAttr | None) -> str:
    """`tail` promises that the callee touches no stack slot, which only LLVM is trusted to have seen."""
    return f"{kind.data} " if write.flavor.read_back and kind is not None and kind.data != "none" else ""


def _arguments(write: Writer, op: Operation) -> list[_Argument]:
    facts = write.out.spell.facts
    return [
        (v.type, f"{facts(facts_at(op, 'arg_attrs', i))} {write.name(v)}") for i, v in enumerate(op.operands)
    ]


def _intrinsic(
    write: Writer, op: Operation, name: str, arguments: Sequence[_Argument], facts: str = ""
) -> None:
    inputs, result = [type_ for type_, _ in arguments], _result(op)
    name = full_name(name, inputs, result, write.flavor.typed)
    callee = f"{write.type(result)} {global_name(name)}"
    if name not in write.out.intrinsics:
        write.out.intrinsics[name] = f"declare {callee}({', '.join(map(write.type, inputs))})", op
    passed = ", ".join(write.type(type_) + text for type_, text in arguments)
    write.define(op, f"{_opening(write, op)}{facts} {callee}({passed})")


def named_intrinsic(write: Writer, op: calls.CallIntrinsicOp) -> None:
    if (node := metadata_of(op).get(ARGUMENT)) is None:
        _intrinsic(write, op, op.intrin.data, _arguments(write, op))
    else:
        write.emit(
            f"call void {global_name(op.intrin.data)}(metadata {write.out.metadata.of_attribute(node)})"
        )


def assume(write: Writer, op: intrinsics.AssumeOp) -> None:
    bundles = [f"{quote(tag.data)}({', '.join(map(write.typed, values))})" for tag, values in op.bundles()]
    if bundles and not write.flavor.libnvvm:
        write.emit(f"call void @llvm.assume({write.typed(op.operands[0])}) [ {', '.join(bundles)} ]")
    else:
        _intrinsic(write, op, op.intrinsic, _arguments(write, op)[:1])


def intrinsic_op(write: Writer, op: intrinsics.IntrinsicOperation) -> None:
    arguments = _arguments(write, op)
    if op.flag_value is not None:
        arguments.append((i1, " true" if op.flag_value else " false"))
    _intrinsic(write, op, op.intrinsic, arguments)


def lifetime(write: Writer, op: intrinsics.LifetimeMarker) -> None:
    """LLVM takes these only on an `alloca` itself, and they are only hints."""
    slot = op.operands[0]
    if isinstance(slot.owner, AllocaOp) and address_space_of(slot.type) == GENERIC:
        whole: list[_Argument] = [(i64, " -1")] if write.flavor.libnvvm else []
        _intrinsic(write, op, op.intrinsic, whole + _arguments(write, op))


def nvvm(write: Writer, op: NVVMOperation) -> None:
    bounds = op.range if isinstance(op, SpecialRegisterOp) and not write.flavor.libnvvm else None
    _intrinsic(
        write,
        op,
        op.intrinsic,
        _arguments(write, op),
        "" if bounds is None else f" {range_attribute(bounds)}",
    )


def barrier(write: Writer, op: Barrier0Op | BarrierOp) -> None:
    arguments = _arguments(write, op)
    if write.flavor.libnvvm and not arguments:
        _intrinsic(write, op, "llvm.nvvm.barrier0", ())
    else:
        name = f"llvm.nvvm.barrier.cta.sync.aligned.{'count' if len(arguments) == 2 else 'all'}"
        _intrinsic(write, op, name, arguments or [(i32, " 0")])


def inline_asm(write: Writer, op: calls.InlineAsmOp) -> None:
    text, constraints = op.asm_string.data, op.constraints.data
    if write.flavor.gpu and not all(
        map(_PTX_CONSTRAINT.fullmatch, constraints.split(",") if constraints else ())
    ):
        raise Unprintable(f"expected PTX's constraints (b, c, h, r, l, q, f, d, n), got {op.constraints}")
    effects = op.has_side_effects is not None
    options = " sideeffect" * effects + op.flag("is_align_stack", " alignstack")
    options += " inteldialect" * (calls.ASM_DIALECTS.decode(op.asm_dialect) == "intel")
    attributes = " nounwind"
    if write.flavor.gpu and op.may_be_convergent:
        attributes += " convergent"
    if write.flavor.gpu and not op.may_touch_memory:
        if effects:
            attributes += (
                " inaccessiblememonly" if write.flavor.typed else " memory(inaccessiblemem: readwrite)"
            )
        elif op.results:
            attributes += " readnone" if write.flavor.typed else " willreturn memory(none)"
    if write.flavor.read_back and "memory_effects" in op.properties:
        attributes = "".join(f" {word}" for word in function_attributes(op, write.flavor))
    else:
        attributes += "".join(f" {quote(word)}" for word, _ in passed_through(op) if word in calls.ASM_WORDS)
    assembly = f"asm{options} {quote(text)}, {quote(constraints)}"
    arguments = ", ".join(map(write.typed, op.operands))
    write.define(
        op,
        f"{_tail(write, op.tail_call_kind)}call {write.type(_result(op))} {assembly}({arguments}){attributes}",
    )
