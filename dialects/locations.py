"""From MLIR locations to source positions and located errors."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache

from xdsl.dialects.builtin import (
    ArrayAttr,
    CallSiteLoc,
    FileLineColLoc,
    FusedLoc,
    IntAttr,
    LocationAttr,
    NameLoc,
    StringAttr,
)
from xdsl.ir import Attribute, Operation
from xdsl.utils.hints import isa

from ..errors import CompileError, Diagnostic, Position, is_users
from .xdsl_internals import unverified

_file = lru_cache(maxsize=256)(StringAttr)
_number: Callable[[int], IntAttr] = lru_cache(maxsize=4096)(IntAttr)


def location_at(position: Position) -> FileLineColLoc:
    line, column = _number(position.line), _number(position.column)
    return unverified(FileLineColLoc, filename=_file(position.file), line=line, column=column)


def location_in_call(callee: LocationAttr, caller: LocationAttr) -> CallSiteLoc:
    return unverified(CallSiteLoc, callee=callee, caller=caller)


def positions_in(location: Attribute) -> Iterator[Position]:
    """Every position that a location names, an inlined callee's before its caller's."""
    if isinstance(location, FileLineColLoc):
        yield Position(location.filename.data, location.line.data, location.column.data)
    elif isinstance(location, CallSiteLoc):
        yield from positions_in(location.callee)
        yield from positions_in(location.caller)
    elif isinstance(location, NameLoc):
        yield from positions_in(location.location)
    elif isinstance(location, FusedLoc) and isa(location.locations, ArrayAttr):
        for part in location.locations.data:
            yield from positions_in(part)


def position_of(op: Operation) -> Position | None:
    """Where `op` comes from, in the user's own files if it says; else where its parent does."""
    # Line 0 is how LLVM says that it merged code from several lines.
    positions = [position for position in positions_in(op.location) if position.line]
    if positions:
        return next(filter(is_users, positions), positions[0])
    parent = op.parent_op()
    return position_of(parent) if parent else None


def inlined_at(op: Operation) -> list[Position]:
    """The user's calls and macro uses that lead to `position_of(op)` and left no op, from the inside out."""
    return list(dict.fromkeys(filter(is_users, positions_in(op.location))))[1:]


def error_at(op: Operation, message: str, *notes: Diagnostic) -> CompileError:
    return CompileError(Diagnostic(message, position_of(op), notes))
