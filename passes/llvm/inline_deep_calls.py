"""Bounds the work of LLVM's inliner on long chains of calls, such as stacked iterator adapters make."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ...analysis.call_order import callees_first
from ...dialects.llvm.calls import CallOp
from ...dialects.llvm.rewriting import defined_functions, ops_in
from ...dialects.llvm.symbols import FuncOp, passed_through
from ...dialects.llvm.syntax import UNIT

_SMALL = 64
"""The ops of a function that is worth inlining however often it is called."""


@dataclass(frozen=True)
class InlineDeepCallsPass(ModulePass):
    """Decide the inlining of the private functions that lie on a chain of more than `depth` calls.

    One with a single caller is marked `always_inline`. LLVM would inline it anyway, but from the bottom up,
    simplifying all that it has gathered again at each level. Marked ones are inlined first, and simplified once.

    Those with several callers can double the code at each level. If inlining everything would make one function
    `growth` times as large as the module, all but the small ones are marked `no_inline`.
    """

    name = "inline-deep-calls"
    depth: int = 16
    growth: int = 128

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        functions = {function.symbol: function for function in defined_functions(op)}
        if len(functions) <= self.depth:
            return
        graph = _Calls(functions)
        deep = {name for name, length in graph.longest_chains().items() if length > self.depth}
        undecided = {name for name in deep if _is_undecided(functions[name])}
        if not undecided:
            return
        sites = Counter(callee for callees in graph.callees.values() for callee in callees)
        explodes = max(size for _, size in graph.inlined_sizes()) > self.growth * sum(graph.sizes.values())
        for name, size in graph.inlined_sizes():
            if name in undecided and sites[name] == 1:
                functions[name].always_inline = UNIT
            elif name in undecided and explodes and size > _SMALL:
                functions[name].no_inline = UNIT


def _is_undecided(function: FuncOp) -> bool:
    is_marked = function.no_inline or function.always_inline or ("cold", None) in passed_through(function)
    return function.linkage in ("internal", "private") and not is_marked


class _Calls:
    """The direct calls among a module's functions. Recursive functions are left out, and end a chain."""

    def __init__(self, functions: Mapping[str, FuncOp]) -> None:
        self._functions = functions
        self.callees = {
            name: [
                call.symbol for call in ops_in(function, CallOp) if call.symbol in functions and call.symbol
            ]
            for name, function in functions.items()
        }
        groups = callees_first(self.callees)
        self._order = [name for name, *others in groups if not others and name not in self.callees[name]]

    @cached_property
    def sizes(self) -> dict[str, int]:
        return {
            name: sum(len(b.ops) for b in function.body.blocks) for name, function in self._functions.items()
        }

    def longest_chains(self) -> dict[str, int]:
        """How many calls the longest chain through each function has."""
        below, above = Counter[str](), Counter[str]()
        for name in self._order:
            below[name] = max((below[callee] + 1 for callee in self.callees[name]), default=0)
        for name in reversed(self._order):
            for callee in self.callees[name]:
                above[callee] = max(above[callee], above[name] + 1)
        return {name: above[name] + below[name] for name in self._order}

    def inlined_sizes(self) -> Iterator[tuple[str, int]]:
        """The ops of each function with all inlined that may be, callees first. It heeds marks made on the way."""
        inlined = Counter[str]()
        for name in self._order:
            callees = (callee for callee in self.callees[name] if self._functions[callee].no_inline is None)
            inlined[name] = self.sizes[name] + sum(inlined[callee] for callee in callees)
            yield name, inlined[name]
