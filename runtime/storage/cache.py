"""Compiled code on disk, by key. A cache that cannot be read or written only makes compiling slower."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import importlib.util
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from . import container
from .container import Container

DEFAULT_MAX_BYTES = 1 << 30
_PACKAGE = Path(__file__).parents[2]
_NOT_COMPILER = {"tests", "lit", "examples", "benchmarks", "docs", "scripts", "build", "__pycache__"}


def directory() -> Path:
    from ...importer.store import cache_directory

    return cache_directory() / "kernels"


def _max_bytes() -> int:
    chosen = os.environ.get("XMIR_CACHE_BYTES", "")
    return int(chosen) if chosen.isdecimal() else DEFAULT_MAX_BYTES


def key_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps([_compiler_stamp(), *parts], default=repr).encode()).hexdigest()


def digests(files: Iterable[str | Path]) -> dict[str, str]:
    """Of each file's contents. A file that cannot be read has none."""
    return {os.path.abspath(file): _digest(file) for file in files}


def _digest(file: str | Path) -> str:
    try:
        with open(file, "rb") as stream:
            return hashlib.sha256(stream.read()).hexdigest()
    except OSError:
        return ""


def variable_digests(variables: Mapping[str, str | None]) -> dict[str, str]:
    """A variable may hold a secret, so its value is not stored."""
    return {name: hashlib.sha256(repr(value).encode()).hexdigest() for name, value in variables.items()}


def read(key: str) -> Container | None:
    """The entry, if it is whole and every file and variable that it was made from is as it was."""
    path = directory() / key
    try:
        entry = container.decode(path.read_bytes())
        files, variables = entry.contents["files"], entry.contents["variables"]
        now = digests(files), variable_digests({name: os.environ.get(name) for name in variables})
        if entry.contents["key"] != key or now != (files, variables):
            return None
    except (OSError, ValueError, KeyError):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return entry


def write(key: str, entry: Container) -> None:
    data = container.encode(Container({**entry.contents, "key": key}, entry.blobs), level=1)
    with contextlib.suppress(OSError):
        if len(data) <= _max_bytes():
            directory().mkdir(0o700, parents=True, exist_ok=True)
            container.write_atomically(directory() / key, data)
        _evict()


def _evict() -> None:
    """Remove what was used least recently. Another process may be doing the same."""
    entries: list[tuple[int, int, str]] = []
    for entry in os.scandir(directory()):
        if len(entry.name) == 64 or entry.name.endswith(".partial"):
            with contextlib.suppress(OSError):
                status = entry.stat()
                entries.append((status.st_mtime_ns, status.st_size, entry.path))
    excess = sum(size for _, size, _ in entries) - _max_bytes()
    for _, size, path in sorted(entries):
        if excess <= 0:
            break
        excess -= size
        with contextlib.suppress(OSError):
            os.unlink(path)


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
    stamp = hashlib.sha256()
    for file in sorted(files):
        with contextlib.suppress(OSError):
            status = os.stat(file)
            stamp.update(os.fsencode(f"{file}\0{status.st_size}\0{status.st_mtime_ns}\0"))
    return stamp.hexdigest()
