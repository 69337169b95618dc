"""PTX's arithmetic instructions, by opcode, and atomic addition of packed pairs."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

from xdsl.dialects.builtin import i1, i32
from xdsl.ir import Attribute, SSAValue

from ...checker.intrinsic_api import Call, NotModelled, Pointer, Value
from ...dialects import mir
from ...dialects.mir.intrinsics.instructions import arithmetic_arch
from ...lowering.intrinsic_api import Emit
from ..row import Row
from .assembly import placeholders, ptx, result_registers
from .models.floats import FloatInstruction
from .models.numbers import DIRECT, Number, Numbers, Traced
from .models.packed_integers import INTEGER_INSTRUCTIONS
from .operands import from_bits, leaves, outcome, to_bits

_parse = cache(FloatInstruction.parse)


def _is_modelled(opcode: str) -> bool:
    instruction = _parse(opcode)
    return instruction is None or instruction.is_modelled


def _compute(n: Numbers, opcode: str, operands: Sequence[Number]) -> Number:
    instruction = _parse(opcode)
    return instruction.compute(n, operands) if instruction else INTEGER_INSTRUCTIONS[opcode](n, *operands)


def _assemble(call: Emit, operands: Sequence[SSAValue], type_: Attribute) -> SSAValue:
    return ptx(call, f"{call.params[0]} {placeholders(0, 1 + len(operands))};", operands, [type_], pure=True)[
        0
    ]


def _lower(call: Emit, *arguments: Any) -> Any:
    opcode, operands, types = call.params[0], leaves(call.argument_types, arguments), result_registers(call)
    if call.on_host and _is_modelled(opcode):
        n = Traced(call.build)
        results = [n.with_bits(_compute(n, opcode, [n.bits_of(operand) for operand in operands]), types[0])]
    else:
        results = [_assemble(call, operands, types[0])]
    return outcome(call.result_types, results)


def _interpret(call: Call, *arguments: Value) -> Value:
    if not _is_modelled(opcode := call.params[0]):
        raise NotModelled(f"`{opcode}` is not modelled")
    return from_bits(call.result_types, [_compute(DIRECT, opcode, to_bits(call.argument_types, arguments))])


def _attempt(call: Emit, *arguments: Any) -> Any:
    """It declines on `cpu`, where the caller's own way is faster than a model."""
    opcode, type_ = call.params[0], result_registers(call)[0]
    if call.on_host or call.options.compute_capability < arithmetic_arch(opcode):
        return outcome(call.result_types, [call.build.zero(type_), call.build.constant(0, i1)])
    result = _assemble(call, leaves(call.argument_types, arguments), type_)
    return outcome(call.result_types, [result, call.build.constant(1, i1)])


def _interpret_attempt(call: Call, *arguments: Value) -> Value:
    opcode, operands = call.params[0], to_bits(call.argument_types, arguments)
    return from_bits(
        call.result_types, [_compute(DIRECT, opcode, operands), 1] if _is_modelled(opcode) else [0, 0]
    )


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


ROWS = [
    Row("instruction", _lower, _interpret),
    Row("try_instruction", _attempt, _interpret_attempt),
    Row("atomic_add_pair", _add_pair, _interpret_add_pair, host=_add_pair_on_host),
]
