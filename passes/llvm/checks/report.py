"""Tells the user of the checks that are still in loops."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ....analysis.checks import Check, checks_in, is_fallback
from ....analysis.flow import Flow
from ....analysis.induction import trip_count
from ....analysis.loops import Loop, Loops
from ....dialects.effects import effects_of
from ....dialects.llvm.branches import branch_of
from ....dialects.llvm.rewriting import defined_functions
from ....dialects.llvm.unread import unread_body
from ....dialects.remarks import remark_at, users_position_of
from ....dialects.scope import Scope
from .fallbacks import MOST_OPS_COPIED, has_convergent_op, size_of
from .flows import loaded_in


@dataclass(frozen=True)
class ReportChecksPass(ModulePass):
    """Make a remark on each check that is left in a loop, with the reason. It changes nothing."""

    name = "report-checks"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        scope = Scope(op)
        for function in defined_functions(op):
            if unread_body(function) or len(function.body.blocks) < 3:
                continue
            flow = Flow(function.body, scope)
            for loop in flow.analysis(Loops):
                if (checks := checks_in(loop.own_blocks, flow)) and not is_fallback(loop):
                    _report(checks, loop)


def _report(checks: list[Check], loop: Loop) -> None:
    from_memory = loaded_in(loop)
    of_gathers, of_others = _why_not_deferred(loop), _why_not_hoisted(loop)
    for check in checks:
        # LLVM may have merged several branches, and then only the panic has a line.
        places = (branch_of(check.block), *check.failed.target.ops)
        place = next((op for op in places if (found := users_position_of(op)) and found.line), places[0])
        reason = of_gathers if check.condition in from_memory else of_others
        remark_at(place, f"this check is made on every trip of its loop: {reason}")


def _why_not_deferred(loop: Loop) -> str:
    if any(effects_of(op).writes for block in loop.blocks for op in block.ops):
        return "it tests a value read from memory, and the loop also writes, so the test cannot wait"
    return (
        "it tests a value read from memory, and the loop is not one that only counts and reads its arguments"
    )


def _why_not_hoisted(loop: Loop) -> str:
    if has_convergent_op(loop):
        return "the loop has a barrier, a warp operation or a call, so it cannot have an unchecked copy"
    if any(trip_count(child) is None for child in loop.children) or size_of(loop.blocks) > MOST_OPS_COPIED:
        return "a trip is long, so the check costs little"
    return "no test ahead of the loop was found that covers every trip"
