"""Turns a `for` over `flat_map` or `flatten` back into nested loops.

Such a loop starts each trip by asking whether its inner iterator has more. If not, as on the first trip, it fetches
another one. Once the entry goes straight to the fetching, that is the top of an outer loop, and the question is
the bottom of an inner one.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple, cast

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from ....analysis.conditions import parts_of
from ....analysis.flow import Edge
from ....analysis.interfaces.memory import displacement_of
from ....analysis.interfaces.questions import Computation, Operator, computation_of, constant_of
from ....analysis.loops import Loop
from ....dialects.effects import effects_of
from ....dialects.llvm.branches import branch_of, redirect
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.constants import ZeroOp
from ....dialects.llvm.control_flow import CondBrOp
from .finding import loops_in, meets_other_threads, size_of
from .hints import ASKED, POSTPONED, hint_of, option, set_hint, value_of

_MOST_LEVELS = 3
"""Each `flat_map` of a chain shows only once the one after it is undone."""
_LONGEST_QUESTION = 16
_LARGEST_PEELED = 75
_MOST_PARTS = 8


class _Flattened(NamedTuple):
    loop: Loop
    to_fetch: Edge


def reshape_loops(module: ModuleOp, simplify: Callable[[ModuleOp], ModuleOp]) -> ModuleOp:
    """`simplify` gives a new module. It must promote the stack slots in which nesting leaves a loop's variables."""
    for level in range(_MOST_LEVELS):
        all_loops = [loop for loops in loops_in(module) for loop in loops]
        found = [shape for loop in all_loops if (shape := _flattened(loop))]
        if not found and (level or not any(map(_treats_first_trip_apart, all_loops))):
            break
        for shape in reversed(found):
            _nest(shape)
        module = simplify(module)
    return module


def _treats_first_trip_apart(loop: Loop) -> bool:
    """Whether it starts by testing a variable that is one constant on every trip but the first."""
    if loop.children or len(loop.back_edges) != 1 or size_of(loop) > _LARGEST_PEELED:
        return False
    later = dict[SSAValue, SSAValue](zip(loop.header.args, loop.back_edges[0].arguments, strict=True))
    edge = loop.flow.edges_from[loop.header][0]
    return edge.case is not None and any(
        _truth_of(value, later) is not None for value, _ in _conditions_on(edge)
    )


def _flattened(loop: Loop) -> _Flattened | None:
    flow, header = loop.flow, loop.header
    if type(header.last_op) is not CondBrOp or len(loop.back_edges) != 1 or len(loop.entries) != 1:
        return None
    edges = flow.edges_from[header]
    if any(edge.target not in loop or edge.target is header for edge in edges):
        return None
    for has_more, to_fetch in (edges, reversed(edges)):
        to_body = _end_of_side(has_more, loop)
        body = to_body.target
        if body is to_fetch.target or body is header or body not in loop.own_blocks:
            continue
        if not flow.dominators.dominates(body, loop.latches[0]):
            continue
        conditions = _conditions_on(has_more)
        on_entry = dict[SSAValue, SSAValue](zip(header.args, loop.entries[0].arguments, strict=True))
        fetches_first = any(_truth_of(value, on_entry) == 1 - truth for value, truth in conditions)
        is_counted = any(_tests_counter(value, loop, to_body) for value, _ in conditions)
        if fetches_first and is_counted and _may_be_reshaped(loop):
            return _Flattened(loop, to_fetch)
    return None


def _end_of_side(edge: Edge, loop: Loop) -> Edge:
    """The edge by which a straight run of blocks meets other paths."""
    flow = loop.flow
    while len(flow.edges_into[edge.target]) == 1:
        onward = [each for each in flow.edges_from[edge.target] if each.target in loop]
        if len(onward) != 1:
            break
        (edge,) = onward
    return edge


def _conditions_on(edge: Edge) -> list[tuple[SSAValue, int]]:
    conditions = [(cast(SSAValue, edge.selector), cast(int, edge.case))]
    for value, truth in conditions:
        if len(conditions) < _MOST_PARTS and (computation := computation_of(value)):
            conditions += parts_of(computation, truth)
    return conditions


