"""What all the functions of one module share."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from ...dialects import mir
from ..schema import Function, FunctionId, Program
from .libm import libm_name
from .names import Names
from .refusals import Unsupported
from .spans import Spans
from .statics import Statics
from .types import Types

DEVICE_INTRINSICS = "cuda_device::__intrinsics::"
USERS_INTRINSICS = "xmir."


class Declaration(NamedTuple):
    symbol: str
    type: mir.FnType


class Unit:
    """Functions and statics enter the module when code first refers to them."""

    def __init__(self, program: Program, *, checked: bool) -> None:
        self.program = program
        self.checked = checked
        """Whether to emit what only the checker needs."""
        self.names = Names()
        self.spans = Spans(program)
        self.types = Types(program["types"], self.names)
        self.statics = Statics(program, self.types, self.names, self.spans, lambda f: self.declare(f).symbol)
        self.pending: deque[tuple[FunctionId, Declaration]] = deque()
        """Declared, and not yet translated."""
        self._declared: dict[FunctionId, Declaration] = {}
        self._external: dict[str, Declaration] = {}

    def signature(self, function: Function) -> mir.FnType:
        inputs = self.types.passed(function["parameters"])
        if function["track_caller"]:
            assert self.program["location_type"] is not None
            inputs += (self.types[self.program["location_type"]],)
        return mir.FnType(inputs, self.types.passed([function["result"]]))

    def is_external(self, function: Function) -> bool:
        """Whether the user declared it, for the linker to find."""
        return (
            function["kind"] == "foreign"
            and not function["variadic"]
            and not function["symbol"].startswith(("llvm.", USERS_INTRINSICS))
            and not self.spans.in_library(function["span"])
            and libm_name(function) is None
        )

    def declare(self, function_id: FunctionId) -> Declaration:
        declared = self._declared.get(function_id)
        if declared is None:
            function = self.program["functions"][function_id]
            symbol, signature = function["symbol"], self.signature(function)
            if not self.is_external(function):
                declared = Declaration(self.names.item(function["path"], symbol), signature)
            elif symbol in self._external:
                return self._external[symbol]
            elif self.names.reserve(symbol):
                declared = self._external[symbol] = Declaration(symbol, signature)
            else:
                raise Unsupported(f"the external function `{symbol}` has the name of a kernel or a type")
            self._declared[function_id] = declared
            self.pending.append((function_id, declared))
        return declared
