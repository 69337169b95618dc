"""The state of one function's lowering, and the table of rules that it is handed to."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from xdsl.ir import Block, Operation, SSAValue

from ..dialects import mir
from ..dialects.llvm import types as llvm
from ..dialects.llvm.builder import Builder
from .representation import Held, Representation
from .support import support_routine
from .unit import Unit
from .values import ValueBuilder

ADDRESS_SPACES = {
    mir.AddressSpace.GENERIC: llvm.GENERIC,
    mir.AddressSpace.GLOBAL: llvm.GLOBAL,
    mir.AddressSpace.SHARED: llvm.SHARED,
    mir.AddressSpace.CONSTANT: llvm.CONSTANT,
    mir.AddressSpace.LOCAL: llvm.LOCAL,
}


class Emitter(ValueBuilder):
    def __init__(self, unit: Unit, build: Builder) -> None:
        super().__init__(build, unit.layouts, unit.representations)
        self.unit = unit
        self.held: dict[SSAValue, Held] = {}
        self.blocks: dict[Block, Block] = {}
        self.panic_record: SSAValue | None = None
        self.result_address: SSAValue | None = None
        """Where a result that is held in memory goes."""
        self.done: set[Operation] = set()
        """Ops whose work another op's rule has done."""

    def shape(self, value: SSAValue) -> Representation:
        return self.representation(value.type)

    def scalar(self, value: SSAValue) -> SSAValue:
        """A scalar, or the address that a pointer holds."""
        return self.held[value][0]

    def address(self, place: SSAValue) -> SSAValue:
        """A pointer to access through, in the address space that its type promises."""
        address, space = self.held[place][0], mir.pointer_type(place).space
        if space is mir.AddressSpace.GENERIC:
            return address
        return self.build.cast("addrspacecast", address, llvm.PointerType(ADDRESS_SPACES[space]))

    def call_support(self, name: str, arguments: Sequence[SSAValue]) -> SSAValue:
        """Calls a routine of `support/`, which is then linked in."""
        routine = support_routine(name)
        self.unit.support[routine.symbol] = routine
        return self.build.call(routine.symbol, arguments, self.representation(routine.outputs[0]).types[0])[0]


Outcome = SSAValue | Held | list[Held] | None
"""What a rule gives: its op's one result, as a scalar or as it is held; a list of several; or nothing."""

RULES: dict[type[Operation], Callable[[Emitter, Any], Outcome]] = {}
_Rule = TypeVar("_Rule", bound=Callable[[Emitter, Any], Outcome])


def lowers(*kinds: type[Operation]) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        RULES.update(dict.fromkeys(kinds, rule))
        return rule

    return register
