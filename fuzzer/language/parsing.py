"""Reads a program back from the Rust that `printing` writes, so that a finding is one readable file."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import TypeVar

from ...dialects.number_formats import FORMATS
from ...errors import CompileError, Diagnostic, Position
from . import syntax
from .flow import tidy
from .syntax import Assign, Constant, Function, Instruction, Local, Operand, Place, Program, Static
from .types import (
    BOOL,
    CHAR,
    INTEGERS,
    SCALARS,
    UNIT,
    Array,
    Enum,
    Float,
    Pointer,
    Struct,
    Tuple,
    Type,
    Variant,
)

_T = TypeVar("_T")
_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?(?:[iuf]\d+|[iu]size)\b"
_TOKEN = re.compile(
    rf"""{_NUMBER}|f(?:32|64)::\w+|'\\u\{{\w+\}}'|&'static(?: mut)?|&raw (?:mut|const)|&mut|\*(?:mut|const)\b"""
    r"""|-?\d+|\w+|"\w*"|<<|>>(?= )|[<>=!]=|=>|->|::|\S"""
)
_SPECIAL_FLOATS = {"NAN": math.nan, "INFINITY": math.inf, "NEG_INFINITY": -math.inf}
_FUNCTIONS = ("CastTransmute", "CastPtrToPtr", "Offset", "Discriminant")


def parse_program(text: str, file: str = "program.rs") -> Program:
    parser = _Parser(text)
    try:
        return parser.program()
    except (ValueError, LookupError, AssertionError, RecursionError) as error:
        detail = f": {error}" if isinstance(error, _Unexpected) else ""
        message = f"this is not a program as mir-fuzz writes them{detail}"
        raise CompileError(Diagnostic(message, Position(file, parser.line, 1))) from None


class _Unexpected(ValueError):
    pass


class _Tokens:
    def __init__(self, text: str) -> None:
        lines = enumerate(re.sub("<'(a|static)>", "", text).replace("&'a", "&'static").split("\n"), 1)
        self._tokens = [(token, n) for n, line in lines for token in _TOKEN.findall(line.partition("//")[0])]
        self._position = 0

    @property
    def line(self) -> int:
        return self._tokens[min(self._position, len(self._tokens) - 1)][1] if self._tokens else 0

    def peek(self, ahead: int = 0) -> str:
        position = self._position + ahead
        return self._tokens[position][0] if position < len(self._tokens) else ""

    def take(self) -> str:
        if not (token := self.peek()):
            raise _Unexpected("it ends too soon")
        self._position += 1
        return token

    def accept(self, text: str) -> bool:
        """`text` is tokens with spaces between them."""
        tokens = text.split()
        found = all(self.peek(ahead) == token for ahead, token in enumerate(tokens))
        self._position += len(tokens) * found
        return found

    def expect(self, text: str) -> None:
        for token in text.split():
            if not self.accept(token):
                raise _Unexpected(f"expected `{token}`, got `{self.peek()}`")

    def until(self, closer: str, item: Callable[[], _T]) -> list[_T]:
        """Items with commas between them."""
        items: list[_T] = []
        while not self.accept(closer):
            items.append(item())
            self.accept(",")
        return items

    def between(self, before: str, item: Callable[[], _T], after: str) -> _T:
        self.expect(before)
        found = item()
        self.expect(after)
        return found

    def text_until(self, closer: str) -> str:
        text = ""
        while not self.accept(closer):
            text += self.take().replace(",", ", ")
        return text


