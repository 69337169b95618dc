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
from .read_back import functions_to_improve

WIDEST = 16
"""The bytes of the widest access."""
_MOST_STATIC_SHARED = 48 << 10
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
            accesses: list[_Access] = []
            for row, neighbours in _unjoined_neighbours(function, scope):
                accesses += neighbours
                root = row.root.owner
                if isinstance(root, AllocaOp):
                    _raise_alignment(root, WIDEST)
                elif isinstance(root, AddressOfOp) and root.symbol in shared:
                    _raise_alignment(shared[root.symbol], WIDEST)
            if not accesses:
                continue
            divisibility = Divisibility(Flow(function.body, scope), about=[each.pointer for each in accesses])
            for access in accesses:
                if low_bits := divisibility.of(access.pointer, access):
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
    return {array.symbol: array for array in arrays} if total <= _MOST_STATIC_SHARED else {}


def _raise_alignment(op: _Access | AllocaOp | GlobalOp, alignment: int) -> None:
    """An op that states none has its type's, which may be more."""
    if op.alignment is not None and integer_of(op.alignment) < alignment:
        op.alignment = integer_attr(alignment)


def _unjoined_neighbours(function: FuncOp, scope: Scope) -> list[tuple[_Row, list[_Access]]]:
    """Two or more loads, or stores, of one row, none of which is known to have the widest alignment."""
    groups: defaultdict[tuple[_Row, type], list[_Access]] = defaultdict(list)
    for access in ops_in(function, LoadOp, StoreOp):
        if access.volatile is None and access.ordering == "not_atomic":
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
