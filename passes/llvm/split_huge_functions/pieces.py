"""Finds the runs of a function that have one way in and one way out.

With the blocks in a line, each edge spans some of them. If the same edges span two points, then no edge has just
one end between those points, and what lies there is such a run. A block that only panics is left out of the line.
"""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from xdsl.ir import Block, Operation

from ....dialects.dominance import reverse_postorder
from ....dialects.llvm import arithmetic
from ....dialects.llvm.control_flow import UnreachableOp
from ....dialects.llvm.memory import AllocaOp
from ....dialects.llvm.rewriting import is_constant
from ....dialects.llvm.symbols import FuncOp

_DIVISIONS = frozenset(
    (arithmetic.UDivOp, arithmetic.SDivOp, arithmetic.URemOp, arithmetic.SRemOp, arithmetic.FDivOp)
)
_WEIGHT_OF_DIVISION = 40
_LONGEST_DEAD_END = 32


class Piece(NamedTuple):
    first: Operation
    stop: Operation
    """The op after its last."""


def weight_of(op: Operation) -> int:
    """Roughly, the machine instructions that it becomes."""
    if type(op) in _DIVISIONS and not (
        isinstance(divisor := op.operands[1].owner, Operation) and is_constant(divisor)
    ):
        return _WEIGHT_OF_DIVISION
    return 0 if is_constant(op) else 1


def is_dead_end(block: Block) -> bool:
    """Whether it never goes on, and is short enough for each run to have a copy."""
    is_entry = block.prev_block is None
    return type(block.last_op) is UnreachableOp and not is_entry and len(block.ops) <= _LONGEST_DEAD_END


def pieces_of(function: FuncOp, least_weight: int) -> list[Piece]:
    """In order. They do not overlap."""
    line = [block for block in reverse_postorder(function.body) if not is_dead_end(block)]
    toggles = _edge_toggles(line)
    pieces: list[Piece] = []
    starts: dict[int, tuple[Operation, int]] = {}
    spanning = weight = 0
    for position, block in enumerate(line):
        spanning ^= toggles[position]
        for op in block.ops:
            if type(op) is AllocaOp:
                starts.clear()
            elif not is_constant(op):
                first, weight_before = starts.setdefault(spanning, (op, weight))
                if weight - weight_before >= least_weight:
                    pieces.append(Piece(first, op))
                    starts = {spanning: (op, weight)}
                weight += weight_of(op)
    return pieces


def _edge_toggles(line: list[Block]) -> dict[int, int]:
    """By position, a bit for each edge that starts or stops spanning the blocks there. Leaving spans all the rest."""
    positions = {block: position for position, block in enumerate(line)}
    toggles = defaultdict[int, int](int)
    bit = 1
    for position, block in enumerate(line):
        successors = block.last_op.successors if block.last_op else ()
        for target in [positions[each] for each in successors if each in positions] or [len(line)]:
            toggles[position + 1] ^= bit
            toggles[target] ^= bit
            bit <<= 1
    return toggles
