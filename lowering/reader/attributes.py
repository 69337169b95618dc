"""Attributes of parameters, results, functions and calls."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias

from xdsl.dialects.builtin import ArrayAttr, StringAttr
from xdsl.ir import Attribute

from ...dialects.llvm.attributes import (
    MEMORY_KINDS,
    ConstantRangeAttr,
    MemoryEffectsAttr,
    array_attr,
    integer_attr,
)
from ...dialects.llvm.definitions import FUNCTION_KEYWORDS, OTHER_FUNCTION_KEYWORDS
from ...dialects.llvm.parameters import FLAG_FACTS, GRID_CONSTANT, SIZE_FACTS, TYPE_FACTS, WORD_FACTS
from ...dialects.llvm.syntax import UNIT
from ...dialects.llvm.types import bit_width
from .tokens import END, Line, Unreadable, text_of
from .types import Types

_QUOTED = f'"{GRID_CONSTANT}"'
_FACTS = frozenset(
    (*FLAG_FACTS, *SIZE_FACTS, *TYPE_FACTS, *WORD_FACTS, "align", "range", "initializes", _QUOTED)
)
_MEMORY_KINDS = {f"{spelled}:": name for name, spelled in MEMORY_KINDS.items()}
FunctionAttributes: TypeAlias = Mapping[str, Attribute | None]
"""By LLVM's keyword, or by a string's text in quotes. Only `memory` and strings may have a value."""


def parameter_facts(line: Line, types: Types) -> dict[str, Attribute]:
    """The attributes that come next, as the dialect names them."""
    facts: dict[str, Attribute] = {}
    while word := line.one_of(_FACTS):
        if word in FLAG_FACTS:
            facts[f"llvm.{word}"] = UNIT
        elif word == _QUOTED:
            facts[GRID_CONSTANT] = UNIT
        elif word == "align":
            facts["llvm.align"] = integer_attr(line.integer())
        elif word in WORD_FACTS:
            text = " ".join(line.in_parentheses()).replace(" ,", ",")
            if (word, text) == ("captures", "none"):
                facts["llvm.nocapture"] = UNIT
            else:
                facts[f"llvm.{word}"] = StringAttr(text)
        elif word == "initializes":
            bounds = [int(token) for token in line.in_parentheses() if token not in "(),"]
            facts["llvm.initializes"] = array_attr(tuple(bounds), 64)
        else:
            line.expect("(")
            facts[f"llvm.{word}"] = _argument_of(word, line, types)
            line.expect(")")
    return facts


def _argument_of(word: str, line: Line, types: Types) -> Attribute:
    if word in SIZE_FACTS:
        return integer_attr(line.integer())
    type_ = types.read(line)
    if word in TYPE_FACTS:
        return type_
    low = line.integer()
    line.expect(",")
    return ConstantRangeAttr((bit_width(type_), low, line.integer()))


class AttributeGroups:
    """The numbered sets of function attributes."""

    def __init__(self, definitions: Mapping[str, str]) -> None:
        self._definitions = definitions
        self._groups: dict[str, FunctionAttributes] = {}

    def read(self, line: Line) -> FunctionAttributes:
        """The group that comes next, or an empty one."""
        if not line.peek().startswith("#"):
            return {}
        name = line.take()
        if name not in self._groups:
            self._groups[name] = _group(Line(self._definitions[name]))
        return self._groups[name]


def _group(line: Line) -> FunctionAttributes:
    line.at = line.tokens.index("{") + 1
    attributes: dict[str, Attribute | None] = {}
    while (word := line.take()) != "}":
        if word.startswith('"'):
            attributes[f'"{text_of(word)}"'] = StringAttr(text_of(line.take())) if line.accept("=") else None
        elif word == "memory":
            attributes[word] = _memory(line)
        elif word in FUNCTION_KEYWORDS or word in OTHER_FUNCTION_KEYWORDS:
            attributes[word] = None
        else:
            raise Unreadable(f"the function attribute '{word}' is not known")
    line.expect(END)
    return attributes


def _memory(line: Line) -> MemoryEffectsAttr:
    def entry() -> tuple[str, str]:
        if not line.peek().endswith(":"):
            return "other", line.take()
        if (kind := line.one_of(_MEMORY_KINDS)) is None:
            raise line.unexpected("a kind of memory")
        return _MEMORY_KINDS[kind], line.take()

    line.expect("(")
    return MemoryEffectsAttr(tuple({"other": "none", **dict(line.list_until(")", entry))}.items()))


def as_properties(attributes: FunctionAttributes, named: Mapping[str, str]) -> dict[str, Attribute]:
    """`named` gives the keywords that have a property of their own. The others go in `passthrough`."""
    properties: dict[str, Attribute] = {}
    others: list[Attribute] = []
    for key, value in attributes.items():
        if isinstance(value, MemoryEffectsAttr):
            properties["memory_effects"] = value
        elif key in named:
            properties[named[key]] = UNIT
        else:
            name = StringAttr(key.removeprefix('"').removesuffix('"'))
            others.append(name if value is None else ArrayAttr([name, value]))
    if others:
        properties["passthrough"] = ArrayAttr(others)
    return properties
