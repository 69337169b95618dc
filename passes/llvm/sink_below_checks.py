"""Takes bounds checks out of the way of memory traffic.

A check ends a basic block, and ptxas moves no load across one. So after `a[i]` is read and used, `a[j]` waits for
it, where C++ would have both in flight. This walks down each run of checks, and carries along what can move.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, cast

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation
from xdsl.passes import ModulePass

from ...analysis.derivation import Roots
from ...dialects.effects import effects_of
from ...dialects.llvm.calls import CallOp
from ...dialects.llvm.control_flow import CondBrOp, UnreachableOp
from ...dialects.llvm.intrinsics import TrapOp
from ...dialects.llvm.memory import StoreOp
from ...dialects.llvm.rewriting import defined_functions, is_constant
from ...dialects.llvm.symbols import FAILS_LAUNCH, FuncOp, passed_through
from ...dialects.llvm.types import SHARED, PointerType
from .read_back import functions_to_improve

_MOST_CHECKS_CROSSED = 8
"""Each one keeps an index in registers for longer."""


class _Kind(Enum):
    COMPUTATION = auto()
    LOAD = auto()
    STORE = auto()
    HINT = auto()
    """It stays, and anything may pass it."""
    FIXED = auto()
    """It stays, and so does each access above it."""


class _Check(NamedTuple):
    passed: Block
    failed: Block


@dataclass(frozen=True)
class SinkBelowChecksPass(ModulePass):
    """Move loads, and what is computed from them, below the bounds checks that follow.

    That is legal because a failed check never returns: what is moved still runs, in order, wherever it could
    be seen. Stores to shared memory move too, since nothing reads that memory after a launch has failed.
    Other stores never do.
    """

    name = "sink-below-checks"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        reporters = {f.symbol for f in defined_functions(op) if (FAILS_LAUNCH, None) in passed_through(f)}
        roots = Roots()
        for function in functions_to_improve(op, self.name):
            checks = _checks_in(function, reporters)
            later = {check.passed for check in checks.values()}
            for first in (block for block in checks if block not in later):
                _sink_along(first, checks, roots)


def _checks_in(function: FuncOp, reporters: set[str]) -> dict[Block, _Check]:
    """By the block that each ends."""
    failures = {block for block in function.body.blocks if _only_fails(block, reporters)}
    checks: dict[Block, _Check] = {}
    for block in function.body.blocks if failures else ():
        if type(branch := block.last_op) is CondBrOp:
            for passed, failed in (branch.successors, reversed(branch.successors)):
                if failed in failures and passed.has_one_use() and not passed.args:
                    checks[block] = _Check(passed, failed)
    return checks


def _only_fails(block: Block, reporters: set[str]) -> bool:
    """Whether it ends the launch, and reads nothing that a store that has moved would have written."""
    if type(block.last_op) is not UnreachableOp:
        return False
    for op in block.ops:
        if isinstance(op, TrapOp) or (isinstance(op, CallOp) and op.symbol in reporters):
            return True
        if _kind_of(op) is not _Kind.COMPUTATION:
            break
    return False


def _sink_along(block: Block, checks: dict[Block, _Check], roots: Roots) -> None:
    crossed = 0
    while check := checks.get(block):
        moving = _movable(block, check.failed, roots) if crossed < _MOST_CHECKS_CROSSED else []
        for op in moving:
            check.passed.insert_op_before(block.detach_op(op), cast(Operation, check.passed.first_op))
        crossed = crossed + 1 if moving else 0
        block = check.passed


def _movable(block: Block, failed: Block, roots: Roots) -> list[Operation]:
    """The ops that can go below the check at the block's end, last first. None is worth moving without a load."""
    branch, *others = reversed(block.ops)
    needed = {operand for op in (branch, *failed.ops) for operand in op.operands}
    blocked = {_Kind.HINT, _Kind.FIXED}
    moving: list[Operation] = []
    moves_a_load = False
    for op in others:
        if is_constant(op):
            continue
        kind = _kind_of(op)
        if kind is _Kind.STORE and not _stores_to_shared(op, roots):
            kind = _Kind.FIXED
        if kind not in blocked and needed.isdisjoint(op.results):
            moving.append(op)
            moves_a_load = moves_a_load or kind is _Kind.LOAD
            continue
        needed.update(op.operands)
        if kind is _Kind.LOAD:
            blocked.add(_Kind.STORE)
        elif kind in (_Kind.STORE, _Kind.FIXED):
            blocked.update((_Kind.LOAD, _Kind.STORE))
    return moving if moves_a_load else []


def _kind_of(op: Operation) -> _Kind:
    effects = effects_of(op)
    if effects.volatile or effects.communicates or effects.fresh or effects.convergent is not None:
        return _Kind.FIXED
    if effects.writes:
        return _Kind.STORE
    if effects.reads:
        return _Kind.LOAD
    return _Kind.HINT if effects.hint else _Kind.COMPUTATION


def _stores_to_shared(op: Operation, roots: Roots) -> bool:
    found = roots.of(op.address) if isinstance(op, StoreOp) else None
    return {root.type for root in found or ()} == {PointerType(SHARED)}
