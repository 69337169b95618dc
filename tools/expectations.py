"""`--verify-diagnostics`: matches diagnostics with comments such as `expected-error @+1 {{text}}`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..errors import CompileError, Diagnostic, Position

_COMMENT = re.compile(
    r"expected-(?P<severity>error|note|remark|warning)(?P<regex>-re)? *"
    r"(?:@(?P<where>[+-][0-9]{1,9}|above|below|unknown))? *\{\{(?P<text>.*)\}\}\s*$"
)


@dataclass
class _Expectation:
    severity: str
    line: int | None
    """None for a diagnostic without a line."""
    pattern: re.Pattern[str]
    text: str
    comment: Position
    met: bool = False


def mismatches(
    diagnostics: Iterable[Diagnostic],
    text: str,
    name: str,
    first_line: int,
    *,
    only_expected: bool,
    other_notes: bool = False,
) -> list[Diagnostic]:
    """An error for each diagnostic that no comment expects, and for each comment that none met.

    `only_expected` lets any other diagnostic pass, and `other_notes` any other note.
    """
    expectations = list(_expectations(text.split("\n"), name, first_line))
    problems: list[Diagnostic] = []
    for diagnostic in _with_notes(diagnostics):
        at = diagnostic.position
        elsewhere = at is not None and at.line > 0 and at.file != name
        line = at.line if at and at.line and not elsewhere else None
        matching = [
            expected
            for expected in expectations
            if (expected.severity, expected.line) == (diagnostic.severity, line)
            and expected.pattern.search(diagnostic.message)
        ]
        if matching:
            next((expected for expected in matching if not expected.met), matching[0]).met = True
        # A note in another file, such as Rust's library, has no line that could hold a comment.
        elif not only_expected and not ((elsewhere or other_notes) and diagnostic.severity == "note"):
            problems.append(Diagnostic(f"unexpected {diagnostic.severity}: {diagnostic.message}", at))
    return problems + [
        Diagnostic(f'expected {expected.severity} "{expected.text}" was not produced', expected.comment)
        for expected in expectations
        if not expected.met
    ]


def _with_notes(diagnostics: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
    for diagnostic in diagnostics:
        yield diagnostic
        yield from _with_notes(diagnostic.notes)


def _expectations(lines: list[str], name: str, first_line: int) -> Iterator[_Expectation]:
    comments = {index: match for index, line in enumerate(lines) if (match := _COMMENT.search(line))}
    for index, match in comments.items():
        comment = Position(name, first_line + index, match.start() + 1)
        where = match["where"]
        target = index
        if where in ("above", "below"):
            while target in comments:
                target += 1 if where == "below" else -1
        elif where and where != "unknown":
            target += int(where)
        pattern = _pattern(match["text"], comment) if match["regex"] else re.compile(re.escape(match["text"]))
        line = None if where == "unknown" else first_line + target
        yield _Expectation(match["severity"], line, pattern, match["text"], comment)


def _pattern(text: str, comment: Position) -> re.Pattern[str]:
    """Plain text, with regular expressions between `{{` and `}}`."""
    parts = re.split(r"\{\{(.*?)\}\}", text)
    try:
        return re.compile("".join(f"(?:{p})" if index % 2 else re.escape(p) for index, p in enumerate(parts)))
    except re.error as error:
        raise CompileError(Diagnostic(f"invalid regular expression: {error}", comment)) from None
