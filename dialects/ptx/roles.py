"""Which names an instruction writes and reads, and at which types, as the PTX manual's syntax gives them."""

from __future__ import annotations

from collections.abc import Sequence

from .operands import Address, Name
from .statements import Instruction

FLOAT_BITS = {"f16": 16, "bf16": 16, "f16x2": 32, "bf16x2": 32, "tf32": 32, "f32": 32, "f32x2": 64, "f64": 64}
INTEGER_BITS = {f"{kind}{bits}": bits for kind in "bus" for bits in (8, 16, 32, 64)}
TYPE_BITS = {**FLOAT_BITS, **INTEGER_BITS, "b128": 128, "pred": 1}

_WITHOUT_RESULT = frozenset(("bra", "brx", "nanosleep", "pmevent", "setmaxnreg", "stackrestore"))


def types_of(instruction: Instruction) -> list[str]:
    """Where there are several, as in `cvt.rn.f32.s32`, the result's comes first and the source's last."""
    return [modifier for modifier in instruction.modifiers if modifier in TYPE_BITS]


def _has_result(instruction: Instruction) -> bool:
    """A result is always the first operand."""
    if not instruction.operands or isinstance(instruction.operands[0], Address):
        return False
    match instruction.opcode:
        case "bar" | "barrier":
            return "red" in instruction.modifiers
        case "call":
            # Results stand in brackets, ahead of the callee.
            return not isinstance(instruction.operands[0], Name)
        case "tcgen05":
            return "ld" in instruction.modifiers
        case opcode:
            return opcode not in _WITHOUT_RESULT


def written_by(instruction: Instruction) -> Sequence[str]:
    return instruction.operands[0].names if _has_result(instruction) else ()


def read_by(instruction: Instruction) -> Sequence[str]:
    accumulates = instruction.opcode == "wgmma"
    sources = (
        instruction.operands[1:] if _has_result(instruction) and not accumulates else instruction.operands
    )
    names = [name for operand in sources for name in operand.names]
    return [*names, instruction.guard.predicate] if instruction.guard else names


def callee_of(call: Instruction) -> list[str]:
    """The function, or a pointer to it and then the label of its prototype."""
    return [operand.text for operand in call.operands if isinstance(operand, Name)]
