"""Shows a diagnostic with its source line and a caret."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from pathlib import Path

from ..errors import Diagnostic, Position

_WINDOW = 160
_LARGEST_FILE = 64 << 20


def render(diagnostic: Diagnostic, texts: Mapping[str, str] | None = None) -> str:
    """`texts` holds the sources that are not on disk, by name."""
    shown = _printable(diagnostic.headline) + "\n"
    if diagnostic.position and (line := _source_line(diagnostic.position, texts or {})):
        shown += _with_caret(line, diagnostic.position.column)
    return shown + "".join(render(note, texts) for note in diagnostic.notes)


def _source_line(position: Position, texts: Mapping[str, str]) -> str | None:
    if position.line < 1:
        return None
    text = texts.get(position.file)
    if text is None:
        try:
            path = Path(position.file)
            if not path.is_file() or path.stat().st_size > _LARGEST_FILE:
                return None
            text = path.read_text(encoding="utf-8-sig", errors="replace")
        except (OSError, ValueError):
            return None
    if position.line > text.count("\n") + 1:
        return None
    return text.split("\n", position.line)[position.line - 1]


def _with_caret(line: str, column: int) -> str:
    at = min(max(column - 1, 0), len(line))
    start = max(at - _WINDOW // 2, 0) if len(line) > _WINDOW else 0
    before = ("..." if start else "") + _printable(line[start:at])
    after = _printable(line[at : start + _WINDOW]) + ("..." if len(line) > start + _WINDOW else "")
    return f"{before}{after}\n{''.join(map(_blank, before))}^\n"


def _blank(character: str) -> str:
    if character == "\t":
        return "\t"
    if unicodedata.combining(character):
        return ""
    return "  " if unicodedata.east_asian_width(character) in "WF" else " "


def _printable(text: str) -> str:
    """Control characters in a source or a name must not reach the terminal."""
    return "".join(c if c.isprintable() or c in "\t\n" else ascii(c)[1:-1] for c in text)
