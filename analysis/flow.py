"""A function's control flow, in any dialect: the order of its blocks, and its edges with the values that they pass."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from xdsl.ir import Block, Operation, Region, SSAValue

from ..dialects.dominance import DominatorTree
from ..dialects.scope import Scope
from .interfaces.questions import aborts, branching_of
from .interfaces.symbols import function_of

_Analysis = TypeVar("_Analysis")


@dataclass(frozen=True, eq=False, slots=True)
class Edge:
    """One way from a block to another. A terminator may have several to the same block."""

    source: Block
    index: int
    """Among the terminator's successors."""
    target: Block
    arguments: Sequence[SSAValue]
    selector: SSAValue | None
    """The value that the terminator tests."""
    case: int | None
    """The selector's bits on this edge: 1 or 0 for a condition. None for a default, or for a plain jump."""


def edges_of(block: Block) -> list[Edge]:
    terminator = block.last_op
    if terminator is None or not terminator.successors:
        return []
    selector, cases, arguments = branching_of(terminator)
    return [
        Edge(block, index, target, arguments[index], selector, cases[index])
        for index, target in enumerate(terminator.successors)
    ]


def block_of(value: SSAValue) -> Block:
    """The block that defines a value."""
    block = value.owner if isinstance(value.owner, Block) else value.owner.parent
    assert block is not None
    return block


def is_nested(subject: SSAValue | Block) -> bool:
    """Whether it lies in the region of an op within a function, which no analysis looks into."""
    parent = (subject if isinstance(subject, Block) else block_of(subject)).parent_op()
    return parent is None or function_of(parent) is None


class Flow:
    """The blocks of a function's body that its entry reaches. Make a new one after changing a terminator."""

    def __init__(self, region: Region, scope: Scope | None = None) -> None:
        """Give the functions of one module the same `scope`, so that its symbols and layouts are read once."""
        self.region = region
        self._scope = scope
        self._analyses: dict[object, Any] = {}
        self.dominators = DominatorTree(region)
        self.order = self.dominators.order
        """In reverse postorder: each block follows all that dominate it."""
        self.entry = self.order[0]
        self.position = {block: index for index, block in enumerate(self.order)}
        self.predecessors = self.dominators.predecessors
        """With one entry for each edge."""
        self.edges_from = {block: edges_of(block) for block in self.order}
        self.edges_into: dict[Block, list[Edge]] = {block: [] for block in self.order}
        for edges in self.edges_from.values():
            for edge in edges:
                self.edges_into[edge.target].append(edge)

    @property
    def function(self) -> Operation:
        assert self.region.parent is not None
        return self.region.parent

    @cached_property
    def scope(self) -> Scope:
        return self._scope or Scope(self.function.parent_op() or self.function)

    def analysis(self, compute: Callable[[Flow], _Analysis]) -> _Analysis:
        """`compute(self)`, made once. Make a new `Flow` after changing an op that the analysis looked at."""
        if compute not in self._analyses:
            self._analyses[compute] = compute(self)
        return self._analyses[compute]

    def goes_back(self, edge: Edge) -> bool:
        """Whether it goes against `order`. Every cycle has such an edge."""
        return self.position[edge.target] <= self.position[edge.source]

    @cached_property
    def doomed(self) -> set[Block]:
        """The blocks from which every path soon ends in a panic, or in code that is never reached."""
        doomed: set[Block] = set()
        for block in reversed(self.order):
            if edges := self.edges_from[block]:
                if all(edge.target in doomed for edge in edges):
                    doomed.add(block)
            elif block.last_op is not None and aborts(block.last_op):
                doomed.add(block)
        return doomed
