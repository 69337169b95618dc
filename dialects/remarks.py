"""Lets a pass say what it did not do, and why. A remark never stops a compile."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import contextmanager
from contextvars import ContextVar

from xdsl.ir import Operation

from ..errors import Diagnostic
from .locations import position_of

_remarks = ContextVar[list[Diagnostic] | None]("remarks", default=None)


@contextmanager
def collecting_remarks(remarks: list[Diagnostic]) -> Generator[None]:
    token = _remarks.set(remarks)
    try:
        yield
    finally:
        _remarks.reset(token)


def remark_at(op: Operation, message: str) -> None:
    if (remarks := _remarks.get()) is not None:
        remarks.append(Diagnostic(message, position_of(op), severity="remark"))
