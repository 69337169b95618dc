"""Numbered metadata, and the line table that is made of it."""

from __future__ import annotations

import os
from collections.abc import Sequence

from xdsl.dialects.builtin import (
    ArrayAttr,
    DictionaryAttr,
    Float32Type,
    FloatAttr,
    IntegerAttr,
    IntegerType,
    StringAttr,
)
from xdsl.ir import Attribute, Operation
from xdsl.utils.hints import isa

from ...dialects.llvm.attributes import Unroll
from ...dialects.llvm.calls import CallOp
from ...dialects.llvm.floats import bits_of
from ...dialects.llvm.metadata import ARGUMENT, KINDS, LOOP_OPTIONS, METADATA, metadata_of
from ...dialects.llvm.types import bit_width
from ...dialects.locations import positions_in
from ...errors import Position, is_users
from .literals import scalar
from .spelling import Unprintable, quote


class Metadata:
    def __init__(self) -> None:
        self._nodes: list[str] = []
        self._first = 0
        self._identities: dict[Attribute, str] = {}
        self._numbers: dict[str, str] = {}
        self._named: dict[str, list[str]] = {}

    def reserve(self, name: str) -> None:
        """Keeps clear of a node, such as `!7`, that other text defines. Call it before making any."""
        if name.startswith("!") and name[1:].isdecimal():
            self._first = max(self._first, int(name[1:]) + 1)

    @property
    def _next(self) -> str:
        return f"!{self._first + len(self._nodes)}"

    def node(self, text: str) -> str:
        if text not in self._numbers:
            self._numbers[text] = self._next
            self._nodes.append(text)
        return self._numbers[text]

    def distinct(self, text: str) -> str:
        name = self._next
        self._nodes.append(f"distinct {text}")
        return name

    def _with_identity(self, items: Sequence[str]) -> str:
        return self.distinct(f"!{{{', '.join((self._next, *items))}}}")

    def of_attribute(self, node: Attribute) -> str:
        """From the form that `dialects/llvm/metadata.py` describes."""
        if isinstance(node, StringAttr):
            return f"!{quote(node.data)}"
        if type(node) is ArrayAttr:
            return self.node(f"!{{{', '.join(map(self.of_attribute, node))}}}")
        if isa(node, IntegerAttr[IntegerType]):
            return f"i{bit_width(node.type)} {scalar(node.value.data, node.type)}"
        if isa(node, FloatAttr[Float32Type]):
            return f"float {scalar(bits_of(node), node.type)}"
        if isinstance(node, DictionaryAttr) and isa(items := node.data.get("items"), ArrayAttr):
            if node not in self._identities:
                self._identities[node] = self._with_identity([*map(self.of_attribute, items)])
            return self._identities[node]
        raise Unprintable(f"expected a metadata node, got {node}")

    def attached_to(self, op: Operation) -> str:
        """What follows the op's instruction, but for a loop's options."""
        if not isinstance(op.attributes.get(METADATA), DictionaryAttr | None):
            raise Unprintable(f"expected a dictionary in {METADATA}")
        nodes = {kind: node for kind, node in metadata_of(op).items() if kind not in (LOOP_OPTIONS, ARGUMENT)}
        for kind in sorted(nodes.keys() - set(KINDS)):
            raise Unprintable(f"the metadata '{kind}' is not supported")
        return "".join(f", !{kind} {self.of_attribute(node)}" for kind, node in nodes.items())

    def add_named(self, name: str, node: str) -> None:
        self._named.setdefault(name, []).append(node)

    def loop(self, unroll: Unroll | None, options: Attribute | None) -> str:
        items = [] if unroll is None else [self._unrolling(unroll)]
        if isa(options, ArrayAttr):
            items += map(self.of_attribute, options)
        return self._with_identity(items)

    def _unrolling(self, unroll: Unroll) -> str:
        if unroll.disable or unroll.times in (0, 1):
            request = 'disable"'
        else:
            request = f'count", i32 {unroll.times}' if unroll.times else 'full"' if unroll.full else 'enable"'
        return self.node(f'!{{!"llvm.loop.unroll.{request}}}')

    def lines(self) -> list[str]:
        named = [f"!{name} = !{{{', '.join(nodes)}}}" for name, nodes in self._named.items()]
        return named + [f"!{number} = {text}" for number, text in enumerate(self._nodes, self._first)]


