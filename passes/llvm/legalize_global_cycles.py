"""Breaks cycles among the initialisers of globals."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr, SymbolRefAttr
from xdsl.ir import Region
from xdsl.passes import ModulePass

from ...dialects.llvm.attributes import LinkageAttr
from ...dialects.llvm.rewriting import ops_in
from ...dialects.llvm.symbols import AddressOfOp, GlobalOp
from ...dialects.llvm.syntax import UNIT
from ...dialects.ptx_names import FORWARD


@dataclass(frozen=True)
class LegalizeGlobalCyclesPass(ModulePass):
    """Where an initialiser closes a cycle, make it name `@target$forward`, a declaration, instead.

    LLVM and libNVVM abort on a cycle, though PTX can express one. `ptx-declare-ahead` turns the declaration into
    a forward declaration of the target. The optimiser must never see the two names as different pointers,
    so the global that holds the reference is marked as initialised externally, which hides its contents.
    """

    name = "legalize-global-cycles"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        variables = {symbol.symbol: symbol for symbol in op.ops if isinstance(symbol, GlobalOp)}
        for holder, reference in list(_closing_references(variables)):
            target, name = variables[reference.symbol], reference.symbol + FORWARD
            if name not in variables:
                properties = {
                    key: target.properties[key]
                    for key in ("global_type", "addr_space")
                    if key in target.properties
                }
                properties |= {"sym_name": StringAttr(name), "linkage": LinkageAttr("external")}
                variables[name] = GlobalOp.create(
                    properties=properties, regions=[Region()], location=target.location
                )
                op.body.block.insert_op_before(variables[name], target)
            reference.global_name = SymbolRefAttr(name)
            holder.externally_initialized = UNIT
            # Only a visible variable can be declared ahead, and the optimiser leaves such a one whole.
            for variable in (holder, target):
                variable.linkage_attr = LinkageAttr("external")
                variable.properties.pop("unnamed_addr", None)


def _closing_references(variables: Mapping[str, GlobalOp]) -> Iterator[tuple[GlobalOp, AddressOfOp]]:
    """The back edges of a depth-first search."""

    def references(variable: GlobalOp) -> Iterator[AddressOfOp]:
        return (op for op in ops_in(variable, AddressOfOp) if op.symbol in variables)

    on_path: dict[GlobalOp, bool] = {}
    for root in variables.values():
        if root in on_path:
            continue
        on_path[root] = True
        path = [(root, references(root))]
        while path:
            holder, pending = path[-1]
            for reference in pending:
                if (target := variables[reference.symbol]) not in on_path:
                    on_path[target] = True
                    path.append((target, references(target)))
                    break
                if on_path[target]:
                    yield holder, reference
            else:
                on_path[path.pop()[0]] = False
