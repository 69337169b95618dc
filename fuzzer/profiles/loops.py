"""Kernels of loops over slices, for the passes that optimise those."""

from __future__ import annotations

from ..kernels.program import Program
from .kernels import KernelProfile


class Loops(KernelProfile):
    name = "loops"

    def generate(self, seed: int, static_count: int) -> Program:
        from ..loops import generate

        return generate(seed)
