"""The values of a function that steer it: those that, if they were garbage, could make it fault or never end.

It works back from addresses, from what decides a loop, and from whatever it cannot see into. A value that is only
computed with and stored steers nothing, nor does an index that has passed its bounds check.
 Memory counts as a few cells, in which any load may see any store.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable
from enum import Enum, auto

from xdsl.ir import Block, BlockArgument, Operation, OpResult, SSAValue

from ..dialects.effects import ANYWHERE, Places, effects_of
from .derivation import Roots
from .dominance import PostDominators
from .flow import Edge, Flow
from .interfaces.memory import may_hold_pointer, pointer_sources, slot_alignment
from .interfaces.questions import PREDICATES, Operator, computation_of, width_of
from .interfaces.symbols import Static, call_of, parameter_of, static_of, symbol_addressed_by
from .references import reach

_MOST_CHECKS = 16
"""That are remembered of one index."""
_LONGEST_BRANCH = 32
"""In blocks. The condition of a longer one is taken to steer, which bounds the work."""


class _Memory(Enum):
    STACK = auto()
    COMMON = auto()
    """What another thread may have written."""


_Cell = _Memory | int
"""A number stands for what that parameter points to, if no other thread writes there."""
_Node = SSAValue | _Cell


class Steering:
    def __init__(self, flow: Flow, spins: Container[Block] = ()) -> None:
        """`spins` are the blocks of loops that do nothing but wait, and that are ended in another way."""
        self._flow = flow
        self._spins = spins
        self._roots = Roots()
        self._joins = PostDominators(flow, ignore_panics=True)
        self._inputs: defaultdict[_Node, list[_Node]] = defaultdict(list)
        self._checks: defaultdict[SSAValue, list[tuple[SSAValue, Edge]]] = defaultdict(list)
        self._seeds: list[_Node] = []
        for block in flow.order:
            if block not in flow.doomed:
                self._add_block(block)
        self._steering = reach(self._seeds, lambda node: ((None, each) for each in self._inputs[node]))

    def steers(self, value: SSAValue) -> bool:
        return value in self._steering

    def trusts_other_threads(self, op: Operation) -> bool:
        """Whether it may read what another thread wrote, and be steered by that."""
        effects = effects_of(op)
        if _Memory.COMMON not in self._cells(op, effects.reads):
            return False
        copies = () if effects.writes is ANYWHERE or effects.atomic else self._cells(op, effects.writes)
        return call_of(op) is not None or any(node in self._steering for node in (*op.results, *copies))

    def _add_block(self, block: Block) -> None:
        edges = self._flow.edges_from[block]
        for edge in edges:
            for argument, value in zip(edge.target.args, edge.arguments, strict=True):
                self._inputs[argument].append(value)
        self._note_checks(edges)
        ways_on = sum(edge.target not in self._flow.doomed for edge in edges)
        if ways_on > 1 and block not in self._spins and (selector := edges[0].selector):
            self._add_branch(block, selector)
        for op in block.ops:
            if not op.successors:
                self._add_op(op)

    def _add_op(self, op: Operation) -> None:
        effects = effects_of(op)
        inputs = [*op.operands, *self._cells(op, effects.reads)]
        if pointer_sources(op) and op.parent is not None:
            inputs = [self._limit_of(value, op.parent) or value for value in op.operands]
        for result in op.results:
            self._inputs[result] += inputs
        for cell in self._cells(op, effects.writes):
            # A barrier or a fence counts as touching all memory, but it moves nothing from one cell to another.
            self._inputs[cell] += op.operands if effects.writes is ANYWHERE else inputs
        if call_of(op):
            self._seeds += _Memory
        for places in (effects.reads, effects.writes):
            if places is ANYWHERE:
                scope = self._flow.scope
                self._seeds += (value for value in op.operands if may_hold_pointer(value.type, scope))
            else:
                self._seeds += (op.operands[index] for index in places)

    def _limit_of(self, index: SSAValue, block: Block) -> SSAValue | None:
        """What a bounds check on the way to this block has found it to be below. Only that limit then steers."""
        for limit, edge in self._checks.get(index, ()):
            if self._flow.dominators.dominates(edge.target, block):
                return limit
        widened = computation_of(index)
        if widened and widened.operator is Operator.UCAST:
            (source,) = widened.operands
            if (width_of(source.type) or 0) < (width_of(index.type) or 0):
                return self._limit_of(source, block)
        return None

    def _note_checks(self, edges: list[Edge]) -> None:
        for edge in edges:
            test = computation_of(edge.selector) if edge.selector and edge.case is not None else None
            if (
                not test
                or test.operator is not Operator.COMPARE
                or len(self._flow.edges_into[edge.target]) > 1
            ):
                continue
            holds = test.predicate if edge.case else test.predicate.negated()
            for predicate, (index, limit) in ((holds, test.operands), (holds.swapped(), test.operands[::-1])):
                if predicate == PREDICATES["lt"] and len(self._checks[index]) < _MOST_CHECKS:
                    self._checks[index].append((limit, edge))

    def _add_branch(self, block: Block, selector: SSAValue) -> None:
        arms = self._arms(block)
        if arms is None or not all(self._is_harmless(op) for arm in arms for op in arm.ops):
            self._seeds.append(selector)
            return
        for arm in arms:
            for op in arm.ops:
                for cell in self._cells(op, effects_of(op).writes):
                    self._inputs[cell].append(selector)
        for merge in [*arms, self._joins.immediate(block)]:
            for argument in merge.args if merge is not None else ():
                self._inputs[argument].append(selector)

    def _arms(self, branch: Block) -> list[Block] | None:
        """The blocks up to where its ways meet again, panics left out. None if they hold a cycle, or are many."""
        flow, join = self._flow, self._joins.immediate(branch)
        arms = [branch]
        for block in arms:
            for edge in flow.edges_from[block]:
                if edge.target is join or edge.target in flow.doomed:
                    continue
                if flow.goes_back(edge) or len(arms) > _LONGEST_BRANCH:
                    return None
                if edge.target not in arms:
                    arms.append(edge.target)
        return arms[1:]

    def _is_harmless(self, op: Operation) -> bool:
        """Whether it may run by mistake. A condition around an access to global memory may be its bounds check."""
        effects = effects_of(op)
        if effects.reads is ANYWHERE or effects.writes is ANYWHERE:
            return False
        roots = [self._roots.of(op.operands[index]) for index in (*effects.reads, *effects.writes)]
        return all(each is not None and all(map(self._is_on_chip, each)) for each in roots)

    def _is_on_chip(self, root: SSAValue) -> bool:
        static = self._static(root)
        return self._is_slot(root) or (static is not None and static.is_shared)

    def _cells(self, op: Operation, places: Places) -> Iterable[_Cell]:
        if places is ANYWHERE:
            return _Memory
        cells: set[_Cell] = set()
        for roots in (self._roots.of(op.operands[index]) for index in places):
            cells.update(
                _Memory if roots is None else (cell for root in roots for cell in self._behind(root))
            )
        return cells

    def _behind(self, root: SSAValue) -> Iterable[_Cell]:
        flow = self._flow
        if isinstance(root, BlockArgument):
            parameter = parameter_of(flow.function, root.index, flow.scope)
            return [root.index if parameter.by_value or parameter.is_unshared else _Memory.COMMON]
        if static := self._static(root):
            return () if static.is_constant else [_Memory.COMMON]
        return [_Memory.STACK] if self._is_slot(root) else _Memory

    def _is_slot(self, root: SSAValue) -> bool:
        return isinstance(root, OpResult) and slot_alignment(root.op, self._flow.scope) is not None

    def _static(self, root: SSAValue) -> Static | None:
        symbol = symbol_addressed_by(root.op) if isinstance(root, OpResult) else None
        return static_of(self._flow.scope.symbols[symbol]) if symbol else None
