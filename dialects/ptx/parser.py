"""Reads PTX by recursive descent. It checks the form of each statement, and leaves its meaning to ptxas."""

from __future__ import annotations

from itertools import chain

from ...errors import CompileError, Diagnostic, Position
from .lexer import (
    BEGIN_INLINE,
    END,
    END_INLINE,
    comments_in,
    integer_of,
    is_directive,
    is_name,
    is_number,
    is_string,
    tokenize,
)
from .operands import Address, Expression, Name, Operand, Vector
from .statements import (
    Declaration,
    Directive,
    Function,
    Guard,
    Instruction,
    Label,
    Program,
    Scope,
    Statement,
    Variable,
)

MAX_NESTING = 200

_LINKAGES = frozenset((".extern", ".visible", ".weak", ".common"))
_STATE_SPACES = frozenset((".reg", ".param", ".local", ".shared", ".const", ".global", ".tex"))
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_OPERATORS = frozenset("+-*/%&|^~!<>=?:")


class UnreadablePtx(CompileError):
    """Text that is not PTX."""

    def __init__(self, complaint: str, position: Position) -> None:
        super().__init__(Diagnostic(complaint, position))
        self.args = (complaint, position)
        self.complaint = complaint
        self.position = position


def parse_ptx(text: str, name: str = "<ptx>") -> Program:
    return _Parser(text, name).program()


def parse_statements(text: str) -> list[Statement]:
    """Statements for the body of a function. This is how a pass makes new ones."""
    return _Parser(f"{{{text}}}", "<ptx>").scope().statements


