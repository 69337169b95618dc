"""A module's functions and statics. Each gets its allocation when it is first needed."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping
from typing import Protocol, cast

from xdsl.dialects.builtin import ArrayAttr, ModuleOp, StringAttr
from xdsl.ir import Attribute, Operation

from ..analysis.references import References
from ..dialects import mir
from ..dialects.locations import position_of
from ..errors import Position, is_users
from .allocation import Allocation, Pointer
from .references import Retags
from .threads import SharedVariable, World
from .types import Types

_FUNCTION_ALIGN = 4


class Row(Protocol):
    """What the checker reads of the intrinsic table."""

    @property
    def interpret(self) -> Callable[..., object] | None: ...


class _EveryTrait:
    def __contains__(self, _: object) -> bool:
        return True


def users_position(op: Operation) -> Position | None:
    """None for an op of a library's."""
    position = position_of(op)
    return position if position and is_users(position) else None


class Program:
    def __init__(self, module: ModuleOp, intrinsics: Mapping[str, Row]) -> None:
        self.intrinsics = intrinsics
        self.world = World()
        self.types = Types(mir.Layouts(module))
        self.retags = Retags(self.types)
        self.own_abis = {
            op.type for op in module.ops if isinstance(op, mir.StructOp) and "own_abi" in op.attributes
        }
        """The structs that are not passed as their one field would be."""
        self.functions = {op.symbol: op for op in module.ops if isinstance(op, mir.FuncOp)}
        self.function_at: dict[int, mir.FuncOp] = {}
        """By address, those that have one."""
        self._statics = {op.symbol: op for op in module.ops if isinstance(op, mir.StaticOp)}
        self._references = References[Operation]({**self.functions, **self._statics})
        self._marks_vtables = any("vtable_for" in op.attributes for op in self._statics.values())
        self._allocations: dict[str, Allocation] = {}

    def begin_launch(self, threads: int) -> None:
        """All of an earlier launch happens before this one, so nothing that it released is still of use."""
        self.world.timeline.begin_launch(threads)
        for allocation in self._allocations.values():
            if allocation.sharing:
                allocation.sharing.releases.clear()

    def shared_variable(self, symbol: str) -> SharedVariable | None:
        """None unless it is a static in shared memory."""
        static = self._statics.get(symbol)
        if static is None or static.storage.data.space is not mir.AddressSpace.SHARED:
            return None
        layouts = self.types.layouts
        size = layouts.of(static.storage.data.type).size
        return SharedVariable(f"the shared {_name(static)}", size, static.alignment(layouts), symbol)

    def shared_array_bytes(self, kernel: str) -> int:
        arrays = {
            name: static for name, static in self._statics.items() if "relocatable" in static.attributes
        }
        reached = self._references.reach([kernel]) if arrays else ()
        return sum(
            self.types.layouts.of(arrays[name].storage.data.type).size for name in reached if name in arrays
        )

    def allocation(self, symbol: str) -> Allocation:
        """The one allocation of a static or a function, for as long as the machine lasts."""
        # Statics may point to each other, so each has its address before any gets its bytes.
        unfilled: list[tuple[Allocation, mir.Storage]] = []
        found = self._reserve(symbol, unfilled)
        while unfilled:
            allocation, storage = unfilled.pop()
            allocation.initialised = None
            for offset, data in storage.pieces:
                allocation.put_data(offset, data)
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
            allocation = self._for_function(function)
        else:
            allocation = self._for_static(self._statics[symbol])
            storage = self._statics[symbol].storage.data
            # An allocation starts uninitialised, and then takes no memory.
            if storage.initial is not None and storage.uninit != ((0, allocation.size),):
                unfilled.append((allocation, storage))
        self._allocations[symbol] = allocation
        return allocation

    def _for_function(self, function: mir.FuncOp) -> Allocation:
        address = self.world.placer.place(0, _FUNCTION_ALIGN)
        allocation = Allocation(
            f"the function `{function.source_name}`", "global", address, 0, writable=False
        )
        allocation.is_function = True
        self.function_at[address] = function
        return allocation

    def _for_static(self, static: mir.StaticOp) -> Allocation:
        storage = static.storage.data
        size = self.types.layouts.of(storage.type).size
        align = static.alignment(self.types.layouts)
        is_constant = storage.space is mir.AddressSpace.CONSTANT
        position = users_position(static)
        allocation = Allocation(
            f"the {_name(static)}",
            "constant" if is_constant else "global",
            self.world.placer.place(size, align),
            size,
            align=align,
            site=position if position and position.line else None,
            writable=storage.mutable and not is_constant,
        )
        allocation.vtable_for = self._served_by(static, allocation.writable)
        return allocation

    def _served_by(self, static: mir.StaticOp, writable: bool) -> Container[Attribute] | None:
        """The `dyn` types whose vtable it is. If the module marks no vtables, any read-only static may be one."""
        served = static.attributes.get("vtable_for")
        if isinstance(served, ArrayAttr):
            return frozenset(cast("ArrayAttr[Attribute]", served))
        return None if self._marks_vtables or writable else _EveryTrait()


def _name(static: mir.StaticOp) -> str:
    if "relocatable" in static.attributes and (position := users_position(static)):
        return f"array of line {position.line}"
    name = static.attributes.get("source_name")
    return f"static `{name.data if isinstance(name, StringAttr) else static.symbol}`"
