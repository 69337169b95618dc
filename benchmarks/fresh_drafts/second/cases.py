"""The inputs of the second set of fresh drafts, and NumPy's results for them."""

from itertools import pairwise, product

import numpy as np
from draft_case import Case, ragged, sizes
from numpy.lib.stride_tricks import sliding_window_view

f32, u8, u32 = np.float32, np.uint8, np.uint32


@sizes(37, 2000)
def gram(rng: np.random.Generator, rows: int) -> Case:
    cols = rows // 2
    a = rng.random((rows, cols), f32)
    arguments = [a, np.zeros((rows, rows), f32), rows, cols]
    return Case((rows, rows), arguments, [], [1], lambda: [a.astype(float) @ a.T], 1e-4, block=(16, 16))


@sizes(301, 300_000)
def tridiagonal(rng: np.random.Generator, systems: int) -> Case:
    size = 50
    below, diagonal, above, x = rng.random((4, size, systems), f32)
    diagonal += 3

    def reference() -> list:
        matrices, i = np.zeros((systems, size, size)), np.arange(size)
        matrices[:, i, i] = diagonal.T
        matrices[:, i[1:], i[:-1]] = below[1:].T
        matrices[:, i[:-1], i[1:]] = above[:-1].T
        eliminated = above / diagonal
        for row in range(1, size):
            eliminated[row] = above[row] / (diagonal[row] - below[row] * eliminated[row - 1])
        return [eliminated, np.linalg.solve(matrices, x.T[..., None])[..., 0].T]

    return Case((systems,), [below, diagonal, above, x, size, systems], [], [2, 3], reference, 1e-5)


@sizes(123, 200_000)
def spmm(rng: np.random.Generator, n: int) -> Case:
    starts, width = ragged(rng, n, 0, 40), 64
    columns, values = rng.integers(0, n, starts[-1], u32), rng.random(starts[-1], f32)
    dense = rng.random((n, width), f32)

    def reference() -> list:
        return [[values[start:end] @ dense[columns[start:end]] for start, end in pairwise(starts)]]

    arguments = [starts, columns, values, dense, np.zeros_like(dense), width]
    return Case((n * width,), arguments, [n], [4], reference, 1e-5)


@sizes(1003, 1 << 21)
def bellman_ford(rng: np.random.Generator, n: int) -> Case:
    starts, unreached = ragged(rng, n, 0, 16), 2**32 - 1
    edges = np.stack([rng.integers(0, n, starts[-1], u32), rng.integers(1, 100, starts[-1], u32)], 1)
    distances = rng.integers(0, 1000, n, u32)
    distances[rng.random(n) < 0.3] = unreached

    def reference() -> list:
        improved, parents = distances.copy(), np.zeros(n, u32)
        for node, (source, length) in zip(np.repeat(range(n), np.diff(starts)), edges.tolist(), strict=True):
            distance = int(distances[source]) + length
            if distance < int(improved[node]):
                improved[node], parents[node] = distance, source
        return [improved, parents]

    return Case((n,), [starts, edges, distances, np.zeros(n, u32), np.zeros(n, u32)], [n], [3, 4], reference)


@sizes(45, 3840)
def bilateral(rng: np.random.Generator, width: int) -> Case:
    height = width * 9 // 16
    image = rng.random((height, width), f32)

    def reference() -> list:
        windows = sliding_window_view(np.pad(image, 4, constant_values=np.nan), (9, 9))
        apart = ((np.indices((9, 9)) - 4) ** 2).sum(0)
        weights = np.exp(-0.1 * apart - 8 * (windows - image[..., None, None]) ** 2)
        return [np.nansum(weights * windows, (2, 3)) / np.nansum(weights, (2, 3))]

    arguments = [image, np.zeros_like(image), width, height, 4, 0.1, 8.0]
    return Case((width, height), arguments, [], [1], reference, 1e-5)


