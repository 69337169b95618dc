"""An array whose address is passed to a call must lie in local memory, unless the call is inlined."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ....analysis.derivation import Roots
from ....dialects.llvm.calls import CallOp
from ....dialects.llvm.memory import AllocaOp
from ....dialects.llvm.rewriting import ops_in
from ....dialects.llvm.symbols import FuncOp, passed_through
from ....dialects.llvm.syntax import UNIT
from ....dialects.llvm.types import ptr
from ....dialects.locations import position_of
from ....errors import is_users
from ..read_back import functions_to_improve
from .accesses import is_small

_MOST_INLINED_OPS = 10_000


@dataclass(frozen=True)
class InlineSlotUsersPass(ModulePass):
    """Mark `always_inline` a private function that is passed a small stack slot, and calls only cold functions.

    The user's own `#[inline(never)]` holds. That of a library, such as `core`'s sort, is meant for a processor's
    instruction cache, and does not. All the copies of one function may have 10,000 ops.
    """

    name = "inline-slot-users"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        functions = {function.symbol: function for function in functions_to_improve(op, self.name)}
        warm = {
            name for name, function in functions.items() if not (function.is_kernel or _is_cold(function))
        }
        if not warm:
            return
        sites: defaultdict[str, list[CallOp]] = defaultdict(list)
        leaves = set(warm)
        for name, function in functions.items():
            for call in ops_in(function, CallOp):
                if call.symbol is None or call.symbol in warm:
                    leaves.discard(name)
                sites[call.symbol or ""].append(call)
        roots = Roots()
        for name in leaves:
            callee, calls = functions[name], sites[name]
            if _may_inline(callee, len(calls)) and any(_passes_small_slot(call, roots) for call in calls):
                callee.no_inline, callee.always_inline = None, UNIT


def _is_cold(function: FuncOp) -> bool:
    return any(word in ("cold", "noreturn") for word, _ in passed_through(function))


def _may_inline(function: FuncOp, copies: int) -> bool:
    position = position_of(function)
    is_forbidden = function.no_inline is not None and (position is None or is_users(position))
    if is_forbidden or function.linkage not in ("internal", "private"):
        return False
    return copies * sum(len(block.ops) for block in function.body.blocks) <= _MOST_INLINED_OPS


def _passes_small_slot(call: CallOp, roots: Roots) -> bool:
    found = (root for pointer in call.arguments if pointer.type == ptr for root in roots.of(pointer) or ())
    return any(isinstance(root.owner, AllocaOp) and is_small(root.owner) for root in found)
