"""Refuses unrolling that would make too much code. Neither LLVM nor libNVVM limits what a hint asks for.

A loop's count shows only after inlining, and LLVM unrolls in the same round. So a trial run of that round is made
with the hints held back, and the loops that come of it are counted.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation
from xdsl.passes import ModulePass

from ...analysis.flow import Flow
from ...analysis.loops import Loop, Loops
from ...analysis.trips import Known, trips_of
from ...dialects.dominance import reverse_postorder
from ...dialects.limits import MAX_UNROLLED_COPIES, MAX_UNROLLED_OPS
from ...dialects.llvm.attributes import Unroll
from ...dialects.llvm.branches import branch_of
from ...dialects.llvm.rewriting import defined_functions
from ...dialects.locations import error_at, position_of
from ...dialects.scope import Scope
from ...errors import Diagnostic
from .loops.finding import size_of
from .loops.hints import NEVER, asks_for_copies, hint_of, option, options_of, postpone, set_hint, value_of
from .read_back import functions_to_improve

_HELD_BACK = "xmir.unroll"
"""A loop option that LLVM carries along and does not read. Its value numbers the hint."""


@dataclass(frozen=True)
class DropUnrollHintsPass(ModulePass):
    """Remove the hints that ask for a loop to be unrolled. They are meant for the GPU, and change no result."""

    name = "drop-unroll-hints"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for branch in _hinted_branches(op):
            set_hint(branch, None, options_of(branch))


def check_unrolling(
    module: ModuleOp, simplify: Callable[[ModuleOp], ModuleOp], *, may_postpone: bool
) -> None:
    """`simplify` gives a new module, after LLVM's first round.

    With `may_postpone`, the hint of a loop that it cannot unroll whole waits for `choose-unrolling`, so that the passes
    on checks see that loop as it was written.
    """
    branches = _hinted_branches(module)
    if not branches:
        return
    with _holding_back(branches) as numbers:
        trial = simplify(module)
    scope = Scope(trial)
    staying: set[int] = set()
    for function in functions_to_improve(trial, "check-unrolling"):
        loops = Loops(Flow(function.body))
        unroller = _Counter(loops, branches, scope)
        for loop in loops.outermost:
            unroller.visit(loop, {}, 1)
        staying |= unroller.staying
    for branch, number in zip(branches, numbers, strict=True):
        if may_postpone and number in staying:
            postpone(branch)


def _hinted_branches(module: ModuleOp) -> list[Operation]:
    ends = (block.last_op for function in defined_functions(module) for block in function.body.blocks)
    return [end for end in ends if end is not None and asks_for_copies(hint_of(end))]


@contextmanager
def _holding_back(branches: Sequence[Operation]) -> Generator[list[int]]:
    """Gives the number of each branch's loop."""
    saved = [(dict(branch.properties), dict(branch.attributes)) for branch in branches]
    # The back edges of one loop must keep equal options, or LLVM drops them.
    regions = dict.fromkeys(branch.parent_region() for branch in branches)
    order = {
        block: n for region in filter(None, regions) for n, block in enumerate(reverse_postorder(region))
    }
    numbers: dict[Block, int] = {}
    given: list[int] = []
    for index, branch in enumerate(branches):
        header = min(branch.successors, key=lambda block: order.get(block, 0))
        number = numbers.setdefault(header, index)
        set_hint(branch, NEVER, [option(_HELD_BACK, number)])
        given.append(number)
    try:
        yield given
    finally:
        for branch, (properties, attributes) in zip(branches, saved, strict=True):
            branch.properties, branch.attributes = properties, attributes


def _held_back_number(loop: Loop) -> int | None:
    numbers = (value_of(branch_of(latch), _HELD_BACK) for latch in loop.latches)
    return next((number for number in numbers if number is not None), None)


class _Counter:
    """Counts the copies that unrolling would make in one function."""

    def __init__(self, loops: Loops, branches: Sequence[Operation], scope: Scope) -> None:
        self.staying: set[int] = set()
        """The numbers of the hints that leave a loop behind."""
        self._numbers = {loop: number for loop in loops if (number := _held_back_number(loop)) is not None}
        self._branches = {loop: branches[number] for loop, number in self._numbers.items()}
        self._sizes = {loop: size_of(loop) for loop in loops}
        self._scope = scope
        self._copies = Counter[Loop]()
        self._ops = 0
        self._uncounted: set[Loop] = set()

    def visit(self, loop: Loop, around: Known, times: int) -> None:
        """The loop stands `times` times in the code, with `around` known of the loops that hold it."""
        hint = hint_of(self._branches.get(loop)) or Unroll()
        trips = None
        most = min(hint.times or MAX_UNROLLED_COPIES, MAX_UNROLLED_COPIES)
        if loop in self._branches and loop not in self._uncounted:
            trips = trips_of(loop, around, most, self._scope)
            if trips is None:
                self._uncounted.add(loop)
        if trips is not None and (hint.times is None or len(trips.each) <= hint.times):
            copies = [(known, times) for known in trips.each]
            stays = trips.end_in_check
        else:
            copies = [(around, times * (hint.times or 1))]
            stays = True
        if stays and loop in self._numbers:
            self.staying.add(self._numbers[loop])
        self._add(loop, sum(count for _, count in copies))
        for known, count in copies:
            for child in loop.children:
                self.visit(child, known, count)

    def _add(self, loop: Loop, copies: int) -> None:
        nest: list[Operation] = []
        outer: Loop | None = loop
        while outer is not None:
            if outer in self._branches:
                nest.append(self._branches[outer])
            outer = outer.parent
        if not nest:
            return
        self._copies[loop] += copies
        self._ops += copies * self._sizes[loop]
        if self._copies[loop] > MAX_UNROLLED_COPIES:
            excess = f"{MAX_UNROLLED_COPIES:,} copies of this loop's body"
        elif self._ops > MAX_UNROLLED_OPS:
            excess = f"{MAX_UNROLLED_OPS:,} instructions in one function"
        else:
            return
        notes = [Diagnostic.note("it is inside this unrolled loop", position_of(each)) for each in nest[1:]]
        raise error_at(nest[0], f"unrolling would make more than {excess}: give a smaller factor", *notes)
