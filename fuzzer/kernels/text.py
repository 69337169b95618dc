"""A program as a file, which xmir compiles as a kernel and rustc as a command."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ...errors import CompileError, Diagnostic, Position
from .harness import HEAD, MOST_LINES, NATIVE
from .program import FLOATS, INTEGERS, Contents, Launch, Parameter, Program

PROFILE_MARK = "// mir-fuzz profile: "
"""Starts the first line."""

_INDENT = "    "
_LONGEST_SLICE = 1 << 16
_SECTIONS = re.compile(
    rf"{PROFILE_MARK}(\w+)\n.*?^pub fn run\(([^\n]*)\) \{{\n(.*?)^\}}$.*?let launches = \[\n(.*?)^ *\];$",
    re.DOTALL | re.MULTILINE,
)
_PARAMETER = re.compile(rf"(\w+): (&mut |&|)\[?({'|'.join([*INTEGERS, *FLOATS])})\]?")


def show_program(program: Program) -> str:
    kernel = [f"pub fn run({', '.join(map(str, program.parameters))}) {{", *program.body, "}"]
    lines = ["#[cfg_attr(xmir, kernel)]", *kernel, "", "#[cfg(not(xmir))]", *_main(program), ""]
    return f"{PROFILE_MARK}{program.profile}\n{HEAD}\n{''.join(_indented(lines))}{NATIVE}"


def _indented(lines: Sequence[str]) -> Iterator[str]:
    depth = 0
    for line in lines:
        change = depth_change(line)
        yield _INDENT * (depth + min(change, 0)) + line + "\n"
        depth += change


def depth_change(line: str) -> int:
    return line.count("{") + line.count("[") - line.count("}") - line.count("]")


def _main(program: Program) -> Iterator[str]:
    slices = [one for one in program.parameters if one.reference]
    outputs = [one.name for one in slices if one.is_output]
    names = ", ".join(one.name for one in program.parameters)
    passed = ", ".join(one.reference + "changed_" * one.is_output + one.name for one in program.parameters)
    yield "pub fn main() {"
    yield "// The grid, the block and the arguments. A slice is (length, offset, salt, modulus, where its -1 is)."
    yield "let launches = ["
    for grid, block, arguments in program.launches:
        plain = [tuple(one) if isinstance(one, Contents) else one for one in arguments]
        yield f"{(list(grid), list(block), *plain)},"
    yield "];"
    yield "for launch in 0..launches.len() {"
    yield f"let (grid, block, {names}) = launches[launch];"
    yield from (f"let {one.name} = filled::<{one.type}>({one.name});" for one in slices)
    yield "each_thread(launch, grid, block, &mut |stores| {"
    yield from (f"let mut changed_{name} = {name}.clone();" for name in outputs)
    yield f"catch(&mut || run({passed}));"
    yield from (f'note_changes("{name}", &{name}, &changed_{name}, stores);' for name in outputs)
    yield from ("});", "}", "}")


def parse_program(text: str, path: str = "<program>") -> Program:
    """It reads the signature, the body and the launches, any of which may have been edited."""
    try:
        if not (found := _SECTIONS.match(text)) or found[0].count("\n") > MOST_LINES // 2:
            raise ValueError(f"expected `run` and its launches within {MOST_LINES // 2} lines")
        profile, signature, body, table = found.groups()
        parameters = tuple(_parameter(part) for part in signature.split(", ") if part)
        launches = tuple(_launch(line, parameters) for line in table.splitlines())
    except (ValueError, TypeError) as error:
        problem = f"not a program as mir-fuzz writes them: {error}"
        raise CompileError(Diagnostic(problem, Position(path))) from None
    return Program(profile, parameters, tuple(line.strip() for line in body.splitlines()), launches)


def _parameter(text: str) -> Parameter:
    if not (found := _PARAMETER.fullmatch(text)):
        raise ValueError(f"expected a number or a slice of numbers, got `{text}`")
    return Parameter(found[1], found[3], found[2])


def _launch(line: str, parameters: Sequence[Parameter]) -> Launch:
    numbers: list[Any] = json.loads(line.strip(" ,").replace("(", "[").replace(")", "]"))
    if len(numbers) != 2 + len(parameters):
        raise ValueError(f"expected a grid, a block and {len(parameters)} arguments, got `{line.strip()}`")
    grid, block, *given = numbers
    arguments = [
        Contents(*value) if parameter.reference else int(value)
        for parameter, value in zip(parameters, given, strict=True)
    ]
    if any(isinstance(one, Contents) and one.length + one.offset > _LONGEST_SLICE for one in arguments):
        raise ValueError(f"expected slices of at most {_LONGEST_SLICE} elements")
    return Launch(tuple(grid), tuple(block), tuple(arguments))
