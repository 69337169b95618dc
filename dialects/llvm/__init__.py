"""The part of upstream MLIR's `llvm` dialect that GPU code needs, in upstream's syntax.

xDSL's own lacks atomics, `switch` and much else, and takes several times as long to import.
"""

from xdsl.ir import Attribute, Dialect, Operation

from . import (
    aggregates,
    arithmetic,
    atomics,
    attributes,
    calls,
    casts,
    comparisons,
    constants,
    control_flow,
    memory,
    symbols,
    types,
    unread,
)
from .intrinsics import INTRINSIC_OPS
from .syntax import defined_in

LLVM = Dialect(
    "llvm",
    [
        *defined_in(Operation, aggregates, arithmetic, atomics, calls, casts, comparisons),
        *defined_in(Operation, constants, control_flow, memory, symbols, unread),
        *INTRINSIC_OPS,
    ],
    defined_in(Attribute, attributes, types),
)
