"""What the passes on this dialect share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar, cast

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern

from ..locations import error_at
from ..ptx_names import PTX_SCOPES
from ..xdsl_internals import ops_of
from .builder import Builder
from .calls import CallIntrinsicOp
from .constants import FOLDED, ConstantOp, PoisonOp, UndefOp, ZeroOp
from .definitions import function
from .intrinsics import IntrinsicOperation
from .memory import AllocaOp, Synchronizing
from .symbols import AddressOfOp, FuncOp, GlobalValue
from .types import FunctionType

_Op = TypeVar("_Op", bound=Operation)
_CONSTANT_OPS = frozenset((ConstantOp, UndefOp, PoisonOp, ZeroOp, AddressOfOp))


def is_constant(op: Operation) -> bool:
    """Whether LLVM gets it as an operand of each use, and not as an instruction."""
    return type(op) in _CONSTANT_OPS or FOLDED in op.attributes


def defined_functions(module: ModuleOp) -> list[FuncOp]:
    return [op for op in module.ops if isinstance(op, FuncOp) and not op.is_declaration]


def ops_in(symbol: GlobalValue, *kinds: type[_Op]) -> list[_Op]:
    """The ops of these kinds, in order."""
    return [op for block in symbol.body.blocks for op in ops_of(block) if isinstance(op, kinds)]


def rewrite_each(function: FuncOp, kind: type[Operation], pattern: RewritePattern) -> None:
    """Tries a pattern once on each op of a kind. xDSL's walker would spend longer on all the other ops."""
    for op in ops_in(function, kind):
        pattern.match_and_rewrite(op, PatternRewriter(op))


def intrinsic_name(op: Operation) -> str | None:
    """The intrinsic that an `llvm` op calls, without `llvm.`."""
    if isinstance(op, CallIntrinsicOp):
        return op.intrin.data.removeprefix("llvm.")
    return op.intrinsic.removeprefix("llvm.") if isinstance(op, IntrinsicOperation) else None


def ptx_scope(op: Synchronizing) -> str:
    name = "" if op.syncscope is None else op.syncscope.data
    if name not in PTX_SCOPES:
        raise error_at(
            op, f"expected a syncscope among singlethread, block, cluster, device, got {op.syncscope}"
        )
    return PTX_SCOPES[name]


def replace(op: Operation, values: Sequence[SSAValue]) -> None:
    for old, new in zip(op.results, values, strict=True):
        old.replace_all_uses_with(new)
    cast(Block, op.parent).erase_op(op)


def split_at(op: Operation, argument_types: Sequence[Attribute]) -> tuple[Builder, Block]:
    """Moves `op` and all after it to a new block. Returns a builder at the end of the old, and the new.

    The cost is that of the ops moved, so go through a function backwards.
    """
    head = cast(Block, op.parent)
    build = Builder(head, op.location)
    tail = build.new_block(argument_types)
    is_entry = head is cast(Region, head.parent).first_block
    moving: Operation | None = op
    while moving is not None:
        current, moving = moving, moving.next_op
        # LLVM promotes only the entry block's stack slots to registers.
        stays = isinstance(current, ConstantOp) or (
            isinstance(current, AllocaOp) and isinstance(current.count.owner, ConstantOp)
        )
        if not (is_entry and stays):
            tail.add_op(head.detach_op(current))
    return build, tail


class Declarations:
    """Declares the functions that a pass calls, once each."""

    def __init__(self, module: ModuleOp) -> None:
        self._module = module
        self._known = {op.symbol: op for op in module.ops if isinstance(op, GlobalValue)}

    def add(self, op: GlobalValue) -> None:
        self._known[op.symbol] = op
        self._module.body.block.add_op(op)

    def unused_name(self, wanted: str) -> str:
        while wanted in self._known:
            wanted += "_"
        return wanted

    def declare(self, symbol: str, wanted: FunctionType) -> None:
        if symbol not in self._known:
            self.add(function(symbol, wanted.inputs, wanted.result, define=False))
        known = self._known[symbol]
        if not isinstance(known, FuncOp) or known.function_type != wanted:
            raise error_at(known, f"expected @{symbol}, which the compiler calls, to be {wanted}")

    def call(self, build: Builder, symbol: str, arguments: Sequence[SSAValue], result: Attribute) -> SSAValue:
        self.declare(symbol, FunctionType.of((argument.type for argument in arguments), result))
        return build.call(symbol, arguments, result)[0]
