"""Numbered metadata, and the line table that is made of it."""

from __future__ import annotations

import os

from xdsl.ir import Attribute, Operation

from ...dialects.llvm.attributes import Unroll
from ...dialects.locations import positions_in
from ...errors import Position, is_users
from .spelling import quote


class Metadata:
    def __init__(self) -> None:
        self._nodes: list[str] = []
        self._numbers: dict[str, str] = {}
        self._named: dict[str, list[str]] = {}

    def node(self, text: str) -> str:
        if text not in self._numbers:
            self._numbers[text] = f"!{len(self._nodes)}"
            self._nodes.append(text)
        return self._numbers[text]

    def distinct(self, text: str) -> str:
        self._nodes.append(f"distinct {text}")
        return f"!{len(self._nodes) - 1}"

    def add_named(self, name: str, node: str) -> None:
        self._named.setdefault(name, []).append(node)

    def loop(self, unroll: Unroll) -> str:
        if unroll.disable or unroll.times in (0, 1):
            request = 'disable"'
        else:
            request = f'count", i32 {unroll.times}' if unroll.times else 'full"' if unroll.full else 'enable"'
        option = self.node(f'!{{!"llvm.loop.unroll.{request}}}')
        return self.distinct(f"!{{!{len(self._nodes)}, {option}}}")

    def lines(self) -> list[str]:
        named = [f"!{name} = !{{{', '.join(nodes)}}}" for name, nodes in self._named.items()]
        return named + [f"!{number} = {text}" for number, text in enumerate(self._nodes)]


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
