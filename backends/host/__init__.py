"""The `cpu` device's back end: LLVM-dialect kernels as native code.

Loading and launching need llvmlite alone, so only `build` imports xDSL.
"""

from .image import host_key
from .program import HostProgram

__all__ = ["HostProgram", "host_key"]
