"""Translate the scheduler's Python subset to LLVM IR."""

from __future__ import annotations

import ast
import ctypes
import functools
import inspect
import types
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

from ....passes.host.conventions import SCHEDULER
from .language import ATTRIBUTES, BODIES, FIELDS, WORD, Function, Records, address_of, view
from .primitives import DECLARATIONS

_ARITHMETIC: dict[type, str] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "udiv", ast.Mod: "urem",
    ast.LShift: "shl", ast.RShift: "ashr", ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor",
}  # fmt: skip
_PREDICATES: dict[type, str] = {
    ast.Eq: "eq", ast.NotEq: "ne", ast.Is: "eq", ast.IsNot: "ne",
    ast.Lt: "slt", ast.LtE: "sle", ast.Gt: "sgt", ast.GtE: "sge",
}  # fmt: skip

Value = tuple[str, Any]
"""An i64 operand, and its type in the subset."""


def symbol_of(function: Function) -> str:
    return SCHEDULER + function.__name__


def arity(function: Function) -> int:
    return function.__code__.co_argcount


def translate(roots: Iterable[Function], machine: str, *, inline_only: bool) -> str:
    """IR for `roots` and all that they call. With `inline_only`, other functions are merely declared."""
    parts = [DECLARATIONS]
    pending = list(dict.fromkeys(roots))
    for function in pending:
        if inline_only and not _is_inline(function):
            parts.append(f"declare {_header(function)}")
            continue
        text, callees = _definition(function, machine)
        parts.append(text)
        pending.extend(callee for callee in callees if callee not in pending)
    return "\n".join(parts)


def _is_inline(function: Function) -> bool:
    return ATTRIBUTES.get(function) == "alwaysinline"


@functools.cache
def _hints(function: Function) -> dict[str, Any]:
    return get_type_hints(function)


def _header(function: Function) -> str:
    parameters = ", ".join(f"i64 %{name}" for name in _hints(function) if name != "return")
    attributes = ATTRIBUTES.get(function, "")
    return f'i64 @{symbol_of(function)}({parameters}) nounwind {attributes} "frame-pointer"="all"'


@functools.cache
def _syntax(file: str) -> dict[str, ast.FunctionDef]:
    module = ast.parse(Path(file).read_text(encoding="utf-8"))
    return {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}


@functools.cache
def _definition(function: Function, machine: str) -> tuple[str, tuple[Function, ...]]:
    linkage = "linkonce_odr " if _is_inline(function) else ""
    if bodies := BODIES.get(function):
        body, callees = bodies.get(machine, bodies[""]), ()
    else:
        translator = _FunctionTranslator(function)
        body, callees = translator.run(), tuple(dict.fromkeys(translator.callees))
    return f"define {linkage}{_header(function)} {{\n{body}\n}}", callees


def _without_none(hint: Any) -> Any:
    return get_args(hint)[0] if isinstance(hint, types.UnionType) else hint


