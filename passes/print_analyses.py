"""Passes that change nothing, and write what an analysis finds to standard error. Values go by their printed names."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass

from ..analysis.allocations import Kind, Origin
from ..analysis.arguments import argument_uses
from ..analysis.divisibility import Divisibility
from ..analysis.dominance import PostDominators
from ..analysis.flow import Edge, Flow
from ..analysis.frames import Program
from ..analysis.induction import exit_tests_of, inductions_of, trip_count
from ..analysis.interfaces.memory import UNBOUNDED, is_pointer
from ..analysis.interfaces.symbols import function_of
from ..analysis.loops import Loop, Loops
from ..analysis.origins import Origins
from ..analysis.ranges import Ranges
from ..analysis.uniformity import Uniformity
from ..analysis.values import ValueAnalysis
from ..dialects.printing import printed_names
from ..dialects.scope import symbol_name


class _Names:
    def __init__(self, module: ModuleOp) -> None:
        self._names = printed_names(module)

    def __call__(self, subject: SSAValue | Block | Edge | Operation | None) -> str:
        if isinstance(subject, Edge):
            return f"{self(subject.source)} -> {self(subject.target)}"
        if isinstance(subject, Operation):
            return f"@{symbol_name(subject)}"
        return "none" if subject is None else self._names[subject]

    def each(self, subjects: Iterable[SSAValue | Block | Edge | Operation]) -> str:
        return ", ".join(map(self, subjects)) or "none"


class _Printing(ModulePass):
    def apply(self, ctx: Context, op: ModuleOp) -> None:
        program, name = Program(op), _Names(op)
        for function in op.ops:
            if (flow := program.flow(function)) and (lines := list(self.describe(flow, program, name))):
                print("\n  ".join([name(function), *lines]), file=sys.stderr)

    def describe(self, flow: Flow, program: Program, name: _Names) -> Iterator[str]:
        raise NotImplementedError


def _values(block: Block) -> list[SSAValue]:
    return [*block.args, *(result for op in block.ops for result in op.results)]


def _is_entry_point(flow: Flow) -> bool:
    function = function_of(flow.function)
    return function is not None and (function.is_kernel or function.is_public)


def _reached(origins: Origins) -> list[Flow]:
    return list(dict.fromkeys(frame.flow for frame in origins.frames))


@dataclass(frozen=True)
class PrintFlowPass(_Printing):
    """Print each function's reachable blocks in reverse postorder, and its edges with the values that they pass."""

    name = "print-flow"

    def describe(self, flow: Flow, program: Program, name: _Names) -> Iterator[str]:
        for block in flow.order:
            doomed = ", doomed" if block in flow.doomed else ""
            yield f"{name(block)}: from {name.each(flow.predecessors[block])}{doomed}"
            for edge in flow.edges_from[block]:
                arguments = f"({name.each(edge.arguments)})" if edge.arguments else ""
                case = "other" if edge.case is None else edge.case
                test = f" if {name(edge.selector)} is {case}" if edge.selector else ""
                yield f"  to {name(edge.target)}{arguments}{test}"


@dataclass(frozen=True)
class PrintDominancePass(_Printing):
    """Print each block's immediate dominator and post-dominator, and the branches that it is control dependent on.

    With `ignore-panics=true`, a path that ends in a panic does not count as a way out.
    """

    name = "print-dominance"
    ignore_panics: bool = False

    def describe(self, flow: Flow, program: Program, name: _Names) -> Iterator[str]:
        post = PostDominators(flow, ignore_panics=self.ignore_panics)
        for block in flow.order:
            controllers = sorted(post.controllers(block), key=flow.position.__getitem__)
            yield (
                f"{name(block)}: dominator {name(flow.dominators.parent.get(block))}; "
                f"post-dominator {name(post.immediate(block))}; depends on {name.each(controllers)}"
            )


