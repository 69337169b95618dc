"""The core of upstream MLIR's `nvvm` dialect. Intrinsics and inline assembly reach the rest of PTX."""

from xdsl.ir import Attribute, Dialect, Operation

from ..llvm.syntax import defined_in
from . import threads, warps
from .registers import REGISTERS

NVVM = Dialect(
    "nvvm", [*REGISTERS.values(), *defined_in(Operation, threads, warps)], defined_in(Attribute, warps)
)
