"""A launch contract's `requires` clauses, such as `a.len() >= m * k`, in checked `u64` arithmetic."""

from __future__ import annotations

import ast
import operator
import re
import struct
from collections.abc import Callable, Mapping
from typing import Any

from ...errors import LaunchError

Operand = Callable[[bytes], int]
"""Reads a number from a packet's data."""

_OPERATORS: dict[type, Callable[[int, int], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


def reader(code: str, offset: int) -> Operand:
    unpack = struct.Struct("<" + code).unpack_from
    return lambda data: unpack(data, offset)[0]


class Requirement:
    def __init__(self, kernel: str, text: str, operands: Mapping[str, Operand]) -> None:
        """`operands` has each integer parameter by its name, and each slice as `name.len()`."""
        self._prefix = f"`{kernel}` requires `{text}`"
        self._operands = operands
        # A Rust name may be a Python keyword.
        python = re.sub(r"\b(?:r#)?([^\W\d]\w*)", r"_\1", " ".join(text.split()))
        try:
            tree = ast.parse(python, mode="eval").body
        except SyntaxError:
            tree = None
        if not isinstance(tree, ast.Compare) or len(tree.ops) != 1 or type(tree.ops[0]) not in _OPERATORS:
            raise LaunchError(f"{self._prefix}, which is not one comparison")
        self._compare = _OPERATORS[type(tree.ops[0])]
        self._left, self._right = self._compile(tree.left), self._compile(tree.comparators[0])

    def check(self, data: bytes) -> None:
        left, right = self._left(data), self._right(data)
        if not self._compare(left, right):
            raise LaunchError(f"{self._prefix}, but the two sides are {left} and {right}")

    def _compile(self, node: ast.expr) -> Operand:
        if isinstance(node, ast.Constant) and isinstance(constant := node.value, int):
            return lambda _: constant
        if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
            apply, left, right = (
                _OPERATORS[type(node.op)],
                self._compile(node.left),
                self._compile(node.right),
            )
            return lambda data: self._in_range(apply(left(data), right(data)))
        name = re.sub(r"\b_", "", ast.unparse(node))
        if name not in self._operands:
            raise LaunchError(f"{self._prefix}, but `{name}` is no integer parameter or slice length")
        read = self._operands[name]

        def unsigned(data: bytes) -> int:
            if (value := read(data)) < 0:
                raise LaunchError(f"{self._prefix}, but `{name}` is {value}, which is no `u64`")
            return value

        return unsigned

    def _in_range(self, value: int) -> int:
        if not 0 <= value < 1 << 64:
            raise LaunchError(f"{self._prefix}, but its arithmetic overflows `u64`")
        return value
