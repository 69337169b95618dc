"""Replaces the checks of a loop by one test ahead of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ....analysis.checks import Check, checks_in, is_fallback
from ....analysis.flow import Flow
from ....analysis.induction import trip_count
from ....analysis.loops import Loop, Loops
from ....analysis.symbolic.prover import ALWAYS, Prover, Test
from ....dialects.scope import Scope
from ..read_back import functions_to_improve
from .ahead import prover_ahead_of
from .editing import remove
from .fallbacks import Fallbacks, can_copy, size_of

_MOST_OPS_FOR_A_CHECK = 200
"""In a longer trip, a check costs too little to be worth a copy of the loop."""


@dataclass(frozen=True)
class HoistChecksPass(ModulePass):
    """Drop the checks in loops that ranges prove, and replace others by one test ahead of their nest of loops.

    That serves indexes which are affine in the counters, clamped, masked, or guarded by the program's own conditions.
    If the test passes, none of those checks can fail. If not, a copy of the loops runs with all their checks.
    """

    name = "hoist-checks"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        scope = Scope(op)
        for function in functions_to_improve(op, self.name):
            if len(function.body.blocks) > 2:
                _Hoister(Flow(function.body, scope)).run()


class _Hoister:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._provers: dict[Loop, Prover] = {}
        self._tests: dict[Loop, list[Test]] = defaultdict(list)
        self._removed: list[Check] = []

    def run(self) -> None:
        for loop in reversed(list(self._flow.analysis(Loops))):
            if (checks := checks_in(loop.own_blocks, self._flow)) and not is_fallback(loop):
                self._plan(loop, checks)
        if self._removed:
            fallbacks = Fallbacks(self._flow.region, self._tests)
            for check in self._removed:
                remove(check, assume=True)
            fallbacks.finish()

    def _tests_ahead_of(self, loop: Loop, checks: Iterable[Check]) -> dict[Check, Test]:
        if loop not in self._provers:
            self._provers[loop] = prover_ahead_of(loop)
        return {check: test for check in checks if (test := self._provers[loop].test_for_check(check))}

    def _plan(self, loop: Loop, checks: list[Check]) -> None:
        tests = self._tests_ahead_of(loop, checks)
        self._removed += [check for check, test in tests.items() if test == ALWAYS]
        tests = {check: test for check, test in tests.items() if test != ALWAYS}
        if not tests or not can_copy(loop):
            return
        nest = loop
        while nest.parent and can_copy(nest.parent):
            further = self._tests_ahead_of(nest.parent, tests)
            if len(further) < len(tests):
                break
            nest, tests = nest.parent, further
        if nest in self._tests or _is_hot(loop, len(tests)):
            self._tests[nest] += tests.values()
            self._removed += tests


def _is_hot(loop: Loop, checks: int) -> bool:
    """Whether its own checks take a share of its time, which they do not beside a long inner loop."""
    is_innermost = all(trip_count(child) is not None for child in loop.children)
    return is_innermost and size_of(loop.blocks) <= _MOST_OPS_FOR_A_CHECK * checks
