"""Finds the register that a name means. Inline PTX declares its own, which may hide those of the function."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from string import digits
from typing import NamedTuple

from .roles import TYPE_BITS
from .statements import Declaration, Function, Instruction, Scope


class Register(NamedTuple):
    declaration: Declaration
    name: str

    @property
    def type(self) -> str:
        """Such as `b32`; of each element, for a vector."""
        types = (qualifier.removeprefix(".") for qualifier in self.declaration.qualifiers)
        return next((type_ for type_ in types if type_ in TYPE_BITS), "")

    @property
    def bits(self) -> int:
        return TYPE_BITS.get(self.type, 0)


class Names:
    """What one scope has declared so far, and through `outer`, the scopes around it."""

    def __init__(self, outer: Names | None = None) -> None:
        self._outer = outer
        self._single: dict[str, Declaration] = {}
        self._numbered: dict[str, tuple[Declaration, int]] = {}

    def declare(self, declaration: Declaration) -> None:
        for variable in declaration.variables:
            if variable.count is None:
                self._single[variable.name] = declaration
            else:
                self._numbered[variable.name] = (declaration, variable.count)

    def _own(self, name: str) -> Declaration | None:
        if name in self._single:
            return self._single[name]
        for length in range(len(name.rstrip(digits)), len(name)):
            declaration, count = self._numbered.get(name[:length], (None, 0))
            if int(name[length:]) < count:
                return declaration
        return None

    def register(self, name: str) -> Register | None:
        """None for all else: a variable in memory, a label, a special register."""
        if declaration := self._own(name):
            return Register(declaration, name) if ".reg" in declaration.qualifiers else None
        return self._outer.register(name) if self._outer else None

    def registers(self, names: Iterable[str]) -> list[Register]:
        return [register for name in names if (register := self.register(name))]


def instructions_with_names(function: Function) -> Iterator[tuple[Instruction, Names]]:
    """Each instruction in order, with the names that it sees. Ask them before taking the next."""
    parameters = Names()
    for parameter in function.parameters:
        parameters.declare(parameter)
    if function.body:
        yield from _walk(function.body, Names(parameters))


def _walk(scope: Scope, names: Names) -> Iterator[tuple[Instruction, Names]]:
    for statement in scope.statements:
        if isinstance(statement, Instruction):
            yield statement, names
        elif isinstance(statement, Declaration):
            names.declare(statement)
        elif isinstance(statement, Scope):
            yield from _walk(statement, Names(names))


def unused_prefix(wanted: str, instruction: Instruction) -> str:
    """For the registers of a scope that takes the place of `instruction`: they hide none that it uses."""
    used = [name for operand in instruction.operands for name in operand.names]
    if instruction.guard:
        used.append(instruction.guard.predicate)
    while any(name.startswith(wanted) for name in used):
        wanted += "_"
    return wanted
