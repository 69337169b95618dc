"""Compiles the kernels of first.rs and runs each: on the GPU if there is one, else on the CPU."""

from pathlib import Path

import numpy as np

import xmir

kernels = xmir.compile(Path(__file__).with_name("first.rs"))
x = np.arange(1000, dtype=np.float32)
grid, block = 4, 256

y = np.ones_like(x)
kernels.saxpy[grid, block](2.0, x, y)
print("saxpy:     ", y[:5], "...", y[-1])

smooth = np.zeros_like(x)
kernels.fir[grid, block](x, np.full(4, 0.25, np.float32), smooth)
print("fir:       ", smooth[:5], "...")

sums = np.zeros(grid, np.float32)
kernels.block_sums[grid, block](x, sums)
print("block_sums:", sums)

steps = np.zeros(5, np.int32)
kernels.collatz[1, 32](np.array([1, 6, 7, 27, 97], np.uint64), steps)
print("collatz:   ", steps)

try:
    kernels.saxpy[grid, block](2.0, x[:999], y)
except xmir.KernelPanic as panic:
    print(
        f"too short:  line {panic.position.line}, block {panic.block}, thread {panic.thread}: {panic.message}"
    )
