"""Tells LLVM's second round how to unroll, where its own choice would be poor.

Left alone, it unrolls a loop of constant length whole if that makes little code, and any other by four with a
remainder. `backends/nvidia/optimizer.py` has those limits.
"""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, SSAValue
from xdsl.passes import ModulePass

from ....analysis.induction import ExitTest, Induction, exit_tests_of, inductions_of
from ....analysis.interfaces.questions import width_of
from ....analysis.loops import Loop
from ....dialects.effects import effects_of
from ....dialects.llvm.attributes import Unroll
from ....dialects.llvm.branches import branch_of
from ....dialects.llvm.memory import LoadOp
from .finding import is_in_fallback, loops_in, meets_other_threads, size_of
from .hints import (
    ASKED,
    BOUNDED_BY_CHECK,
    CHOSEN,
    COUNTED,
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
_FOR_REMAINDER = "llvm.loop.unroll.followup_remainder"
_NO_FURTHER = option(_AFTERWARDS, option(UNROLLED, 1), option("llvm.loop.unroll.disable"))
"""Keeps ptxas from unrolling that loop again."""
_LONGEST_BOUND = 64
_FACTOR_FOR_SHARES = 8
_LARGEST_SHARE = 30
_WARP = 32


@dataclass(frozen=True)
class ChooseUnrollingPass(ModulePass):
    """Give each loop its hint for unrolling. Hints change no result.

    The user's hint comes first. A loop of constant length is unrolled whole if that puts a local array in registers.
    A loop whose only constant bound is a check's stays rolled, as does the checked copy of a loop, a loop around
    another that stays, and one whose trips only a costly division could count. An inner loop of run-time length
    is unrolled by LLVM alone, and not again by ptxas.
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
        return hint, [*options, _NO_FURTHER]
    if lengths.is_bounded_by_check(loop):
        return NEVER, [*options, option(BOUNDED_BY_CHECK, 1)]
    if hint is None and not is_over_array:
        # ptxas takes a counted loop from four to sixteen itself, which leaves a shorter remainder.
        if not value_of(branch, COUNTED) and _shares_out_a_range(loop) and lengths.most_trips(loop) is None:
            hint = Unroll(times=_FACTOR_FOR_SHARES)
            options.append(option(CHOSEN, 1))
        options += _for_any_length(loop, lengths)
        if hint is None and loop.parent and not loop.children and lengths.most_trips(loop) is None:
            # It is often short, and would then spend more on choosing among ptxas's copies than in them.
            return None, [*options, _NO_FURTHER]
    unmet = [each for each in options if each == option(ASKED, 0)]
    options.append(option(_AFTERWARDS, option(UNROLLED, 1), *unmet))
    return WHOLE if is_over_array else hint, options


def _shares_out_a_range(loop: Loop) -> bool:
    """Whether it is a small loop that loads at long strides, as when threads take turns over an array.

    Each of its loads then waits for memory, so more of them in flight is a gain.
    """
    if loop.parent or loop.children or len(loop.exits) != 1 or size_of(loop) > _LARGEST_SHARE:
        return False
    tests = exit_tests_of(loop)
    if not tests or _needs_costly_division(tests[0], loop) or meets_other_threads(loop):
        return False
    # `step_by` counts its trips apart from its items.
    items = [each for each in inductions_of(loop) if not _only_counts(each, tests[0])]
    loads = any(type(op) is LoadOp for block in loop.blocks for op in block.ops)
    return loads and bool(items) and all(each.stride is None or abs(each.stride) >= _WARP for each in items)


def _only_counts(induction: Induction, test: ExitTest) -> bool:
    own = (induction.next.owner, test.exit.selector and test.exit.selector.owner)
    uses = (*induction.variable.uses, *induction.next.uses)
    return all(use.operation in own or use.operation.successors for use in uses)


def _for_any_length(loop: Loop, lengths: Lengths) -> list[Option]:
    """These matter only if the loop's length is not a constant."""
    tests = [test for test in exit_tests_of(loop) if test.exit.target not in loop.flow.doomed]
    holds_lasting_loop = any(lengths.most_trips(child) is None for child in loop.children)
    if holds_lasting_loop or any(_needs_costly_division(test, loop) for test in tests):
        return [option("llvm.loop.unroll.runtime.disable")]
    # An inner loop is often short, so its remainder is most of it. But lanes that leave an unrolled remainder at
    # different places drift apart, as they would on rows of different lengths.
    bounds = [bound for test in tests for bound in (test.induction.start, test.limit)]
    if loop.parent and bounds and _follow_from_launch(bounds, loop):
        return [option(_FOR_REMAINDER, option(UNROLLED, 1), option("llvm.loop.unroll.enable"))]
    return []


def _needs_costly_division(test: ExitTest, loop: Loop) -> bool:
    """To count the trips. One of 32 bits, made once, is worth it, as for a loop that strides over the grid."""
    return test.induction.stride is None and (
        loop.parent is not None or (width_of(test.counter.type) or 64) > 32
    )


def _follow_from_launch(bounds: list[SSAValue], loop: Loop) -> bool:
    """Whether they are computed from parameters and special registers alone."""
    values, seen = list(bounds), set(bounds)
    for value in values:
        source = value.owner
        if isinstance(source, Block):
            if source is not loop.flow.entry:
                return False
        elif effects_of(source).reads or len(values) > _LONGEST_BOUND:
            return False
        else:
            values += (operand for operand in source.operands if operand not in seen)
            seen.update(source.operands)
    return True
