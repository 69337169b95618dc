"""The inputs of the first set of fresh drafts, and NumPy's results for them."""

from itertools import pairwise

import numpy as np
from draft_case import Case, ragged, sizes
from numpy.lib.stride_tricks import sliding_window_view

f32, i32, u8, u32 = np.float32, np.int32, np.uint8, np.uint32


@sizes(37, 1536)
def matmul(rng: np.random.Generator, m: int) -> Case:
    n, k = m * 4 // 3, m * 2 // 3
    a, b = rng.random((m, k), f32), rng.random((k, n), f32)
    return Case((n, m), [a, b, np.zeros((m, n), f32), m, n, k], [], [2], lambda: [a.astype(float) @ b], 1e-4)


@sizes(777, 2_500_000)
def cholesky(rng: np.random.Generator, n: int) -> Case:
    matrices, right_sides = np.zeros((6, 6, n), f32), rng.random((6, n), f32)
    for i, j in zip(*np.tril_indices(6), strict=True):
        rng.random(dtype=f32, out=matrices[i, j])
    for i in range(6):
        matrices[i, i] += 6

    def reference() -> list:
        symmetric = np.maximum(matrices, matrices.swapaxes(0, 1))
        return [np.linalg.solve(symmetric.T.astype(float), right_sides.T[..., None])[..., 0].T]

    return Case((n,), [matrices, right_sides, np.zeros((6, n), f32), n], [], [2], reference, 1e-5)


@sizes(1003, 2_000_000)
def pagerank(rng: np.random.Generator, n: int) -> Case:
    starts = ragged(rng, n, 0, 24)
    sources = rng.integers(0, n, starts[-1], u32)
    out_degree, rank = rng.integers(1, 24, n, u32), rng.random(n, f32) / f32(n)

    def reference() -> list:
        pages = np.repeat(np.arange(n), np.diff(starts))
        return [0.15 / n + 0.85 * np.bincount(pages, (rank / out_degree)[sources], n)]

    return Case((n,), [starts, sources, out_degree, rank, np.zeros(n, f32), 0.85], [n], [4], reference, 1e-5)


@sizes(611, 1 << 20)
def triangles(rng: np.random.Generator, n: int) -> Case:
    # Each node links to some of the next few, in order.
    ahead = rng.integers(1, 5, (n, 20), u8).cumsum(1, dtype=u32) + np.arange(n, dtype=u32)[:, None]
    kept = (np.arange(20) < rng.integers(4, 21, (n, 1))) & (ahead < n)
    starts, edges = np.r_[0, kept.sum(1).cumsum()].astype(u32), ahead[kept]

    def reference() -> list:
        linked = np.zeros((n, n))
        linked[kept.nonzero()[0], edges] = 1
        return [(linked @ linked * linked).sum(1)]

    return Case((n,), [starts, edges, np.zeros(n, u32)], [n], [2], reference)


@sizes(45, 7680)
def median(rng: np.random.Generator, width: int) -> Case:
    height = width * 9 // 16
    image = rng.integers(0, 256, (height, width), u8)

    def reference() -> list:
        return [np.median(sliding_window_view(np.pad(image, 1, "edge"), (3, 3)), (2, 3))]

    return Case((width, height), [image, np.zeros_like(image), width, height], [], [1], reference)


@sizes(50, 8000)
def sobel(rng: np.random.Generator, width: int) -> Case:
    height = width * 3 // 4
    image = rng.random((height, width), f32)

    def reference() -> list:
        windows, across = sliding_window_view(np.pad(image, 1), (3, 3)), np.outer([1, 2, 1], [-1, 0, 1])
        return [np.hypot((windows * across).sum((2, 3)), (windows * across.T).sum((2, 3)))]

    return Case((width, height), [image, np.zeros_like(image), width, height], [], [1], reference, 1e-5)


