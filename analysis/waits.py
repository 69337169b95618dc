"""The cycles in which a thread may be waiting for another: those that it might never leave if the other stops.

A cycle may be a wait if it heeds a poll, in its own ops or in what it calls. A poll whose result is dropped is not
heeded, so counting with an atomic is no wait. Nor is a loop whose end depends on nothing that it reads.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from xdsl.ir import Block, BlockArgument, Operation, OpResult, SSAValue

from ..dialects.effects import ANYWHERE, effects_of
from .call_order import callees_first
from .dominance import PostDominators
from .flow import Edge, Flow
from .frames import Program
from .interfaces.symbols import call_of, function_of, returns
from .loops import Loop, Loops
from .references import reach


class Waits:
    def __init__(self, program: Program, functions: Iterable[str]) -> None:
        """`functions` have bodies, and include all that they call but for those that never return."""
        self._program = program
        self.calls = {name: self._callees_in(name) for name in functions}
        self._heeding: set[str] = set()
        """The functions that act on a poll."""
        self._relaying: set[str] = set()
        """Those that return one, for the caller to heed or drop."""
        self.recursive: list[str] = []
        """The functions that may wait by calling themselves."""
        for group in callees_first(self.calls):
            is_recursive = len(group) > 1 or group[0] in self.calls[group[0]]
            for name in group:
                self._summarise(name)
            if is_recursive and any(name in self._heeding or name in self._relaying for name in group):
                self._heeding.update(group)
                self.recursive += group

    def loops(self, flow: Flow) -> list[Loop]:
        polling = self._polling_blocks(flow)
        if not polling:
            return []
        loops = flow.analysis(Loops)
        return [loop for loop in loops if not polling.isdisjoint(loop.blocks) and _ends_by_memory(loop)]

    def irreducible_edges(self, flow: Flow) -> list[Edge]:
        """An edge of each other cycle that may be a wait."""
        return flow.analysis(Loops).irreducible if self._polling_blocks(flow) else []

    def callees(self, op: Operation) -> Sequence[str]:
        """All that the op may call."""
        call = call_of(op)
        if call is None:
            return ()
        return [call.callee] if isinstance(call.callee, str) else self._program.references.address_taken

    def _callees_in(self, name: str) -> list[str]:
        ops = self._program.references.body(name).ops
        return list(dict.fromkeys(callee for op in ops for callee in self.callees(op)))

    def _is_external(self, name: str) -> bool:
        function = function_of(self._program.scope.symbols[name])
        return function is None or function.body is None

    def _summarise(self, name: str) -> None:
        for op in self._program.references.body(name).ops:
            users = [use.operation for result in op.results for use in result.uses]
            if self._heeds_within(op) or (self._gives_poll(op) and not all(map(returns, users))):
                self._heeding.add(name)
                return
            if users and self._gives_poll(op):
                self._relaying.add(name)

    def _polling_blocks(self, flow: Flow) -> set[Block]:
        def heeds(op: Operation) -> bool:
            is_used = any(result.first_use is not None for result in op.results)
            return self._heeds_within(op) or (is_used and self._gives_poll(op))

        return {block for block in flow.order if block not in flow.doomed and any(map(heeds, block.ops))}

    def _gives_poll(self, op: Operation) -> bool:
        return not self._relaying.isdisjoint(self.callees(op)) if call_of(op) else effects_of(op).polls

    def _heeds_within(self, op: Operation) -> bool:
        if call_of(op):
            return any(name in self._heeding or self._is_external(name) for name in self.callees(op))
        # A fence makes the plain loads around it polls, and an op that may do anything may leave a poll in memory.
        effects = effects_of(op)
        may_fence = effects.orders and effects.reads is ANYWHERE and effects.waits_for is None
        return may_fence or (effects.polls and not op.results)


def only_waits(loop: Loop) -> bool:
    """Whether it does nothing to memory but poll it, or read the same places again."""

    def is_idle(op: Operation) -> bool:
        effects = effects_of(op)
        if effects.polls or effects.reads is ANYWHERE:
            return effects.polls
        return not effects.writes and all(loop.is_invariant(op.operands[index]) for index in effects.reads)

    return all(is_idle(op) for block in loop.blocks for op in block.ops)


def _ends_by_memory(loop: Loop) -> bool:
    """Whether what it reads decides when it ends, through values or through branches. So too if nothing does."""
    flow = loop.flow
    joins = flow.analysis(_joins)

    def inputs(node: SSAValue | Block) -> Iterator[SSAValue | Block]:
        """A block stands for whether it runs, and which way it goes on."""
        if isinstance(node, Block):
            yield from joins.controllers(node)
            ways = [edge for edge in flow.edges_from[node] if edge.target not in flow.doomed]
            if len(ways) > 1 and ways[0].selector is not None:
                yield ways[0].selector
        elif isinstance(node, BlockArgument):
            for edge in flow.edges_into[node.block]:
                yield from (edge.source, edge.arguments[node.index])
        elif isinstance(node, OpResult):
            yield from node.op.operands

    def within(node: SSAValue | Block) -> bool:
        return node in loop if isinstance(node, Block) else not loop.is_invariant(node)

    ends: list[SSAValue | Block] = [edge.source for edge in loop.exits if edge.target not in flow.doomed]
    deciding = reach(ends, lambda node: ((None, each) for each in inputs(node) if within(each)))
    return not ends or any(isinstance(node, OpResult) and effects_of(node.op).reads for node in deciding)


def _joins(flow: Flow) -> PostDominators:
    return PostDominators(flow, ignore_panics=True)
