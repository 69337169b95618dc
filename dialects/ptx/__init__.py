"""PTX as functions, scopes and instructions. These are plain classes, since xDSL's ops would cost far more."""

from .operands import Address, Expression, Name, Operand, Vector
from .parser import UnreadablePtx, parse_ptx, parse_statements
from .statements import (
    Declaration,
    Directive,
    Function,
    Guard,
    Instruction,
    Label,
    Program,
    Replacements,
    Scope,
    Statement,
    Variable,
)

__all__ = [
    "Address",
    "Declaration",
    "Directive",
    "Expression",
    "Function",
    "Guard",
    "Instruction",
    "Label",
    "Name",
    "Operand",
    "Program",
    "Replacements",
    "Scope",
    "Statement",
    "UnreadablePtx",
    "Variable",
    "Vector",
    "parse_ptx",
    "parse_statements",
]
