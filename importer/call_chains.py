"""Follows direct calls through an exported program."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .schema import Function, FunctionId, Program, SpanId


class Step(NamedTuple):
    caller: FunctionId
    span: SpanId


def _calls(function: Function) -> Iterator[tuple[FunctionId, SpanId]]:
    for _, terminator in function["body"]["blocks"] if function["body"] else ():
        match terminator:
            case ("call", span, call) if call["callee"][0] == "direct":
                yield call["callee"][1], span
            case ("drop", span, _, int(glue), _):
                yield glue, span
            case _:
                pass


class CallChains:
    """A shortest chain of calls from some roots to each function that they reach."""

    def __init__(self, program: Program, roots: list[FunctionId]) -> None:
        self._last_steps: dict[FunctionId, Step | None] = dict.fromkeys(roots)
        pending = list(self._last_steps)
        for caller in pending:
            for callee, span in _calls(program["functions"][caller]):
                if callee not in self._last_steps:
                    self._last_steps[callee] = Step(caller, span)
                    pending.append(callee)

    def reached(self) -> list[FunctionId]:
        return list(self._last_steps)

    def steps_to(self, function: FunctionId) -> Iterator[Step]:
        """From the inside out. There are none for a root, nor for a function that no direct call reaches."""
        while step := self._last_steps.get(function):
            yield step
            function = step.caller
