"""Negations and absolute values in PTX, where ptxas or the hardware would not give the bits that LLVM means."""

from __future__ import annotations

import re

_NARROW = re.compile(r"^\t(neg|abs|sub)\.s16\s+(%\w+), (?:(%\w+|-?\d+), )?(%\w+);", re.MULTILINE)
_FLOAT_SIGN = re.compile(r"^\t(neg|abs)\.(b?f16(?:x2)?|f32|f64)\s+(%\w+), (%\w+);", re.MULTILINE)
_SIGN_BITS = {"16": 1 << 15, "16x2": 1 << 31 | 1 << 15, "32": 1 << 31, "64": 1 << 63}
_STATEMENT = re.compile(r"(?<![\w.%$])([a-z][\w.:]*)[ \t]+([^;\n]*);")
_ARITHMETIC = re.compile(
    r"(add|sub|mul|fma|mad|div|rcp|r?sqrt|sin|cos|lg2|ex2|tanh|min|max|setp?|testp|cvt)\.\S*f\d\d(x2)?"
)
_REGISTER = re.compile(r"%\w+")


def widen_negations(ptx: str) -> str:
    """Computes `neg`, `abs` and `sub` of 16 bits in 32.

    ptxas takes a negated 16-bit value to be sign-extended still, so -(-32768) reads as +32768. A `sub`
    becomes a negation once ptxas finds that its first operand is zero.
    """

    def widened(found: re.Match[str]) -> str:
        opcode, target, left, right = found.groups()
        steps = [f"cvt.{'s32.s16' if opcode == 'abs' else 'u32.u16'} %wide1, {right}"]
        if left is None:
            steps.append(f"{opcode}.s32 %wide0, %wide1")
        else:
            steps.append(f"cvt.u32.u16 %wide0, {left}" if left.startswith("%") else f"mov.b32 %wide0, {left}")
            steps.append("sub.s32 %wide0, %wide0, %wide1")
        return f"\t{{ .reg .b32 %wide<2>; {'; '.join(steps)}; cvt.u16.u32 {target}, %wide0; }}"

    return _NARROW.sub(widened, ptx)


def keep_nan_bits(ptx: str) -> str:
    """Turns a float's `neg` or `abs` into a bit operation, unless only arithmetic uses the result.

    PTX may give any NaN for a NaN, where LLVM and Rust change the sign alone. Arithmetic cannot tell, and
    the hardware folds the instruction into it for free.
    """
    if not _FLOAT_SIGN.search(ptx):
        return ptx
    return "\n}\n".join(map(_keep_nan_bits_in, ptx.split("\n}\n")))


def _keep_nan_bits_in(function: str) -> str:
    signs = _FLOAT_SIGN.findall(function)
    if not signs:
        return function
    observed: set[str] = set()
    for opcode, operands in _STATEMENT.findall(_FLOAT_SIGN.sub("", function)):
        if not _ARITHMETIC.fullmatch(opcode):
            # The first operand is a result, or an address.
            observed.update(_REGISTER.findall(operands.partition(",")[2]))
    while more := {source for _, _, target, source in signs if target in observed} - observed:
        observed |= more

    def by_bits(found: re.Match[str]) -> str:
        opcode, type_, target, source = found.groups()
        if target not in observed:
            return found[0]
        sign = _SIGN_BITS[type_.lstrip("bf")]
        bits = sign.bit_length()
        operation, mask = ("xor", sign) if opcode == "neg" else ("and", (1 << bits) - 1 - sign)
        return f"\t{operation}.b{bits} \t{target}, {source}, 0x{mask:X};"

    return _FLOAT_SIGN.sub(by_bits, function)
