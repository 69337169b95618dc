"""Streams: ours, and those of other libraries."""

from __future__ import annotations

import sys
import weakref
from typing import Any

from ..errors import LaunchError
from .handle import Handle
from .naming import resolve_device


class Stream(Handle):
    """A queue of launches that may overlap with other streams', for `configure(stream=...)`.

    `cpu` and `check` run all launches in one order, so there a stream changes nothing.
    """

    def __init__(self, device: str = "auto") -> None:
        kind, ordinal = resolve_device(device)
        self.device = kind
        self._handle = 0
        if kind == "cuda":
            from .cuda.gpu import open_gpu

            gpu = open_gpu(ordinal)
            self.device = f"cuda:{gpu.ordinal}"
            self._handle = gpu.new_stream()
            weakref.finalize(self, gpu.destroy_stream, self._handle).atexit = False

    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, self._handle

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets a new stream."""
        return type(self), (self.device,)

    def __repr__(self) -> str:
        return f"<xmir.Stream on {self.device}>"


def _raw_stream_classes() -> tuple[type[Any], ...]:
    """Those of `cuda.bindings`, whose older releases lack the protocol. Only a loaded module can have made one."""
    homes = (("cuda.bindings.driver", "CUstream"), ("cuda.bindings.runtime", "cudaStream_t"))
    return tuple(getattr(sys.modules[module], name) for module, name in homes if module in sys.modules)


def stream_handle(stream: Any) -> int:
    """The driver's handle, with 0 for the default stream."""
    handle = getattr(stream, "cuda_stream", None)  # PyTorch
    if handle is None:
        if hasattr(stream, "__cuda_stream__"):
            handle = stream.__cuda_stream__()[1]
        elif isinstance(stream, _raw_stream_classes()):
            handle = int(stream)
        else:
            handle = getattr(stream, "ptr", stream)  # CuPy
    if type(handle) is not int or not 0 <= handle < 1 << 64:
        raise LaunchError(f"expected a stream of xmir, PyTorch or CuPy, or a stream's handle, got {stream!r}")
    return 0 if handle == 1 else handle
