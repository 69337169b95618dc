"""Lowers statics to globals."""

from __future__ import annotations

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Operation

from ..dialects import mir
from ..dialects.llvm import types as llvm
from ..dialects.llvm.definitions import Relocation, Sparse, global_variable
from ..dialects.llvm.symbols import RELOCATABLE
from ..signature import Fill
from .emitter import ADDRESS_SPACES
from .target import Target
from .unit import Unit


def address_space(unit: Unit, symbol: str) -> int:
    item = unit.graph.items[symbol]
    return ADDRESS_SPACES[item.storage.data.space] if isinstance(item, mir.StaticOp) else llvm.GENERIC


def fills_of(unit: Unit, static: mir.StaticOp) -> list[Fill]:
    """What our runtime writes on loading. PTX and cubins spell out every zero of a static that has other bytes."""
    storage = static.storage.data
    if unit.target is not Target.CUDA or storage.relocations or storage.space is not mir.AddressSpace.GLOBAL:
        return []
    return [Fill(unit.symbol(static.symbol), offset, data.hex()) for offset, data in storage.patches]


def lower_static(unit: Unit, static: mir.StaticOp) -> Operation:
    storage = static.storage.data
    # PTX has no empty variables.
    size = max(unit.layouts.of(storage.type).size, 1)
    is_shared = storage.space is mir.AddressSpace.SHARED
    is_filled = bool(fills_of(unit, static))
    host_may_set = is_filled or not (storage.private or is_shared)
    variable = global_variable(
        unit.symbol(static.symbol),
        size if is_shared else Sparse(size, () if is_filled else storage.pieces),
        static.alignment(unit.layouts),
        relocations=[
            Relocation(offset, unit.symbol(symbol), address_space(unit, symbol), addend)
            for offset, symbol, addend in storage.relocations
        ],
        address_space=ADDRESS_SPACES[storage.space],
        linkage="external" if host_may_set else "internal",
        constant=not storage.mutable and not host_may_set,
        externally_initialized=host_may_set,
        location=static.location,
    )
    if is_shared and "relocatable" in static.attributes:
        variable.attributes[RELOCATABLE] = UnitAttr()
    return variable
