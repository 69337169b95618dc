"""Keeps 16-bit negations from ptxas."""

from __future__ import annotations

from ...dialects import ptx
from ...dialects.ptx.registers import unused_prefix

_NARROW = frozenset(("neg.s16", "abs.s16", "sub.s16", "sub.u16"))


class WidenNegationsPass:
    """Compute 16-bit `neg`, `abs` and `sub` in 32 bits, and keep the low half, which is the same number.

    ptxas takes a negated 16-bit value to be sign-extended still, so -(-32768) reads as +32768. A `sub`
    becomes a negation once ptxas finds that its first operand is zero. Inline PTX is repaired too.
    """

    name = "ptx-widen-negations"

    def apply(self, program: ptx.Program) -> None:
        for function in program.functions:
            function.replace({old: _widened(old) for old in function.instructions() if _may_negate(old)})


def _may_negate(instruction: ptx.Instruction) -> bool:
    return (
        instruction.mnemonic in _NARROW
        and len(instruction.operands) == (3 if instruction.opcode == "sub" else 2)
        and isinstance(instruction.operands[-1], ptx.Name)
    )


def _widened(instruction: ptx.Instruction) -> list[ptx.Statement]:
    wide = unused_prefix("%wide", instruction)
    target, *minuend, negated = instruction.operands
    extend = "cvt.s32.s16" if instruction.opcode == "abs" else "cvt.u32.u16"
    steps = [f".reg .b32 {wide}<2>;", f"{extend} {wide}1, {negated};"]
    if minuend:
        move = "cvt.u32.u16" if isinstance(minuend[0], ptx.Name) else "mov.b32"
        steps += [f"{move} {wide}0, {minuend[0]};", f"sub.s32 {wide}0, {wide}0, {wide}1;"]
    else:
        steps.append(f"{instruction.opcode}.s32 {wide}0, {wide}1;")
    steps.append(instruction.respelled("cvt.u16.u32", target, f"{wide}0"))
    return ptx.parse_statements(f"{{ {' '.join(steps)} }}")
