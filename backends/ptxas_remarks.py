"""Puts what ptxas says of a program's speed at the user's lines: its notes as warnings, and its spills as remarks."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ..dialects.ptx import Function, Instruction, Program
from ..dialects.ptx.origins import origin_of, sources_in
from ..dialects.remarks import users_position_of
from ..errors import Diagnostic, Position
from ..lowering.text import Output
from .nvidia.ptxas import Note, Report

_SERIAL = "each warpgroup product waits for the one before it"


class _Explanation(NamedTuple):
    message: str
    blames: Callable[[Instruction], bool]


def _is_product(instruction: Instruction) -> bool:
    return instruction.opcode == "wgmma" and "mma_async" in instruction.modifiers


def _sets_registers(instruction: Instruction) -> bool:
    return instruction.opcode == "setmaxnreg"


def _is_call(instruction: Instruction) -> bool:
    return instruction.opcode == "call"


_CALL = _Explanation(
    f"{_SERIAL}, since the kernel makes a call, even if that never runs; inline the function, or take the call out",
    _is_call,
)
_REGISTERS = _Explanation(
    f"{_SERIAL}, for want of registers; use a smaller accumulator, or fewer threads in `#[launch_bounds]`",
    _is_product,
)
_EARLY_EXIT = "wait for the products on every path, such as a panic's, or make the check before they start"
_EXPLANATIONS = {
    "C7508": _Explanation(
        "`setmaxnreg` is ignored, since nothing says how many registers a thread starts with; "
        "give the kernel `#[launch_bounds]`",
        _sets_registers,
    ),
    "C7509": _CALL,
    "C7510": _CALL,
    "C7511": _REGISTERS,
    "C7512": _REGISTERS,
    "C7513": _Explanation(
        f"{_SERIAL}, since an operand is written while products run; compute it before the fence", _is_product
    ),
    "C7514": _Explanation(
        f"{_SERIAL}, since an accumulator is read before the wait; wait first, and pass it through the wait",
        _is_product,
    ),
    "C7515": _Explanation(
        f"{_SERIAL}, since an accumulator is written after the fence; write it first, and pass it through the fence",
        _is_product,
    ),
    "C7517": _Explanation(
        f"ptxas added a wait, since an accumulator is needed while products run; {_EARLY_EXIT}", _is_product
    ),
    "C7518": _Explanation(
        f"{_SERIAL}, since threads may part while products run; {_EARLY_EXIT}", _is_product
    ),
    "C7519": _Explanation(
        "ptxas added a fence, since a product's registers change after the last one; fence after that change",
        _is_product,
    ),
}
"""By ptxas's code. Any other note is passed on in its own words."""


def remarks_on(program: Program, report: Report, output: Output | None) -> list[Diagnostic]:
    """`output` is None for PTX that was read from a file."""
    if not (report.notes or report.spills):
        return []
    finder = _Finder(program, output)
    remarks = [warning for note in report.notes for warning in _warnings(note, finder)]
    for name, spilled in report.spills.items():
        limit = f" beyond its {report.resources[name].registers}" if name in report.resources else ""
        message = (
            f"this function needs registers{limit}, so it spills {spilled} bytes to local memory; "
            "keep fewer values at once, or allow fewer threads in `#[launch_bounds]`"
        )
        remarks.append(Diagnostic(message, finder.of_function(name), severity="remark"))
    return list(dict.fromkeys(remarks))


def _warnings(note: Note, finder: _Finder) -> Iterator[Diagnostic]:
    blames = _sets_registers if "setmaxnreg" in note.text else _is_product
    message, blames = _EXPLANATIONS.get(note.code, _Explanation(note.text, blames))
    if note.line:
        positions = [finder.of_line(note.line)]
    else:
        suspects = finder.functions(note.function)
        if note.function is None:
            # A note of `setmaxnreg` names no function.
            unbounded = [
                each for each in suspects if not each.directives & {".maxntid", ".reqntid", ".maxnreg"}
            ]
            suspects = unbounded if any(finder.first_in(each, blames) for each in unbounded) else suspects
        positions = list(filter(None, (finder.first_in(each, blames) for each in suspects)))
    for position in positions or [finder.of_function(note.function)]:
        yield Diagnostic(f"{message} (ptxas {note.code})", position, severity="warning")


class _Finder:
    def __init__(self, program: Program, output: Output | None) -> None:
        self._program, self._output = program, output
        self._sources = sources_in(program)

    def functions(self, name: str | None) -> list[Function]:
        return [each for each in self._program.functions if each.body and name in (None, each.name)]

    def of_function(self, name: str | None) -> Position | None:
        if self._output is None:
            return next((Position(self._program.name, each.line, 1) for each in self.functions(name)), None)
        named = (op for symbol, op in self._output.symbols.items() if self._output.names[symbol] == name)
        return next(map(users_position_of, named), None)

    def of_line(self, line: int) -> Position | None:
        function, source = origin_of(str(self._program), line)
        return self._real(source) if source else self.of_function(function)

    def first_in(self, function: Function, blames: Callable[[Instruction], bool]) -> Position | None:
        """A call that ends the thread, as a panic's does, is blamed last."""
        instructions = function.instructions()
        ending = {first for first, second in pairwise(instructions) if second.opcode in ("exit", "trap")}
        for instruction in sorted(filter(blames, instructions), key=lambda each: each in ending):
            source = self._sources.get(instruction)
            return self._real(source) if source else self.of_function(function.name)
        return None

    def _real(self, source: Position) -> Position:
        paths = self._output.line_table.paths if self._output else {}
        return replace(source, file=paths.get(source.file, source.file))