@sizes(35, 3840)
def resize(rng: np.random.Generator, source_width: int) -> Case:
    source_height = source_width * 9 // 16
    width, height = source_width * 8 // 5, source_height * 8 // 5
    source = rng.random((source_height, source_width, 3), f32)

    def weights(old: int, new: int) -> np.ndarray:
        positions = np.minimum(np.arange(new) * old / new, old - 1)
        return np.maximum(1 - abs(positions[:, None] - np.arange(old)), 0)

    def reference() -> list:
        down, across = weights(source_height, height), weights(source_width, width)
        return [np.einsum("yj,xi,jic->yxc", down, across, source, optimize=True)]

    target = np.zeros((height * width, 3), f32)
    arguments = [source.reshape(-1, 3), target, source_width, source_height, width, height]
    return Case((width, height), arguments, [], [1], reference, 1e-4)


@sizes(7, 16384)
def layer_norm(rng: np.random.Generator, rows: int) -> Case:
    width = 2400
    x, gain, bias = rng.random((rows, width), f32), rng.random(width, f32), rng.random(width, f32)

    def reference() -> list:
        return [(x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5) * gain + bias]

    return Case((rows * 256,), [x, gain, bias, np.zeros_like(x), width], [], [3], reference, 1e-4)


@sizes(3, 4096)
def max_pool(rng: np.random.Generator, planes: int) -> Case:
    x, n = rng.random((planes, 112, 112), f32) - f32(0.9), planes * 56 * 56

    def reference() -> list:
        padded = np.pad(x, [(0, 0), (1, 1), (1, 1)], constant_values=-np.inf)
        return [sliding_window_view(padded, (3, 3), (1, 2))[:, ::2, ::2].max((3, 4))]

    return Case((n,), [x, np.zeros(n, f32), 112, 3, 2, 1], [n], [1], reference)


@sizes(1234, 1 << 23)
def binary_search(rng: np.random.Generator, n: int) -> Case:
    keys = rng.integers(1, 4, n // 7).cumsum().astype(u32)
    queries = rng.integers(0, keys[-1] + 5, n, u32)

    def reference() -> list:
        return [np.where(np.isin(queries, keys), np.searchsorted(keys, queries), -1)]

    return Case((n,), [keys, queries, np.zeros(n, i32)], [len(keys), n], [2], reference)


@sizes(301, 1 << 20)
def fuzzy_match(rng: np.random.Generator, n: int) -> Case:
    starts = ragged(rng, n, 40, 100)
    text, pattern = rng.integers(97, 101, starts[-1], u8), rng.integers(97, 101, 11, u8)

    def reference() -> list:
        lines = [text[start:end] for start, end in pairwise(starts)]
        return [[((sliding_window_view(line, 11) != pattern).sum(1) <= 5).sum() for line in lines]]

    return Case((n,), [text, starts, pattern, np.zeros(n, u32), 5], [11, n], [3], reference)


@sizes(1300, 1 << 24)
def bitonic_sort(rng: np.random.Generator, n: int) -> Case:
    keys = rng.integers(0, 2**32, n, u32)

    def reference() -> list:
        return [np.concatenate([np.sort(keys[start : start + 512]) for start in range(0, n, 512)])]

    return Case((n,), [keys], [n], [0], reference, block=(512,))


@sizes(43, 8192)
def life(rng: np.random.Generator, width: int) -> Case:
    height = width * 3 // 4
    cells = rng.integers(0, 2, (height, width), u8)

    def reference() -> list:
        alive = sliding_window_view(np.pad(cells, 1, "wrap"), (3, 3)).sum((2, 3)) - cells
        return [(alive == 3) | ((alive == 2) & (cells == 1))]

    return Case((width, height), [cells, np.zeros_like(cells), width, height], [], [1], reference)


@sizes(500, 1 << 20)
def lorenz(rng: np.random.Generator, n: int) -> Case:
    points, dt, steps = rng.random((n, 3)) * 20 - 10, 1 / 256, 250

    def slope(p: np.ndarray) -> np.ndarray:
        x, y, z = p
        return np.array([10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z])

    def reference() -> list:
        p = points.T
        for _ in range(steps):
            k1 = slope(p)
            k2 = slope(p + k1 * dt / 2)
            k3 = slope(p + k2 * dt / 2)
            p = p + (k1 + 2 * k2 + 2 * k3 + slope(p + k3 * dt)) * dt / 6
        return [p.T]

    return Case((n,), [points, dt, steps], [n], [0], reference, 1e-8)
