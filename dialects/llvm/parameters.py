"""Attributes on parameters, arguments and results, shared by functions and calls."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias, cast

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, StringAttr, UnitAttr
from xdsl.ir import Attribute, Operation
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from .attributes import ConstantRangeAttr, integer_of, integers_of
from .syntax import Reader, expect_alignment, write
from .types import bit_width, is_integer, is_pointer, is_value_type, scalar_of

Facts: TypeAlias = Mapping[str, Attribute]
FactLists: TypeAlias = ArrayAttr[DictionaryAttr]

GRID_CONSTANT = "nvvm.grid_constant"
"""On a kernel's `byval` parameter: it is never written, so all threads may share it."""
_POINTER_FLAGS = (
    "noalias",
    "nonnull",
    "readonly",
    "writeonly",
    "readnone",
    "nocapture",
    "nofree",
    "writable",
    "dead_on_unwind",
    "dead_on_return",
)
_INTEGER_FLAGS = ("zeroext", "signext")
FLAG_FACTS = (*_POINTER_FLAGS, *_INTEGER_FLAGS, "noundef", "returned")
SIZE_FACTS = ("dereferenceable", "dereferenceable_or_null")
TYPE_FACTS = ("byval", "sret")
WORD_FACTS = {
    "captures": {"none", "address", "address_is_null", "provenance", "read_provenance", "ret:"},
    "nofpclass": {"all", "snan", "qnan", "nan"}
    | {sign + kind for sign in ("", "n", "p") for kind in ("inf", "norm", "sub", "zero")},
}
"""Each is a string of these words, as LLVM writes it between the parentheses."""
_RESULT_FACTS = {"noalias", "nonnull", "noundef", "align", "range", "nofpclass", *_INTEGER_FLAGS, *SIZE_FACTS}
_NO_FACTS = DictionaryAttr({})


def facts_at(op: Operation, key: str, index: int) -> Facts:
    """The attributes of one parameter (`arg_attrs`) or result (`res_attrs`)."""
    lists = cast("FactLists | None", op.properties.get(key))
    return lists.data[index].data if lists is not None and index < len(lists.data) else {}


def store_facts(properties: dict[str, Attribute], key: str, facts: Sequence[Facts]) -> None:
    if any(facts):
        properties[key] = ArrayAttr(DictionaryAttr(dict(entry)) if entry else _NO_FACTS for entry in facts)


def drop_fact(op: Operation, name: str, index: int | None = None) -> None:
    """Takes an attribute off one parameter, or off all."""
    facts = [dict(entry.data) for entry in cast(FactLists, op.properties.pop("arg_attrs", ()))]
    for entry in facts if index is None else facts[index : index + 1]:
        entry.pop(name, None)
    store_facts(op.properties, "arg_attrs", facts)


def check_facts(op: Operation, key: str, types: Sequence[Attribute]) -> None:
    if (lists := cast("FactLists | None", op.properties.get(key))) is None:
        return
    if len(lists) != len(types):
        raise VerifyException(f"expected {len(types)} entries in {key}, got {len(lists)}")
    for facts, type_ in zip(lists, types, strict=True):
        for name, value in facts.data.items():
            if name.startswith("llvm."):
                _check_fact(name.removeprefix("llvm."), value, type_, key == "res_attrs")


def _check_fact(name: str, value: Attribute, type_: Attribute, on_result: bool) -> None:
    if name == "align":
        expect_alignment(value)
        fits = is_pointer(type_)
    elif name in SIZE_FACTS:
        fits = is_pointer(type_) and 0 < integer_of(value) < 1 << 63
    elif name in TYPE_FACTS:
        fits = is_pointer(type_) and is_value_type(value)
    elif name == "range":
        lane = scalar_of(type_)
        fits = is_integer(lane) and isinstance(value, ConstantRangeAttr) and value.data[0] == bit_width(lane)
    elif name in WORD_FACTS:
        fits = isinstance(value, StringAttr) and set(value.data.replace(",", " ").split()) <= WORD_FACTS[name]
    elif name == "initializes":
        fits = is_pointer(type_) and len(integers_of(value)) % 2 == 0
    elif name in FLAG_FACTS:
        accepts = is_pointer if name in _POINTER_FLAGS else is_integer if name in _INTEGER_FLAGS else None
        fits = isinstance(value, UnitAttr) and (accepts is None or accepts(type_))
    else:
        raise VerifyException(f"expected a known parameter attribute, got llvm.{name}")
    if not fits or (on_result and name not in _RESULT_FACTS):
        spelled = f"llvm.{name}" if isinstance(value, UnitAttr) else f"llvm.{name} = {value}"
        role = "result" if on_result else "parameter"
        raise VerifyException(f"expected an attribute that suits a {role} of type {type_}, got {spelled}")


def parse_type_and_facts(read: Reader) -> tuple[Attribute, Facts]:
    return read.parser.parse_type(), read.parser.parse_optional_attr_dict()


def parse_results(read: Reader) -> list[Attribute]:
    """Reads what follows an arrow: a type, or types with attributes in parentheses."""
    parser = read.parser
    results = parser.parse_optional_comma_separated_list(
        parser.Delimiter.PAREN, lambda: parse_type_and_facts(read)
    )
    if results is None:
        return [parser.parse_type()]
    store_facts(read.properties, "res_attrs", [facts for _, facts in results])
    return [type_ for type_, _ in results]


def print_result(printer: Printer, op: Operation, type_: Attribute | None) -> None:
    if type_ is None:
        write(printer, " -> ()")
    elif facts := facts_at(op, "res_attrs", 0):
        write(printer, " -> (", type_, dict(facts), ")")
    else:
        write(printer, " -> ", type_)