def _printable_path(path: str) -> str:
    """PTX has no escapes in a `.file` name, and is ASCII."""
    return "".join(c if c.isascii() and c.isprintable() and c not in '"\\' else "?" for c in path)


class LineTable:
    """Only the user's functions get lines. Inlined library code then takes the line of its call."""

    def __init__(self, metadata: Metadata) -> None:
        self._metadata = metadata
        self.paths: dict[str, str] = {}
        """The real path behind each one in the table."""
        self._unit: str | None = None
        self._subprogram: str | None = None
        self._function_file = ""
        self._current = ""
        self._suffixes: dict[int, tuple[Attribute, str]] = {}

    def _file(self, path: str) -> str:
        self.paths[printable := _printable_path(path)] = path
        directory, name = os.path.split(printable)
        return self._metadata.node(f"!DIFile(filename: {quote(name)}, directory: {quote(directory)})")

    def enter(self, function: Operation, name: str) -> str:
        """What follows the function's header."""
        self._subprogram, self._current, self._suffixes = None, "", {}
        if (position := _users_position(function.location)) is None:
            return ""
        metadata, file = self._metadata, self._file(position.file)
        if self._unit is None:
            self._unit = metadata.distinct(
                f'!DICompileUnit(language: DW_LANG_C_plus_plus, file: {file}, producer: "xmir", '
                "isOptimized: true, emissionKind: DebugDirectivesOnly)"
            )
            metadata.add_named("llvm.dbg.cu", self._unit)
            # With the same merging behaviour as nvcc gives it, or LTO refuses to link the two.
            metadata.add_named("llvm.module.flags", metadata.node('!{i32 1, !"Debug Info Version", i32 3}'))
        signature = metadata.node("!DISubroutineType(types: !{})")
        self._subprogram = metadata.distinct(
            f"!DISubprogram(name: {quote(name)}, scope: {file}, file: {file}, line: {position.line}, "
            f"type: {signature}, isDefinition: true, isOptimized: true, unit: {self._unit})"
        )
        self._function_file = position.file
        self._current = self._suffix(position)
        return f" !dbg {self._subprogram}"

    def at(self, op: Operation) -> str:
        """What follows an instruction. An op with no line of the user's keeps the last one."""
        if self._subprogram is not None:
            location = op.location
            if (entry := self._suffixes.get(id(location))) is None:
                position = _users_position(location)
                entry = self._suffixes[id(location)] = location, self._suffix(position) if position else ""
            self._current = entry[1] or self._current
        return self._current

    def exactly_at(self, op: Operation) -> str:
        """For an op that LLVM located itself: maybe nowhere, or at line 0 if it comes of several lines."""
        if self._subprogram is None:
            return ""
        location = op.location
        if (entry := self._suffixes.get(id(location))) is None:
            position = next(positions_in(location), None)
            known = position is not None and 0 <= position.line < 1 << 31
            entry = self._suffixes[id(location)] = (
                location,
                self._suffix(position) if position and known else "",
            )
        # LLVM wants a line on every call that it could inline.
        return entry[1] or (self._current if type(op) is CallOp else "")

    def _suffix(self, position: Position) -> str:
        scope = self._subprogram
        if position.file != self._function_file:
            file = self._file(position.file)
            scope = self._metadata.node(
                f"!DILexicalBlockFile(scope: {scope}, file: {file}, discriminator: 0)"
            )
        column = position.column if 0 <= position.column < 1 << 16 else 0
        node = self._metadata.node(f"!DILocation(line: {position.line}, column: {column}, scope: {scope})")
        return f", !dbg {node}"


def _users_position(location: Attribute) -> Position | None:
    return next((p for p in positions_in(location) if is_users(p) and 0 < p.line < 1 << 31), None)
