"""Metadata: source lines become locations, and what the dialect has a word for becomes a property."""

from __future__ import annotations

import os
from collections.abc import Mapping
from itertools import pairwise
from typing import cast

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, LocationAttr, StringAttr
from xdsl.ir import Attribute, Operation

from ...dialects.llvm.attributes import LoopAnnotationAttr, Unroll, array_attr, integer_attr, integer_of
from ...dialects.llvm.control_flow import Branch
from ...dialects.llvm.memory import NOALIAS_ADDRSPACE, LoadOp, StoreOp
from ...dialects.llvm.metadata import KINDS, LOOP_OPTIONS, attach
from ...dialects.llvm.syntax import UNIT
from ...dialects.locations import location_at, location_in_call
from ...errors import Position
from .constants import number
from .tokens import END, Line, Unreadable, text_of
from .types import Types

_UNIT_PROPERTIES = {"invariant.load": "invariant", "nontemporal": "nontemporal"}
_UNUSED = ("srcloc", "annotation", "callees")
"""Neither the optimiser nor NVPTX does anything by these."""
_UNROLLING = {
    StringAttr("llvm.loop.unroll.disable"): Unroll(disable=True),
    StringAttr("llvm.loop.unroll.enable"): Unroll(),
    StringAttr("llvm.loop.unroll.full"): Unroll(full=True),
}


class MetadataReader:
    def __init__(self, definitions: Mapping[str, str], types: Types, paths: Mapping[str, str]) -> None:
        self._definitions = definitions
        self._types = types
        self._paths = paths
        self._nodes: dict[str, Attribute | None] = {}
        self._locations: dict[str, LocationAttr] = {}
        self._files: dict[str, str] = {}

    def attach_all(self, line: Line, op: Operation) -> None:
        """Reads what ends an instruction's line."""
        while line.accept(","):
            kind, name = line.take(), line.take()
            if kind == "!dbg":
                op.location = self._locations.get(name) or self.location(name)
            else:
                self._attach(op, kind.removeprefix("!"), name)
        line.expect(END)

    def _attach(self, op: Operation, kind: str, name: str) -> None:
        if kind in _UNUSED:
            return
        if kind in _UNIT_PROPERTIES and isinstance(op, LoadOp | StoreOp):
            op.properties[_UNIT_PROPERTIES[kind]] = UNIT
        elif kind == "prof" and isinstance(op, Branch):
            weights = (integer_of(item) for item in self._items(name) if not isinstance(item, StringAttr))
            op.properties["branch_weights"] = array_attr(tuple(weights))
        elif kind == "noalias.addrspace" and len(self._items(name)) == 2:
            op.attributes[NOALIAS_ADDRSPACE] = array_attr(tuple(map(integer_of, self._items(name))))
        elif kind == LOOP_OPTIONS:
            self._loop(op, name)
        elif kind in KINDS:
            attach(op, kind, self.node(name))
        else:
            raise Unreadable(f"the metadata '!{kind}' is not known")

    def _loop(self, op: Operation, name: str) -> None:
        others: list[Attribute] = []
        for option in self._items(name):
            key, *values = cast(ArrayAttr[Attribute], option).data
            if key == StringAttr("llvm.loop.unroll.count"):
                unroll = Unroll(times=integer_of(values[0]))
            else:
                unroll = _UNROLLING.get(cast(StringAttr, key))
            if unroll is None or "loop_annotation" in op.properties:
                others.append(option)
            else:
                op.properties["loop_annotation"] = LoopAnnotationAttr(unroll)
        if others:
            attach(op, LOOP_OPTIONS, ArrayAttr(others))

    def _items(self, name: str) -> tuple[Attribute, ...]:
        node = self.node(name)
        return cast(
            ArrayAttr[Attribute], node.data["items"] if isinstance(node, DictionaryAttr) else node
        ).data

    def node(self, name: str) -> Attribute:
        """A tuple, in the form that `dialects/llvm/metadata.py` describes."""
        if name not in self._nodes:
            self._nodes[name] = None
            self._nodes[name] = self._tuple(name)
        if (node := self._nodes[name]) is None:
            raise Unreadable("metadata that forms a cycle is not known")
        return node

    def _definition(self, name: str) -> Line:
        if name not in self._definitions:
            raise Unreadable(f"expected a numbered metadata node, got '{name}'")
        line = Line(self._definitions[name])
        line.at = 2
        return line

    def _tuple(self, name: str) -> Attribute:
        line = self._definition(name)
        distinct = line.accept("distinct")
        line.expect("!")
        line.expect("{")
        if line.accept(name):
            line.accept(",")
            items = ArrayAttr(line.list_until("}", lambda: self._item(line)))
            return DictionaryAttr({"id": integer_attr(int(name[1:])), "items": items})
        if distinct:
            raise Unreadable("distinct metadata that does not start with itself is not known")
        return ArrayAttr(line.list_until("}", lambda: self._item(line)))

    def _item(self, line: Line) -> Attribute:
        if line.peek().startswith('!"'):
            return StringAttr(text_of(line.take()))
        if line.peek().startswith("!"):
            return self.node(line.take())
        type_ = self._types.read(line)
        if (value := number(line.take(), type_)) is None:
            raise Unreadable("metadata that holds a constant other than a number is not known")
        return value

    def _fields(self, name: str) -> dict[str, str]:
        """Of a node such as `!DILocation(line: 3, scope: !1)`, the first token after each key."""
        tokens = self._definition(name).tokens
        return {key: value for key, value in pairwise(tokens) if key.endswith(":")}

    def _file(self, scope: str) -> str:
        if scope not in self._files:
            file = self._fields(self._fields(scope)["file:"])
            path = os.path.join(text_of(file["directory:"]), text_of(file["filename:"]))
            self._files[scope] = self._paths.get(path, path)
        return self._files[scope]

    def location(self, name: str) -> LocationAttr:
        """Of an instruction or a function. Line 0 is LLVM's for code that it merged from several lines."""
        if name not in self._locations:
            fields = self._fields(name)
            file = self._file(name if "file:" in fields else fields["scope:"])
            here = location_at(Position(file, int(fields.get("line:", 0)), int(fields.get("column:", 0))))
            caller = fields.get("inlinedAt:")
            self._locations[name] = here if caller is None else location_in_call(here, self.location(caller))
        return self._locations[name]
