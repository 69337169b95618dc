"""CUDA's `vprintf`."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.builtin import i32
from xdsl.ir import SSAValue

from ...checker.intrinsic_api import Call, Pointer
from ...dialects import mir
from ...dialects.printf import format_printf
from ...lowering.intrinsic_api import Emit
from ..row import Row


def _lower(call: Emit, text: SSAValue, arguments: SSAValue) -> SSAValue:
    return call.call_external("vprintf", [text, arguments], i32)[0]


def _string(call: Call, start: Pointer) -> bytes:
    text = bytearray()
    while (byte := call.read(start.plus(len(text)), 1)) != b"\0":
        text += byte
    return bytes(text)


@dataclass(frozen=True)
class _CheckedArguments:
    call: Call
    start: Pointer

    def bytes_at(self, offset: int, size: int) -> bytes:
        return self.call.read(self.start.plus(offset), size, size)

    def string_at(self, offset: int) -> bytes | None:
        pointer = self.call.load(self.start.plus(offset), mir.PtrType(mir.U8, False))
        return _string(self.call, pointer) if pointer.address else None


def _interpret(call: Call, template: Pointer, arguments: Pointer) -> int:
    if not template.address:
        return -1
    text, count = format_printf(_string(call, template), _CheckedArguments(call, arguments))
    call.print(text)
    return count


ROWS = [Row("vprintf", _lower, _interpret)]
