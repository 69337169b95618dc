"""Finds where a kernel takes a thread's index, so that a launch of more dimensions can be warned of."""

from __future__ import annotations

from xdsl.ir import Attribute

from ...dialects.locations import location_at
from ..call_chains import CallChains
from ..schema import FunctionId
from .unit import DEVICE_INTRINSICS, Unit

_MARK = f"{DEVICE_INTRINSICS}index_rank"


def index_sites(unit: Unit, kernel: FunctionId) -> dict[str, Attribute]:
    """The kernel's attributes `index_1d` and `index_2d`."""
    functions, chains = unit.program["functions"], CallChains(unit.program, [kernel])
    sites: dict[str, Attribute] = {}
    for function in chains.reached():
        match functions[function]:
            case {"path": path, "arguments": [("const", _, rank)]} if path == _MARK:
                spans = (step.span for step in chains.steps_to(function))
                span = next((it for it in spans if not unit.spans.in_library(it)), functions[kernel]["span"])
                sites[f"index_{rank}d"] = location_at(unit.spans.position(span))
            case _:
                pass
    return sites
