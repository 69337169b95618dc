"""What a kernel tells of its code for the GPU. None of it needs a GPU."""

from __future__ import annotations

from ..signature import KernelSignature
from .build import Build
from .device import Program


class KernelCode:
    _build: Build
    _program: Program
    _signature: KernelSignature

    @property
    def ptx(self) -> str:
        """Of the whole module, for its first architecture. Like the next three, this needs no GPU."""
        return self._build.first_gpu_code().ptx

    @property
    def registers(self) -> int:
        """For each thread."""
        return self._build.first_gpu_code().resources[self._signature.symbol][0]

    @property
    def shared_bytes(self) -> int:
        """Static shared memory, for each block."""
        return self._build.first_gpu_code().resources[self._signature.symbol][1]

    @property
    def local_bytes(self) -> int:
        """Stack memory, for each thread."""
        return self._build.first_gpu_code().resources[self._signature.symbol][2]
