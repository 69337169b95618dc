"""Allocations as `mir.static`: statics, vtables, constants in memory and callers' locations."""

from __future__ import annotations

import struct
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable

from xdsl.dialects.builtin import ArrayAttr, StringAttr, UnitAttr
from xdsl.ir import Attribute

from ...dialects import mir
from ...errors import Position
from ..schema import Allocation, AllocationId, Bytes, FunctionId, Program, TypeId
from .names import Names
from .refusals import Unsupported
from .spans import Spans
from .traits import dyn_types_of_vtables
from .types import Types

LOCATION = mir.TupleType((mir.RefType(mir.STR), mir.U32, mir.U32))
"""A `core::panic::Location`, as `mir.panic` reads it."""
IN_SHARED = "cuda_device::placement::InShared"
_CONSTANT_MEMORY = "cuda_device::constant::ConstantMemory"
_WIDEST_ACCESS = 16
_PLACEMENTS = {
    IN_SHARED: mir.AddressSpace.SHARED,
    "cuda_device::placement::InConstant": mir.AddressSpace.CONSTANT,
}


def _take_addend(pieces: list[tuple[int, bytearray]], offset: int) -> int:
    """Reads the eight bytes under a relocation, and leaves zeros. They may reach over the edge of a piece."""
    addend = bytearray(8)
    index = bisect_left(pieces, offset + 8, key=lambda piece: piece[0]) - 1
    if index >= 0:
        start, data = pieces[index]
        for at in range(max(offset, start), min(offset + 8, start + len(data))):
            addend[at - offset], data[at - start] = data[at - start], 0
    return int.from_bytes(addend, "little", signed=True)


