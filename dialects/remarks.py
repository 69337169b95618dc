"""Lets a pass say what is slow or suspect, and why. Neither a remark nor a warning stops a compile.

A compilation keeps both in one list. A warning is always shown, and a remark only to those who ask.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from xdsl.dialects.builtin import StringAttr, SymbolRefAttr
from xdsl.ir import Attribute, Operation

from ..errors import Diagnostic, Position, is_users
from .locations import position_of, positions_in

_remarks = ContextVar[list[Diagnostic] | None]("remarks", default=None)
_Calls = dict[Attribute, list[Operation]]
_calls = ContextVar[dict[Operation, _Calls] | None]("calls", default=None)
"""For each module, by callee. A call that a pass has since removed still has a true line."""


@contextmanager
def collecting_remarks(remarks: list[Diagnostic]) -> Generator[None]:
    token = _remarks.set(remarks)
    calls_token = _calls.set({})
    try:
        yield
    finally:
        _calls.reset(calls_token)
        _remarks.reset(token)
        # Inlining and unrolling make many copies of one line.
        remarks[:] = dict.fromkeys(remarks)


def remark_at(op: Operation, message: str, *notes: Diagnostic) -> None:
    if (remarks := _remarks.get()) is not None:
        remarks.append(Diagnostic(message, users_position_of(op), notes, "remark"))


def warning_at(op: Operation, message: str, *notes: Diagnostic) -> None:
    if (remarks := _remarks.get()) is not None:
        remarks.append(Diagnostic(message, users_position_of(op), notes, "warning"))


def users_position_of(op: Operation) -> Position | None:
    """The user's line for `op`. For an op in a function of a library, that of a call which leads there."""
    pending, seen = [op], set[Operation]()
    for current in pending:
        for around in _with_parents(current):
            for position in positions_in(around.location):
                if position.line and is_users(position):
                    return position
            if around is not current and around not in seen:
                seen.add(around)
                pending += _calls_of(around)
    return position_of(op)


def _with_parents(op: Operation) -> Iterator[Operation]:
    """Up to its function."""
    yield op
    while (parent := op.parent_op()) is not None and parent.parent is not None:
        yield parent
        op = parent


def _calls_of(function: Operation) -> list[Operation]:
    name, module = function.properties.get("sym_name"), function.parent_op()
    if module is None or not isinstance(name, StringAttr):
        return []
    if (known := _calls.get()) is None:
        known = {}
    if module not in known:
        known[module] = {}
        for op in module.walk():
            if (callee := op.properties.get("callee")) is not None:
                known[module].setdefault(callee, []).append(op)
    return known[module].get(SymbolRefAttr(name), [])
