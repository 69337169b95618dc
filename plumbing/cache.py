"""The user's cache: small records that check themselves, by name.

It only saves time. So a record that is damaged reads as missing, and one that cannot be written is no error.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import shutil
import stat
import tempfile
import time
from pathlib import Path

from .files import replace_file

_FORMAT = 3
"""Part of every digest, so that releases which store entries differently can share a cache."""
_DIGEST_CHARACTERS = 32
_OUR_NAME = re.compile("[0-9a-f]{20}")
"""Every release's entries have a digest in their names. Whatever else lies among them is not ours to remove."""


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
        hasher.update(b"%d:" % len(data))
        hasher.update(data)
    return hasher.hexdigest()[:_DIGEST_CHARACTERS]


def mark_used(entry: Path) -> None:
    with contextlib.suppress(OSError):
        os.utime(entry)


def remove(entry: Path) -> None:
    """Whatever it is, if it is there. Another process may be doing the same."""
    with contextlib.suppress(OSError):
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        else:
            entry.unlink()


class Section:
    """A folder of the cache."""

    def __init__(self, name: str) -> None:
        self._name = name

    @property
    def folder(self) -> Path:
        return cache_directory() / self._name

    def read(self, name: str) -> bytes | None:
        path = self.folder / name
        try:
            stored = path.read_bytes() if path.is_file() else b""
        except OSError:
            return None
        checksum, data = stored[:_DIGEST_CHARACTERS], stored[_DIGEST_CHARACTERS:]
        if checksum != digest(name, data).encode():
            return None
        mark_used(path)
        return data

    def write(self, name: str, data: bytes) -> None:
        path = self.folder / name
        with contextlib.suppress(OSError):
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            if path.is_dir():
                remove(path)
            replace_file(path, digest(name, data).encode() + data)

    def shrink_to(self, size: int) -> None:
        """Removes what was used least recently."""
        entries = sorted(self._entries(), key=lambda entry: entry[1].st_mtime_ns)
        excess = sum(status.st_size for _, status in entries) - size
        for path, status in entries:
            if excess <= 0:
                break
            excess -= status.st_size
            remove(path)

    def remove_unused_for(self, seconds: float) -> None:
        for path, status in self._entries():
            if time.time() - status.st_mtime > seconds:
                remove(path)

    def _entries(self) -> list[tuple[Path, os.stat_result]]:
        entries: list[tuple[Path, os.stat_result]] = []
        for path in self.folder.glob("*"):
            with contextlib.suppress(OSError):
                if _OUR_NAME.search(path.name):
                    entries.append((path, path.lstat()))
        return entries
