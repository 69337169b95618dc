"""`mir-run --verify-diagnostics`: makes the launches that a file's comments ask for, and checks what each reports.

    // launch: fill '[0; 4]' --block 4
    // launch: fill '[0; 4]' --block 5
    unsafe { *out.add(thread::index_1d().get()) = 1 }; // expected-error {{out-of-bounds write}}

The expectations of a launch are those between its comment and the next one, so the first here must report nothing.
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable

from ..errors import CheckIncomplete, Diagnostic, KernelPanic, LaunchError, Position, UndefinedBehavior
from .expectations import mismatches

_COMMENT = re.compile(r"\s*// launch:(.*)")


def verify_launches(text: str, name: str, launch: Callable[[list[str]], None]) -> list[Diagnostic]:
    """An error for each mismatch. `launch` gets the words of a comment, and raises `LaunchError` if they are bad."""
    lines = text.split("\n")
    comments = {index: match[1] for index, line in enumerate(lines) if (match := _COMMENT.match(line))}
    if not comments:
        return [Diagnostic("expected a `// launch:` comment, got none", Position(name))]
    starts = list(comments)
    # Nothing is launched for the lines before the first comment, so an expectation there is never met.
    problems = mismatches([], "\n".join(lines[: starts[0]]), name, 1, only_expected=False)
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        reported = _reported_by(launch, comments[start], Position(name, start + 1, 1))
        section = "\n".join(lines[start:end])
        problems += mismatches(reported, section, name, start + 1, only_expected=False, other_notes=True)
    return problems


def _reported_by(launch: Callable[[list[str]], None], command: str, comment: Position) -> list[Diagnostic]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        return [Diagnostic(f"expected words as in a shell: {error}", comment)]
    try:
        launch(words)
    except (UndefinedBehavior, CheckIncomplete) as error:
        return [error.diagnostic]
    except KernelPanic as panic:
        return [
            Diagnostic(
                f"panicked in block {panic.block}, thread {panic.thread}: {panic.message}", panic.position
            )
        ]
    except LaunchError as error:
        return [Diagnostic(str(error), comment)]
    return []
