"""The `cpu` device's back end: LLVM-dialect kernels as native code.

Loading and launching need llvmlite alone, so xDSL is imported only to build.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...options import Options
from .image import host_key
from .program import HostProgram

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp

__all__ = ["HostProgram", "build_image", "host_key"]


def build_image(module: ModuleOp, options: Options) -> bytes:
    """Native code for `HostProgram`, valid wherever `host_key()` is the same. This uses up `module`."""
    from .build import build

    return build(module, options).to_bytes()
