"""The part of the user's cache that holds built Rust. An entry is named by its inputs and never changes."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import os
import shutil
import time
from collections.abc import Callable, Generator
from pathlib import Path

from ..errors import CompileError

KEPT_SECONDS = 30 * 24 * 3600
"""How long an entry outlives its last use."""


def cache_directory() -> Path:
    if chosen := os.environ.get("XMIR_CACHE_DIR"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "xmir"


def digest(*parts: object) -> str:
    """Of bytes, and of values whose `repr` says all about them."""
    hasher = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else ascii(part).encode()
        hasher.update(b"%d:%b" % (len(data), data))
    return hasher.hexdigest()[:20]


def entry_path(name: str) -> Path:
    return cache_directory() / "rust" / name


def use(name: str) -> bool:
    """Whether the entry exists. If so, `prune` will spare it."""
    with contextlib.suppress(OSError):
        os.utime(entry_path(name))
    return os.path.exists(entry_path(name))


def prune() -> None:
    """Removes what has long been unused, such as the entries of old releases and of edited libraries."""
    for entry in entry_path("").glob("*-*"):
        with contextlib.suppress(OSError):
            if time.time() - entry.lstat().st_mtime < KEPT_SECONDS:
                continue
            if entry.is_dir():
                # Half a folder must never stand under an entry's name.
                shutil.rmtree(entry.rename(entry.with_name(f"pruned-{os.urandom(6).hex()}")))
            else:
                entry.unlink()


@contextlib.contextmanager
def locked(name: str) -> Generator[None]:
    """Excludes other processes and threads. The lock dies with its holder."""
    path = entry_path(f"{name}.lock")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = path.open("w")
    except OSError as error:
        problem = f"cannot write to the cache in {path.parent}: {error.strerror}"
        raise CompileError(f"{problem}; set XMIR_CACHE_DIR to another place") from None
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextlib.contextmanager
def workshop(name: str) -> Generator[Path]:
    """An empty folder in the cache, for the holder of `name`'s lock to fill and rename."""
    folder = entry_path(f"{name}.partial")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def built(name: str, build: Callable[[Path], None]) -> Path:
    """The entry `name`. If it is missing, one process has `build` fill it while the others wait."""
    entry = entry_path(name)
    if not use(name):
        with locked(name):
            if not entry.exists():
                with workshop(name) as folder:
                    build(folder)
                    folder.rename(entry)
                prune()
    return entry


def remember(name: str, text: str) -> None:
    """Writes a small entry whole. It only saves time, so a cache that cannot be written is no error."""
    path = entry_path(name)
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{name}.{os.urandom(6).hex()}")
        partial.write_text(text)
        partial.replace(path)


def recall(name: str) -> str | None:
    try:
        return entry_path(name).read_text() if use(name) else None
    except OSError:
        return None