@dataclass(frozen=True)
class PrintLoopsPass(_Printing):
    """Print each loop's blocks, latches, exits, counters and trip count, and each irreducible cycle's edge."""

    name = "print-loops"

    def describe(self, flow: Flow, program: Program, name: _Names) -> Iterator[str]:
        loops = flow.analysis(Loops)
        yield from (f"irreducible: {name(edge)}" for edge in loops.irreducible)
        for loop in loops:
            yield f"loop {name(loop.header)}: depth {loop.depth}; blocks {name.each(loop.blocks)}"
            yield from (f"  {line}" for line in self._details(loop, name))

    def _details(self, loop: Loop, name: _Names) -> Iterator[str]:
        yield f"latches {name.each(loop.latches)}; exits {name.each(loop.exits)}"
        if loop.has_irreducible_cycle:
            yield "holds an irreducible cycle"
        for variable, start, _, stride, step in inductions_of(loop):
            amount = f"{name(step[0])} * {step[1]}" if step else stride
            yield f"counter {name(variable)} from {name(start)} by {amount}"
        for test in exit_tests_of(loop):
            yield f"goes on while {name(test.counter)} {test.predicate} {name(test.limit)}"
        if (trips := trip_count(loop)) is not None:
            yield f"trips: {trips}"
        else:
            most = loop.flow.analysis(Ranges).max_trip_count(loop)
            yield "trips: unknown" if most is None else f"trips: at most {most}"


def _value_facts(analysis: ValueAnalysis[Any], name: _Names) -> Iterator[str]:
    for block in analysis.flow.order:
        yield f"{name(block)}:" if analysis.can_run(block) else f"{name(block)}: never runs"
        yield from (
            f"  {name(each)}: {fact}" for each in block.args if (fact := analysis.of(each)) is not None
        )
        for op in block.ops:
            facts = ((operand, analysis.of(operand, op)) for operand in dict.fromkeys(op.operands))
            narrowed = [
                f"{name(v)}: {fact}" for v, fact in facts if fact is not None and fact != analysis.of(v)
            ]
            if narrowed:
                yield f"  {op.name} sees {'; '.join(narrowed)}"
            yield from (
                f"  {name(each)}: {fact}" for each in op.results if (fact := analysis.of(each)) is not None
            )


@dataclass(frozen=True)
class PrintRangesPass(_Printing):
    """Print the bounds of each integer, and the narrower ones that an op sees under a branch or an assertion."""

    name = "print-ranges"

    def describe(self, flow: Flow, program: Program, name: _Names) -> Iterator[str]:
        return _value_facts(Ranges(flow), name)


@dataclass(frozen=True)
class PrintDivisibilityPass(_Printing):
    """Print the low bits of each integer and address: `16n + 4` leaves 4 when divided by 16."""

    name = "print-divisibility"

    def describe(self, flow: Flow, program: Program, name: _Names) -> Iterator[str]:
        return _value_facts(Divisibility(flow), name)


@dataclass(frozen=True)
class PrintUniformityPass(_Printing):
    """For each kernel and public function, print the widest group in which each value and block is the same.

    The functions that it calls follow, each with the narrowest group over all its calls.
    """

    name = "print-uniformity"

    def describe(self, flow: Flow, program: Program, name: _Names) -> Iterator[str]:
        if not _is_entry_point(flow):
            return
        uniformity = Uniformity(program, flow.function)
        for reached in _reached(uniformity.origins):
            if reached is not flow:
                yield f"in {name(reached.function)}"
            for block in reached.order:
                yield f"{name(block)}: {uniformity.of(block).name.lower()}"
                yield from (
                    f"  {name(value)}: {uniformity.of(value).name.lower()}" for value in _values(block)
                )


@dataclass(frozen=True)
class PrintOriginsPass(_Printing):
    """For each kernel and public function, print where each pointer may point, and what becomes of each argument.

    The functions that it calls follow, each with the origins from all its calls.
    """

    name = "print-origins"

    def describe(self, flow: Flow, program: Program, name: _Names) -> Iterator[str]:
        if not _is_entry_point(flow):
            return
        origins, uses = Origins(program, [flow.function]), argument_uses(program, flow.function)
        for reached in _reached(origins):
            if reached is not flow:
                yield f"in {name(reached.function)}"
            for value in (
                value for block in reached.order for value in _values(block) if is_pointer(value.type)
            ):
                places = sorted({_place(origin, name) for origin in origins.of(value)})
                yield f"{name(value)}: {', '.join(places) or 'nowhere'}"
        yield f"escaped: {name.each(dict.fromkeys(each.source for each in origins.escaped if each.source))}"
        yield f"written: {name.each(flow.entry.args[index] for index in sorted(uses.written))}"


def _place(origin: Origin, name: _Names) -> str:
    allocation, low, high = origin
    kind, source = allocation.kind, allocation.source
    if source is None:
        return kind.value
    base = name(source) if kind is Kind.SYMBOL else f"{kind.value} {name(source)}"
    if low == high:
        return f"{base} + {low}"
    return f"{base} + {'' if low == -UNBOUNDED else low}..{'' if high == UNBOUNDED else high}"
