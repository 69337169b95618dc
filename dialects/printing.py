"""A module to text that we, xdsl-opt and upstream MLIR read back."""

from __future__ import annotations

import io
import math
import re

from xdsl.dialects.builtin import (
    AnyFloat,
    CallSiteLoc,
    FileLineColLoc,
    FloatAttr,
    FloatData,
    ModuleOp,
    StringAttr,
    UnknownLoc,
)
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.printer import Printer

from .limits import headroom

SOURCE_ATTRIBUTE = "mir.source"
"""Marks a module made from another language's file, whose text must say where each op came from."""

_NEEDS_ESCAPE = re.compile(r"[^ !#-\[\]-~]")


def print_module(module: ModuleOp, *, generic: bool = False, locations: bool | None = None) -> str:
    """By default, locations are printed if the module has the attribute `mir.source`."""
    if locations is None:
        locations = SOURCE_ATTRIBUTE in module.attributes
    stream = io.StringIO()
    printer = _Printer(stream, generic, locations)
    with headroom():
        printer.print_op(module)
    return "".join([*printer.alias_definitions, stream.getvalue(), "\n"])


def mark_source(module: ModuleOp, name: str) -> None:
    module.attributes[SOURCE_ATTRIBUTE] = StringAttr(name)


def _escape(match: re.Match[str]) -> str:
    character = match[0]
    if character == "\\":
        return "\\\\"
    if character > "~" and character.isprintable():
        return character
    return "".join(f"\\{byte:02X}" for byte in character.encode(errors="replace"))


def _quote(text: str) -> str:
    return f'"{_NEEDS_ESCAPE.sub(_escape, text)}"'


class _Printer(Printer):
    def __init__(self, stream: io.StringIO, generic: bool, locations: bool) -> None:
        super().__init__(stream, print_generic_format=generic)
        self.locations = locations
        self.aliases: dict[str, str] = {}
        self.alias_definitions: list[str] = []
        """These go first, because xdsl-opt cannot read an alias that is defined after its use."""
        self.location_texts: dict[int, str] = {}

    def print_op(self, op: Operation) -> None:
        super().print_op(op)
        if self.locations and not isinstance(op.location, UnknownLoc):
            self.print_string(f" loc({self._location(op.location)})")

    def _location(self, location: Attribute) -> str:
        """The user's lines are spelled out. Library lines and chains of calls are long, and get aliases."""
        if (text := self.location_texts.get(id(location))) is not None:
            return text
        if isinstance(location, FileLineColLoc):
            text = f"{_quote(location.filename.data)}:{location.line.data}:{location.column.data}"
            if location.filename.data.startswith("/rustc/"):
                text = self._alias(text)
        elif isinstance(location, CallSiteLoc):
            text = self._alias(
                f"callsite({self._location(location.callee)} at {self._location(location.caller)})"
            )
        else:
            stream = io.StringIO()
            printer = _Printer(stream, generic=False, locations=False)
            printer.printing_location = True
            printer.print_attribute(location)
            text = stream.getvalue()
        self.location_texts[id(location)] = text
        return text

    def _alias(self, text: str) -> str:
        if text not in self.aliases:
            self.aliases[text] = f"#loc{len(self.aliases)}"
            self.alias_definitions.append(f"{self.aliases[text]} = loc({text})\n")
        return self.aliases[text]

    def print_string_literal(self, string: str) -> None:
        self.print_string(_quote(string))

    def print_float(self, value: float, type: AnyFloat) -> None:
        if math.isnan(value) and type.bitwidth in (16, 32):
            from .llvm.floats import bits_of

            self.print_string(f"0x{bits_of(FloatAttr.new((FloatData(value), type))):X}")
        else:
            super().print_float(value, type)

    def print_ssa_value(self, value: SSAValue) -> str:
        if value not in self._ssa_values and value.name_hint:
            self._ssa_values[value] = _fresh(value.name_hint, self.ssa_names)
        return super().print_ssa_value(value)

    def _populate_block_name(self, block: Block, block_index: int | None = None) -> None:
        default = f"bb{self._get_new_valid_block_id() if block_index is None else block_index}"
        hint = block.name_hint
        named = hint and not Block.is_default_block_name(hint)
        self._blocks[block] = _fresh(hint, self.block_names) if hint and named else default


def _fresh(hint: str, taken: dict[str, int]) -> str:
    """xDSL would give the second `a` and the first `a_1` one name, and prints names that it cannot read."""
    name = hint = hint if hint.isascii() else re.sub(r"[^\x00-\x7f]", "_", hint)
    while name in taken:
        name = f"{hint}_{taken[hint]}"
        taken[hint] += 1
    taken[name] = 1
    return name
