"""A module's functions and statics, each made ready when it is first needed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Protocol, cast

from xdsl.dialects.builtin import ArrayAttr, ModuleOp
from xdsl.ir import Attribute

from ..dialects import mir
from ..dialects.locations import position_of
from ..errors import is_users
from .allocation import Allocation
from .code import Function
from .intrinsic_api import Interpret
from .shared_memory import SharedVariable
from .threads import World
from .types import Types
from .values import Pointer


class Row(Protocol):
    """What the checker reads of the intrinsic table."""

    @property
    def interpret(self) -> Interpret | None: ...


class Program:
    def __init__(self, module: ModuleOp, intrinsics: Mapping[str, Row]) -> None:
        self.intrinsics = intrinsics
        self.world = World()
        own_abis = {
            op.type for op in module.ops if isinstance(op, mir.StructOp) and "own_abi" in op.attributes
        }
        self.types = Types(mir.Layouts(module), own_abis)
        self.statics = {op.symbol: op for op in module.ops if isinstance(op, mir.StaticOp)}
        self.functions = {op.symbol: Function(self, op) for op in module.ops if isinstance(op, mir.FuncOp)}
        self.function_at: dict[int, Function] = {}
        self._marks_vtables = any("vtable_for" in op.attributes for op in self.statics.values())
        self._allocations: dict[str, Allocation] = {}

    def shared_variable(self, symbol: str) -> SharedVariable | None:
        static = self.statics.get(symbol)
        if static is None or static.storage.data.space is not mir.AddressSpace.SHARED:
            return None
        layouts = self.types.layouts
        size = layouts.of(static.storage.data.type).size
        return SharedVariable(f"the shared {_name(static)}", size, static.alignment(layouts), symbol)

    def allocation(self, symbol: str) -> Allocation:
        """The one allocation of a static or a function, for as long as the machine lasts."""
        unfilled: list[tuple[Allocation, mir.Storage]] = []
        found = self._reserve(symbol, unfilled)
        while unfilled:
            allocation, storage = unfilled.pop()
            allocation.initialised = None
            if storage.initial:
                allocation.put_data(0, storage.initial)
            for start, end in storage.uninit:
                allocation.deinitialise(start, end)
            for offset, target_symbol, addend in storage.relocations:
                target = self._reserve(target_symbol, unfilled)
                allocation.put_pointer(offset, Pointer(target.address, target).plus(addend))
        return found

    def _reserve(self, symbol: str, unfilled: list[tuple[Allocation, mir.Storage]]) -> Allocation:
        if symbol in self._allocations:
            return self._allocations[symbol]
        if function := self.functions.get(symbol):
            name = f"the function `{function.op.source_name}`"
            allocation = Allocation(name, "global", self.world.place(0, 4), 0, writable=False)
            allocation.is_function = True
            self.function_at[allocation.address] = function
        else:
            static, layouts = self.statics[symbol], self.types.layouts
            storage, position = static.storage.data, position_of(static)
            size, constant = layouts.of(storage.type).size, storage.space is mir.AddressSpace.CONSTANT
            allocation = Allocation(
                f"the {_name(static)}",
                "constant" if constant else "global",
                self.world.place(size, static.alignment(layouts)),
                size,
                align=static.alignment(layouts),
                site=position if position and position.line and is_users(position) else None,
                writable=storage.mutable and not constant,
            )
            if isinstance(served := static.attributes.get("vtable_for"), ArrayAttr):
                allocation.vtable_for = frozenset(cast("ArrayAttr[Attribute]", served))
            elif not (self._marks_vtables or allocation.writable):
                allocation.vtable_for = None
            if storage.initial is not None:
                unfilled.append((allocation, storage))
        self._allocations[symbol] = allocation
        return allocation


def _name(static: mir.StaticOp) -> str:
    name = static.attributes.get("source_name")
    return f"static `{getattr(name, 'data', static.symbol)}`"
