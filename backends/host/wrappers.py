"""LLVM text that joins typed code to the scheduler, which knows only words."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .models import Model, inserted_name
from .scheduler import threads
from .scheduler.translator import symbol_of

_FLOAT_BITS = {"half": "i16", "bfloat": "i16", "float": "i32", "double": "i64"}


def define(
    name: str, result: str, parameters: Sequence[str], body: str, attributes: str = "alwaysinline"
) -> str:
    arguments = ", ".join(f"{kind} %a{i}" for i, kind in enumerate(parameters))
    return f'define {result} @"{name}"({arguments}) nounwind {attributes} {{\n{body}\n}}'


def call_model(model: Model, result: str, parameters: Sequence[str]) -> str:
    """A body for `define`. Of a pair that is returned, the flag is bit 32 of the word."""
    operands = parameters[: model.operands]
    lines = [_to_word(f"%w{i}", kind, f"%a{i}") for i, kind in enumerate(operands)]
    words = [*map(str, model.constants), *(f"%w{i}" for i in range(len(operands)))]
    lines.append(
        f"%word = call i64 @{symbol_of(model.function)}({', '.join(f'i64 {word}' for word in words)})"
    )
    if result == "void":
        lines.append("ret void")
    elif pair := re.fullmatch(r"\{ (\w+), i1 \}", result):
        lines += [
            _from_word("%value", pair[1], "%word"),
            "%high = lshr i64 %word, 32",
            "%flag = trunc i64 %high to i1",
            f"%first = insertvalue {result} poison, {pair[1]} %value, 0",
            f"%both = insertvalue {result} %first, i1 %flag, 1",
            f"ret {result} %both",
        ]
    else:
        lines += [_from_word("%value", result, "%word"), f"ret {result} %value"]
    return "\n".join(lines)


def _to_word(name: str, kind: str, value: str) -> str:
    if kind.startswith("ptr"):
        return f"{name} = ptrtoint {kind} {value} to i64"
    bits = _FLOAT_BITS.get(kind, kind)
    widen = "bitcast" if bits == "i64" else "zext"
    return f"{name}.bits = bitcast {kind} {value} to {bits}\n{name} = {widen} {bits} {name}.bits to i64"


def _from_word(name: str, kind: str, word: str) -> str:
    if kind.startswith("ptr"):
        return f"{name} = inttoptr i64 {word} to {kind}"
    bits = _FLOAT_BITS.get(kind, kind)
    narrow = "bitcast" if bits == "i64" else "trunc"
    return f"{name}.bits = {narrow} i64 {word} to {bits}\n{name} = bitcast {bits} {name}.bits to {kind}"


ENTRY_PREAMBLE = f"""
declare i1 @{inserted_name(threads.advance)}()
!0 = distinct !{{!0, !1}}
!1 = !{{!"llvm.loop.unroll.disable"}}"""


def kernel_entry(entry: str, kernel: str, parameters: Sequence[tuple[str, Sequence[str]]]) -> str:
    """The plain loop over a kernel. Each parameter is a type and its attributes; its bytes may be unaligned."""
    lines = ["%table = inttoptr i64 %parameters to ptr"]
    arguments: list[str] = []
    for i, (kind, attributes) in enumerate(parameters):
        lines += [f"%at{i} = getelementptr ptr, ptr %table, i64 {i}", f"%bytes{i} = load ptr, ptr %at{i}"]
        passing = " ".join(a for a in attributes if a.startswith(("byval(", "align ", "zeroext", "signext")))
        if held := next((a[len("byval(") : -1] for a in attributes if a.startswith("byval(")), None):
            alignment = "".join(f", {a}" for a in attributes if a.startswith("align "))
            size = f"ptrtoint (ptr getelementptr ({held}, ptr null, i64 1) to i64)"
            lines.append(f"%p{i} = alloca {held}{alignment}")
            lines.append(f"call void @llvm.memcpy.p0.p0.i64(ptr %p{i}, ptr %bytes{i}, i64 {size}, i1 false)")
        else:
            lines.append(f"%p{i} = load {kind}, ptr %bytes{i}, align 1")
        arguments.append(f"{kind} {passing} %p{i}")
    setup = "\n".join(lines)
    return f"""
declare void @{kernel}({", ".join(kind for kind, _ in parameters)})
define void @{entry}(i64 %parameters) nounwind {{
{setup}
br label %thread
thread:
call void @{kernel}({", ".join(arguments)})
%more = call i1 @{inserted_name(threads.advance)}()
br i1 %more, label %thread, label %done, !llvm.loop !0
done:
ret void
}}"""
