"""Writes kernels in safe Rust whose threads cooperate through tensors, shared memory, barriers and collectives.

Each thread mixes all that it reads into `total`, takes its indices and values from that, and stores it at the end.
`statements` writes patterns that are free of races. For a racy or a divergent kernel it leaves parts of them out.
"""

from __future__ import annotations

from random import Random

from ..kernels.program import KINDS, Program
from .builder import Builder
from .launches import choose_launches
from .statements import kernel_body

PROFILE = "threads"
_WEIGHTS_OF_KINDS = (4, 3, 3)


def kind_of(seed: int) -> str:
    return Random(f"kind {seed}").choices(KINDS, _WEIGHTS_OF_KINDS)[0]


def generate(seed: int) -> Program:
    """The same program for the same seed, on every machine."""
    builder = Builder(Random(seed), kind_of(seed))
    body = tuple(kernel_body(builder))
    return Program(PROFILE, tuple(builder.parameters), body, choose_launches(builder), builder.kind)
