"""Turns each function into segments of closures, when it is first called.

Every op is asked for its meaning once, and the rule in that is bound to registers. So a run looks at no IR, and a
call of the program's is no call of Python's: it only gives the thread a new frame.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from types import GeneratorType
from typing import TypeAlias, cast

from xdsl.ir import Block, Operation, SSAValue

from ...dialects import mir
from ...errors import Position
from .. import meanings
from ..allocation import Pointer
from ..faults import NotModelled
from ..program import Program, users_position
from ..threads import CallFrame, Thread, Waiting
from ..turns import should_yield
from ..values import Value
from .registers import Numbering, reader, row, writer
from .segments import Registers, Segment, Source
from .steps import acting, computing

_MAX_CALL_DEPTH = 50_000

_Next: TypeAlias = Segment[Thread] | None
_Transfer: TypeAlias = Callable[[Registers, Thread], _Next]


class Code:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.function = cache(self._function)

    def _function(self, op: mir.FuncOp) -> Function:
        return Function(self, op)


class Function:
    def __init__(self, code: Code, op: mir.FuncOp) -> None:
        self._code = code
        self._op = op

    @cached_property
    def _body(self) -> _Body:
        if self._op.is_declaration:
            raise NotModelled(f"`{self._op.source_name}` has no body")
        return _Body(self._code, self._op)

    def enter(
        self,
        thread: Thread,
        caller: CallFrame | None,
        arguments: Iterable[Value],
        site: Position | None,
        results: Sequence[int] = (),
    ) -> None:
        """`results` are the caller's registers for what the call returns."""
        body = self._body
        depth = caller.depth + 1 if caller else 0
        if depth > _MAX_CALL_DEPTH:
            raise NotModelled(f"stack overflow: calls are nested more than {_MAX_CALL_DEPTH} deep")
        thread.frame = CallFrame(caller, depth, [*arguments, *body.locals], body.entry, site, results, [])


class _Body:
    def __init__(self, code: Code, function: mir.FuncOp) -> None:
        first = function.body.blocks[0]
        self._code = code
        self._numbering = Numbering(function)
        self._slots = [self._numbering.of(op.result) for op in first.ops if isinstance(op, mir.AllocaOp)]
        self._segments = {block: Segment[Thread]() for block in function.body.blocks}
        for block in function.body.blocks:
            self._prepare(block)
        self.entry = self._segments[first]
        self.locals = self._numbering.initial[len(first.args) :]

    def _prepare(self, block: Block) -> None:
        numbering = self._numbering
        segment = self._segments[block]
        for op in block.ops:
            segment.cost += 1
            meaning = meanings.meaning_of(self._code.program, op)
            operands = numbering.of_each(op.operands)
            results = numbering.of_each(op.results)
            if isinstance(meaning, meanings.Constant):
                numbering.initial[results[0]] = meaning.value
                continue
            segment.sources.append(Source(op, results))
            if isinstance(meaning, meanings.Computes):
                segment.steps.append(computing(op, meaning.rule, operands, results))
            elif isinstance(meaning, meanings.Acts):
                targets = [numbering.of(meaning.redefines)] if meaning.redefines else results
                segment.steps.append(acting(meaning.rule, operands, targets, users_position(op)))
            elif isinstance(meaning, meanings.Stops):
                segment.transfer = acting(meaning.rule, operands, (), users_position(op))
                return
            elif isinstance(meaning, meanings.Jumps):
                segment.transfer = self._jump(meaning)
            elif isinstance(meaning, meanings.Returns):
                segment.transfer = _return(meaning, operands, self._slots, users_position(op))
            else:
                following = Segment[Thread](after=op)
                segment.transfer = self._interruption(op, meaning, operands, results, following)
                segment = following

    def _jump(self, meaning: meanings.Jumps) -> _Transfer:
        default = self._edge(meaning.default)
        if meaning.selector is None or meaning.cases is None:
            return default
        selector = self._numbering.of(meaning.selector)
        cases: dict[Value, _Transfer] = {value: self._edge(edge) for value, edge in meaning.cases.items()}
        return lambda registers, thread: cases.get(registers[selector], default)(registers, thread)

    def _edge(self, edge: mir.Edge) -> _Transfer:
        target = self._segments[edge.block]
        if not edge.arguments:
            return lambda _, __: target
        read = reader(self._numbering.of_each(edge.arguments))
        parameters = row(self._numbering.of_each(edge.block.args))

        def jump(registers: Registers, _: Thread) -> _Next:
            registers[parameters] = read(registers)
            return target

        return jump

    def _interruption(
        self,
        op: Operation,
        meaning: meanings.Polls | meanings.MayWait | meanings.Calls | meanings.CallsThrough,
        operands: Sequence[int],
        results: Sequence[int],
        following: Segment[Thread],
    ) -> _Transfer:
        """For an op after which the frame goes on at `following`, though perhaps not at once."""
        site = users_position(op)
        match meaning:
            case meanings.Polls():
                return _poll(meaning, operands, results, site, following)
            case meanings.MayWait():
                return _wait(meaning, operands, results, site, following)
            case meanings.Calls():
                spent = self._numbering.of_each(value for value in op.operands if _is_borrowed_for(op, value))
                return _call(self._code.function(meaning.callee), operands, spent, results, site, following)
            case meanings.CallsThrough():
                return self._call_through(op, meaning, operands, results, following)

    def _call_through(
        self,
        op: Operation,
        meaning: meanings.CallsThrough,
        operands: Sequence[int],
        results: Sequence[int],
        following: Segment[Thread],
    ) -> _Transfer:
        site = users_position(op)
        read = reader(operands[1:])
        returned = self._numbering.scratch()

        @cache
        def landing(convert: meanings.Conversion) -> Segment[Thread]:
            """The result is converted in the caller, so that a fault in that is reported at the call."""

            def finish(registers: Registers, _: Thread) -> _Next:
                registers[row(results)] = convert([registers[returned]])[: len(results)]
                return following

            segment = Segment[Thread](after=op)
            segment.sources.append(Source(op, results))
            segment.transfer = finish
            return segment

        def call(registers: Registers, thread: Thread) -> None:
            link = meaning.link(cast("Pointer", registers[operands[0]]))
            arguments = link.arguments(read(registers))
            frame = thread.frame
            frame.resume = landing(link.results)
            self._code.function(link.callee).enter(thread, frame, arguments, site or frame.site, (returned,))

        return call


