"""Makes a float's negation and absolute value change the sign alone."""

from __future__ import annotations

from ...dialects import ptx
from ...dialects.ptx.registers import Register, instructions_with_names
from ...dialects.ptx.roles import FLOAT_BITS, read_by, types_of, written_by

_SIGN_BITS = {
    "f16": 0x8000,
    "bf16": 0x8000,
    "f16x2": 0x8000_8000,
    "bf16x2": 0x8000_8000,
    "f32": 0x8000_0000,
    "f64": 0x8000_0000_0000_0000,
}
_CHANGES_OF_SIGN = frozenset(f"{opcode}.{type_}" for opcode in ("neg", "abs") for type_ in _SIGN_BITS)
_ARITHMETIC = frozenset(
    (
        *("add", "sub", "mul", "fma", "mad", "div", "rcp", "sqrt", "rsqrt", "min", "max"),
        *("sin", "cos", "lg2", "ex2", "tanh", "set", "setp", "testp", "cvt"),
    )
)


class KeepNanBitsPass:
    """Turn a float's `neg` or `abs` into a bit operation, unless only arithmetic uses the result.

    PTX may give any NaN for a NaN, where LLVM and Rust change the sign alone. Arithmetic cannot tell, and
    the hardware folds the instruction into it for free. A `neg` or `abs` in inline PTX means what PTX says,
    and stays.
    """

    name = "ptx-keep-nan-bits"

    def apply(self, program: ptx.Program) -> None:
        for function in program.functions:
            if any(map(_changes_sign, function.instructions())):
                function.replace({old: _by_bits(old) for old in _observed_changes(function)})


def _changes_sign(instruction: ptx.Instruction) -> bool:
    return instruction.mnemonic in _CHANGES_OF_SIGN and not instruction.is_inline


def _is_float_arithmetic(instruction: ptx.Instruction) -> bool:
    types = types_of(instruction)
    return instruction.opcode in _ARITHMETIC and bool(types) and types[-1] in FLOAT_BITS


def _observed_changes(function: ptx.Function) -> list[ptx.Instruction]:
    """Those whose result's bits can be seen, at once or through further changes of sign."""
    writers: dict[Register, list[tuple[ptx.Instruction, list[Register]]]] = {}
    reads: list[Register] = []
    for instruction, names in instructions_with_names(function):
        if _changes_sign(instruction):
            for target in names.registers(written_by(instruction)):
                writers.setdefault(target, []).append((instruction, names.registers(read_by(instruction))))
        elif not _is_float_arithmetic(instruction):
            reads += names.registers(read_by(instruction))
    # The caller reads a result that is returned in a register.
    reads += [register for register in writers if register.declaration in function.parameters]

    observed: list[ptx.Instruction] = []
    while reads:
        for instruction, sources in writers.pop(reads.pop(), ()):
            observed.append(instruction)
            reads += sources
    return observed


def _by_bits(instruction: ptx.Instruction) -> list[ptx.Statement]:
    (type_,) = instruction.modifiers
    bits, sign = FLOAT_BITS[type_], _SIGN_BITS[type_]
    all_ones = (1 << bits) - 1
    opcode, mask = ("xor", sign) if instruction.opcode == "neg" else ("and", all_ones ^ sign)
    return ptx.parse_statements(
        instruction.respelled(f"{opcode}.b{bits}", *instruction.operands, f"0x{mask:X}")
    )
