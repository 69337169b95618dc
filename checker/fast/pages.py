"""Zeroed bytes that take memory only once they are written, so that a large static costs nothing."""

from __future__ import annotations

import mmap
from typing import TypeAlias

Zeroed: TypeAlias = bytearray | mmap.mmap

WORTH_MAPPING = 1 << 20


def mapped_zeros(size: int) -> mmap.mmap:
    return mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
