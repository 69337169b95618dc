"""Turns what rustc prints under `--error-format=json` into diagnostics."""

from __future__ import annotations

import json
import signal
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TypedDict

from ..errors import LIBRARY_PREFIX, Diagnostic, Position, ToolCrashed, is_users

FAILED_CONSTANT = "E0080"

_INTERNAL_ERROR = "error: internal compiler error"


class _Expansion(TypedDict):
    span: _Span


class _Span(TypedDict):
    file_name: str
    line_start: int
    column_start: int
    is_primary: bool
    label: str | None
    suggested_replacement: str | None
    expansion: _Expansion | None


class _Code(TypedDict):
    code: str


class _Message(TypedDict):
    message: str
    code: _Code | None
    level: str
    spans: list[_Span]
    children: list[_Message]


@dataclass(frozen=True)
class RustcError(Diagnostic):
    code: str | None = None
    """Such as `E0432`."""
    is_internal: bool = False
    """Whether it is a bug in rustc."""
    places: list[tuple[Position, Position]] = field(
        default_factory=list[tuple[Position, Position]], compare=False
    )
    """All that is at fault: where each part is written, and the outermost call of a macro that brought it in."""


def _places(message: _Message) -> Iterator[tuple[Position, Position]]:
    for span in (span for span in message["spans"] if span["is_primary"]):
        outermost = span
        while outermost["expansion"]:
            outermost = outermost["expansion"]["span"]
        yield _position(span), _position(outermost)


def _position(span: _Span) -> Position:
    """Code from a library's macro is blamed on the macro's call."""
    while span["file_name"].startswith((LIBRARY_PREFIX, "<")) and span["expansion"]:
        span = span["expansion"]["span"]
    return Position(span["file_name"], span["line_start"], span["column_start"])


def _primary(message: _Message) -> _Span | None:
    return next((span for span in message["spans"] if span["is_primary"]), None)


def _note(child: _Message) -> Diagnostic:
    span, text = _primary(child), child["message"]
    if span and (suggestion := " ".join((span["suggested_replacement"] or "").split())):
        text += f": `{suggestion}`"
    return Diagnostic.note(text, span and _position(span))


def _error(message: _Message, default: Position) -> RustcError:
    span, text = _primary(message), message["message"]
    if span and span["label"] and span["label"] not in text and not text.startswith("evaluation panicked"):
        text += f": {span['label']}"
    others = [other for other in message["spans"] if other is not span]
    notes = [Diagnostic.note(other["label"], _position(other)) for other in others if other["label"]]
    notes += map(_note, message["children"])
    code = message.get("code")
    position = _position(span) if span else default
    return RustcError(
        text,
        position,
        tuple(notes),
        code=code and code["code"],
        is_internal=message["level"] == _INTERNAL_ERROR,
        places=list(_places(message)),
    )


def is_in_library(position: Position | None) -> bool:
    return position is not None and not is_users(position)


def _moved(error: RustcError, position: Position) -> RustcError:
    notes = (*error.notes, Diagnostic.note("reported here", error.position))
    return replace(error, position=position, notes=notes, places=[*error.places, (position, position)])


def read_errors(stderr: str, status: int, default: Position) -> list[Diagnostic]:
    """What went wrong in a run of rustc, in the user's files where possible, and else at `default`. A crash raises."""
    errors: list[tuple[RustcError, str]] = []
    other_lines: list[str] = []
    exporting = ""
    for line in stderr.split("\n"):
        if line.startswith("exporting ["):
            exporting = line
        elif line.startswith('{"$message_type":"diagnostic"'):
            message: _Message = json.loads(line)
            if message["level"].startswith("error") and not message["message"].startswith("aborting due to"):
                errors.append((_error(message, default), exporting))
            elif message["level"] == "note" and errors:
                # A constant that failed is followed by the places that use it.
                errors[-1][0].places.extend(_places(message))
                place = _note(message).position
                if is_in_library(errors[-1][0].position) and place and not is_in_library(place):
                    errors[-1] = _moved(errors[-1][0], place), ""
        elif line.strip():
            other_lines.append(line)
    if status and not errors:
        name, place = _function_and_place(exporting)
        problem = (
            f"rustc cannot export the MIR of `{name}`" if name else f"rustc crashed with status {status}"
        )
        if status < 0:
            problem += f": {signal.strsignal(-status)}"
        raise ToolCrashed(Diagnostic(problem, place or default, tuple(map(Diagnostic.note, other_lines[:2]))))
    distinct: dict[Diagnostic, RustcError] = {}
    for error in (_in_context(error, function) for error, function in errors):
        if (first := distinct.setdefault(error, error)) is not error:
            first.places.extend(error.places)
    return list(distinct)


def _function_and_place(exporting: str) -> tuple[str, Position | None]:
    """Reads the line that the exporter prints before each function."""
    if not exporting:
        return "", None
    name, place = json.loads(exporting.removeprefix("exporting "))
    return name, place and Position(*place)


def _in_context(error: RustcError, exporting: str) -> RustcError:
    name, place = _function_and_place(exporting)
    if place and is_in_library(error.position):
        return _moved(error, place)
    if "<" in name:
        return replace(error, notes=(*error.notes, Diagnostic.note(f"while instantiating `{name}`", place)))
    return error
