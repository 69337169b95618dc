"""Heat spreads through a box whose faces keep their temperatures. Run it with `python stencil.py [cpu|cuda]`."""

import sys
from pathlib import Path

import numpy as np

import xmir

RATE = 0.125
INSIDE = np.s_[1:-1, 1:-1, 1:-1]


def diffuse(kernels, start, steps):
    old, new = (xmir.Buffer(start, kernels.diffuse.device) for _ in range(2))
    depth, height, width = start[INSIDE].shape
    for _ in range(steps):
        # A slice is a view, so the kernel writes into `new` and leaves its faces alone.
        kernels.diffuse.forall(width, height, depth).enqueue(old, new[INSIDE], RATE)
        old, new = new, old
    xmir.synchronize()
    return old.numpy()


def diffuse_with_numpy(start, steps):
    heat = start.copy()
    for _ in range(steps):
        around = sum(np.roll(heat, 1, axis) + np.roll(heat, -1, axis) for axis in range(3))
        heat[INSIDE] += RATE * (around - 6 * heat)[INSIDE]
    return heat


def main(device="auto", shape=(30, 50, 70), steps=20):
    kernels = xmir.compile(Path(__file__).with_suffix(".rs"), device=device)
    start = np.random.default_rng(0).random(shape, np.float32)
    np.testing.assert_allclose(diffuse(kernels, start, steps), diffuse_with_numpy(start, steps), rtol=1e-5)
    print(f"{steps} steps over {shape} points agree with NumPy's")


if __name__ == "__main__":
    main(*sys.argv[1:])
