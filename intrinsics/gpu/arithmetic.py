"""PTX's arithmetic instructions, by opcode, and atomic addition of packed pairs."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

from xdsl.dialects.builtin import i32
from xdsl.ir import SSAValue

from ...checker.intrinsic_api import Call, NotModelled, Pointer, Value
from ...dialects import mir
from ...lowering.intrinsic_api import Emit
from ..row import Intrinsic
from .assembly import placeholders, ptx, result_registers
from .models.floats import FloatInstruction, Packing
from .models.numbers import DIRECT, Number, Numbers, Traced
from .models.packed_integers import INTEGER_INSTRUCTIONS
from .operands import from_bits, leaves, outcome, register_mismatch, to_bits

_parse = cache(FloatInstruction.parse)


def _register(packing: Packing) -> str:
    return packing.name if packing.name in ("f32", "f64") else f"b{packing.format.width * packing.length}"


def _signature(op: mir.IntrinsicOp, layouts: mir.Layouts) -> str | None:
    opcode = op.params[0] if len(op.params) == 1 and isinstance(op.params[0], str) else ""
    if opcode in INTEGER_INSTRUCTIONS:
        return register_mismatch(op, ["b32"] * 3, ["b32"])
    if instruction := _parse(opcode):
        inputs = [_register(instruction.source)] * instruction.arity
        return register_mismatch(op, inputs, [_register(instruction.result)])
    return f"takes the opcode of an arithmetic instruction, got {list(op.params)}"


def _min_arch(opcode: str) -> int:
    if not (instruction := _parse(opcode)):
        return 0
    operation, modifiers, result, source = instruction
    if result.name == "tf32" and "rna" not in modifiers:
        return 100 if "satfinite" in modifiers else 90
    if result.name == "bf16" and operation in ("add", "sub", "mul"):
        return 90
    if 8 in (result.format.width, source.format.width):
        return 89
    if "xorsign" in modifiers:
        return 86
    if operation in ("cvt", "min", "max") or result.name == "bf16" or "relu" in modifiers:
        return 80
    return 75 if operation == "tanh" else 0


def _is_modelled(opcode: str) -> bool:
    instruction = _parse(opcode)
    return instruction is None or instruction.is_modelled


def _compute(n: Numbers, opcode: str, operands: Sequence[Number]) -> Number:
    instruction = _parse(opcode)
    return instruction.compute(n, operands) if instruction else INTEGER_INSTRUCTIONS[opcode](n, *operands)


def _lower(call: Emit, *arguments: Any) -> Any:
    opcode, operands, types = call.params[0], leaves(call.argument_types, arguments), result_registers(call)
    if call.on_host and _is_modelled(opcode):
        n = Traced(call.build)
        results = [n.with_bits(_compute(n, opcode, [n.bits_of(operand) for operand in operands]), types[0])]
    else:
        results = ptx(call, f"{opcode} {placeholders(0, 1 + len(operands))};", operands, types, pure=True)
    return outcome(call.result_types, results)


def _interpret(call: Call, *arguments: Value) -> Value:
    if not _is_modelled(opcode := call.params[0]):
        raise NotModelled(f"`{opcode}` is not modelled")
    return from_bits(call.result_types, [_compute(DIRECT, opcode, to_bits(call.argument_types, arguments))])


def _add_pair(call: Emit, address: SSAValue, pair: SSAValue) -> SSAValue:
    return ptx(call, f"atom.add.noftz.{call.params[0]} $0, [$1], $2;", [address, pair], [i32], memory=True)[0]


def _add_pair_on_host(call: Emit, address: SSAValue, pair: SSAValue) -> SSAValue:
    build, n = call.build, Traced(call.build)
    done, attempt = build.new_block(), build.new_block([i32])
    build.br(attempt, [build.constant(0, i32)])
    build.block, old = attempt, attempt.args[0]
    total = _compute(n, f"add.{call.params[0]}", [n.bits_of(old), n.bits_of(pair)])
    found = build.cmpxchg(address, old, n.with_bits(total, i32), "monotonic", "monotonic", align=4)
    build.cond_br(build.extract_value(found, 1), done, attempt, [], [build.extract_value(found, 0)])
    build.block = done
    return old


def _interpret_add_pair(call: Call, address: Pointer, pair: int) -> Value:
    return call.atomic_update(
        address, mir.U32, lambda old: _compute(DIRECT, f"add.{call.params[0]}", [old, pair])
    )


def _pair_arch(type_: str) -> int:
    return _min_arch(f"add.{type_}")


ROWS = [
    Intrinsic("instruction", _signature, _lower, _interpret, min_arch=_min_arch, title=str),
    Intrinsic(
        "atomic_add_pair",
        "ptr, ui32 -> ui32",
        _add_pair,
        _interpret_add_pair,
        host=_add_pair_on_host,
        params=[("f16x2", "bf16x2")],
        min_arch=_pair_arch,
        title="atom.add.{0}".format,
    ),
]
