"""A Monte Carlo estimate of π, from the numbers that NumPy draws. Run it with `python monte_carlo.py [cpu|cuda]`."""

import sys
from pathlib import Path

import numpy as np

import xmir

SEED = 2024


def main(device="auto", pairs=1_000_000, launches=((128, 256), (7, 100))):
    kernels = xmir.compile(Path(__file__).with_suffix(".rs"), device=device)
    x, y = np.random.Generator(np.random.Philox(key=SEED)).random((2 * pairs, 2)).T
    expected = np.count_nonzero(x * x + y * y < 1)
    for grid, block in launches:
        hits = np.zeros(1, np.uint64)
        kernels.count_hits[grid, block](SEED, pairs, hits)
        np.testing.assert_array_equal(hits, [expected])
        print(
            f"{grid} blocks of {block}: π is about {4 * hits[0] / len(x):.4f}, and the hits agree with NumPy's"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
