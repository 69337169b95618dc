"""CUDA's `vprintf`, for arguments that are each 64 bits."""

from __future__ import annotations

import re

from xdsl.dialects.builtin import i32
from xdsl.ir import SSAValue

from ...checker.intrinsic_api import F64, Call, NotModelled, Pointer, wrap
from ...lowering.intrinsic_api import Emit
from ..row import Row

_CONVERSION = re.compile(r"%([-+ #0]*)(\d*)(\.\d*)?(ll[duxXo]|[feEgGp%]|.?)")


def _lower(call: Emit, text: SSAValue, arguments: SSAValue) -> SSAValue:
    return call.call_external("vprintf", [text, arguments], i32)[0]


def _converted(flags: str, width: str, precision: str, conversion: str, bits: int) -> str:
    if conversion in "feEgG":
        return f"%{flags}{width}{precision}{conversion}" % F64.from_bits(bits)
    if conversion == "lld":
        return f"%{flags}{width}{precision}d" % wrap(bits, 64, True)
    # Unlike C, Python signs what is unsigned, writes `0o` for octal, and gives zero a prefix.
    has_prefix = bits and (conversion == "p" or "#" in flags)
    flags = re.sub("[+ #]", "", flags)
    if conversion == "llo" and has_prefix:
        return f"%{flags}{width}.{max(int(precision[1:] or 0), len(f'{bits:o}') + 1)}o" % bits
    letter = "x" if conversion == "p" else conversion[-1]
    return f"%{'#' if has_prefix else ''}{flags}{width}{precision}{letter}" % bits


def _interpret(call: Call, text: Pointer, arguments: Pointer) -> int:
    template = bytearray()
    while (byte := call.read(text.plus(len(template)), 1)) != b"\0":
        template += byte
    used = 0

    def replace(found: re.Match[str]) -> str:
        nonlocal used
        if found[4] == "%":
            return "%"
        if not re.fullmatch("ll.|[feEgGp]", found[4]):
            raise NotModelled(f"printing with `{found[0]}`")
        bits = int.from_bytes(call.read(arguments.plus(8 * used), 8, 8), "little")
        used += 1
        return _converted(found[1], found[2], found[3] or "", found[4], bits)

    call.print(_CONVERSION.sub(replace, template.decode(errors="replace")))
    return used


ROWS = [Row("vprintf", _lower, _interpret)]
