"""Which pointers are copies of, or offsets from, which others, within SSA values.

This costs only as much as the values that it visits. It stops at memory and aggregates, which `origins.py` sees into.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from xdsl.ir import Block, BlockArgument, Operation, OpResult, SSAValue, Use

from .flow import edges_of
from .interfaces.memory import pointer_sources
from .interfaces.questions import branching_of
from .solver import Cell, Solver

_MOST_ROOTS = 16
_Roots = frozenset[SSAValue] | None


class Roots:
    """For a pointer, the values that it may be derived from and that are not derived themselves.

    Such a root is a slot, a symbol's address, a parameter, or the result of a load, a call or a cast from a number.
    So is any pointer for which `stop` holds. One instance serves any function whose IR has not changed since.
    """

    def __init__(self, stop: Callable[[SSAValue], bool] = lambda _: False) -> None:
        self._stop = stop
        self._solver = Solver()
        self._cells: dict[SSAValue, Cell[_Roots]] = {}
        self._passed: dict[Block, dict[Block, list[Sequence[SSAValue]]]] = {}

    def of(self, pointer: SSAValue) -> _Roots:
        """None if there are too many to list."""
        cell = self._cell(pointer)
        self._solver.solve()
        return cell.fact

    def _cell(self, pointer: SSAValue) -> Cell[_Roots]:
        if pointer not in self._cells:
            self._cells[pointer] = Cell[_Roots](frozenset())
            self._solver.add(self._trace, pointer)
        return self._cells[pointer]

    def _trace(self, pointer: SSAValue) -> None:
        sources = None if self._stop(pointer) else self._sources(pointer)
        if sources is None:
            self._solver.write(self._cells[pointer], frozenset([pointer]))
            return
        for source in sources:
            self._solver.add(self._inherit, self._cell(source), self._cells[pointer])

    def _inherit(self, source: Cell[_Roots], target: Cell[_Roots]) -> None:
        more = self._solver.read(source)
        roots = None if more is None or target.fact is None else target.fact | more
        self._solver.write(target, None if roots is None or len(roots) > _MOST_ROOTS else roots)

    def _sources(self, pointer: SSAValue) -> Sequence[SSAValue] | None:
        if isinstance(pointer, OpResult):
            return pointer_sources(pointer.op) or None
        assert isinstance(pointer, BlockArgument)
        block = pointer.block
        if block.prev_block is None:
            return None
        passed = (self._passed_by(source)[block] for source in dict.fromkeys(block.predecessors()))
        return [arguments[pointer.index] for edges in passed for arguments in edges]

    def _passed_by(self, source: Block) -> Mapping[Block, list[Sequence[SSAValue]]]:
        if source not in self._passed:
            self._passed[source] = {}
            for edge in edges_of(source):
                self._passed[source].setdefault(edge.target, []).append(edge.arguments)
        return self._passed[source]


def derives(use: Use) -> bool:
    """Whether this use of a pointer only hands it on: to the op's result, or to another block."""
    op = use.operation
    return bool(op.successors) or op.operands[use.index] in pointer_sources(op)


def uses_through(
    pointer: SSAValue, enter: Callable[[Use], SSAValue | None] = lambda _: None
) -> Iterator[Use]:
    """The uses of a pointer and of all derived from it, each after the use that derived its value.

    `enter` may name another value to follow from a use, such as the parameter that receives a call's argument.
    """
    seen, pending = {pointer}, [pointer]
    receivers: dict[Operation, dict[SSAValue, list[SSAValue]]] = {}
    while pending:
        pointer = pending.pop()
        for use in pointer.uses:
            yield use
            op = use.operation
            if op.successors:
                if op not in receivers:
                    receivers[op] = _receivers(op)
                onward = receivers[op].get(pointer, ())
            else:
                onward = op.results if derives(use) else [enter(use)]
            for value in onward:
                if value is not None and value not in seen:
                    seen.add(value)
                    pending.append(value)


def _receivers(terminator: Operation) -> dict[SSAValue, list[SSAValue]]:
    receivers: dict[SSAValue, list[SSAValue]] = {}
    for block, values in zip(terminator.successors, branching_of(terminator).arguments, strict=True):
        for argument, value in zip(block.args, values, strict=True):
            receivers.setdefault(value, []).append(argument)
    return receivers
