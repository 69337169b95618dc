"""Turns a `for` over `flat_map` or `flatten` back into nested loops.

Its first trip always fetches. Once the entry goes straight there, the fetching is the top of an outer loop, and the
question is the bottom of an inner one.
"""

from __future__ import annotations

from xdsl.ir import Operation, SSAValue

from ....analysis.interfaces.memory import displacement_of
from ....analysis.interfaces.questions import Computation, Operator, computation_of, constant_of
from ....analysis.loops import Loop
from ....dialects.llvm.branches import branch_of, redirect
from ....dialects.llvm.builder import Builder
from .adapters import Adapted, conditions_on, keep_in_slots, passed_by, release_hint


def is_flattened(shape: Adapted) -> bool:
    is_counted = any(_tests_counter(value, shape) for value, _ in conditions_on(shape.has_more))
    return is_counted and shape.must_fetch(passed_by(shape.loop.entries[0]))


def _tests_counter(condition: SSAValue, shape: Adapted) -> bool:
    """Whether it compares a variable that each trip moves by a constant, unless that trip fetches."""
    test = computation_of(condition)
    if test is None or test.operator is not Operator.COMPARE:
        return False
    in_body = passed_by(shape.to_body)
    return any(
        variable in test.operands and in_body.get(_moved_from(passed, shape.loop)) is variable
        for variable, passed in passed_by(shape.loop.back_edges[0]).items()
    )


def _moved_from(value: SSAValue, loop: Loop) -> SSAValue:
    """What it lies a constant away from."""
    match computation_of(value):
        case Computation(Operator.ADD, (old, step)) if constant_of(step) is not None:
            return old
        case _:
            op = value.owner
            moved = displacement_of(op, loop.flow.scope) if isinstance(op, Operation) else None
            return moved.base if moved and moved.is_known and not moved.terms else value


def nest(shape: Adapted) -> None:
    loop, to_fetch = shape.loop, shape.to_fetch
    header, entry = loop.header, loop.entries[0]
    question = branch_of(header)
    keep_in_slots([header], loop.flow.entry)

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

    release_hint(loop, question)