class _FunctionTranslator:
    """Keeps each variable in a stack slot, and leaves SSA form to LLVM."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.callees: list[Function] = []
        self.variables: dict[str, Any] = {}
        self.lines: list[str] = []
        self.count = 0

    def run(self) -> str:
        for name, hint in _hints(self.function).items():
            if name != "return":
                self.assign(ast.Name(name), (f"%{name}", hint))
        self.statements(_syntax(inspect.getfile(self.function))[self.function.__name__].body)
        slots = [f"%{name}.slot = alloca i64" for name in self.variables]
        return "\n".join([*slots, *self.lines, "ret i64 0"])

    def fresh(self) -> str:
        self.count += 1
        return f"t.{self.count}"

    def emit(self, instruction: str) -> str:
        name = f"%{self.fresh()}"
        self.lines.append(f"{name} = {instruction}")
        return name

    def end_block(self, terminator: str, next_label: str) -> None:
        self.lines += [terminator, f"{next_label}:"]

    def branch(self, test: ast.expr, if_true: str, if_false: str) -> None:
        """Go on at `if_true`, which starts here."""
        condition = self.emit(f"icmp ne i64 {self.value(test)[0]}, 0")
        self.end_block(f"br i1 {condition}, label %{if_true}, label %{if_false}", if_true)

    def statements(self, nodes: list[ast.stmt]) -> None:
        for node in nodes:
            self.statement(node)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                self.value(value)
            case ast.Assign([target], value):
                self.assign(target, self.value(value))
            case ast.AugAssign(target, operator, value):
                self.assign(target, self.value(ast.BinOp(target, operator, value)))
            case ast.Return(value):
                self.end_block(f"ret i64 {self.value(value)[0] if value else 0}", self.fresh())
            case ast.If(test, body, otherwise):
                then, other, end = self.fresh(), self.fresh(), self.fresh()
                self.branch(test, then, other)
                self.statements(body)
                self.end_block(f"br label %{end}", other)
                self.statements(otherwise)
                self.end_block(f"br label %{end}", end)
            case ast.While(test, body, []):
                head, inside, end = self.fresh(), self.fresh(), self.fresh()
                self.end_block(f"br label %{head}", head)
                self.branch(test, inside, end)
                self.statements(body)
                self.end_block(f"br label %{head}", end)
            case ast.For(ast.Name() as index, ast.Call(ast.Name("range"), [stop]), body, []):
                self.assign(index, ("0", int))
                step = ast.AugAssign(index, ast.Add(), ast.Constant(1))
                self.statement(ast.While(ast.Compare(index, [ast.Lt()], [stop]), [*body, step], []))
            case _:
                raise self.outside_subset(node)

    def outside_subset(self, node: ast.AST) -> SyntaxError:
        return SyntaxError(
            f"{self.function.__name__}: `{ast.unparse(node)}` is outside the scheduler's subset"
        )

    def assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self.variables.setdefault(target.id, value[1])
            pointer = f"%{target.id}.slot"
        else:
            (address, _), in_place = self.place(target)
            if in_place:
                raise self.outside_subset(target)
            pointer = self.emit(f"inttoptr i64 {address} to ptr")
        self.lines.append(f"store i64 {value[0]}, ptr {pointer}")

    def place(self, node: ast.expr) -> tuple[Value, bool]:
        """The address of a field or element, and whether that address is itself the value."""
        match node:
            case ast.Attribute(owner, name):
                base, record = self.value(owner)
                field = FIELDS[_without_none(record)][name]
                return (self.emit(f"add i64 {base}, {field.offset}"), field.type), field.in_place
            case ast.Subscript(owner, index):
                base, array = self.value(owner)
                (element,) = get_args(array)
                in_place = get_origin(array) is Records
                stride = ctypes.sizeof(element) if in_place else WORD
                offset = self.emit(f"mul i64 {self.value(index)[0]}, {stride}")
                return (self.emit(f"add i64 {base}, {offset}"), element), in_place
            case _:
                raise self.outside_subset(node)

    def static(self, node: ast.expr) -> Any:
        """What a module-level name, or an attribute of one, stands for; None for any other expression."""
        match node:
            case ast.Name(name) if name not in self.variables:
                return vars(inspect.getmodule(self.function))[name]
            case ast.Attribute(owner, name) if (holder := self.static(owner)) is not None:
                return getattr(holder, name)
            case _:
                return None

    def value(self, node: ast.expr) -> Value:
        if (known := self.static(node)) is not None:
            if isinstance(known, int):
                return str(int(known)), int
            self.callees.append(known)
            return f"ptrtoint (ptr @{symbol_of(known)} to i64)", int
        match node:
            case ast.Constant(int() | None as constant):
                return str(int(constant or 0)), int
            case ast.Name(name):
                return self.emit(f"load i64, ptr %{name}.slot"), self.variables[name]
            case ast.Attribute() | ast.Subscript():
                (address, held), in_place = self.place(node)
                if in_place:
                    return address, held
                return self.emit(f"load i64, ptr {self.emit(f'inttoptr i64 {address} to ptr')}"), held
            case ast.BinOp(left, operator, right):
                operands = f"{self.value(left)[0]}, {self.value(right)[0]}"
                return self.emit(f"{_ARITHMETIC[type(operator)]} i64 {operands}"), int
            case ast.Compare(left, [operator], [right]):
                operands = f"{self.value(left)[0]}, {self.value(right)[0]}"
                truth = self.emit(f"icmp {_PREDICATES[type(operator)]} i64 {operands}")
                return self.emit(f"zext i1 {truth} to i64"), int
            case ast.UnaryOp(ast.Not(), operand):
                return self.value(ast.Compare(operand, [ast.Eq()], [ast.Constant(0)]))
            case ast.UnaryOp(ast.Invert(), operand):
                return self.value(ast.BinOp(operand, ast.BitXor(), ast.Constant(-1)))
            case ast.UnaryOp(ast.USub(), operand):
                return self.value(ast.BinOp(ast.Constant(0), ast.Sub(), operand))
            case ast.IfExp(test, if_true, if_false):
                result = ast.Name(self.fresh())
                self.statement(
                    ast.If(test, [ast.Assign([result], if_true)], [ast.Assign([result], if_false)])
                )
                return self.value(result)
            case ast.BoolOp(operator, [first, *others]):
                rest = ast.BoolOp(operator, others) if len(others) > 1 else others[0]
                if isinstance(operator, ast.And):
                    return self.value(ast.IfExp(first, rest, ast.Constant(0)))
                return self.value(ast.IfExp(first, ast.Constant(1), rest))
            case ast.Call(callee, arguments, []):
                return self.call(self.static(callee), arguments)
            case _:
                raise self.outside_subset(node)

    def call(self, callee: Function, arguments: list[ast.expr]) -> Value:
        if callee is view:
            return self.value(arguments[1])[0], self.static(arguments[0])
        if callee is address_of:
            return self.value(arguments[0])[0], int
        self.callees.append(callee)
        operands = ", ".join(f"i64 {self.value(argument)[0]}" for argument in arguments)
        return self.emit(f"call i64 @{symbol_of(callee)}({operands})"), _hints(callee)["return"]
