"""A finding is the program, which rustc and mir-run take as it is, with comments after it.

The first comment is `// mir-fuzz finding` and a JSON object: `format`, `kind`, `columns` and `reference`.
A program's first line names its profile, unless that is `scalars`.
"""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..dialects.sources import read_source
from ..errors import CompileError, Diagnostic, Position
from ..plumbing.files import write_file
from .kernels.text import PROFILE_MARK
from .profiles import PROFILES, SCALARS, AnyProfile
from .verdicts import Verdict

FORMAT = 1
_MARK = "// mir-fuzz finding "


class Finding(NamedTuple):
    profile: AnyProfile
    program: Any
    columns: tuple[str, ...]
    """Those that show the fault. A program straight from the generator has none."""


def write_finding(path: Path, source: str, verdict: Verdict, notes: Sequence[str]) -> None:
    facts = {
        "format": FORMAT,
        "kind": verdict.kind,
        "columns": verdict.columns,
        "reference": verdict.reference,
    }
    lines = [*notes, f"To reproduce: mir-fuzz run {shlex.quote(str(path))}"]
    comments = "".join(f"// {line}\n" for note in lines for line in note.splitlines())
    write_file(path, f"{source}{_MARK}{json.dumps(facts)}\n{comments}".encode(errors="replace"))


def read_finding(path: Path) -> Finding:
    text, columns = read_source(path), ()
    profile = _profile_of(text, path)
    if marked := re.search(f"^{_MARK}(.*)", text, re.MULTILINE):
        position = Position(str(path), text.count("\n", 0, marked.start()) + 1, 1)
        try:
            facts = json.loads(marked[1])
            if facts["format"] > FORMAT:
                problem = f"the finding is from a newer xmir: it has format {facts['format']}, not {FORMAT}"
                raise CompileError(Diagnostic(problem, position))
            columns = tuple(
                dict.fromkeys(map(str, [profile.baseline, facts["reference"], *facts["columns"]]))
            )
        except (ValueError, KeyError, TypeError):
            raise CompileError(Diagnostic("the finding's description is damaged", position)) from None
    return Finding(profile, profile.parse(text, str(path)), columns)


def _profile_of(text: str, path: Path) -> AnyProfile:
    if not (named := re.match(rf"{PROFILE_MARK}(\S*)", text)):
        return SCALARS
    if named[1] not in PROFILES:
        problem = f"expected a profile among {', '.join(PROFILES)}, got {named[1]!r}"
        raise CompileError(Diagnostic(problem, Position(str(path), 1, 1)))
    return PROFILES[named[1]]
