"""What all the functions of one module share."""

from __future__ import annotations

from collections import deque
from functools import cached_property
from typing import NamedTuple

from xdsl.ir import Attribute

from ...dialects import mir
from ..schema import Function, FunctionId, Program
from .callers import find_implicit_trackers
from .libm import libm_name
from .names import Names
from .refusals import Unsupported
from .spans import Spans
from .statics import LOCATION, Statics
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
        self.types = Types(program["types"], self.names, checked=checked)
        self.statics = Statics(
            program, self.types, self.names, self.spans, lambda f: self.declare(f).symbol, checked=checked
        )
        self.implicit_trackers = find_implicit_trackers(program, self.spans)
        self.pending: deque[tuple[FunctionId, Declaration]] = deque()
        """Declared, and not yet translated."""
        self._declared: dict[tuple[FunctionId, bool], Declaration] = {}
        self._external: dict[str, Declaration] = {}

    @cached_property
    def location_type(self) -> Attribute:
        known = self.program["location_type"]
        return mir.RefType(LOCATION) if known is None else self.types[known]

    def signature(self, function: Function, *, tracking: bool = False) -> mir.FnType:
        inputs = self.types.passed(function["parameters"])
        if function["track_caller"] or tracking:
            inputs += (self.location_type,)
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

    def declare(self, function_id: FunctionId, *, tracking: bool = False) -> Declaration:
        """With `tracking`, a copy of the function that takes its caller's location."""
        function_id = self.program["functions"][function_id].get("definition", function_id)
        declared = self._declared.get((function_id, tracking))
        if declared is None:
            function = self.program["functions"][function_id]
            symbol, signature = function["symbol"], self.signature(function, tracking=tracking)
            if not self.is_external(function):
                declared = Declaration(self.names.item(function["path"], symbol), signature)
            elif symbol in self._external:
                return self._external[symbol]
            elif self.names.reserve(symbol):
                declared = self._external[symbol] = Declaration(symbol, signature)
            else:
                raise Unsupported(f"the external function `{symbol}` has the name of a kernel or a type")
            self._declared[function_id, tracking] = declared
            self.pending.append((function_id, declared))
        return declared
