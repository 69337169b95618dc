"""A device-wide scan, of integers or floats. Run it with `python scan.py [cpu|cuda]`."""

import sys
from pathlib import Path

import numpy as np

import xmir

RUN = 4


def running_sums(kernels, x, threads):
    """From one `xmir.Buffer` to another, so that nothing leaves the device between launches."""
    device = kernels.scan_tiles.device
    tiles = max(1, -(-x.shape[0] // (threads * RUN)))
    so_far = xmir.Buffer.zeros(tiles, x.dtype, device)
    if tiles > 1:
        kernels.total_tiles[tiles, threads].enqueue(x, so_far)
        so_far = running_sums(kernels, so_far, threads)
    y = xmir.Buffer.zeros(x.shape, x.dtype, device)
    kernels.scan_tiles[tiles, threads].enqueue(x, so_far, y)
    return y


def main(device="auto", count=1_100_003, threads=256):
    kernels = xmir.compile(Path(__file__).with_suffix(".rs"), device=device)
    # Whole numbers add exactly, so the order in which floats are added does not show.
    values = np.random.default_rng(0).integers(-100, 100, count)
    for dtype in ("int32", "float64"):
        x = xmir.Buffer(values.astype(dtype), kernels.scan_tiles.device)
        y = running_sums(kernels, x, threads)
        xmir.synchronize()
        np.testing.assert_array_equal(y.numpy(), values.cumsum(dtype=dtype))
        print(f"{count} running sums of {dtype} agree with NumPy's")


if __name__ == "__main__":
    main(*sys.argv[1:])
