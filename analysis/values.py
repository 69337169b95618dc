"""What ranges and divisibility share: one fact for each version of a value, within one function.

A fact is a set of values that includes every one that can occur, unless the program has UB or the value is LLVM's
poison. None is the empty set. Solving starts from None everywhere, and follows only the edges that can be taken.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Generic, Protocol, Self, TypeVar

from xdsl.ir import Attribute, Block, BlockArgument, Operation, OpResult, SSAValue

from ..dialects.xdsl_internals import ops_of
from .conditions import Compared, Conditions, Feeds, Point, Refinement, Version
from .flow import Edge, Flow
from .interfaces.memory import displacement_of
from .interfaces.questions import Predicate, computation_of
from .solver import Cell, Solver


class ValueSet(Protocol):
    def join(self, other: Self) -> Self: ...

    def meet(self, other: Self) -> Self | None: ...


Fact = TypeVar("Fact", bound=ValueSet)


class ValueAnalysis(ABC, Generic[Fact]):
    """`given` has what the caller knows of some values, such as a launch's arguments.

    With `about`, it spends time only on those values and on what they depend on. Ask about no others.
    """

    def __init__(
        self,
        flow: Flow,
        given: Mapping[SSAValue, Fact] | None = None,
        about: Iterable[SSAValue] | None = None,
    ) -> None:
        self.flow = flow
        self.conditions = flow.analysis(Conditions)
        self.solver = Solver()
        self._given = given or {}
        self._wanted = None if about is None else _depended_on(about, self.conditions)
        self._is_narrowing = False
        self._cells: dict[Version, Cell[Fact | None]] = {}
        self._runs: dict[Block | Edge, Cell[bool]] = {}
        for block in flow.order:
            self._add_place(block)
            for argument in block.args:
                self._add_version(argument, argument)
            for op in ops_of(block):
                for result in op.results:
                    self._add_version(result, result)
                self._add_refinements(op)
            for edge in flow.edges_from[block]:
                self._add_refinements(edge)
                self._add_place(edge)
        self.solver.solve()

    def of(self, value: SSAValue, at: Point | None = None) -> Fact | None:
        """Where it is defined, or else just before an op or on an edge that it dominates.

        None if that code never runs, or if the analysis does not deal with the value's type.
        """
        if at is None:
            return self._read(value)
        place = at.parent if isinstance(at, Operation) else at
        return self._read(self.conditions.version(value, at)) if place and self.can_run(place) else None

    def can_run(self, place: Block | Edge) -> bool:
        """False if the facts show that no thread gets there."""
        return place in self._runs and self.solver.read(self._runs[place])

    @abstractmethod
    def _width(self, type_: Attribute) -> int | None:
        """None for a type that gets no facts."""

    @abstractmethod
    def _constant(self, bits: int, width: int) -> Fact: ...

    @abstractmethod
    def _of_parameter(self, parameter: BlockArgument, width: int) -> Fact: ...

    @abstractmethod
    def _of_result(self, result: OpResult, width: int) -> Fact | None: ...

    @abstractmethod
    def _compared(self, fact: Fact, predicate: Predicate, other: Fact) -> Fact | None:
        """The part of `fact` for which the comparison can hold."""

    @abstractmethod
    def _feeding(self, fact: Fact, feeds: Feeds, result: Fact) -> Fact | None:
        """The part of `fact` that can give that result."""

    def _of_merge(self, argument: BlockArgument) -> Fact | None:
        merged: Fact | None = None
        for edge in self.flow.edges_into[argument.block]:
            if (fact := self.of(edge.arguments[argument.index], edge)) is not None:
                merged = fact if merged is None else merged.join(fact)
        return merged

    def _grown(self, version: Version, old: Fact, new: Fact) -> Fact:
        return old.join(new)

    def _read(self, version: Version) -> Fact | None:
        cell = self._cells.get(version)
        return self.solver.read(cell) if cell else None

    def _add_version(self, version: Version, value: SSAValue) -> None:
        if (self._wanted is None or value in self._wanted) and self._width(value.type) is not None:
            self._cells[version] = Cell(None)
            self.solver.add(self._update_version, version)

    def _add_refinements(self, point: Point) -> None:
        for refinement in self.conditions.refinements.get(point, ()):
            self._add_version(refinement, refinement.value)

    def _add_place(self, place: Block | Edge) -> None:
        self._runs[place] = Cell(False)
        self.solver.add(self._update_place, place)

    def _update_version(self, version: Version) -> None:
        cell, fact = self._cells[version], self._evaluate(version)
        if self._is_narrowing:
            self.solver.write(cell, None if fact is None or cell.fact is None else cell.fact.meet(fact))
        elif fact is not None:
            self.solver.write(cell, fact if cell.fact is None else self._grown(version, cell.fact, fact))

    def _update_place(self, place: Block | Edge) -> None:
        may_change = self._runs[place].fact if self._is_narrowing else not self._runs[place].fact
        if may_change:
            self.solver.write(self._runs[place], self._is_reached(place))

    def _is_reached(self, place: Block | Edge) -> bool:
        if isinstance(place, Block):
            return place is self.flow.entry or any(map(self.can_run, self.flow.edges_into[place]))
        tracked = (each for each in self.conditions.refinements.get(place, ()) if each in self._cells)
        return self.can_run(place.source) and all(self._read(each) is not None for each in tracked)

    def _evaluate(self, version: Version) -> Fact | None:
        if isinstance(version, (Compared, Feeds)):
            return self._of_refinement(version)
        width = self._width(version.type)
        assert width is not None
        if isinstance(version, OpResult):
            block = version.op.parent
            fact = self._of_result(version, width) if block and self.can_run(block) else None
        else:
            assert isinstance(version, BlockArgument)
            is_parameter = version.block is self.flow.entry
            fact = self._of_parameter(version, width) if is_parameter else self._of_merge(version)
        return fact.meet(self._given[version]) if fact is not None and version in self._given else fact

    def _of_refinement(self, refinement: Refinement) -> Fact | None:
        if (fact := self._read(refinement.previous)) is None:
            return None
        if not isinstance(refinement, Compared):
            result = self._read(refinement.result)
            return None if result is None else self._feeding(fact, refinement, result)
        if isinstance(refinement.other, int):
            other = self._constant(refinement.other, self._width(refinement.value.type) or 0)
        else:
            other = self._read(refinement.other)
        return None if other is None else self._compared(fact, refinement.predicate, other)

    def _narrow(self, steps: Iterable[int], rounds: int) -> None:
        """Apply some rules again. From facts that hold, rules give facts that hold, and maybe tighter ones."""
        self._is_narrowing = True
        self.solver.revisit(steps, rounds)


def _depended_on(values: Iterable[SSAValue], conditions: Conditions) -> set[SSAValue]:
    """These, every value that a condition speaks of, and all that they are computed from."""
    flow = conditions.flow
    pending = [*values, *(fact.value for facts in conditions.refinements.values() for fact in facts)]
    found: set[SSAValue] = set()
    while pending:
        if (value := pending.pop()) in found:
            continue
        found.add(value)
        if isinstance(value, BlockArgument):
            pending += [edge.arguments[value.index] for edge in flow.edges_into.get(value.block, ())]
        elif isinstance(value, OpResult) and (computation_of(value) or displacement_of(value.op, flow.scope)):
            pending += value.op.operands
    return found
