"""Functions, prepared once as closures over numbered registers.

The meaning of an op is a function in `ops/` that takes the op and gives a closure. `@step` closures run one
after another. `@transfer` closures end a segment, and give the next one, or None once they have changed
the thread's frame or made it wait.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from xdsl.ir import Block, Operation, SSAValue

from ..dialects import mir
from ..dialects.locations import position_of
from ..errors import Position, is_users
from .faults import NotModelled
from .threads import Frame, Thread
from .values import Value

if TYPE_CHECKING:
    from .program import Program

MAX_CALL_DEPTH = 50_000

Registers: TypeAlias = list[Value]
Step: TypeAlias = Callable[[Registers], None]
Transfer: TypeAlias = Callable[[Registers], "Segment | None"]
_Meaning = TypeVar("_Meaning", bound=Callable[..., Any])

_STEPS: dict[type[Operation], Callable[[Preparation, Any], Step | None]] = {}
_TRANSFERS: dict[type[Operation], Callable[[Preparation, Any], Transfer | None]] = {}


def _registrar(table: dict[type[Operation], Any]) -> Callable[..., Callable[[_Meaning], _Meaning]]:
    def for_ops(*kinds: type[Operation]) -> Callable[[_Meaning], _Meaning]:
        def register(meaning: _Meaning) -> _Meaning:
            table.update(dict.fromkeys(kinds, meaning))
            return meaning

        return register

    return for_ops


def step(*kinds: type[Operation]) -> Callable[[_Meaning], _Meaning]:
    """The meaning may give None, if it has set the op's result once and for all."""
    return _registrar(_STEPS)(*kinds)


def transfer(*kinds: type[Operation]) -> Callable[[_Meaning], _Meaning]:
    """The meaning may give None, to leave the op to its `step`."""
    return _registrar(_TRANSFERS)(*kinds)


class Segment:
    """Ops that run without a branch, a call or a switch of threads."""

    __slots__ = ("after", "code", "cost", "ops", "steps", "transfer")
    transfer: Transfer

    def __init__(self, code: Preparation, after: Operation | None = None) -> None:
        self.code = code
        self.after = after
        """The call or wait that this segment continues from."""
        self.steps: list[Step] = []
        self.ops: list[Operation] = []
        """The op of each step, then the transfer's."""
        self.cost = 0

    def op_of(self, running: Step | None) -> Operation:
        """None is the transfer."""
        return self.ops[self.steps.index(running) if running else -1]

    def pass_on(self, value: Value, running: Step | None, frame: Frame) -> bool:
        """If the op only computes, make `value` its result, and have the frame resume after it."""
        op = self.op_of(running)
        if not (op.results and all(map(mir.is_scalar, (*op.operand_types, *op.result_types)))):
            return False
        for result in op.results:
            frame.registers[self.code.register(result)] = value
        if running:
            rest, following = Segment(self.code), self.steps.index(running) + 1
            rest.steps, rest.ops, rest.transfer = self.steps[following:], self.ops[following:], self.transfer
            frame.resume = rest
        return True


class Function:
    def __init__(self, program: Program, op: mir.FuncOp) -> None:
        self.program = program
        self.op = op

    @cached_property
    def code(self) -> Preparation:
        if self.op.is_declaration:
            raise NotModelled(f"`{self.op.source_name}` has no body")
        return Preparation(self.program, self.op)

    def enter(
        self,
        thread: Thread,
        caller: Frame | None,
        arguments: Iterable[Value],
        site: Position | None,
        results: tuple[int, ...] = (),
    ) -> None:
        code, frame = self.code, Frame()
        frame.depth = caller.depth + 1 if caller else 0
        if frame.depth > MAX_CALL_DEPTH:
            raise NotModelled(f"stack overflow: calls are nested more than {MAX_CALL_DEPTH} deep")
        frame.thread, frame.caller, frame.site, frame.results = thread, caller, site, results
        frame.registers = [frame, *arguments, *code.initial]
        frame.resume, frame.protected = code.entry, []
        thread.frame = frame


class Preparation:
    """One function's closures, and what the meanings of its ops need while they are made."""

    def __init__(self, program: Program, function: mir.FuncOp) -> None:
        self.program = program
        self.types = program.types
        blocks = list(function.body.blocks)
        self._registers: dict[SSAValue, int] = {argument: 1 + argument.index for argument in blocks[0].args}
        self._first_local = 1 + len(blocks[0].args)
        self.initial: Registers = []
        """What the registers after the arguments hold on entry."""
        self.slots = [self.register(op.result) for op in blocks[0].ops if isinstance(op, mir.AllocaOp)]
        for block in blocks[1:]:
            for argument in block.args:
                self.register(argument)
        self.segments = {block: Segment(self) for block in blocks}
        self.entry = self.following = self.segments[blocks[0]]
        for block in blocks:
            self._prepare(block)

    def _prepare(self, block: Block) -> None:
        segment = self.segments[block]
        for op in block.ops:
            segment.cost += 1
            kind = type(op)
            if kind in _TRANSFERS:
                self.following = Segment(self, after=op)
                if closure := _TRANSFERS[kind](self, op):
                    segment.ops.append(op)
                    segment.transfer, segment = closure, self.following
                    continue
            if kind not in _STEPS:
                segment.ops.append(op)
                segment.transfer = refuse(f"the op {op.name}")
                return
            if run := _STEPS[kind](self, op):
                segment.ops.append(op)
                segment.steps.append(run)

    def register(self, value: SSAValue) -> int:
        if (number := self._registers.get(value)) is None:
            number = self._registers[value] = self.scratch()
        return number

    def scratch(self) -> int:
        self.initial.append(None)
        return self._first_local + len(self.initial) - 1

    def block_arguments(self, block: Block) -> slice:
        first = self.register(block.args[0])
        return slice(first, first + len(block.args))

    def registers(self, op: Operation) -> list[int]:
        """Those of the op's operands, then of its results."""
        return [self.register(value) for value in (*op.operands, *op.results)]

    def gather(self, values: Iterable[SSAValue]) -> Callable[[Registers], tuple[Value, ...]]:
        numbers = [self.register(value) for value in values]
        if len(numbers) > 1:
            return itemgetter(*numbers)
        if not numbers:
            return lambda _: ()
        (only,) = numbers
        return lambda r: (r[only],)

    def preset(self, value: SSAValue, initial: Value) -> None:
        self.initial[self.register(value) - self._first_local] = initial

    def site(self, op: Operation) -> Position | None:
        position = position_of(op)
        return position if position and is_users(position) else None

    def locator(self, op: Operation) -> Callable[[Registers], Thread]:
        """Gives the running thread, having told it which of the user's lines it is on."""
        site = self.site(op)

        def here(r: Registers) -> Thread:
            frame: Frame = r[0]
            thread = frame.thread
            thread.site = site or frame.site
            return thread

        return here


def refuse(what: str) -> Transfer:
    def run(_: Registers) -> None:
        raise NotModelled(what)

    return run
