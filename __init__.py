"""Compile Rust for NVIDIA GPUs from Python.

The names in `__all__`, and the module `xmir.embedding`, are public. Each is imported when it is first used.
"""

import importlib
from typing import TYPE_CHECKING

from .errors import (
    CheckIncomplete,
    CompileError,
    DeviceError,
    Error,
    KernelPanic,
    KernelWarning,
    LaunchError,
    UndefinedBehavior,
)
from .plumbing import forks as forks  # It must be there before any import that a fork could cut short.

if TYPE_CHECKING:
    from .runtime.api import compile, emit, load, save
    from .runtime.buffer import Buffer
    from .runtime.jobs import synchronize
    from .runtime.kernel import Kernel
    from .runtime.kernels import Kernels, set_constant
    from .runtime.launch import Launch
    from .runtime.operators.define import torch_op
    from .runtime.pending import Pending
    from .runtime.stream import Stream
    from .runtime.tensor_map import TensorMap
    from .runtime.tuning.tuned import TunedKernel, autotune

__all__ = [
    "Buffer",
    "CheckIncomplete",
    "CompileError",
    "DeviceError",
    "Error",
    "Kernel",
    "KernelPanic",
    "KernelWarning",
    "Kernels",
    "Launch",
    "LaunchError",
    "Pending",
    "Stream",
    "TensorMap",
    "TunedKernel",
    "UndefinedBehavior",
    "autotune",
    "compile",
    "emit",
    "load",
    "save",
    "set_constant",
    "synchronize",
    "torch_op",
]

_HOMES = {
    "api": ("compile", "emit", "load", "save"),
    "buffer": ("Buffer",),
    "jobs": ("synchronize",),
    "kernel": ("Kernel",),
    "kernels": ("Kernels", "set_constant"),
    "launch": ("Launch",),
    "operators.define": ("torch_op",),
    "pending": ("Pending",),
    "stream": ("Stream",),
    "tensor_map": ("TensorMap",),
    "tuning.tuned": ("TunedKernel", "autotune"),
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            value = globals()[name] = getattr(importlib.import_module(f".runtime.{home}", __name__), name)
            return value
    if name == "embedding":
        return importlib.import_module(".embedding", __name__)
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("xmir")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
