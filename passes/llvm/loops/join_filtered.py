"""Makes one loop of the two that a `for` over `filter` or `filter_map` leaves.

The inner one searches for the next item, and the outer one runs the body. Both move the same iterator, so a trip that
finds nothing may as well start the outer loop again.
"""

from __future__ import annotations

from typing import NamedTuple, cast

from xdsl.ir import Operation, SSAValue

from ....analysis.induction import ExitTest, exit_tests_of
from ....analysis.interfaces.questions import Operator, computation_of
from ....analysis.loops import Loop
from ....dialects.llvm.branches import branch_of, redirect
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.rewriting import replace
from .adapters import passed_by
from .finding import meets_other_threads
from .hints import hint_of, set_hint
from .merge_latches import merge_latches

_ENDS = {
    (Operator.UMAX, 1): "uge",
    (Operator.SMAX, 1): "sge",
    (Operator.UMIN, -1): "ule",
    (Operator.SMIN, -1): "sle",
}
"""LLVM writes `i >= end` as `i == max(start, end)`. By that operator and the stride, the test that it stands for."""


class _End(NamedTuple):
    """The test ends the search just when `counter predicate value` holds."""

    test: ExitTest
    predicate: str
    value: SSAValue


class Filtered(NamedTuple):
    loop: Loop
    search: Loop
    ends: list[_End]
    """The search's tests whose limits are computed from where it starts. The outer header does nothing else."""


def filtered_shape(loop: Loop) -> Filtered | None:
    *ahead, branch = loop.header.ops
    search = next((child for child in loop.children if [child.header] == list(branch.successors)), None)
    if search is None or loop.has_irreducible_cycle or not all(map(_is_plain, (loop, search))):
        return None
    later, entry = passed_by(loop.back_edges[0]), search.entries[0]
    ends = [end for end in map(_end_of, exit_tests_of(search)) if end and end.value not in entry.arguments]
    if set(ahead) != {end.test.limit.owner for end in ends} or any(end.value.owner in ahead for end in ends):
        return None
    if not entry.arguments or len(set(entry.arguments)) < len(entry.arguments):
        return None
    for start, moved in zip(entry.arguments, search.back_edges[0].arguments, strict=True):
        if later.get(start) is not moved or any(
            use.operation.parent is not loop.header for use in start.uses
        ):
            return None
    # The new shape changes which lanes run together.
    return None if meets_other_threads(loop) else Filtered(loop, search, ends)


def _is_plain(loop: Loop) -> bool:
    return len(loop.entries) == len(loop.back_edges) == 1 and hint_of(branch_of(loop.latches[0])) is None


def _end_of(test: ExitTest) -> _End | None:
    limit, induction = computation_of(test.limit), test.induction
    is_by_equality = test.predicate.less and test.predicate.greater and not test.predicate.equal
    if limit is None or not is_by_equality or test.counter is not induction.variable:
        return None
    predicate = _ENDS.get((limit.operator, induction.stride or 0))
    ends = [operand for operand in limit.operands if operand is not induction.start]
    if predicate is None or len(ends) != 1 or not test.limit.has_one_use() or test.exit.case != 1:
        return None
    return _End(test, predicate, ends[0])


def join(shape: Filtered) -> None:
    loop, search, ends = shape
    for end in ends:
        compared = cast(SSAValue, end.test.exit.selector).owner
        assert isinstance(compared, Operation)
        replace(compared, [Builder.ahead_of(compared).icmp(end.predicate, end.test.counter, end.value)])
        loop.header.erase_op(cast(Operation, end.test.limit.owner))

    (back,) = search.back_edges
    moved = dict(zip(search.entries[0].arguments, back.arguments, strict=True))
    arguments = [moved.get(variable, variable) for variable in loop.header.args]
    redirect(branch_of(back.source), back.index, loop.header, arguments)
    latches = [back.source, loop.latches[0]]
    for latch in latches:
        set_hint(branch_of(latch), None, ())
    merge_latches(loop.header, latches)
