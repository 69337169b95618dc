"""The runtime tests' kernels, compiled once for each device."""

import functools
from pathlib import Path

import numpy as np

import xmir

INPUTS = Path(__file__).parents[1] / "inputs" / "runtime"


@functools.cache
def compiled(name, device):
    return xmir.compile(INPUTS / f"{name}.rs", device=device)


def line_of(name, text):
    lines = (INPUTS / f"{name}.rs").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def floats(*values):
    return np.array(values, np.float32)
