"""Removes the symbols that nothing refers to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, cast

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr, SymbolRefAttr
from xdsl.ir import Data, Operation, ParametrizedAttribute
from xdsl.passes import ModulePass

from ...analysis.references import reach
from ...dialects import mir
from ...dialects.scope import Scope, symbol_name
from .editing import erase


@dataclass(frozen=True)
class SymbolDcePass(ModulePass):
    """Remove the private functions and statics, and the type definitions, that no public symbol can reach.

    Calls, addresses, relocations (and so vtables), types and attributes all count as references.
    """

    name = "symbol-dce"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        symbols = Scope(op).symbols
        live = reach(
            (item for item in op.ops if not _is_private(item)),
            lambda item: ((name, symbols[name]) for name in references(item) if name in symbols),
        )
        for item in [item for item in op.ops if item not in live]:
            erase(item)


def _is_private(op: Operation) -> bool:
    if isinstance(op, mir.FuncOp):
        return op.is_private
    if isinstance(op, mir.StaticOp):
        return op.storage.data.private
    hidden = op.get_attr_or_prop("sym_visibility") == StringAttr("private")
    return isinstance(op, mir.DefinitionOp) or (hidden and symbol_name(op) is not None)


def references(item: Operation) -> Iterator[str]:
    """The symbols that `item` names: one for each call, and at least one for any other use."""
    seen: set[int] = set()
    pending: list[object] = []
    for op in item.walk():
        pending += [*op.properties.values(), *op.attributes.values(), *op.result_types]
        pending += [type_ for region in op.regions for block in region.blocks for type_ in block.arg_types]
    while pending:
        part = pending.pop()
        if isinstance(part, mir.AdtType):
            yield part.data
        elif isinstance(part, mir.Relocation):
            yield part.symbol
        elif isinstance(part, SymbolRefAttr):
            yield part.root_reference.data
        elif isinstance(part, Data | ParametrizedAttribute):
            attribute = cast("Data[Any] | ParametrizedAttribute", part)
            if id(attribute) not in seen:
                seen.add(id(attribute))
                pending.append(attribute.data if isinstance(attribute, Data) else attribute.parameters)
        elif isinstance(part, tuple):
            pending += cast("Iterable[object]", part)
        elif isinstance(part, Mapping):
            pending += cast("Mapping[str, object]", part).values()
