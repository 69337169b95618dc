"""Compiled code on disk, by key. A cache that cannot be read or written only makes compiling slower."""

from __future__ import annotations

import contextlib
import functools
import importlib.util
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ...plumbing.cache import Section, digest
from ...plumbing.inputs import Inputs
from . import container
from .container import Container

KERNELS = Section("kernels")
DEFAULT_MAX_BYTES = 1 << 30
_SHRINKS_PER_FILL = 256
"""On average, while as many bytes are written as the cache may hold."""
_PACKAGE = Path(__file__).parents[2]
_NOT_COMPILER = {"tests", "lit", "examples", "benchmarks", "docs", "scripts", "build", "__pycache__"}


class Slot(NamedTuple):
    """What `read` and `write` need, besides the entry."""

    key: str
    inputs: Inputs
    environment: Mapping[bytes, bytes]


def _max_bytes() -> int:
    chosen = os.environ.get("XMIR_CACHE_BYTES", "")
    return int(chosen) if chosen.isdecimal() else DEFAULT_MAX_BYTES


def key_of(*parts: object) -> str:
    return digest(_compiler_stamp(), *parts)


def read(key: str, environment: Mapping[bytes, bytes]) -> tuple[Container, Inputs] | None:
    """The entry and what it was made from, if it is whole and all of that is as it was."""
    if not _max_bytes() or (data := KERNELS.read(key)) is None:
        return None
    entry = container.decode(data)
    inputs = Inputs.from_json(entry.contents["inputs"])
    return (entry, inputs) if inputs.is_current(environment) else None


def write(key: str, entry: Container, inputs: Inputs) -> None:
    data = container.encode(Container({**entry.contents, "inputs": inputs.to_json()}, entry.blobs), level=1)
    if inputs.is_known and len(data) <= _max_bytes():
        KERNELS.write(key, data)
    if _is_time_to_shrink(key, len(data)):
        KERNELS.shrink_to(_max_bytes())


def _is_time_to_shrink(key: str, written: int) -> bool:
    """Shrinking looks at every entry, so it happens once in many writes. The key is the lot that picks those."""
    bytes_between = _max_bytes() // _SHRINKS_PER_FILL + 1
    return int(key, 16) % bytes_between < written


@functools.cache
def _compiler_stamp() -> str:
    """Changes with any file of ours, and so in a checkout too, and with the libraries that we compile with."""
    files: list[str] = []
    for folder, folders, names in os.walk(_PACKAGE):
        is_root = Path(folder) == _PACKAGE
        folders[:] = [
            name
            for name in folders
            if name not in _NOT_COMPILER and (not is_root or os.path.exists(f"{folder}/{name}/__init__.py"))
        ]
        files += [f"{folder}/{name}" for name in names if name.endswith((".py", ".rs", ".mlir", ".ll"))]
    # Installing a release rewrites these, and asking for versions would take longer than a cache hit.
    libraries = map(importlib.util.find_spec, ("xdsl", "llvmlite"))
    files += [spec.origin for spec in libraries if spec and spec.origin]
    stamps: list[tuple[str, int, int]] = []
    for file in sorted(files):
        with contextlib.suppress(OSError):
            status = os.stat(file)
            stamps.append((file, status.st_size, status.st_mtime_ns))
    return digest(stamps)
