"""Folders of built files in the cache.

A product is a folder that never moves or changes, and a record, named by its recipe, that says which folder
that is, what it holds and what the build read. If any of this has ceased to be true, the product is built
again, in a folder with a new name. So a recipe that names the folders of the products it needs changes whenever
one of them is built again.
"""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
from collections.abc import Callable, Generator
from pathlib import Path
from typing import NamedTuple

from ..errors import CompileError
from .cache import Section, digest, mark_used, remove
from .forks import no_fork, private
from .inputs import Inputs

PRODUCTS = Section("rust")
KEPT_SECONDS = 30 * 24 * 3600
"""How long a product outlives its last use."""


class Product(NamedTuple):
    folder: Path
    inputs: Inputs


def built(label: str, recipe: object, build: Callable[[Path], Inputs | None]) -> Product:
    """If need be, one process has `build` fill an empty folder and say what it read, while the others wait."""
    name = f"{label}-{digest(recipe)}"
    if product := _find(name):
        return product
    with _locked(name):
        return _find(name, remove_damaged=True) or _build(name, build)


def _find(name: str, *, remove_damaged: bool = False) -> Product | None:
    if (record := PRODUCTS.read(name)) is None:
        return None
    folder_name, contents, inputs = json.loads(record)
    product = Product(PRODUCTS.folder / folder_name, Inputs.from_json(inputs))
    if not _is_whole(product.folder, contents):
        if remove_damaged:
            remove(product.folder)
        return None
    mark_used(product.folder)
    return product if product.inputs.is_current() else None


def _build(name: str, build: Callable[[Path], Inputs | None]) -> Product:
    folder = PRODUCTS.folder / f"{name}-{os.urandom(6).hex()}"
    with _writing():
        folder.mkdir()
    try:
        inputs = build(folder) or Inputs()
        contents = {name: (_stamp(file), _fingerprint(file)) for name, file in _files_in(folder).items()}
    except BaseException:
        remove(folder)
        raise
    PRODUCTS.write(name, json.dumps([folder.name, contents, inputs.to_json()]).encode())
    PRODUCTS.remove_unused_for(KEPT_SECONDS)
    return Product(folder, inputs)


def _files_in(folder: Path) -> dict[str, Path]:
    return {str(file.relative_to(folder)): file for file in folder.rglob("*") if file.is_file()}


def _stamp(file: Path) -> str:
    status = file.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _fingerprint(file: Path) -> str:
    return digest(file.read_bytes(), os.access(file, os.X_OK))


def _is_whole(folder: Path, contents: dict[str, tuple[str, str]]) -> bool:
    """Only a file that was changed or copied since the build is read."""
    try:
        files = _files_in(folder)
        if not folder.is_dir() or files.keys() != contents.keys():
            return False
        return all(
            _stamp(files[name]) == stamp or _fingerprint(files[name]) == fingerprint
            for name, (stamp, fingerprint) in contents.items()
        )
    except OSError:
        return False


@contextlib.contextmanager
def _writing() -> Generator[None]:
    try:
        yield
    except OSError as error:
        problem = f"cannot write to the cache in {PRODUCTS.folder}: {error.strerror}"
        raise CompileError(f"{problem}; set XMIR_CACHE_DIR to another place") from None


@contextlib.contextmanager
def _locked(name: str) -> Generator[None]:
    """Excludes other processes and threads. The lock dies with its holder."""
    path = PRODUCTS.folder / f"{name}.lock"
    with _writing(), no_fork:
        path.parent.mkdir(parents=True, exist_ok=True)
        if os.path.lexists(path) and not (path.is_file() and os.access(path, os.W_OK)):
            remove(path)
        lock = private(path.open("wb", buffering=0))
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
