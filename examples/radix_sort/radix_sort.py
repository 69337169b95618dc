"""A radix sort of fewer than 2^32 unsigned integers. Run it with `python radix_sort.py [cpu|cuda]`."""

import sys
from pathlib import Path

import numpy as np

import xmir

DIGITS = 256
MOST_BLOCKS = 256


def sort(kernels, values):
    """Two buffers take turns as the source, so the keys stay on the device until the end."""
    device = kernels.count.device
    blocks = min(len(values) // DIGITS + 1, MOST_BLOCKS)
    keys = xmir.Buffer(values, device)
    spare = xmir.Buffer.zeros(values.shape, values.dtype, device)
    counts = xmir.Buffer.zeros((blocks, DIGITS), np.uint32, device)
    for byte in range(values.itemsize):
        kernels.count[blocks, DIGITS].enqueue(keys, byte, counts)
        kernels.scatter[blocks, DIGITS].enqueue(keys, byte, counts, spare)
        keys, spare = spare, keys
    xmir.synchronize()
    return keys.numpy()


def main(device="auto", count=200_003, dtype="uint32"):
    kernels = xmir.compile(Path(__file__).with_suffix(".rs"), device=device)
    values = np.random.default_rng(0).integers(0, np.iinfo(dtype).max, count, dtype, endpoint=True)
    np.testing.assert_array_equal(sort(kernels, values), np.sort(values))
    print(f"{count} sorted keys of {dtype} agree with NumPy's")


if __name__ == "__main__":
    main(*sys.argv[1:])
