"""The inputs of drafts that call `core` where C++ has a loop of its own, and NumPy's results for them."""

import numpy as np
from draft_case import Case, sizes


@sizes(301, 1 << 20)
def sort_rows(rng: np.random.Generator, count: int) -> Case:
    rows = rng.integers(0, 1 << 32, (count, 25), np.uint32)
    return Case((count,), [rows], [count], [0], lambda: [np.sort(rows, 1)])
