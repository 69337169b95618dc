"""The part of the user's cache that holds built Rust. An entry is named by its inputs and never changes."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import json
import os
import shutil
import stat
import tempfile
import time
from collections.abc import Callable, Generator
from pathlib import Path

from ..errors import CompileError

_FORMAT = 2
"""Part of every entry's name, so that releases which store them differently can share a cache."""
_SEAL = ".seal"
KEPT_SECONDS = 30 * 24 * 3600
"""How long an entry outlives its last use."""


def cache_directory() -> Path:
    if chosen := os.environ.get("XMIR_CACHE_DIR"):
        return Path(chosen).absolute()
    usual = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "xmir").absolute()
    return usual if _can_make(usual) else _private_temporary_folder() or usual


def _can_make(folder: Path) -> bool:
    nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)


def _private_temporary_folder() -> Path | None:
    """For a container with no home to write in. We run what the cache holds, so nobody else may write there."""
    with contextlib.suppress(OSError):
        folder = Path(tempfile.gettempdir(), f"xmir-cache-{os.getuid()}")
        folder.mkdir(0o700, exist_ok=True)
        status = folder.lstat()
        if stat.S_ISDIR(status.st_mode) and status.st_uid == os.getuid() and not status.st_mode & 0o077:
            return folder
    return None


def digest(*parts: object) -> str:
    """Of bytes, and of values whose `repr` says all about them."""
    hasher = hashlib.sha256(b"%d" % _FORMAT)
    for part in parts:
        data = part if isinstance(part, bytes) else ascii(part).encode()
        hasher.update(b"%d:%b" % (len(data), data))
    return hasher.hexdigest()[:20]


def entry_path(name: str) -> Path:
    return cache_directory() / "rust" / name


def _mark_used(entry: Path) -> None:
    with contextlib.suppress(OSError):
        os.utime(entry)


def _stamp(file: Path) -> str:
    status = file.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


def seal(folder: Path) -> None:
    """Records the files of a finished entry, so that damage to them shows."""
    files = (file for file in folder.rglob("*") if file.is_file())
    contents = {str(file.relative_to(folder)): (_stamp(file), digest(file.read_bytes())) for file in files}
    _write_checked(folder / _SEAL, json.dumps(contents))


def is_whole(folder: Path) -> bool:
    """Whether it is as it was sealed. Only a file that was written or copied since then is read."""
    _mark_used(folder)
    if (text := _read_checked(folder / _SEAL)) is None:
        return False
    try:
        return all(
            _stamp(folder / name) == stamp or digest((folder / name).read_bytes()) == content
            for name, (stamp, content) in json.loads(text).items()
        )
    except OSError:
        return False


def _write_checked(path: Path, text: str) -> None:
    path.write_bytes(f"{digest(text.encode())}\n{text}".encode())


def _read_checked(path: Path) -> str | None:
    try:
        expected, _, data = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    return data.decode() if digest(data).encode() == expected else None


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
    """The entry `name`. If it is missing or damaged, one process has `build` fill it while the others wait."""
    entry = entry_path(name)
    if not is_whole(entry):
        with locked(name):
            if not is_whole(entry):
                with workshop(name) as folder:
                    build(folder)
                    seal(folder)
                    shutil.rmtree(entry, ignore_errors=True)
                    folder.rename(entry)
                prune()
    return entry


def remember(name: str, text: str) -> None:
    """Writes a small entry whole. It only saves time, so a cache that cannot be written is no error."""
    path = entry_path(name)
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{name}.{os.urandom(6).hex()}")
        _write_checked(partial, text)
        partial.replace(path)


def recall(name: str) -> str | None:
    _mark_used(entry_path(name))
    return _read_checked(entry_path(name))
