"""Writes kernels in safe Rust that are mostly loops over slices, and launches that fit them tightly.

Each piece of a kernel is its Rust, with a function that rehearses it. `rehearsal` follows only what decides which
elements are touched. From that, `launches` learns how long each slice must be. Results are native Rust's to give.
"""

from __future__ import annotations

from random import Random

from ..kernels.program import Program
from .builder import Builder
from .launches import choose_launches
from .statements import kernel_body

PROFILE = "loops"


def generate(seed: int) -> Program:
    """The same program for the same seed, on every machine."""
    chance = Random(seed)
    while True:
        builder = Builder(chance)
        body = kernel_body(builder)
        if launches := choose_launches(builder, body):
            parameters = tuple(each.parameter for each in builder.inputs)
            return Program(PROFILE, parameters, body.lines, launches)
