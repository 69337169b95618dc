"""Inline PTX.

The parameters are the text and the constraints, as LLVM spells them; whether it has effects beyond its results;
and the architecture that it needs, or "".
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from xdsl.ir import Attribute

from ...effects import Effects
from ...gpu_effects import assembly
from ..layouts import Layouts
from ..types import PointerType, is_float, is_integer
from .declaration import Declaration
from .registers import leaf_types

if TYPE_CHECKING:
    from ..functions import IntrinsicOp

_REGISTER_BITS = {"h": 16, "r": 32, "l": 64, "q": 128, "f": 32, "d": 64}
_MEMORY = "~{memory}"


def register_letters(constraints: str) -> tuple[list[str], list[str]]:
    """The letter of each input and of each output. An input that names an output has that one's."""
    parts = [part for part in constraints.split(",") if part and part != _MEMORY]
    outputs = [part[1:] for part in parts if part.startswith("=")]
    tied = {str(index): letter for index, letter in enumerate(outputs)}
    return [tied.get(part, part) for part in parts[len(outputs) :]], outputs


def first_opcode(text: str, *_: object) -> str:
    """What messages call it."""
    found = re.search(r"(?<![\w.%$])[a-z][\w.:]*", re.sub(r"\.reg[^;]*;", "", text))
    return found[0] if found else "inline_ptx"


def _fits(letter: str, type_: Attribute, layouts: Layouts) -> bool:
    if letter == "n":
        return is_integer(type_)
    is_pointer = isinstance(type_, PointerType) and not layouts.is_wide(type_)
    if not (is_pointer or is_integer(type_) or is_float(type_)):
        return False
    return layouts.of(type_).size * 8 == _REGISTER_BITS.get(letter)


def _signature(op: IntrinsicOp, layouts: Layouts) -> str | None:
    match op.params:
        case (str(text), str(constraints), bool(), str(needs)) if re.fullmatch(r"(sm_\d+[af]?)?", needs):
            inputs, outputs = register_letters(constraints)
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


def _effects(op: IntrinsicOp) -> Effects:
    """Any, if it is volatile or clobbers memory. Otherwise convergent in a warp, and differs by thread."""
    _, constraints, volatile, _ = op.params
    return assembly(volatile=bool(volatile), clobbers_memory=_MEMORY in str(constraints).split(","))


def _min_arch(text: str, constraints: str, volatile: bool, needs: str) -> int | str:
    number = needs.removeprefix("sm_") or "0"
    return int(number) if number.isdigit() else number


DECLARATIONS = [Declaration("inline_ptx", _signature, _effects, min_arch=_min_arch, title=first_opcode)]
