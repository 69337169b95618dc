"""Ways to make a program smaller. Each is also told which launch first differs, if that is known."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from .program import Program
from .text import depth_change

_VARIABLE = re.compile(r"\b[a-z]+_\d+\b")
"""As generators name them."""


def _drop_launches(program: Program, differing: int | None) -> Iterator[Program]:
    """Earlier launches may matter, since they decide which variants there are."""
    launches = program.launches
    if differing is not None:
        yield replace(program, launches=launches[differing : differing + 1])
        yield replace(program, launches=launches[: differing + 1])
    for number in range(len(launches) if len(launches) > 1 else 0):
        yield replace(program, launches=launches[:number] + launches[number + 1 :])


def _drop_statements(program: Program, _: int | None) -> Iterator[Program]:
    """A statement with all that it holds, and else only the head and the end of a block."""
    for first in reversed(range(len(program.body))):
        if depth_change(program.body[first]) >= 0:
            last = _last_line(program.body, first)
            yield from _without(program, range(first, last + 1))
            yield from _without(program, (first, last))


def _last_line(body: Sequence[str], first: int) -> int:
    depths = itertools.accumulate(map(depth_change, body[first:]))
    return next((line for line, depth in enumerate(depths, first) if depth <= 0), len(body) - 1)


def _without(program: Program, lines: Sequence[int]) -> Iterator[Program]:
    """Nothing if they declare a variable that is still used. A variable is declared where it first stands."""
    kept = tuple(line for number, line in enumerate(program.body) if number not in lines)
    earlier = _variables([*map(str, program.parameters), *program.body[: lines[0]]])
    declared = _variables(program.body[number] for number in lines) - earlier
    if not declared & _variables(kept):
        yield replace(program, body=kept)


def _variables(lines: Iterable[str]) -> set[str]:
    return {name for line in lines for name in _VARIABLE.findall(line)}


def _drop_parameters(program: Program, _: int | None) -> Iterator[Program]:
    used = _variables(program.body)
    kept = [number for number, parameter in enumerate(program.parameters) if parameter.name in used]
    launches = [
        launch._replace(arguments=tuple(launch.arguments[number] for number in kept))
        for launch in program.launches
    ]
    yield replace(program, parameters=tuple(program.parameters[n] for n in kept), launches=tuple(launches))


STRATEGIES = (_drop_launches, _drop_statements, _drop_parameters)