def _is_borrowed_for(call: Operation, value: SSAValue) -> bool:
    """If so, the caller can forget it, and its tag is pruned as soon as the callee returns."""
    maker = value.owner
    return (
        isinstance(maker, mir.BorrowOp | mir.RetagOp) and maker.parent is call.parent and value.has_one_use()
    )


def _call(
    callee: Function,
    operands: Sequence[int],
    spent: Sequence[int],
    results: Sequence[int],
    site: Position | None,
    following: Segment[Thread],
) -> _Transfer:
    read = reader(operands)

    def call(registers: Registers, thread: Thread) -> None:
        frame = thread.frame
        frame.resume = following
        callee.enter(thread, frame, read(registers), site or frame.site, results)
        for register in spent:
            registers[register] = None

    return call


def _return(
    meaning: meanings.Returns, operands: Sequence[int], slots: Sequence[int], site: Position | None
) -> _Transfer:
    rule = meaning.rule
    read_slots = cast("Callable[[Registers], Sequence[Pointer]]", reader(slots))

    def return_(registers: Registers, thread: Thread) -> None:
        frame = thread.frame
        thread.site = site or frame.site
        rule(thread, read_slots(registers))
        if frame.caller is None:
            thread.finished = True
        else:
            if operands and frame.results:
                frame.caller.registers[frame.results[0]] = registers[operands[0]]
            thread.frame = frame.caller
        # At once, so that the tags which only this frame held can be pruned.
        registers.clear()

    return return_


def _poll(
    meaning: meanings.Polls,
    operands: Sequence[int],
    results: Sequence[int],
    site: Position | None,
    following: Segment[Thread],
) -> _Transfer:
    act = acting(meaning.rule, operands, results, site)

    def poll(registers: Registers, thread: Thread) -> _Next:
        act(registers, thread)
        if not should_yield(thread, cast("Pointer", registers[operands[0]]), registers[results[0]]):
            return following
        thread.spinning = True
        thread.frame.resume = following
        return None

    return poll


def _wait(
    meaning: meanings.MayWait,
    operands: Sequence[int],
    results: Sequence[int],
    site: Position | None,
    following: Segment[Thread],
) -> _Transfer:
    rule = meaning.rule
    read, write = reader(operands), writer(results)

    def finish(registers: Registers, rest: Waiting[Value]) -> Waiting[None]:
        write(registers, (yield from rest))

    def begin(registers: Registers, thread: Thread) -> _Next:
        frame = thread.frame
        thread.site = site or frame.site
        frame.resume = following
        given = rule(thread, *read(registers))
        if isinstance(given, GeneratorType):
            thread.waiting = finish(registers, cast("Waiting[Value]", given))
            return None
        write(registers, cast("Value", given))
        return following

    return begin
