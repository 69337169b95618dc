"""Tells LLVM's second round how to unroll, where its own choice would be poor.

Left alone, it unrolls a loop of constant length whole if that makes little code, and any other by four with a
remainder. `backends/nvidia/optimizer.py` has those limits.
"""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ....analysis.induction import exit_tests_of
from ....analysis.interfaces.questions import width_of
from ....analysis.loops import Loop
from ....dialects.llvm.attributes import Unroll
from ....dialects.llvm.branches import branch_of
from .finding import is_in_fallback, loops_in
from .hints import (
    ASKED,
    BOUNDED_BY_CHECK,
    NEVER,
    POSTPONED,
    UNROLLED,
    WHOLE,
    Option,
    asks_for_copies,
    hint_of,
    option,
    options_of,
    set_hint,
    value_of,
)
from .lengths import Lengths
from .local_arrays import loops_over_arrays

_AFTERWARDS = "llvm.loop.unroll.followup_unrolled"
"""Holds the options that LLVM gives to the loop that it has unrolled by a factor, in the place of all others."""


@dataclass(frozen=True)
class ChooseUnrollingPass(ModulePass):
    """Give each loop its hint for unrolling. Hints change no result.

    The user's hint comes first. A loop of constant length is unrolled whole if that puts a local array in registers.
    A loop whose only constant bound is a check's stays rolled, as does the checked copy of a loop, and a loop
    whose trips only a costly division could count.
    """

    name = "choose-unrolling"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for loops in loops_in(op):
            lengths = Lengths()
            over_arrays = loops_over_arrays(loops, lengths)
            for loop in loops:
                hint, options = _choice(loop, lengths, is_over_array=loop in over_arrays)
                for latch in loop.latches:
                    set_hint(branch_of(latch), hint, options)


def _choice(loop: Loop, lengths: Lengths, *, is_over_array: bool) -> tuple[Unroll | None, list[Option]]:
    branch = branch_of(loop.latches[0])
    hint, options = hint_of(branch), list(options_of(branch))
    if (factor := value_of(branch, POSTPONED)) is not None:
        hint = Unroll(times=factor) if factor else WHOLE
        options.remove(option(POSTPONED, factor))
    if hint is not None and not asks_for_copies(hint):
        return hint, options
    if is_in_fallback(loop):
        # It shares its arrays with the fast copy.
        return WHOLE if is_over_array else NEVER, options

    if hint == WHOLE:
        options.append(option(ASKED, 0))
    elif hint is not None:
        # As with nvcc, ptxas must not go beyond the user's factor.
        done = option(_AFTERWARDS, option(UNROLLED, 1), option("llvm.loop.unroll.disable"))
        return hint, [*options, done]
    if lengths.is_bounded_by_check(loop):
        return NEVER, [*options, option(BOUNDED_BY_CHECK, 1)]
    if hint is None and _needs_costly_division(loop):
        options.append(option("llvm.loop.unroll.runtime.disable"))
    unmet = [each for each in options if each == option(ASKED, 0)]
    options.append(option(_AFTERWARDS, option(UNROLLED, 1), *unmet))
    return WHOLE if is_over_array else hint, options


def _needs_costly_division(loop: Loop) -> bool:
    """To count its trips. One of 32 bits, made once, is worth it, as for a loop that strides over the grid."""
    tests = [test for test in exit_tests_of(loop) if test.exit.target not in loop.flow.doomed]
    widths = [width_of(test.counter.type) or 64 for test in tests if test.induction.stride is None]
    return any(width > 32 or loop.parent is not None for width in widths)
