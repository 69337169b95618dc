"""A module to text that we, xdsl-opt and upstream MLIR read back."""

from __future__ import annotations

import io
import math
import re
from pathlib import Path

from xdsl.dialects.builtin import (
    AnyFloat,
    CallSiteLoc,
    FileLineColLoc,
    FloatAttr,
    FloatData,
    IntegerAttr,
    ModuleOp,
    StringAttr,
    UnknownLoc,
)
from xdsl.ir import Attribute, Block, Operation, SSAValue

from ..errors import LIBRARY_PREFIX, Position, is_users
from .limits import headroom
from .locations import location_at, positions_in
from .sources import TEXT_VERSION, VERSION_ATTRIBUTE
from .xdsl_internals import OpenPrinter

SOURCE_ATTRIBUTE = "source.file"
"""Marks a module made from another language's file, whose text must say where each op came from."""

_NEEDS_ESCAPE = re.compile(r"[^ !#-\[\]-~]")


def print_module(module: ModuleOp, *, generic: bool = False, locations: bool | None = None) -> str:
    """By default, locations are printed if the module has the attribute `source.file`."""
    if locations is None:
        locations = SOURCE_ATTRIBUTE in module.attributes
    stream = io.StringIO()
    printer = _Printer(stream, generic, locations)
    printer.inherits_locations = SOURCE_ATTRIBUTE in module.attributes
    with headroom():
        printer.print_op(module)
    return "".join([*printer.alias_definitions, stream.getvalue(), "\n"])


def printed_names(module: ModuleOp) -> dict[SSAValue | Block, str]:
    """What `print_module` calls each value and block."""
    printer = _Printer(io.StringIO(), generic=False, locations=False)
    with headroom():
        printer.print_op(module)
    return printer.names()


def mark_source(module: ModuleOp, file: str) -> None:
    module.location = location_at(Position(file, 1, 1))
    module.attributes[VERSION_ATTRIBUTE] = IntegerAttr(TEXT_VERSION, 64)
    module.attributes[SOURCE_ATTRIBUTE] = StringAttr(Path(file).name)


def _escape(match: re.Match[str]) -> str:
    character = match[0]
    if character == "\\":
        return "\\\\"
    if character > "~" and character.isprintable():
        return character
    return "".join(f"\\{byte:02X}" for byte in character.encode(errors="replace"))


def _quote(text: str) -> str:
    return f'"{_NEEDS_ESCAPE.sub(_escape, text)}"'


class _Printer(OpenPrinter):
    inherits_locations = False
    """Whether an op with no location shows its parent's. Else reading the text would locate it there, and change it."""

    def __init__(self, stream: io.StringIO, generic: bool, locations: bool) -> None:
        super().__init__(stream, print_generic_format=generic)
        self.locations = locations
        self.aliases: dict[str, str] = {}
        self.alias_definitions: list[str] = []
        """These go first, because xdsl-opt cannot read an alias that is defined after its use."""
        self.location_texts: dict[int, str] = {}

    def print_op(self, op: Operation) -> None:
        super().print_op(op)
        while self.inherits_locations and isinstance(op.location, UnknownLoc) and (parent := op.parent_op()):
            op = parent
        if self.locations and not isinstance(op.location, UnknownLoc):
            self.print_string(f" loc({self._location(op.location)})")

    def names(self) -> dict[SSAValue | Block, str]:
        values: dict[SSAValue | Block, str] = {
            value: f"%{name}" for value, name in self.names_of_values.items()
        }
        return values | {block: f"^{name}" for block, name in self.names_of_blocks.items()}

    def _location(self, location: Attribute) -> str:
        """The user's lines are spelled out. Library lines and chains of calls are long, and get aliases."""
        if id(location) not in self.location_texts:
            text = self._spelled_out(location)
            if isinstance(location, CallSiteLoc) or text.startswith(f'"{LIBRARY_PREFIX}'):
                text = self.aliases.get(text) or self._define_alias(text, location)
            self.location_texts[id(location)] = text
        return self.location_texts[id(location)]

    def _spelled_out(self, location: Attribute) -> str:
        if isinstance(location, FileLineColLoc):
            return f"{_quote(location.filename.data)}:{location.line.data}:{location.column.data}"
        if isinstance(location, CallSiteLoc):
            parts = (location.callee, location.caller)
            callee, caller = (
                self._location(p) if isinstance(p, CallSiteLoc) else self._spelled_out(p) for p in parts
            )
            return f"callsite({callee} at {caller})"
        stream = io.StringIO()
        printer = _Printer(stream, generic=False, locations=False)
        printer.printing_location = True
        printer.print_attribute(location)
        return stream.getvalue()

    def _define_alias(self, text: str, location: Attribute) -> str:
        users = next(filter(is_users, positions_in(location)), None)
        alias = self.aliases[text] = f"#loc{len(self.aliases)}" + (f"_line{users.line}" if users else "")
        self.alias_definitions.append(f"{alias} = loc({text})\n")
        return alias

    def print_string_literal(self, string: str) -> None:
        self.print_string(_quote(string))

    def print_float(self, value: float, type: AnyFloat) -> None:
        if math.isnan(value) and type.bitwidth in (16, 32):
            from .llvm.floats import bits_of

            self.print_string(f"0x{bits_of(FloatAttr.new((FloatData(value), type))):X}")
        else:
            super().print_float(value, type)

    def print_ssa_value(self, value: SSAValue) -> str:
        if value not in self.names_of_values and value.name_hint:
            self.names_of_values[value] = _fresh(value.name_hint, self.ssa_names)
        return super().print_ssa_value(value)

    def name_block(self, block: Block, number: int) -> str:
        if block.name_hint and not Block.is_default_block_name(block.name_hint):
            return _fresh(block.name_hint, self.block_names)
        return super().name_block(block, number)


def _fresh(hint: str, taken: dict[str, int]) -> str:
    """xDSL would give the second `a` and the first `a_1` one name, and prints names that it cannot read."""
    name = hint = hint if hint.isascii() else re.sub(r"[^\x00-\x7f]", "_", hint)
    while name in taken:
        name = f"{hint}_{taken[hint]}"
        taken[hint] += 1
    taken[name] = 1
    return name
