"""Which functions and globals each kernel can reach."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from ...dialects.llvm.calls import CallOp
from ...dialects.llvm.symbols import AddressOfOp, FuncOp, GlobalValue

Reached = dict[str, Operation | None]
"""Symbols, each with the op by which a shortest path comes to it. A root has none."""


def operations_of(symbol: GlobalValue) -> Iterator[Operation]:
    for block in symbol.body.blocks:
        yield from block.ops


class References:
    def __init__(self, module: ModuleOp) -> None:
        self.symbols = {op.symbol: op for op in module.ops if isinstance(op, GlobalValue)}
        self._named: dict[str, dict[str, Operation]] = {name: {} for name in self.symbols}
        self._indirect_calls: dict[str, Operation] = {}
        self._address_taken: dict[str, None] = {}
        for name, symbol in self.symbols.items():
            for op in operations_of(symbol):
                if not isinstance(op, CallOp | AddressOfOp):
                    continue
                if (target := op.symbol) is None:
                    self._indirect_calls.setdefault(name, op)
                    continue
                self._named[name].setdefault(target, op)
                if isinstance(op, AddressOfOp) and isinstance(self.symbols[target], FuncOp):
                    self._address_taken[target] = None

    def reach(self, roots: Iterable[str], *, through_any_pointer: bool = False) -> Reached:
        """With `through_any_pointer`, allow for function pointers that another kernel left in memory."""
        reached: Reached = dict.fromkeys(roots)
        pending = list(reached)
        for name in pending:
            targets = self._named[name]
            if through_any_pointer and name in self._indirect_calls:
                targets = dict.fromkeys(self._address_taken, self._indirect_calls[name]) | targets
                through_any_pointer = False
            for target, op in targets.items():
                if target not in reached:
                    reached[target] = op
                    pending.append(target)
        return reached
