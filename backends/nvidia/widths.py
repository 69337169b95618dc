"""Loads and stores that are narrower than their register, some of which ptxas gets wrong."""

from __future__ import annotations

import re

_DECLARATION = re.compile(r"^\t\.reg \.b(\d+)\s+(%[a-z]+)<", re.MULTILINE)
_FLOAT_INSTRUCTION = re.compile(r"\.(?:b|t)?f(?:16|32|64)\S*[ \t]+([^;\n]*);")
_STORE = re.compile(r"^\t((?:@!?%\w+ )?st\.\S*[bus](8|16|32)\s+\[[^\]]*\], )([^;]*);", re.MULTILINE)
_SIGNED_PARAMETER = re.compile(r"^\tld\.param\.s(8|16)\s+(%r\d+), (\[[^\]]*\]);", re.MULTILINE)
_REGISTER = re.compile(r"(%[a-z]+)\d+")


def extend_after_loading(ptx: str) -> str:
    """Sign-extends a narrow argument or result in a step of its own.

    ptxas folds the load's extension into a later conversion to a float, even an unsigned one, so that
    `x as u32 as f32` becomes `x as f32`.
    """
    return _SIGNED_PARAMETER.sub(r"\tld.param.u\1 \t\2, \3; cvt.s32.s\1 \2, \2;", ptx)


def truncate_before_storing(ptx: str) -> str:
    """Moves the low bits of a float to an integer register, and stores that.

    A store from a wider register means its low bits. But if a float instruction wrote the register, ptxas
    converts the number instead, so that `(x * y).to_bits() as u8` becomes `(x * y) as u8`.
    """
    return "\n}\n".join(map(_truncate_in, ptx.split("\n}\n")))


def _truncate_in(function: str) -> str:
    operands = " ".join(_FLOAT_INSTRUCTION.findall(function))
    floats = {register[0] for register in _REGISTER.finditer(operands)}
    if not floats:
        return function
    widths = {prefix: int(bits) for bits, prefix in _DECLARATION.findall(function)}

    def repaired(store: re.Match[str]) -> str:
        bits, steps = int(store[2]), list[str]()
        held = max(bits, 16)

        def narrowed(register: re.Match[str]) -> str:
            if register[0] not in floats or widths.get(register[1], 0) <= bits:
                return register[0]
            steps.append(f"cvt.u{held}.u{bits} %low{len(steps)}, {register[0]}; ")
            return f"%low{len(steps) - 1}"

        values = _REGISTER.sub(narrowed, store[3])
        if not steps:
            return store[0]
        return f"\t{{ .reg .b{held} %low<{len(steps)}>; {''.join(steps)}{store[1]}{values}; }}"

    return _STORE.sub(repaired, function)