def _truth_of(condition: SSAValue, known: Mapping[SSAValue, SSAValue]) -> int | None:
    """Of a flag, or of a test for equality."""
    test = computation_of(condition)
    if test is None or test.operator is not Operator.COMPARE:
        return _bits_of(known.get(condition, condition))
    lhs, rhs = (_bits_of(known.get(operand, operand)) for operand in test.operands)
    if lhs is None or rhs is None or (lhs != rhs and test.predicate.less != test.predicate.greater):
        return None
    return int(test.predicate.equal if lhs == rhs else test.predicate.less)


def _bits_of(value: SSAValue) -> int | None:
    return 0 if isinstance(value.owner, ZeroOp) else constant_of(value)


def _tests_counter(condition: SSAValue, loop: Loop, to_body: Edge) -> bool:
    """Whether it compares a variable that each trip moves by a constant, unless that trip fetches."""
    test = computation_of(condition)
    if test is None or test.operator is not Operator.COMPARE:
        return False
    in_body = dict[SSAValue, SSAValue](zip(to_body.target.args, to_body.arguments, strict=True))
    for variable, passed in zip(loop.header.args, loop.back_edges[0].arguments, strict=True):
        if variable in test.operands and in_body.get(_moved_from(passed, loop)) is variable:
            return True
    return False


def _moved_from(value: SSAValue, loop: Loop) -> SSAValue:
    """What it lies a constant away from."""
    match computation_of(value):
        case Computation(Operator.ADD, (old, step)) if constant_of(step) is not None:
            return old
        case _:
            op = value.owner
            moved = displacement_of(op, loop.flow.scope) if isinstance(op, Operation) else None
            return moved.base if moved and moved.is_known and not moved.terms else value


def _may_be_reshaped(loop: Loop) -> bool:
    """Nesting changes which lanes run together, so nothing in the loop may depend on that."""
    *question, _ = loop.header.ops
    if len(question) > _LONGEST_QUESTION or not all(effects_of(op).is_removable for op in question):
        return False
    latch = branch_of(loop.latches[0])
    # A factor is meant for the loop as it was written.
    if hint_of(latch) is not None and value_of(latch, POSTPONED) != 0:
        return False
    return not meets_other_threads(loop)


def _nest(shape: _Flattened) -> None:
    loop, to_fetch = shape
    header, entry = loop.header, loop.entries[0]
    question = branch_of(header)
    _keep_in_slots(loop)

    build = Builder(header, question.location)
    fetch, arguments = list(question.edges())[to_fetch.index]
    build.block = top = build.new_block(fetch.arg_types)
    build.br(fetch, top.args)
    redirect(question, to_fetch.index, top, arguments)

    build.block = first = build.new_block(header.arg_types)
    copies = dict[SSAValue, SSAValue](zip(header.args, first.args, strict=True))
    for op in list(header.ops)[:-1]:
        first.add_op(op.clone(copies))
    build.br(top, [copies.get(value, value) for value in arguments])
    branch = branch_of(entry.source)
    redirect(branch, entry.index, first, list(branch.edges())[entry.index][1])

    latch = branch_of(loop.latches[0])
    if value_of(latch, POSTPONED) == 0:
        # `check-unrolling` could not count these loops, so LLVM's own limits decide. A loop that stays is reported.
        set_hint(question, None, [option(ASKED, 0)])
    set_hint(latch, None, ())


def _keep_in_slots(loop: Loop) -> None:
    """Makes the uses beyond the header load its values, so that a copy of the header can give them too."""
    header = loop.header
    at_entry = Builder.ahead_of(cast(Operation, loop.flow.entry.first_op))
    at_end = Builder.ahead_of(branch_of(header))
    for value in [*header.args, *(result for op in header.ops for result in op.results)]:
        uses = [use for use in value.uses if use.operation.parent is not header]
        if uses:
            slot = at_entry.alloca(value.type)
            at_end.store(value, slot)
            for use in uses:
                use.operation.operands[use.index] = Builder.ahead_of(use.operation).load(slot, value.type)