class _Parser:
    """Places are indices of tokens. Line breaks mean nothing in PTX, except to end a comment."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.pairs = tokenize(text)
        self.tokens = [token for _, token in self.pairs]
        self.at = 0
        self.line = 1
        self.depth = 0
        self.is_inline = False
        self.stray_brace: tuple[int, str] | None = None
        """A brace of inline PTX that pairs with one outside it: legal, but the suspect if braces do not add up."""
        self.known_operands: dict[str, Operand] = {}

    def error(self, complaint: str, at: int) -> UnreadablePtx:
        lines = (self.spelling(0, at) + self.pairs[at][0]).split("\n")
        return UnreadablePtx(complaint, Position(self.name, len(lines), len(lines[-1]) + 1))

    def expected(self, what: str) -> UnreadablePtx:
        """Placed at the last token that made sense, since the next may come from another line of source."""
        token = self.tokens[self.at]
        got = f"`{token[:40]}`" if token != END else "the end of the text"
        return self.error(f"expected {what}, got {got}", max(self.at - 1, 0))

    def misplaced(self, what: str, at: int) -> UnreadablePtx:
        if self.stray_brace is not None:
            return self.error(self.stray_brace[1], self.stray_brace[0])
        self.at = at
        return self.error(self.expected(what).complaint, at)

    def take(self, token: str) -> bool:
        found = self.tokens[self.at] == token
        if found:
            self.at += 1
        return found

    def expect(self, token: str) -> None:
        if not self.take(token):
            raise self.expected(f"`{token}`")

    def take_name(self, what: str) -> str:
        if not is_name(self.tokens[self.at]):
            raise self.expected(what)
        self.at += 1
        return self.tokens[self.at - 1]

    def take_number(self) -> None:
        if not is_number(self.tokens[self.at]):
            raise self.expected("a number")
        self.at += 1

    def spelling(self, start: int, end: int) -> str:
        return "".join(chain.from_iterable(self.pairs[start:end]))

    def begin(self) -> int:
        """Where the next statement starts. Notes whether that is in inline PTX."""
        before = self.pairs[self.at][0]
        if "//" in before:
            for comment in comments_in(before):
                # They do not nest, so no comment of the user's can pass off later code as inline.
                if comment in (BEGIN_INLINE, END_INLINE):
                    self.is_inline = comment == BEGIN_INLINE
        return self.at

    def source(self, start: int) -> tuple[str, str, int]:
        """The fields of every statement, for the one that was just read."""
        before, first = self.pairs[start]
        text = first + self.spelling(start + 1, self.at)
        line = self.line + before.count("\n")
        self.line = line + text.count("\n")
        return before, text, line

    def program(self) -> Program:
        statements: list[Statement] = []
        while (token := self.tokens[self.at]) != END:
            if not is_directive(token):
                raise self.misplaced("a directive", self.at)
            statements.append(self.directive(self.begin()))
        return Program(self.name, statements, self.pairs[self.at][0])

    def enter(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.error(f"brackets nest more than {MAX_NESTING} deep", self.at)

    def scope(self) -> Scope:
        opening = self.begin()
        opened_inline = self.is_inline
        self.enter()
        self.expect("{")
        scope = Scope(*self.source(opening), [], "")
        while (token := self.tokens[self.at]) != "}":
            if token == END:
                raise self.misplaced("`}`", self.at)
            scope.statements.append(self.scope() if token == "{" else self.statement())
        closing = self.begin()
        if opened_inline and not self.is_inline:
            self.stray_brace = (opening, "this `{` is never closed")
        elif self.is_inline and not opened_inline:
            self.stray_brace = (closing, "this `}` closes nothing")
        self.at += 1
        self.depth -= 1
        scope.ending = "".join(self.source(closing)[:2])
        return scope

    def statement(self) -> Statement:
        start = self.begin()
        token = self.tokens[start]
        if is_name(token) and self.tokens[start + 1] == ":":
            self.at += 2
            return Label(*self.source(start), token)
        if is_directive(token):
            return self.directive(start)
        if token != "@" and not token[0].isalpha():
            raise self.error(self.expected("an instruction").complaint, start)
        return self.instruction(start)

    def instruction(self, start: int) -> Instruction:
        guard = None
        if self.take("@"):
            negated = self.take("!")
            guard = Guard(self.take_name("a predicate"), negated)
        mnemonic = self.take_name("an instruction")
        while is_directive(self.tokens[self.at]):
            if self.tokens[self.at] == ".loc":
                raise self.expected("`;`")
            mnemonic += self.tokens[self.at]
            self.at += 1
        opcode, *modifiers = mnemonic.split(".")
        operands = self.operands(";")
        return Instruction(*self.source(start), guard, opcode, tuple(modifiers), operands, self.is_inline)

    def operands(self, closer: str) -> tuple[Operand, ...]:
        """Up to and with `closer`."""
        if self.take(closer):
            return ()
        operands = [self.operand()]
        while self.take(","):
            operands.append(self.operand())
        self.expect(closer)
        return tuple(operands)

    def bracketed(self) -> tuple[Operand, ...]:
        self.enter()
        self.at += 1
        operands = self.operands(_CLOSERS[self.tokens[self.at - 1]])
        self.depth -= 1
        return operands

    def operand(self) -> Operand:
        start, tokens = self.at, self.tokens
        first = tokens[start]
        if first in self.known_operands and tokens[start + 1] in (",", ";"):
            self.at += 1
            return self.known_operands[first]
        if first == "{":
            vector = Vector(self.bracketed())
            if not self.take("|"):
                return vector
            # A texture's value, and whether it was resident.
            predicate = self.take_name("a predicate")
            return Expression(f"{vector}|{predicate}", (*vector.names, predicate))
        names = self.expression()
        if self.at == start + 1:
            self.known_operands[first] = Name(first) if names else Expression(first, ())
            return self.known_operands[first]
        # Without comments, so that a pass may print it on one line.
        text = first + "".join(
            f" {token}" if space else token for space, token in self.pairs[start + 1 : self.at]
        )
        return Address(text, names) if first == "[" else Expression(text, names)

    def expression(self) -> tuple[str, ...]:
        """Reads terms and the operators between them, and gives the names in them."""
        names: list[str] = []
        tokens = self.tokens
        while True:
            while tokens[self.at] in _OPERATORS or self.at_cast():
                self.at += 3 if self.at_cast() else 1
            token = tokens[self.at]
            if is_name(token):
                names.append(token.partition(".")[0])
                self.at += 1
            elif is_number(token):
                self.at += 1
            elif token not in ("(", "["):
                raise self.expected("an operand")
            # As in `table[4]`, `generic(table)` and `0xFF(table)`.
            while tokens[self.at] in ("(", "["):
                for operand in self.bracketed():
                    names += operand.names
            self.take(".unified")
            if tokens[self.at] not in _OPERATORS:
                return tuple(names)

    def at_cast(self) -> bool:
        return self.tokens[self.at] == "(" and self.tokens[self.at + 1] in (".s64", ".u64")

    def skip_brackets(self) -> None:
        opener = self.tokens[self.at]
        self.at += 1
        depth = 1
        while depth:
            if self.tokens[self.at] == END:
                raise self.expected(f"`{_CLOSERS[opener]}`")
            depth += {opener: 1, _CLOSERS[opener]: -1}.get(self.tokens[self.at], 0)
            self.at += 1

    def directive(self, start: int) -> Statement:
        while self.tokens[self.at] in _LINKAGES:
            self.at += 1
        name = self.tokens[self.at]
        if name in (".entry", ".func"):
            if self.depth:
                raise self.misplaced("`}`", start)
            return self.function(start)
        if name.partition("::")[0] in _STATE_SPACES or name == ".align":
            self.at = start
            qualifiers, variables = self.qualifiers(), [self.variable()]
            while self.take(","):
                variables.append(self.variable())
            self.expect(";")
            return Declaration(*self.source(start), qualifiers, tuple(variables))
        if not is_directive(name):
            raise self.expected("a variable or a function")
        self.at += 1
        first = self.at
        self.arguments(name)
        return Directive(*self.source(start), name, tuple(self.tokens[first : self.at]))

    def arguments(self, directive: str) -> None:
        """A few directives end without a semicolon, so each has a rule of its own."""
        match directive:
            case ".version" | ".address_size":
                self.take_number()
            case ".target":
                self.operand()
                while self.take(","):
                    self.operand()
            case ".file":
                self.take_number()
                if not is_string(self.tokens[self.at]):
                    raise self.expected("a file's name")
                while is_string(self.tokens[self.at]):
                    self.at += 1
                while self.take(","):
                    self.take_number()
            case ".loc":
                self.place()
                if self.take(","):
                    self.expect("function_name")
                    self.operand()
                    self.expect(",")
                    self.expect("inlined_at")
                    self.place()
            case ".section":
                self.skip_until("{")
                self.skip_brackets()
            case _:
                self.skip_until(";")
                self.at += 1

    def place(self) -> None:
        for _ in ("file", "line", "column"):
            self.take_number()

    def skip_until(self, token: str) -> None:
        while self.tokens[self.at] != token:
            if self.tokens[self.at] in (END, "{", "}", ".loc"):
                raise self.expected(f"`{token}`")
            self.at += 1

    def qualifiers(self) -> tuple[str, ...]:
        start = self.at
        while is_directive(token := self.tokens[self.at]) or is_number(token):
            self.at += 1
            if token == ".attribute" and self.tokens[self.at] == "(":
                self.skip_brackets()
        return tuple(self.tokens[start : self.at])

    def variable(self) -> Variable:
        name, count = self.take_name("a name"), None
        if self.take("<"):
            if (count := integer_of(self.tokens[self.at])) is None:
                raise self.expected("a number")
            self.at += 1
            self.expect(">")
        start = self.at
        while self.tokens[self.at] == "[":
            self.bracketed()
        dimensions = "".join(self.tokens[start : self.at])
        if self.take("="):
            return Variable(name, count, dimensions, self.operand().names)
        if self.tokens[self.at].startswith("="):
            # A table of plain numbers is one token.
            self.at += 1
        return Variable(name, count, dimensions, ())

    def parameters(self) -> list[Declaration]:
        declarations: list[Declaration] = []
        if not self.take("(") or self.take(")"):
            return declarations
        while not declarations or self.take(","):
            start = self.at
            qualifiers, variable = self.qualifiers(), self.variable()
            text = self.spelling(start, self.at).strip()
            declarations.append(Declaration("", text, self.line, qualifiers, (variable,)))
        self.expect(")")
        return declarations

    def function(self, start: int) -> Function:
        self.at = start
        directives = set(self.qualifiers())
        results = self.parameters()
        name = self.take_name("a function's name")
        parameters = (*results, *self.parameters())
        while (token := self.tokens[self.at]) not in ("{", ";"):
            if not is_directive(token) and not is_number(token) and token != ",":
                raise self.expected("`{` or `;`")
            directives.add(token)
            self.at += 1
            if token == ".pragma":
                self.arguments(token)
        is_declaration = self.take(";")
        header = self.source(start)
        body = None if is_declaration else self.scope()
        return Function(*header, name, frozenset(filter(is_directive, directives)), parameters, body)
