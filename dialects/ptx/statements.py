"""A PTX program as a tree of statements. Each keeps its own text, so an unchanged one prints as it was read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from .lexer import BEGIN_INLINE, END_INLINE
from .operands import Operand

_EMPTY_INLINE_PTX = f"\n\t{BEGIN_INLINE}\n\t\n\t{END_INLINE}"


@dataclass(slots=True, eq=False)
class Statement:
    before: str
    """The white space and comments ahead of it."""
    text: str
    line: int
    """Where it starts in the text that was parsed, counting from 1. What a pass makes keeps the line it replaces."""

    def __str__(self) -> str:
        return self.before + self.text


Replacements: TypeAlias = dict[Statement, Sequence[Statement]]


@dataclass(slots=True, eq=False)
class Label(Statement):
    """`$L__BB0_1:`"""

    name: str


@dataclass(slots=True, eq=False)
class Directive(Statement):
    """`.loc 1 7 5`, `.pragma "nounroll";`, or any other that declares no variable or function."""

    name: str
    arguments: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    count: int | None
    """`%r<3>` declares `%r0`, `%r1` and `%r2`."""
    dimensions: str
    """As in `[4][2]`; empty for a scalar."""
    references: tuple[str, ...]
    """The names in its initialiser."""


@dataclass(slots=True, eq=False)
class Declaration(Statement):
    """`.reg .b32 %r<3>, t;` or `.visible .global .align 4 .u32 table[2] = {1, 2};`"""

    qualifiers: tuple[str, ...]
    """The tokens before the first name: linkage, state space, alignment and type."""
    variables: tuple[Variable, ...]


@dataclass(frozen=True, slots=True)
class Guard:
    """`@%p1` or `@!%p1`."""

    predicate: str
    negated: bool

    def __str__(self) -> str:
        return f"@!{self.predicate}" if self.negated else f"@{self.predicate}"


@dataclass(slots=True, eq=False)
class Instruction(Statement):
    """`@%p1 ld.global.b32 %r1, [%rd1];` has the opcode `ld`, and the modifiers `global` and `b32`."""

    guard: Guard | None
    opcode: str
    modifiers: tuple[str, ...]
    operands: tuple[Operand, ...]
    is_inline: bool
    """Whether it comes from inline PTX, and not from the code generator."""

    @property
    def mnemonic(self) -> str:
        return ".".join((self.opcode, *self.modifiers))

    def respelled(self, mnemonic: str, *operands: Operand | str) -> str:
        """The text of another instruction, under the same guard."""
        guard = f"{self.guard} " if self.guard else ""
        return f"{guard}{mnemonic} {', '.join(map(str, operands))}".rstrip() + ";"


@dataclass(slots=True, eq=False)
class Scope(Statement):
    """`{ ... }`. What is declared in it is visible from there to its end."""

    statements: list[Statement]
    ending: str
    """The closing brace, with the white space and comments ahead of it."""

    def __str__(self) -> str:
        return "".join((self.before, self.text, *map(str, self.statements), self.ending))

    def walk(self) -> Iterator[Statement]:
        """All that it holds, at any depth, in order."""
        return _walk(self.statements)

    def replace(self, replacements: Replacements) -> None:
        """Put new statements in the place of old ones, at any depth. Comments stay where they were."""
        statements: list[Statement] = []
        comments = ""
        for old in self.statements:
            if isinstance(old, Scope):
                old.replace(replacements)
            new = replacements.get(old, (old,))
            if old in replacements:
                for statement in _walk(new):
                    statement.line = old.line
            if new:
                new[0].before = (comments + old.before).replace(_EMPTY_INLINE_PTX, "")
                comments = ""
            elif not old.before.isspace():
                comments += old.before
            statements += new
        self.statements = statements
        self.ending = comments + self.ending


@dataclass(slots=True, eq=False)
class Function(Statement):
    """An `.entry` or a `.func`. Its text is its header."""

    name: str
    directives: frozenset[str]
    """Those outside its parameters, such as `.visible`, `.entry` and `.noreturn`."""
    parameters: tuple[Declaration, ...]
    """Its results, then its arguments."""
    body: Scope | None

    def __str__(self) -> str:
        return f"{self.before}{self.text}{self.body or ''}"

    def instructions(self) -> list[Instruction]:
        inside = self.body.walk() if self.body else ()
        return [statement for statement in inside if isinstance(statement, Instruction)]

    def replace(self, replacements: Replacements) -> None:
        if self.body and replacements:
            self.body.replace(replacements)


@dataclass(slots=True, eq=False)
class Program:
    name: str
    """Of its file, for errors."""
    statements: list[Statement]
    ending: str
    """The white space and comments after the last statement."""

    def __str__(self) -> str:
        return "".join((*map(str, self.statements), self.ending))

    def walk(self) -> Iterator[Statement]:
        return _walk(self.statements)

    @property
    def functions(self) -> list[Function]:
        return [statement for statement in self.statements if isinstance(statement, Function)]


def _walk(statements: Sequence[Statement]) -> Iterator[Statement]:
    for statement in statements:
        yield statement
        inner = statement.body if isinstance(statement, Function) else statement
        if isinstance(inner, Scope):
            yield from _walk(inner.statements)
