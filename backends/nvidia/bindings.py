"""NVIDIA's own Python bindings, for the very libraries that `tools.py` has found. Runs in a worker."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from ...errors import CompileError
from ..worker import NeedsFreshWorker

_loaded: dict[str, Path] = {}


def load(name: str, path: Path) -> Any:
    """The bindings of `nvvm` or `nvJitLink`. They use a library that is already loaded, and keep it for good."""
    if _loaded.setdefault(name, path) != path:
        raise NeedsFreshWorker
    try:
        ctypes.CDLL(str(path))
        found = import_module("cuda.pathfinder").load_nvidia_dynamic_lib(name).abs_path
        bindings = import_module(f"cuda.bindings.{name.lower()}")
    except ImportError:
        raise CompileError(f"{path.name} needs cuda-bindings: install xmir with its `cuda` extra") from None
    except (OSError, RuntimeError) as error:
        raise CompileError(f"cannot load {path}: {str(error).removeprefix(f'{path}: ')}") from None
    if not os.path.samefile(found, path):
        raise CompileError(f"cannot load {path}: cuda-bindings does not take it for the library {name}")
    return bindings


def fetch(handle: int, get_size: Callable[[int], int], get: Callable[[int, bytearray], None]) -> bytes:
    """Calls one of NVIDIA's pairs of functions: one for a size, and one that fills a buffer."""
    size = get_size(handle)
    # Some sizes leave out the NUL that ends a text.
    buffer = bytearray(size + 1)
    get(handle, buffer)
    return bytes(buffer[:size])


def text_of(data: bytes) -> str:
    return data.decode(errors="replace").strip("\0\n ")
