"""Where a line of PTX came from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...errors import Position
from .lexer import integer_of, is_name, tokenize
from .parser import parse_ptx
from .statements import Directive, Program, Statement


class Origin(NamedTuple):
    function: str | None
    """The last one that began at or before the line."""
    source: Position | None
    """From that function's last `.loc` before the line, if it has a line table."""


def origin_of(text: str, line: int) -> Origin:
    """This works on tokens, since it must also place what the parser refuses."""
    pairs = tokenize(text)
    tokens = [token for _, token in pairs]
    files: dict[int | None, str] = {}
    function, place = None, None
    current = 1
    for index, (space, token) in enumerate(pairs):
        current += space.count("\n")
        if token == ".file" and index + 2 < len(tokens):
            files[integer_of(tokens[index + 1])] = tokens[index + 2].strip('"')
        elif token in (".entry", ".func") and current <= line:
            function, place = _first_name_outside_brackets(tokens, index), None
        elif token == ".loc" and current <= line:
            match [integer_of(number) for number in tokens[index + 1 : index + 4]]:
                case [int(file), int(row), int(column)] if row:
                    place = (file, row, column)
                case _:
                    pass
    if place is None or place[0] not in files:
        return Origin(function, None)
    return Origin(function, Position(files[place[0]], *place[1:]))


def sources_in(program: Program) -> dict[Statement, Position]:
    """The place that the latest `.loc` of its function gives each statement."""
    files = {
        integer_of(each.arguments[0]): each.arguments[1].strip('"')
        for each in program.statements
        if isinstance(each, Directive) and each.name == ".file" and len(each.arguments) > 1
    }
    sources: dict[Statement, Position] = {}
    for function in program.functions:
        source = None
        for statement in function.body.walk() if function.body else ():
            if isinstance(statement, Directive) and statement.name == ".loc":
                match [integer_of(number) for number in statement.arguments[:3]]:
                    case [int(file), int(row), int(column)] if row and file in files:
                        source = Position(files[file], row, column)
                    case _:
                        pass
            elif source is not None:
                sources[statement] = source
    return sources


def line_as_read(program: Program, printed_line: int) -> int:
    """Passes move lines. This is where the statement on a printed line stood in the text that was read."""
    pairs = zip(parse_ptx(str(program)).walk(), program.walk(), strict=True)
    return max((read.line for printed, read in pairs if printed.line <= printed_line), default=0)


def _first_name_outside_brackets(tokens: Sequence[str], start: int) -> str | None:
    depth = 0
    for index in range(start, len(tokens)):
        depth += {"(": 1, ")": -1}.get(tokens[index], 0)
        if not depth and is_name(tokens[index]):
            return tokens[index]
    return None
