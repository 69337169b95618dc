"""Turns what rustc prints under `--error-format=json` into diagnostics."""

from __future__ import annotations

import json
from typing import TypedDict

from ..errors import Diagnostic, Position

LIBRARY_PREFIX = "/rustc/"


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
    if span and span["label"] and span["label"] not in text:
        text += f": {span['label']}"
    others = [other for other in message["spans"] if other is not span]
    notes = [Diagnostic.note(other["label"], _position(other)) for other in others if other["label"]]
    notes += map(_note, message["children"])
    return Diagnostic(text, _position(span) if span else default, tuple(notes))


def read_errors(stderr: str, default: Position) -> tuple[list[Diagnostic], list[str]]:
    """The errors, at `default` if they have no place, and the lines that are not diagnostics."""
    errors: list[Diagnostic] = []
    other_lines: list[str] = []
    for line in stderr.split("\n"):
        if not line.startswith('{"$message_type":"diagnostic"'):
            other_lines += [line] if line.strip() else []
            continue
        message: _Message = json.loads(line)
        if message["level"].startswith("error") and not message["message"].startswith("aborting due to"):
            errors.append(_error(message, default))
    return list(dict.fromkeys(errors)), other_lines


def explain_crash(status: int, lines: list[str], default: Position) -> Diagnostic:
    """`lines` hold the panic's message, and perhaps the function that the exporter had reached."""
    notes = tuple(map(Diagnostic.note, lines[:2]))
    for line in lines:
        if line.startswith("exporting ["):
            name, *place = json.loads(line.removeprefix("exporting "))
            return Diagnostic(f"rustc cannot export the MIR of `{name}`", Position(*place), notes)
    return Diagnostic(f"rustc crashed with status {status}", default, notes)
