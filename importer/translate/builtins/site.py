"""A call that the translator expands in place."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from xdsl.ir import Attribute, SSAValue

from ....dialects import mir
from ...schema import Caller, Function, Operand, Type, TypeId
from ..emitter import Emitter
from ..frame import Frame
from ..places import Place
from ..refusals import Unsupported
from ..types import is_empty


class Site(NamedTuple):
    frame: Frame
    callee: Function
    arguments: list[Place]
    result: TypeId
    caller: Caller
    operands: list[Operand]
    """The arguments as they were written."""

    @property
    def emit(self) -> Emitter:
        return self.frame.emit

    @property
    def result_type(self) -> Attribute:
        return self.frame.types[self.result]

    @property
    def subject(self) -> Type:
        """The callee's first type argument."""
        return self.frame.table[self.callee["arguments"][0][1]]

    def values(self) -> list[SSAValue]:
        return [self.frame.read(argument) for argument in self.arguments]

    def constants(self) -> list[bool | int | str]:
        """The callee's const generics, with arrays spread out."""
        constants: list[bool | int | str] = []
        for argument in self.callee["arguments"]:
            if argument[0] == "const":
                if argument[2] is None:
                    raise Unsupported(f"a const generic of `{self.callee['name']}` has an unsupported type")
                constants += argument[2] if isinstance(argument[2], list) else [argument[2]]
        return constants

    def row(self, name: str, params: Sequence[mir.Param] = ()) -> SSAValue | None:
        """Calls a row of the intrinsic table, with the callee's own signature."""
        outputs = [] if is_empty(self.frame.table[self.result]) else [self.result_type]
        call = mir.IntrinsicOp.call(name, self.values(), outputs, params)
        # As a refusal, unlike a verifier's error, it is reported at the user's line and only if it is reached.
        if mismatch := call.mismatch(self.emit.layouts):
            call.drop_all_references()
            raise Unsupported(mismatch)
        results = self.emit.insert(call).results
        return results[0] if results else None


Expansion: TypeAlias = Callable[[Site], SSAValue | None]
"""Emits a call's effects, and gives its result unless that is zero-sized."""
