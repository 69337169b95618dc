"""Which functions and statics refer to which, in any dialect, and so what each can reach."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Generic, TypeVar

from xdsl.ir import Operation

from ..dialects.dominance import reverse_postorder
from ..dialects.xdsl_internals import ops_of
from .interfaces.symbols import call_of, function_of, relocations_of, symbol_addressed_by

Symbol = TypeVar("Symbol", bound=Operation)
_Node = TypeVar("_Node", bound=Hashable)
_Way = TypeVar("_Way")

Reached = dict[str, Operation | None]
"""Symbols, each with the op by which a shortest path comes to it. A root has none."""


def reach(
    roots: Iterable[_Node], ways: Callable[[_Node], Iterable[tuple[_Way, _Node]]]
) -> dict[_Node, _Way | None]:
    """The nodes that `roots` lead to, nearest first, each with the last step of a shortest path to it."""
    reached: dict[_Node, _Way | None] = dict.fromkeys(roots)
    pending = list(reached)
    for node in pending:
        for way, target in ways(node):
            if target not in reached:
                reached[target] = way
                pending.append(target)
    return reached


def reachable_ops(symbol: Operation) -> list[Operation]:
    """The ops of a function or a static's initialiser that can run, each after those that dominate it."""
    return [op for region in symbol.regions for block in reverse_postorder(region) for op in ops_of(block)]


class Body:
    """The ops of one symbol that can run, and the symbols that they name."""

    def __init__(self, symbol: Operation) -> None:
        self.ops = reachable_ops(symbol)
        self.references: list[tuple[Operation, str]] = []
        """Calls, addresses taken and relocations."""
        self.indirect_calls: list[Operation] = []
        if not symbol.regions:
            self.references += [(symbol, name) for _, name in relocations_of(symbol)]
        for op in self.ops:
            if call := call_of(op):
                if isinstance(call.callee, str):
                    self.references.append((op, call.callee))
                else:
                    self.indirect_calls.append(op)
            elif (name := symbol_addressed_by(op)) is not None:
                self.references.append((op, name))


class References(Generic[Symbol]):
    """It reads each symbol when it is first asked about."""

    def __init__(self, symbols: Mapping[str, Symbol]) -> None:
        self.symbols = symbols
        self._bodies: dict[str, Body] = {}

    def body(self, name: str) -> Body:
        if name not in self._bodies:
            self._bodies[name] = Body(self.symbols[name])
        return self._bodies[name]

    @cached_property
    def address_taken(self) -> list[str]:
        """The functions that a call through a pointer may reach."""
        named = (name for user in self.symbols for op, name in self.body(user).references if not call_of(op))
        return [name for name in dict.fromkeys(named) if function_of(self.symbols[name])]

    def reach(self, roots: Iterable[str], *, through_any_pointer: bool = False) -> Reached:
        """With `through_any_pointer`, allow for function pointers that another kernel left in memory."""

        def ways(name: str) -> Iterator[tuple[Operation, str]]:
            nonlocal through_any_pointer
            body = self.body(name)
            if through_any_pointer and body.indirect_calls:
                through_any_pointer = False
                yield from ((body.indirect_calls[0], target) for target in self.address_taken)
            yield from body.references

        return reach(roots, ways)