class _Parser(_Tokens):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._types: dict[str, Type] = dict(SCALARS)
        self._statics: dict[str, Static] = {}
        self._locals: dict[str, Local] = {}

    def program(self) -> Program:
        functions: dict[str, Function] = {}
        self.text_until("kernel } ;")
        while not self.accept("# [ cfg_attr"):
            if self.accept("# [ custom_mir"):
                function = self._function()
                functions[function.name] = function
            elif self.accept("static"):
                mutable, name = self.accept("mut"), self.take()
                self.between(":", self._type, "=")
                self._statics[name] = Static(name, mutable, self._constant())
                self.expect(";")
            else:
                self._definition(self.text_until(") ]") if self.accept("# [ repr (") else "")
        self.text_until("( t :")
        self.text_until("( t")
        self.accept(",")
        arguments = self.until(")", lambda: self.between("black_box (", self._constant, ")"))
        if not functions:
            raise _Unexpected("it has no function")
        program = Program(functions, tuple(arguments), tuple(self._statics.values()))
        calls = [
            one for function in functions.values() for one in function.body if isinstance(one, syntax.Call)
        ]
        for name, operands in [
            (program.entry.name, arguments),
            *((one.callee, one.operands) for one in calls),
        ]:
            if [one.type for one in functions[name].parameters] != [one.type for one in operands]:
                raise _Unexpected(f"a call of `{name}` has the wrong arguments")
        return program

    def _definition(self, representation: str) -> None:
        if self.accept("struct"):
            name = self.take()
            self._types[name] = Struct(name, self._fields(), representation)
            return self.expect(";")
        name = self.between("enum", self.take, "{")

        def variant() -> Variant:
            index, fields = int(self.take()[1:]), self._fields()
            return Variant(tuple(fields), int(self.take()) if self.accept("=") else index)

        tag = next((one for one in INTEGERS if one.spelling == representation), None)
        self._types[name] = Enum(name, self.until("}", variant), tag)

    def _fields(self) -> list[Type]:
        return self.until(")", self._type) if self.accept("(") else []

    def _type(self) -> Type:
        match self.take():
            case "&'static":
                return Pointer("&", self._type())
            case "&'static mut":
                return Pointer("&mut", self._type())
            case "*const" | "*mut" as kind:
                return Pointer(kind, self._type())
            case "(":
                return Tuple(self.until(")", self._type))
            case "[":
                return Array(self._type(), int(self.between(";", self.take, "]")))
            case name:
                return self._types[name]

    def _constant(self) -> Constant:
        token = self.take()
        if token in ("(", "["):
            parts = self.until(")" if token == "(" else "]", self._constant)
            type_ = Tuple([part.type for part in parts]) if token == "(" else Array(parts[0].type, len(parts))
            return Constant(type_, tuple(part.value for part in parts))
        if token in ("&", "&raw mut"):
            static = self._statics[self.take()]
            return Constant(static.type, static)
        if token in self._types:
            variant = int(self.take()[1:]) if self.accept("::") else None
            values = tuple(part.value for part in self.until(")", self._constant)) if self.accept("(") else ()
            return Constant(self._types[token], values if variant is None else syntax.Tagged(variant, values))
        return _scalar(token)

    def _declare(self) -> Local:
        name = self.take()
        self.expect(":")
        self._locals[name] = Local(name, self._type())
        return self._locals[name]

    def _function(self) -> Function:
        self.text_until(") ]")
        inline = self.text_until(") ]") if self.accept("# [ inline (") else ""
        name = self.between("unsafe fn", self.take, "(")
        self._locals = {}
        parameters = self.until(")", self._declare)[1:]
        result = self._type() if self.accept("->") else UNIT
        self._locals[syntax.RETURN_PLACE] = Local(syntax.RETURN_PLACE, result)
        self.expect("{ mir ! {")
        while self.peek() == "let":
            self.between("let", self._declare, ";")
        self.expect("{")
        body: list[Instruction] = []
        while not self.accept("} } }"):
            body += self._instructions()
            self.accept(";")
        return Function(name, tuple(parameters), result, inline, tidy(body))

    def _instructions(self) -> list[Instruction]:
        if self.peek() == "}":
            return [syntax.Label(self.between("}", self.take, "= {"))]
        if self.peek() == "Goto":
            return [syntax.Goto(self.between("Goto (", self.take, ")"))]
        if self.accept("Return ( )"):
            return [syntax.Return()]
        if self.accept("Unreachable ( )"):
            return [syntax.Unreachable()]
        if self.peek() == "match":
            return [self._switch(self.between("match", self._operand, "{"))]
        if self.peek() == "SetDiscriminant":
            place = self.between("SetDiscriminant (", self._place, ",")
            return [syntax.SetDiscriminant(place, int(self.text_until(")")))]
        if self.peek() != "Call":
            return [self._assignment(self.between("", self._place, "="))]
        place, callee = self.between("Call (", self._place, "="), self.take()
        self.expect("(")
        operands = self.until(")", self._operand)[1:]
        target = self.between(", ReturnTo (", self.take, ") , UnwindUnreachable ( ) )")
        call = syntax.Dump(operands[0]) if callee == "dump" else syntax.Call(place, callee, tuple(operands))
        return [call, syntax.Goto(target)]

    def _switch(self, operand: Operand) -> Instruction:
        arms: list[tuple[int, str]] = []
        while self.peek() != "_":
            arms.append((self._constant().value, self.between("=>", self.take, ",")))
        return syntax.Switch(operand, tuple(arms), self.between("_ =>", self.take, "}"))

    def _assignment(self, place: Place) -> Assign:
        token = self.peek()
        if token in (*syntax.BORROWS.values(), "-", "!"):
            return Assign(place, {"-": "neg", "!": "not"}.get(self.take(), token), (self._operand(),))
        if self.accept("Checked ("):
            left, operator = self._operand(), self.take()
            return Assign(place, f"checked{operator}", (left, self.between("", self._operand, ")")))
        if token in _FUNCTIONS:
            self.expect(f"{token} (")
            return Assign(place, token, tuple(self.until(")", self._operand)))
        if self.accept("["):
            first = self._operand()
            if self.accept(";"):
                self.text_until("]")
                return Assign(place, "repeat", (first,))
            self.accept(",")
            return Assign(place, "aggregate", (first, *self.until("]", self._operand)))
        starts_place = self.peek(1) == "*" and self.peek(3) == ")" and self.peek(4) in (".", "[")
        if token in self._types or (token == "(" and not starts_place):
            self.accept(token if token != "(" else "")
            variant = int(self.take()[1:]) if self.accept("::") else 0
            operands = self.until(")", self._operand) if self.accept("(") else []
            return Assign(place, "aggregate", tuple(operands), variant)
        left = self._operand()
        if self.peek() in syntax.BINARY_OPERATORS:
            return Assign(place, self.take(), (left, self._operand()))
        return Assign(place, "as" if self.accept("as") and self._type() else "use", (left,))

    def _operand(self) -> Operand:
        match token := self.peek():
            case "Move":
                return syntax.Move(self.between("Move (", self._place, ")"))
            case "Static" | "StaticMut":
                return self._statics[self.between(f"{token} (", self.take, ")")]
            case "const":
                return self.between("const {", self._constant, "}")
            case _:
                return self._place() if token in ("(", "*", "place", *self._locals) else self._constant()

    def _place(self) -> Place:
        if self.accept("place ! ( Field :: <"):
            self._type()
            place = self.between("> ( Variant (", self._place, ",")
            place = place.then(syntax.VariantField(int(self.text_until(") ,")), int(self.text_until(") )"))))
        elif self.peek() == "(":
            place = self.between("(", self._place, ")")
        else:
            deref = self.accept("*")
            place = Place(self._locals[self.take()], deref)
        while self.peek() in (".", "["):
            place = place.then(int(self.take()) if self.take() == "." else self._locals[self.text_until("]")])
        assert place.type
        return place


def _scalar(token: str) -> Constant:
    if token in ("true", "false"):
        return Constant(BOOL, token == "true")
    if token[0] == "'":
        return Constant(CHAR, int(token[4:-2], 16))
    if "::" in token:
        name, _, special = token.partition("::")
        return Constant(SCALARS[name], _SPECIAL_FLOATS[special])
    if not (found := re.fullmatch(r"([-+.e\d]+)([iuf]\w+)", token)):
        raise _Unexpected(f"expected a value, got `{token}`")
    type_ = SCALARS[found[2]]
    value = FORMATS[type_.bits].narrow(float(found[1])) if isinstance(type_, Float) else int(found[1])
    return Constant(type_, value)
