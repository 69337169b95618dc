"""Functions as each call site sees them, so that a helper with two callers does not mix up their facts.

Each call gets a frame of its own, as if it were inlined. A recursive call does not, nor any call once the frames have
grown past a multiple of the program's size. Those share one frame for each function, which keeps the cost linear.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xdsl.ir import Operation

from ..dialects.effects import Effects, effects_of
from ..dialects.scope import Scope
from .flow import Flow
from .interfaces.memory import Move, moves_of
from .interfaces.symbols import call_of, function_of
from .references import References

_FREE_OPS = 20_000
_COPIES_OF_EACH_OP = 4
_DEEPEST = 64


class Description(NamedTuple):
    """An op's answers, which all the frames of its function share."""

    op: Operation
    effects: Effects
    moves: Sequence[Move] | None


def describe(flow: Flow) -> dict[Operation, Description]:
    return {op: Description(op, effects_of(op), moves_of(op, flow.scope)) for b in flow.order for op in b.ops}


class Program:
    """What the analyses that look across calls know of a module. Make a new one after changing the module."""

    def __init__(self, module: Operation | Scope) -> None:
        self.scope = module if isinstance(module, Scope) else Scope(module)
        self.references = References(self.scope.symbols)
        self._flows: dict[Operation, Flow | None] = {}

    def flow(self, function: Operation) -> Flow | None:
        """None for anything but a function with a body."""
        if function not in self._flows:
            body = found.body if (found := function_of(function)) else None
            self._flows[function] = None if body is None else Flow(body, self.scope)
        return self._flows[function]


class CallFrame:
    def __init__(self, flow: Flow, caller: CallFrame | None = None, call: Operation | None = None) -> None:
        self.flow = flow
        self.function = flow.function
        self.caller = caller
        self.call = call
        """Both are None for a root, and for a frame that several calls share."""
        self.callees: dict[Operation, dict[Operation, CallFrame | None]] = {}
        """For each call, the functions that it may reach. One without a body has no frame."""

    def chain(self) -> Iterator[CallFrame]:
        """This frame, and its callers as far as they are known."""
        frame = self
        while frame is not None:
            yield frame
            frame = frame.caller


class Frames:
    """Makes frames for the calls nearest to a root first, so that those are the last to be shared."""

    def __init__(self, program: Program) -> None:
        self.all: list[CallFrame] = []
        self._program = program
        self._shared: dict[Flow, CallFrame] = {}
        self._budget = _FREE_OPS
        self._seen: set[Flow] = set()
        self._expanded = 0

    def add_root(self, flow: Flow) -> CallFrame:
        root = self._new(flow)
        self._follow_direct_calls()
        return root

    def add_target(self, caller: CallFrame, call: Operation, function: Operation) -> None:
        """For a call through a pointer, once that is found to reach the function."""
        self._link(caller, call, function)
        self._follow_direct_calls()

    def _follow_direct_calls(self) -> None:
        while self._expanded < len(self.all):
            frame = self.all[self._expanded]
            self._expanded += 1
            for op, name in frame.flow.analysis(_direct_calls):
                self._link(frame, op, self._program.scope.symbols[name])

    def _link(self, caller: CallFrame, call: Operation, function: Operation) -> None:
        flow = self._program.flow(function)
        caller.callees.setdefault(call, {})[function] = self._for_call(flow, caller, call) if flow else None

    def _for_call(self, flow: Flow, caller: CallFrame, call: Operation) -> CallFrame:
        callers = [frame.flow for frame in caller.chain()]
        if self._budget > 0 and flow not in callers and len(callers) < _DEEPEST:
            return self._new(flow, caller, call)
        if flow not in self._shared:
            self._shared[flow] = self._new(flow)
        return self._shared[flow]

    def _new(self, flow: Flow, caller: CallFrame | None = None, call: Operation | None = None) -> CallFrame:
        size = len(flow.analysis(describe))
        if flow not in self._seen:
            self._seen.add(flow)
            self._budget += _COPIES_OF_EACH_OP * size
        self._budget -= size
        self.all.append(CallFrame(flow, caller, call))
        return self.all[-1]


def _direct_calls(flow: Flow) -> list[tuple[Operation, str]]:
    return [
        (op, call.callee)
        for op in flow.analysis(describe)
        if (call := call_of(op)) and isinstance(call.callee, str)
    ]
