"""Calls into the CUDA driver, with its failures as xmir's errors."""

from __future__ import annotations

import functools
import importlib
import sys
from collections.abc import Callable
from typing import Any

from ...errors import DeviceError

cu: Any = importlib.import_module("cuda.bindings.driver")

# After one of these faults, the driver fails every call in the context until the process ends.
_FATAL = {214, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911}
_HINTS = {
    3: "a process that forks after using CUDA cannot use it in the child",
    200: "the driver may be older than the ptxas that built this code",
    222: "the driver is older than the PTX version",
    700: "device 'check' finds bad accesses; deep recursion needs a larger stack_bytes",
    714: "compile with a larger stack_bytes",
}


def failure(status: Any, doing: str) -> DeviceError:
    code = int(status)
    _, text = cu.cuGetErrorString(status)
    reason = f"{(text or b'unknown error').decode()} ({getattr(status, 'name', code)})"
    hint = f"; {_HINTS[code]}" if code in _HINTS else ""
    if code in _FATAL:
        return DeviceError(f"the GPU's context is lost until this process ends: {reason}{hint}")
    return DeviceError(f"{doing} failed: {reason}{hint}")


def call(function: Callable[..., Any], *arguments: Any) -> Any:
    """Gives the function's results after its status: one, a tuple of several, or None."""
    result = function(*arguments)
    if result[0]:
        raise failure(result[0], function.__name__)
    return result[1] if len(result) == 2 else result[1:] or None


@functools.cache
def initialise() -> None:
    try:
        call(cu.cuInit, 0)
    except RuntimeError as error:
        raise DeviceError(f"the NVIDIA driver cannot be loaded ({error})") from None


def is_capturing(stream: int) -> bool:
    if not stream:
        return False
    status, capturing = cu.cuStreamIsCapturing(stream)
    if status:
        raise failure(status, "cuStreamIsCapturing")
    return bool(capturing)


def current_streams(ordinal: int) -> list[int]:
    """Those on which this thread's calls of PyTorch and CuPy would run. Neither library is made to start."""
    streams: list[int] = []
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch and torch.cuda.is_initialized():
        streams.append(torch._C._cuda_getCurrentRawStream(ordinal))
    if cupy:
        streams.append(cupy.cuda.get_current_stream(ordinal).ptr)
    return streams
