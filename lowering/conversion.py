"""`--lower-to-llvm`: a `mir` module to a new one that holds only `llvm` and `nvvm` ops."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from ..analysis.arguments import atomic_uses
from ..analysis.call_graph import CallGraph
from ..analysis.tensor_maps import stored_maps
from ..dialects import mir
from ..dialects.locations import error_at
from ..dialects.scope import symbol_name
from ..options import Options
from ..signature import ModuleInterface
from .describe import describe_module
from .functions import lower_function
from .statics import fills_of, lower_static
from .target import Target
from .unit import Row, Unit


class Lowered(NamedTuple):
    module: ModuleOp
    interface: ModuleInterface


def lower_to_llvm(
    graph: CallGraph,
    intrinsics: Mapping[str, Row],
    options: Options,
    target: Target,
    divergent: Collection[Operation],
) -> Lowered:
    """Lowers what the entry points reach. The module is verified, has passed `check_supported`, and stays as it is."""
    module = graph.module
    unit = Unit(graph, intrinsics, options, target, divergent)
    atomics = atomic_uses(unit.graph)
    ops = [
        lower_static(unit, item)
        if isinstance(item, mir.StaticOp)
        else lower_function(unit, item, atomics.get(item))
        for item in unit.graph.reached()
    ]
    while missing := [routine for name, routine in unit.support.items() if name not in unit.extras]:
        unit.extras.update((routine.symbol, lower_function(unit, routine)) for routine in missing)
    lowered = ModuleOp([*ops, *_without_repeats(unit, ops)], dict(module.attributes))
    lowered.location = module.location
    interface = describe_module(
        module,
        layouts=unit.layouts,
        panicking={item.symbol for item in unit.takes_record},
        panic_sites=tuple(unit.panic_sites),
        atomic_writes={kernel.symbol: uses.written for kernel, uses in atomics.items()},
        stored_maps=stored_maps(unit.graph),
        cooperative=unit.graph.reaching_grid_barrier(),
    )
    statics = (item for item in unit.graph.reached() if isinstance(item, mir.StaticOp))
    fills = tuple(fill for static in statics for fill in fills_of(unit, static))
    return Lowered(lowered, replace(interface, fills=fills))


def _without_repeats(unit: Unit, ops: list[Operation]) -> list[Operation]:
    """The extras, less those that the source has itself declared in the same way."""
    extras = dict(unit.extras)
    for op in ops:
        extra = extras.pop(symbol_name(op) or "", None)
        if extra is not None and not (
            extra.properties.get("function_type") == op.properties.get("function_type")
            and not any(region.first_block for region in (*op.regions, *extra.regions))
        ):
            raise error_at(
                op, f"the name @{symbol_name(op)} is needed for a routine of the compiler's: choose another"
            )
    return list(extras.values())
