"""Finds NVIDIA's tools: where a variable says, else in pip's packages, else in an installed toolkit."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import CompileError


class Component(NamedTuple):
    name: str
    variable: str
    patterns: tuple[str, ...]
    """Where it lies in pip's `nvidia/cu13` folder, or in a toolkit."""

    def locate(self) -> Path | None:
        if chosen := os.environ.get(self.variable):
            path = Path(shutil.which(chosen) or chosen)
            if not path.is_file():
                raise CompileError(f"{self.variable} names {chosen!r}, which is not a file")
            return path.absolute()
        roots = map(Path, filter(os.path.isdir, _roots()))
        found = (
            path
            for root in roots
            for pattern in self.patterns
            for path in sorted(root.absolute().glob(pattern))
        )
        return next(found, None)

    def path(self) -> Path:
        if (path := self.locate()) is None:
            raise CompileError(
                f"cannot find {self.name}: install xmir with its `cuda` extra, or set {self.variable}"
            )
        return path


PTXAS = Component("ptxas", "XMIR_PTXAS", ("bin/ptxas",))
NVDISASM = Component("nvdisasm", "XMIR_NVDISASM", ("bin/nvdisasm",))
LIBDEVICE = Component("libdevice", "XMIR_LIBDEVICE", ("nvvm/libdevice/libdevice.10.bc",))
LIBNVVM = Component(
    "libNVVM", "XMIR_LIBNVVM", tuple(f"{d}/libnvvm.so.4" for d in ("lib", "nvvm/lib64", "lib64"))
)
NVJITLINK = Component("nvJitLink", "XMIR_NVJITLINK", ("lib/libnvJitLink.so.1?", "lib64/libnvJitLink.so.1?"))


def _roots() -> Iterator[str | Path]:
    yield from (os.path.join(entry, "nvidia/cu13") for entry in sys.path)
    for tool in ("ptxas", "nvcc"):
        if found := shutil.which(tool):
            yield Path(found).resolve().parent.parent
    yield from (Path(os.environ[name]) for name in ("CUDA_HOME", "CUDA_PATH") if os.environ.get(name))
    yield Path("/usr/local/cuda")


def tools_key() -> str:
    """Changes when any of the tools does, for caches."""
    paths = (component.locate() for component in (PTXAS, LIBDEVICE, LIBNVVM, NVJITLINK))
    return repr([path and (str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths])
