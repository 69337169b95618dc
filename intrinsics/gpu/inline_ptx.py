"""Inline PTX, which only a GPU runs.

The parameters are the text and the constraints, as LLVM spells them; whether it has effects beyond its results;
and the architecture that it needs, or "".
"""

from __future__ import annotations

import re
from typing import Any

from xdsl.dialects.builtin import IntegerType, f32, f64
from xdsl.ir import Attribute, SSAValue

from ...checker.intrinsic_api import Call, NotModelled, Value
from ...dialects import mir
from ...dialects.llvm import types as llvm
from ...lowering.intrinsic_api import Emit
from ..row import Intrinsic
from .assembly import constrained, result_registers
from .operands import leaf_types, leaves, outcome

_REGISTERS: dict[str, Attribute] = {
    **{letter: IntegerType(width) for letter, width in zip("hrlq", (16, 32, 64, 128), strict=True)},
    "f": f32,
    "d": f64,
}
_MEMORY = "~{memory}"


def _registers(constraints: str) -> tuple[list[str], list[str]]:
    """The letter of each input and of each output. An input that names an output has that one's."""
    parts = [part for part in constraints.split(",") if part and part != _MEMORY]
    outputs = [part[1:] for part in parts if part.startswith("=")]
    tied = {str(index): letter for index, letter in enumerate(outputs)}
    return [tied.get(part, part) for part in parts[len(outputs) :]], outputs


def _fits(letter: str, type_: Attribute, layouts: mir.Layouts) -> bool:
    if letter == "n":
        return mir.is_integer(type_)
    is_pointer = isinstance(type_, mir.PointerType) and not layouts.is_wide(type_)
    if letter not in _REGISTERS or not (is_pointer or mir.is_integer(type_) or mir.is_float(type_)):
        return False
    return layouts.of(type_).size * 8 == llvm.bit_width(_REGISTERS[letter])


def _signature(op: mir.IntrinsicOp, layouts: mir.Layouts) -> str | None:
    match op.params:
        case (str(text), str(constraints), bool(), str(needs)) if re.fullmatch(r"(sm_\d+[af]?)?", needs):
            inputs, outputs = _registers(constraints)
        case _:
            return 'takes its text, its constraints, whether it is volatile, and an architecture or ""'
    for letters, types in ((inputs, leaf_types(op.operand_types)), (outputs, leaf_types(op.result_types))):
        if len(letters) != len(types):
            return f"has {len(letters)} constraints for {len(types)} values"
        for letter, type_ in zip(letters, types, strict=True):
            if not _fits(letter, type_, layouts):
                return f'cannot hold a {type_} in the register "{letter}"'
    used = [int(number) for number in re.findall(r"\$\$|\$\{?(\d+)", text) if number]
    return f"has no operand {max(used)}" if used and max(used) >= len(inputs) + len(outputs) else None


def _same_bits(call: Emit, value: SSAValue, type_: Attribute) -> SSAValue:
    build, word = call.build, _REGISTERS["l"]
    if llvm.is_pointer(value.type):
        value = build.cast("ptrtoint", value, word)
    if llvm.is_pointer(type_):
        return build.cast("inttoptr", build.cast("bitcast", value, word), type_)
    return build.cast("bitcast", value, type_)


def _lower(call: Emit, *arguments: Any) -> Any:
    text, constraints, volatile, _ = call.params
    input_letters, output_letters = _registers(constraints)
    inputs = [
        value if letter == "n" else _same_bits(call, value, _REGISTERS[letter])
        for letter, value in zip(input_letters, leaves(call.argument_types, arguments), strict=True)
    ]
    outputs = constrained(
        call, text, constraints, inputs, [_REGISTERS[letter] for letter in output_letters], volatile
    )
    results = [_same_bits(call, *pair) for pair in zip(outputs, result_registers(call), strict=True)]
    return outcome(call.result_types, results)


def _title(text: str, *_: object) -> str:
    """The first opcode."""
    found = re.search(r"(?<![\w.%$])[a-z][\w.:]*", re.sub(r"\.reg[^;]*;", "", text))
    return found[0] if found else "inline_ptx"


def _interpret(call: Call, *_: Value) -> Value:
    raise NotModelled(f"inline PTX is not modelled: `{_title(*call.params)}`")


def _min_arch(text: str, constraints: str, volatile: bool, needs: str) -> int | str:
    number = needs.removeprefix("sm_") or "0"
    return int(number) if number.isdigit() else number


ROWS = [Intrinsic("inline_ptx", _signature, _lower, _interpret, min_arch=_min_arch, title=_title)]
