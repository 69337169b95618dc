"""What a compile saw of the world, so that a cache can tell whether it would see the same again."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from .cache import digest

_ABSENT = "absent"
_UNKNOWN = "unknown"
"""For what changed while it was in use, or cannot be read twice. It matches nothing, not even itself."""


class Input(NamedTuple):
    kind: Literal["file", "folder", "link", "variable", "build script"]
    name: str
    """A path is absolute, and keeps its links, since they may move."""


Sightings = Mapping[Input, str]
"""With a digest of what was seen. A variable may hold a secret, so its value is not kept."""


@dataclass(frozen=True)
class Inputs:
    """What a result depends on, besides the tools and the options."""

    program: Sightings = field(default_factory=dict[Input, str])
    """If one of these changes, it is another program."""
    triggers: Sightings = field(default_factory=dict[Input, str])
    """If one of these changes, a build script must run again. Only what it then produces is in `program`."""

    def __or__(self, other: Inputs) -> Inputs:
        return Inputs(_merged(self.program, other.program), _merged(self.triggers, other.triggers))

    @property
    def files(self) -> tuple[Path, ...]:
        """Those of the program that exist."""
        found = (it for it, seen in self.program.items() if it.kind == "file" and seen != _ABSENT)
        return tuple(Path(it.name) for it in found)

    @property
    def is_known(self) -> bool:
        return _UNKNOWN not in (*self.program.values(), *self.triggers.values())

    def is_current(self, environment: Mapping[bytes, bytes] = os.environb) -> bool:
        return not (_first_change(self.program, environment) or _first_change(self.triggers, environment))

    def first_change(self, environment: Mapping[bytes, bytes]) -> Input | None:
        """A part of the program that is not as it was."""
        return _first_change(self.program, environment)

    def first_difference(self, other: Inputs) -> Input | None:
        """A part of the program that the two have not seen alike."""
        shared = (it for it in self.program if it in other.program)
        return next((it for it in shared if not _match(self.program[it], other.program[it])), None)

    def without(self, file: Path) -> Inputs:
        unwanted = Input("file", str(file.absolute()))
        return Inputs({it: seen for it, seen in self.program.items() if it != unwanted}, self.triggers)

    def as_triggers(self) -> Inputs:
        return Inputs({}, _merged(self.program, self.triggers))

    def held_since(self, moment: int) -> Inputs:
        """Forgets what was seen of paths that have been touched since `moment`: a tool may have seen otherwise."""
        held = {it: _UNKNOWN if _is_touched(it, seen, moment) else seen for it, seen in self.program.items()}
        return Inputs(held, self.triggers)

    def to_json(self) -> Any:
        return [[[*it, seen] for it, seen in part.items()] for part in (self.program, self.triggers)]

    @staticmethod
    def from_json(data: Any) -> Inputs:
        return Inputs(*({Input(kind, name): seen for kind, name, seen in part} for part in data))


def observe(
    *,
    files: Iterable[str | Path] = (),
    folders: Iterable[str | Path] = (),
    links: Iterable[str | Path] = (),
    variables: Iterable[str] = (),
) -> Inputs:
    """The contents of `files`, the names in `folders`, and where `links` lead, as they are now. Any may be absent."""
    wanted = [
        *(Input("file", str(Path(path).absolute())) for path in files),
        *(Input("folder", str(Path(path).absolute())) for path in folders),
        *(Input("link", str(Path(path).absolute())) for path in links),
        *(Input("variable", name) for name in variables),
    ]
    return Inputs({it: _look_at(it, os.environb) for it in dict.fromkeys(wanted)})


def files_read(files: Iterable[str | Path], *, since: int) -> Inputs:
    """For files that a tool has read at some time after `since`, which is from `time.time_ns`."""
    found = observe(files=files).program
    return Inputs({it: _UNKNOWN if seen == _ABSENT else seen for it, seen in found.items()}).held_since(since)


def sum_of(parts: Iterable[Inputs]) -> Inputs:
    parts = list(parts)
    return Inputs(_merged(*(it.program for it in parts)), _merged(*(it.triggers for it in parts)))


def _merged(*parts: Sightings) -> Sightings:
    merged: dict[Input, str] = {}
    for part in parts:
        for it, seen in part.items():
            if merged.setdefault(it, seen) != seen:
                merged[it] = _UNKNOWN
    return merged


def _match(first: str, second: str) -> bool:
    return first == second != _UNKNOWN


def _first_change(sightings: Sightings, environment: Mapping[bytes, bytes]) -> Input | None:
    for it, seen in sightings.items():
        # A script's result cannot be looked at without running it. Its triggers stand for it.
        now = seen if it.kind == "build script" else _look_at(it, environment)
        if not _match(seen, now):
            return it
    return None


def _contents(path: str) -> str:
    mode = os.stat(path).st_mode
    if stat.S_ISREG(mode):
        return digest(Path(path).read_bytes())
    return digest("a folder") if stat.S_ISDIR(mode) else _UNKNOWN


_LOOKS: Mapping[str, Callable[[str], str]] = {
    "file": _contents,
    "folder": lambda path: digest(sorted(os.listdir(path))),
    "link": lambda path: digest(os.path.realpath(path)),
}


def _look_at(it: Input, environment: Mapping[bytes, bytes]) -> str:
    if it.kind == "variable":
        return digest(environment.get(it.name.encode(errors="surrogateescape")))
    try:
        return _LOOKS[it.kind](it.name)
    except (OSError, ValueError):
        return _ABSENT


def _is_touched(it: Input, seen: str, moment: int) -> bool:
    if it.kind not in _LOOKS:
        return False
    path = Path(it.name)
    try:
        statuses = [step.lstat() for step in (path, *path.parents) if step.is_symlink()]
        if it.kind != "link":
            statuses.append(path.stat())
    except (OSError, ValueError):
        return seen != _ABSENT
    # A time in the future is from another machine's clock, and says nothing.
    return any(moment <= status.st_ctime_ns <= time.time_ns() for status in statuses)
