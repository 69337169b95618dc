"""Turns what rustc prints under `--error-format=json` into diagnostics."""

from __future__ import annotations

import json
import signal
from dataclasses import replace
from typing import TypedDict

from ..errors import LIBRARY_PREFIX, Diagnostic, Position, ToolCrashed, is_users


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


class _Message(TypedDict):
    message: str
    level: str
    spans: list[_Span]
    children: list[_Message]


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


def _error(message: _Message, default: Position) -> Diagnostic:
    span, text = _primary(message), message["message"]
    if span and span["label"] and span["label"] not in text and not text.startswith("evaluation panicked"):
        text += f": {span['label']}"
    others = [other for other in message["spans"] if other is not span]
    notes = [Diagnostic.note(other["label"], _position(other)) for other in others if other["label"]]
    notes += map(_note, message["children"])
    return Diagnostic(text, _position(span) if span else default, tuple(notes))


def is_in_library(position: Position | None) -> bool:
    return position is not None and not is_users(position)


def _moved(error: Diagnostic, position: Position) -> Diagnostic:
    return Diagnostic(
        error.message, position, (*error.notes, Diagnostic.note("reported here", error.position))
    )


def read_errors(stderr: str, status: int, default: Position) -> list[Diagnostic]:
    """What went wrong in a run of rustc, in the user's files where possible, and else at `default`. A crash raises."""
    errors: list[tuple[Diagnostic, str]] = []
    other_lines: list[str] = []
    exporting = ""
    for line in stderr.split("\n"):
        if line.startswith("exporting ["):
            exporting = line
        elif line.startswith('{"$message_type":"diagnostic"'):
            message: _Message = json.loads(line)
            if message["level"].startswith("error") and not message["message"].startswith("aborting due to"):
                errors.append((_error(message, default), exporting))
            elif message["level"] == "note" and errors and is_in_library(errors[-1][0].position):
                # A constant that failed is followed by the places that use it.
                place = _note(message).position
                if place and not is_in_library(place):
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
    return list(dict.fromkeys(_in_context(error, function) for error, function in errors))


def _function_and_place(exporting: str) -> tuple[str, Position | None]:
    """Reads the line that the exporter prints before each function."""
    if not exporting:
        return "", None
    name, place = json.loads(exporting.removeprefix("exporting "))
    return name, place and Position(*place)


def _in_context(error: Diagnostic, exporting: str) -> Diagnostic:
    name, place = _function_and_place(exporting)
    if place and is_in_library(error.position):
        return _moved(error, place)
    if "<" in name:
        return replace(error, notes=(*error.notes, Diagnostic.note(f"while instantiating `{name}`", place)))
    return error
