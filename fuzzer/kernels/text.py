"""A program as a file, which xmir compiles as a kernel and rustc as a command."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ...errors import CompileError, Diagnostic, Position
from .harness import MOST_LINES, THREADS_APART, Harness
from .program import FLOATS, INTEGERS, KINDS, Contents, Launch, Parameter, Program

PROFILE_MARK = "// mir-fuzz profile: "
"""Starts the first line."""

_INDENT = "    "
_LONGEST_SLICE = 1 << 16
_SECTIONS = re.compile(
    rf"{PROFILE_MARK}(\w+) ?({'|'.join(KINDS)}|)\n"
    rf".*?^pub fn run\(([^\n]*)\) \{{\n(.*?)^\}}$.*?let launches = \[\n(.*?)^ *\];$",
    re.DOTALL | re.MULTILINE,
)
_PARAMETER = re.compile(rf"(\w+): (&mut |&|)\[?({'|'.join([*INTEGERS, *FLOATS])})\]?")
_TENSOR = re.compile(rf"(\w+): Tensor(Mut)?<({'|'.join([*INTEGERS, *FLOATS])}), ([1-8])>")


def show_program(program: Program, harness: Harness = THREADS_APART) -> str:
    kernel = [f"pub fn run({', '.join(map(str, program.parameters))}) {{", *program.body, "}"]
    lines = ["#[cfg_attr(xmir, kernel)]", *kernel, "", "#[cfg(not(xmir))]", *_main(program, harness), ""]
    title = f"{PROFILE_MARK}{program.profile} {program.kind}".rstrip()
    return f"{title}\n{harness.head}\n{''.join(_indented(lines))}{harness.tail}"


def _indented(lines: Sequence[str]) -> Iterator[str]:
    depth = 0
    for line in lines:
        change = depth_change(line)
        yield _INDENT * (depth + min(change, 0)) + line + "\n"
        depth += change


def depth_change(line: str) -> int:
    return line.count("{") + line.count("[") - line.count("}") - line.count("]")


def _main(program: Program, harness: Harness) -> Iterator[str]:
    names = ", ".join(one.name for one in program.parameters)
    yield "pub fn main() {"
    yield "// The grid, the block and the arguments. A slice is (length, offset, salt, modulus, where its -1 is)."
    if any(one.rank for one in program.parameters):
        yield "// A tensor is a view of such a slice, and then has an (extent, stride) for each axis."
    yield "let launches = ["
    for grid, block, arguments in program.launches:
        plain = [_plain(one) if isinstance(one, Contents) else one for one in arguments]
        yield f"{(list(grid), list(block), *plain)},"
    yield "];"
    yield "for launch in 0..launches.len() {"
    yield f"let (grid, block, {names}) = launches[launch];"
    yield from (*harness.launch(program), "}", "}")


def _plain(contents: Contents) -> tuple[object, ...]:
    *numbers, _ = contents
    return (*numbers, list(contents.axes)) if contents.axes else tuple(numbers)


def parse_program(text: str, path: str = "<program>") -> Program:
    """It reads the signature, the body and the launches, any of which may have been edited."""
    try:
        if not (found := _SECTIONS.match(text)) or found[0].count("\n") > MOST_LINES // 2:
            raise ValueError(f"expected `run` and its launches within {MOST_LINES // 2} lines")
        profile, kind, signature, body, table = found.groups()
        parameters = tuple(_parameter(part) for part in re.split(r", (?=\w+:)", signature) if part)
        launches = tuple(_launch(line, parameters) for line in table.splitlines())
    except (ValueError, TypeError) as error:
        problem = f"not a program as mir-fuzz writes them: {error}"
        raise CompileError(Diagnostic(problem, Position(path))) from None
    return Program(profile, parameters, tuple(line.strip() for line in body.splitlines()), launches, kind)


def _parameter(text: str) -> Parameter:
    if found := _TENSOR.fullmatch(text):
        return Parameter(found[1], found[3], "&mut " if found[2] else "&", int(found[4]))
    if not (found := _PARAMETER.fullmatch(text)):
        raise ValueError(f"expected a number, or a slice or a tensor of numbers, got `{text}`")
    return Parameter(found[1], found[3], found[2])


def _launch(line: str, parameters: Sequence[Parameter]) -> Launch:
    numbers: list[Any] = json.loads(line.strip(" ,").replace("(", "[").replace(")", "]"))
    if len(numbers) != 2 + len(parameters):
        raise ValueError(f"expected a grid, a block and {len(parameters)} arguments, got `{line.strip()}`")
    grid, block, *given = numbers
    arguments = [
        _contents(parameter, value) if parameter.reference else int(value)
        for parameter, value in zip(parameters, given, strict=True)
    ]
    if any(isinstance(one, Contents) and one.length + one.offset > _LONGEST_SLICE for one in arguments):
        raise ValueError(f"expected slices of at most {_LONGEST_SLICE} elements")
    return Launch(tuple(grid), tuple(block), tuple(arguments))


def _contents(parameter: Parameter, given: list[Any]) -> Contents:
    if not parameter.rank:
        return Contents(*given)
    *numbers, axes = given
    contents = Contents(*numbers)._replace(axes=tuple((extent, stride) for extent, stride in axes))
    extents = [extent for extent, _ in contents.axes]
    if len(extents) != parameter.rank or math.prod(max(extent, 1) for extent in extents) > _LONGEST_SLICE:
        raise ValueError(f"expected {parameter.rank} short axes for `{parameter.name}`")
    if max(contents.positions(), default=-1) >= contents.length:
        raise ValueError(f"expected the elements of `{parameter.name}` to lie within its slice")
    return contents
