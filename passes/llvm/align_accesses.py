"""Tells LLVM's vectoriser how neighbouring loads and stores are aligned, so that it can join them.

LLVM works that out for itself only a few steps back from an access, and never for a pointer that a loop advances.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, i8
from xdsl.ir import OpResult, SSAValue
from xdsl.passes import ModulePass

from ...analysis.divisibility import Divisibility
from ...analysis.flow import Flow
from ...analysis.interfaces.memory import displacement_of
from ...analysis.interfaces.questions import Computation, Operator, computation_of, constant_of
from ...dialects.llvm.attributes import integer_attr, integer_of
from ...dialects.llvm.constants import flatten
from ...dialects.llvm.memory import AllocaOp, LoadOp, StoreOp
from ...dialects.llvm.rewriting import ops_in
from ...dialects.llvm.symbols import AddressOfOp, FuncOp, GlobalOp
from ...dialects.llvm.types import SHARED
from ...dialects.scope import Scope
from .memory.accesses import WIDEST, is_plain_transfer
from .read_back import functions_to_improve
from .relocate_shared import MOST_STATIC_BYTES

_MOST_STEPS = 8
_Access = LoadOp | StoreOp


class _Row(NamedTuple):
    """The addresses that differ only by constants."""

    root: SSAValue
    terms: tuple[tuple[SSAValue, int], ...]


@dataclass(frozen=True)
class AlignAccessesPass(ModulePass):
    """Give neighbouring loads and stores the alignment that their addresses are proven to have, up to 16 bytes.

    A stack slot or a shared array that has such neighbours in it is first aligned to 16 bytes. That only restricts
    where it may lie.
    """

    name = "align-accesses"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        scope = Scope(op)
        shared = _shared_arrays_with_room(op)
        for function in functions_to_improve(op, self.name):
            groups = _unjoined_neighbours(function, scope)
            if not groups:
                continue
            for row, _ in groups:
                root = row.root.owner
                if isinstance(root, AllocaOp):
                    _raise_alignment(root, WIDEST)
                elif isinstance(root, AddressOfOp) and root.symbol in shared:
                    _raise_alignment(shared[root.symbol], WIDEST)
            pointers = [access.pointer for _, accesses in groups for access in accesses]
            divisibility = Divisibility(Flow(function.body, scope), about=pointers)
            for row, accesses in groups:
                _state_alignments(row, accesses, divisibility)


def _state_alignments(row: _Row, accesses: list[_Access], divisibility: Divisibility) -> None:
    # Local memory interleaves the words of a warp's threads, so there a pair saves no traffic.
    least = WIDEST if isinstance(row.root.owner, AllocaOp) else 1
    for access in accesses:
        low_bits = divisibility.of(access.pointer, access)
        if low_bits is not None and low_bits.divisor >= least:
            _raise_alignment(access, min(low_bits.divisor, WIDEST))


def _shared_arrays_with_room(module: ModuleOp) -> dict[str, GlobalOp]:
    """None of them, if padding might take the whole past what a block can have."""
    arrays = [
        op
        for op in module.ops
        if isinstance(op, GlobalOp) and op.address_space == SHARED and not op.is_declaration
    ]
    total = 0
    for array in arrays:
        count, element = flatten(array.global_type)
        if element != i8:
            return {}
        total += count + -count % WIDEST + max(integer_of(array.alignment) - WIDEST, 0)
    return {array.symbol: array for array in arrays} if total <= MOST_STATIC_BYTES else {}


def _raise_alignment(op: _Access | AllocaOp | GlobalOp, alignment: int) -> None:
    """An op that states none has its type's, which may be more."""
    if op.alignment is not None and integer_of(op.alignment) < alignment:
        op.alignment = integer_attr(alignment)


def _unjoined_neighbours(function: FuncOp, scope: Scope) -> list[tuple[_Row, list[_Access]]]:
    """Two or more loads, or stores, of one row, none of which is known to have the widest alignment."""
    groups: defaultdict[tuple[_Row, type], list[_Access]] = defaultdict(list)
    for access in ops_in(function, LoadOp, StoreOp):
        if is_plain_transfer(access):
            groups[_row_of(access.pointer, scope), type(access)].append(access)
    return [
        (row, accesses)
        for (row, _), accesses in groups.items()
        if len(accesses) > 1 and all(integer_of(each.alignment) < WIDEST for each in accesses)
    ]


def _row_of(pointer: SSAValue, scope: Scope) -> _Row:
    terms: list[tuple[SSAValue, int]] = []
    for _ in range(_MOST_STEPS):
        moved = displacement_of(pointer.op, scope) if isinstance(pointer, OpResult) else None
        if moved is None:
            break
        terms += [
            (_without_offset(index), scale) for index, scale in moved.terms if constant_of(index) is None
        ]
        pointer = moved.base
    return _Row(pointer, tuple(terms))


def _without_offset(index: SSAValue) -> SSAValue:
    for _ in range(_MOST_STEPS):
        match computation_of(index):
            case Computation(Operator.UCAST | Operator.SCAST, (source,)):
                index = source
            case Computation(Operator.ADD, (source, offset)) if constant_of(offset) is not None:
                index = source
            case _:
                break
    return index