@sizes(50, 6000)
def motion_blur(rng: np.random.Generator, width: int) -> Case:
    height, reach = width * 2 // 3, 7
    image = rng.integers(0, 256, (height, width, 3), u8)

    def reference() -> list:
        spans = [image[:, max(x - reach, 0) : x + reach + 1] for x in range(width)]
        return [np.stack([span.sum(1) // span.shape[1] for span in spans], 1)]

    return Case((width, height), [image, np.zeros_like(image), width, height, reach], [], [1], reference)


@sizes(75, 1920)
def disparity(rng: np.random.Generator, width: int) -> Case:
    height, shifts = width * 9 // 16, 48
    left, right = rng.integers(0, 256, (2, height, width), u8)

    def reference() -> list:
        differences = np.array([abs(left.astype(int) - np.roll(right, shift, 1)) for shift in range(shifts)])
        best = sliding_window_view(differences, (5, 5), (1, 2)).sum((3, 4)).argmin(0)
        best[:, :shifts] = 0
        return [np.pad(best, 2)]

    return Case(
        (width, height), [left, right, np.zeros_like(left), width, height, shifts], [], [2], reference
    )


@sizes(77, 100_000)
def conv1d_relu(rng: np.random.Generator, length: int) -> Case:
    filters, channels, taps = 64, 40, 5
    x, bias = rng.random((channels, length), f32), rng.random(filters, f32)
    weights = rng.random((filters, channels, taps), f32) - f32(0.5)
    out_length = length - taps + 1

    def reference() -> list:
        windows = sliding_window_view(x.astype(float), taps, 1)
        return [np.maximum(np.einsum("fck,ctk->ft", weights, windows) + bias[:, None], 0)]

    arguments = [x, weights, bias, np.zeros((filters, out_length), f32), channels, length, taps]
    return Case((out_length, filters), arguments, [filters], [3], reference, 1e-4)


@sizes(150, 1 << 19)
def attention(rng: np.random.Generator, n: int) -> Case:
    key_count = 197
    queries = rng.standard_normal((n, 16), f32)
    keys, values = rng.standard_normal((key_count, 16), f32), rng.random((key_count, 16), f32)

    def reference() -> list:
        weights = np.exp(queries.astype(float) @ keys.T / 4)
        return [weights @ values / weights.sum(1, keepdims=True)]

    arguments = [queries, keys, values, np.zeros_like(queries)]
    return Case((n,), arguments, [n, key_count], [3], reference, 1e-4)


@sizes(1234, 1 << 24)
def hash_lookup(rng: np.random.Generator, n: int) -> Case:
    count = n // 32
    capacity = count * 3 // 2 + 1
    stored, values = np.arange(1, 2 * count, 2, u32), rng.integers(1, 2**32, count, u32)
    mixed = stored * u32(0x9E3779B1)
    homes = (mixed ^ (mixed >> 15)) % capacity

    # In the order of their homes, keys take the next free slot. Those that run off the end are left out.
    order, turn = np.argsort(homes), np.arange(count)
    slots = np.maximum.accumulate(homes[order] - turn) + turn
    fits = slots < capacity
    table = np.zeros((capacity, 2), u32)
    table[slots[fits]] = np.stack([stored, values], 1)[order[fits]]
    keys = rng.integers(1, 2 * count, n, u32)

    def reference() -> list:
        entries = dict(table.tolist())
        return [[entries.get(key, 0) for key in keys.tolist()]]

    return Case((n,), [table, keys, np.zeros(n, u32)], [capacity, n], [2], reference)


@sizes(333, 1 << 20)
def sum_fields(rng: np.random.Generator, n: int) -> Case:
    starts = ragged(rng, n, 40, 120)
    letters = b"0123456789,,".ljust(256)
    text = np.frombuffer(bytearray(rng.integers(0, 12, starts[-1], u8)).translate(letters), u8)

    def reference() -> list:
        lines = [text[start:end].tobytes() for start, end in pairwise(starts)]
        return [[sum(int(field) for field in line.split(b",") if field) % 2**32 for line in lines]]

    return Case((n,), [text, starts, np.zeros(n, u32)], [n], [2], reference)


@sizes(300, 1 << 18)
def top_k(rng: np.random.Generator, columns: int) -> Case:
    rows = 150
    scores = rng.random((rows, columns), f32)
    arguments = [scores, np.zeros((8, columns), f32), columns]
    return Case((columns,), arguments, [rows], [1], lambda: [np.sort(scores, 0)[::-1][:8]])


@sizes(41, 3000)
def cloth(rng: np.random.Generator, side: int) -> Case:
    positions, velocities = rng.random((2, side, side, 3), f32)
    positions *= f32(0.4)
    positions[..., 0] += np.arange(side, dtype=f32)
    positions[..., 1] += np.arange(side, dtype=f32)[:, None]

    def reference() -> list:
        padded = np.pad(positions.astype(float), [(1, 1), (1, 1), (0, 0)], constant_values=np.nan)
        force = np.array([0, 0, -9.8])
        for down, across in set(product((-1, 0, 1), repeat=2)) - {(0, 0)}:
            spring = np.roll(padded, (-down, -across), (0, 1))[1:-1, 1:-1] - positions
            stretch = 1 - np.hypot(down, across) / np.linalg.norm(spring, axis=2, keepdims=True)
            force = force + np.nan_to_num(50 * stretch * spring)
        return [velocities + 0.01 * force]

    arguments = [positions.reshape(-1, 3), velocities.reshape(-1, 3), side, 50.0, 0.01]
    return Case((side, side), arguments, [], [1], reference, 1e-5)


@sizes(47, 6000)
def seismic(rng: np.random.Generator, nx: int) -> Case:
    ny = nx * 2 // 3
    current, speed, other = rng.random((3, ny, nx), f32)

    def reference() -> list:
        weights = [-205 / 72, 8 / 5, -1 / 5, 8 / 315, -1 / 560]
        laplacian = sum(weights[abs(r)] * np.roll(current, r, axis) for r in range(-4, 5) for axis in (0, 1))
        after = other.copy()
        after[4:-4, 4:-4] = (2 * current - other + speed**2 * laplacian)[4:-4, 4:-4]
        return [after]

    return Case((nx, ny), [current, speed, other, nx, ny], [], [2], reference, 1e-5)