class Statics:
    def __init__(
        self,
        program: Program,
        types: Types,
        names: Names,
        spans: Spans,
        function_symbol: Callable[[FunctionId], str],
        *,
        checked: bool,
    ) -> None:
        self.ops: list[mir.StaticOp] = []
        self._allocations = program["allocations"]
        self._dyn_types = dyn_types_of_vtables(program) if checked else {}
        self._types = types
        self._names = names
        self._spans = spans
        self._function_symbol = function_symbol
        self._symbols: dict[AllocationId, str] = {}
        self._undefined: deque[AllocationId] = deque()
        self._anonymous: dict[mir.Storage, str] = {}
        self._shared_arrays: dict[tuple[TypeId, TypeId, int], mir.StaticOp] = {}
        self._refused: dict[AllocationId, str] = {}
        self._find_refused()

    def symbol(self, allocation: AllocationId) -> str:
        if allocation in self._refused:
            raise Unsupported(self._refused[allocation])
        symbol = self._name(allocation)
        self._define_named()
        return symbol

    def constant(self, type_id: TypeId, content: Bytes) -> str:
        """A read-only static that holds one value."""
        for _, target in content["relocations"]:
            if reason := self._why_not_stored(target):
                raise Unsupported(reason)
        symbol = self._intern("constant", self._storage(self._types[type_id], content))
        self._define_named()
        return symbol

    def scratch(self, type_id: TypeId) -> str:
        """The shared static that `cuda_device` keeps for a type."""
        storage = mir.Storage(self._types[type_id], mutable=True, space=mir.AddressSpace.SHARED, private=True)
        return self._intern("scratch", storage)

    def shared_array(self, key: TypeId, element: TypeId, count: int) -> mir.StaticOp:
        """The static of one `shared!`, which `key` tells from the others. It is aligned for the widest access."""
        if (key, element, count) not in self._shared_arrays:
            type_ = mir.ArrayType(self._types[element], count)
            align = max(_WIDEST_ACCESS, self._types.layouts.of(type_).align)
            storage = mir.Storage(
                type_, align=align, mutable=True, space=mir.AddressSpace.SHARED, private=True
            )
            op = mir.StaticOp.define(self._names.numbered("shared"), storage)
            op.attributes["relocatable"] = UnitAttr()
            self.ops.append(op)
            self._shared_arrays[key, element, count] = op
        return self._shared_arrays[key, element, count]

    def location(self, position: Position) -> str:
        name = position.file.encode()
        text = mir.Storage(mir.ArrayType(mir.U8, len(name) + 1), name + b"\0", private=True)
        data = struct.pack("<8xQII", len(name), position.line, position.column)
        relocation = mir.Relocation(0, self._intern("file", text))
        return self._intern("location", mir.Storage(LOCATION, data, (relocation,), private=True))

    def _intern(self, stem: str, storage: mir.Storage) -> str:
        if storage not in self._anonymous:
            self._anonymous[storage] = self._names.numbered(stem)
            self.ops.append(mir.StaticOp.define(self._anonymous[storage], storage))
        return self._anonymous[storage]

    def _name(self, allocation_id: AllocationId) -> str:
        """The symbol, whose definition may have to wait, since statics can refer to each other."""
        if allocation_id not in self._symbols:
            allocation = self._allocations[allocation_id]
            if "function" in allocation:
                return self._function_symbol(allocation["function"])
            if "name" in allocation:
                symbol = self._names.item(allocation["name"], allocation.get("symbol", ""))
            else:
                symbol = self._names.numbered("vtable" if allocation["kind"] == "vtable" else "constant")
            self._symbols[allocation_id] = symbol
            self._undefined.append(allocation_id)
        return self._symbols[allocation_id]

    def _define_named(self) -> None:
        while self._undefined:
            allocation_id = self._undefined.popleft()
            self.ops.append(self._define(self._symbols[allocation_id], self._allocations[allocation_id]))
            if (served := self._dyn_types.get(allocation_id)) is not None:
                self.ops[-1].attributes["vtable_for"] = ArrayAttr(map(mir.DynType, served))

    def _define(self, symbol: str, allocation: Allocation) -> mir.StaticOp:
        assert "bytes" in allocation
        content, space = allocation["bytes"], self._space(allocation)
        if allocation["kind"] == "static" and "type" in allocation:
            type_ = self._types[allocation["type"]]
        else:
            type_ = mir.ArrayType(mir.U8, content.get("size", len(content["data"]) // 2))
        align = allocation.get("align", 1)
        is_shared = space is mir.AddressSpace.SHARED
        storage = (mir.Storage(type_) if is_shared else self._storage(type_, content))._replace(
            align=align if align > self._types.layouts.of(type_).align else None,
            mutable=is_shared or allocation.get("mutable", False),
            space=space,
            # The host writes constant memory, so its initial value must not be folded.
            private=space is not mir.AddressSpace.CONSTANT,
        )
        op = mir.StaticOp.define(symbol, storage)
        if "name" in allocation:
            op.attributes["source_name"] = StringAttr(allocation["name"])
        if "span" in allocation:
            op.location = self._spans.location(allocation["span"])
        return op

    def _storage(self, type_: Attribute, content: Bytes) -> mir.Storage:
        is_sparse = "pieces" in content
        written = content.get("pieces", [(0, content["data"])])
        pieces = [(start, bytearray.fromhex(digits)) for start, digits in written]
        relocations = tuple(
            mir.Relocation(offset, self._name(target), _take_addend(pieces, offset))
            for offset, target in content["relocations"]
        )
        patches = tuple((start, bytes(data)) for start, data in pieces if data.count(0) < len(data))
        uninit = tuple((start, end) for start, end in content["uninitialized"])
        if patches and not is_sparse:
            return mir.Storage(type_, patches[0][1], relocations, uninit, private=True)
        return mir.Storage(type_, b"", relocations, uninit, private=True, patches=patches)

    def _space(self, allocation: Allocation) -> mir.AddressSpace:
        if allocation["kind"] == "static" and "type" in allocation:
            for marker, space in _PLACEMENTS.items():
                if self._types.holds(allocation["type"], marker):
                    return space
        return mir.AddressSpace.GLOBAL

    def _why_not_stored(self, target: AllocationId) -> str | None:
        """Why an initial value cannot hold the address of `target`."""
        allocation = self._allocations[target]
        if self._space(allocation) is mir.AddressSpace.SHARED:
            name = allocation.get("name")
            return (
                f"a static or constant cannot point to `{name}`, since each block has its own shared memory"
            )
        return self._refused.get(target)

    def _find_refused(self) -> None:
        """The allocations that cannot exist, with all those that lead to one."""
        refused = self._refused
        holders: defaultdict[AllocationId, list[AllocationId]] = defaultdict(list)
        for index, allocation in enumerate(self._allocations):
            if allocation["kind"] == "foreign":
                refused[index] = f"the external static `{allocation.get('name')}` is not supported"
            elif self._space(allocation) is mir.AddressSpace.CONSTANT and self._types.holds_cell_beside(
                allocation.get("type", 0), _CONSTANT_MEMORY
            ):
                refused[index] = (
                    f"`{allocation.get('name')}` is in constant memory, so it cannot also hold an atomic or a cell"
                )
            for _, target in allocation["bytes"]["relocations"] if "bytes" in allocation else ():
                holders[target].append(index)
        pending = [target for target in holders if self._why_not_stored(target)]
        for target in pending:
            for holder in holders.get(target, ()):
                if holder not in refused:
                    refused[holder] = self._why_not_stored(target) or ""
                    pending.append(holder)
