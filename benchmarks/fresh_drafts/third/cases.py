"""The inputs of the third set of fresh drafts, and NumPy's results for them."""

from itertools import combinations, permutations

import numpy as np
from draft_case import Case, sizes
from numpy.lib.stride_tricks import sliding_window_view

f32, i8, i32, u8, u32 = np.float32, np.int8, np.int32, np.uint8, np.uint32


@sizes(301, 1_500_000)
def determinant(rng: np.random.Generator, n: int) -> Case:
    matrices = rng.random((n, 6, 6), f32)
    matrices -= f32(0.5)
    # A few are singular, so that the early exit is taken.
    matrices[::100, :, 2] = 0
    arguments = [matrices, np.ones(n, f32)]
    return Case((n,), arguments, [n], [1], lambda: [np.linalg.det(matrices.astype(float))], 1e-4)


@sizes(1003, 3_000_000)
def sddmm(rng: np.random.Generator, n: int) -> Case:
    side, rank = n // 30, 50
    left, right = rng.random((2, side, rank), f32)
    rows, cols = np.sort(rng.integers(0, side, n, u32)), rng.integers(0, side, n, u32)
    values = rng.random(n, f32)
    entries = np.empty(n, [("row", u32), ("col", u32), ("value", f32)])
    entries["row"], entries["col"], entries["value"] = rows, cols, values

    def reference() -> list:
        return [values * (left.astype(float) @ right.T)[rows, cols]]

    return Case((n,), [entries, left, right, np.zeros(n, f32), rank], [n], [3], reference, 1e-5)


@sizes(7, 91)
def kronecker(rng: np.random.Generator, n: int) -> Case:
    a, b = rng.random((n, n + 2), f32), rng.random((n - 2, n + 4), f32)
    rows, cols = a.shape[0] * b.shape[0], a.shape[1] * b.shape[1]
    arguments = [a, b, np.zeros((rows, cols), f32), *a.shape, *b.shape]
    return Case((cols, rows), arguments, [], [2], lambda: [np.kron(a, b)])


@sizes(53, 8000)
def demosaic(rng: np.random.Generator, width: int) -> Case:
    height = width * 3 // 4
    raw = rng.integers(0, 256, (height, width), u8)

    def reference() -> list:
        # Red is 0, green 1 and blue 2. A colour that a pixel lacks is the mean of the neighbours that have it.
        colours = (np.indices(raw.shape) % 2).sum(0)
        planes = []
        for colour in range(3):
            has = sliding_window_view(colours == colour, (3, 3))
            mean = (sliding_window_view(raw, (3, 3)) * has).sum((2, 3)) // has.sum((2, 3))
            planes.append(np.pad(np.where(has[..., 1, 1], raw[1:-1, 1:-1], mean), 1))
        return [np.stack(planes, 2)]

    return Case((width, height), [raw, np.zeros((height * width, 3), u8), width, height], [], [1], reference)


@sizes(45, 3840)
def erode(rng: np.random.Generator, width: int) -> Case:
    height = width * 9 // 16
    image = rng.integers(0, 256, (height, width), u8)
    down, across = np.indices((9, 9)) - 4
    ellipse = across**2 + 2 * down**2 <= 16
    shape = np.stack([across[ellipse], down[ellipse]], 1).astype(i32)

    def reference() -> list:
        return [sliding_window_view(np.pad(image, 4, constant_values=255), (9, 9))[..., ellipse].min(2)]

    return Case(
        (width, height), [image, shape, np.zeros_like(image), width, height], [len(shape)], [2], reference
    )


@sizes(37, 6000)
def cross_entropy(rng: np.random.Generator, rows: int) -> Case:
    classes = 2 * rows + 501
    logits, labels = rng.random((rows, classes), f32), rng.integers(0, classes, rows, u32)
    logits *= 10

    def reference() -> list:
        weights = np.exp(logits.astype(float))
        return [-np.log(weights[np.arange(rows), labels] / weights.sum(1))]

    arguments = [logits, labels, np.zeros(rows, f32), classes]
    return Case((rows * 256,), arguments, [], [2], reference, 1e-5, block=(256,))


@sizes(21, 2000)
def int8_linear(rng: np.random.Generator, batch: int) -> Case:
    inputs, outputs, zero_point = 600, batch // 2 + 35, 3
    x, weights = rng.integers(-128, 128, (batch, inputs), i8), rng.integers(-128, 128, (inputs, outputs), i8)
    bias, scales = rng.integers(-5000, 5000, outputs, i32), rng.uniform(2e-4, 8e-4, outputs).astype(f32)

    def reference() -> list:
        sums = (x.astype(int) - zero_point) @ weights + bias
        scaled = (sums.astype(f32) * scales).astype(float)
        # A tie goes away from zero, where NumPy's own rounding goes to even.
        return [np.trunc(scaled + np.copysign(0.5, scaled)).clip(-128, 127)]

    arguments = [x, weights, bias, scales, np.zeros((batch, outputs), i8), batch, inputs, outputs, zero_point]
    return Case((outputs, batch), arguments, [], [4], reference)


@sizes(43, 24_000)
def rotary(rng: np.random.Generator, tokens: int) -> Case:
    heads, half, base = 20, 64, 10_000.0
    x, positions = rng.random((tokens, heads, 2 * half), f32), rng.integers(0, 1024, tokens, u32)

    def reference() -> list:
        angles = positions[:, None, None] * base ** (-np.arange(half) / half)
        turned = (x[..., :half] + 1j * x[..., half:]) * np.exp(1j * angles)
        return [np.concatenate([turned.real, turned.imag], 2)]

    # The position multiplies the error in the last place of the frequency.
    tolerance = 1e-3
    return Case((half, tokens), [x, positions, heads, 2 * half, base], [tokens], [0], reference, tolerance)


@sizes(333, 200_000)
def hamming_nearest(rng: np.random.Generator, n: int) -> Case:
    stored_count, limit = 1001, 102
    queries, stored = rng.integers(0, 2**32, (n, 8), u32), rng.integers(0, 2**32, (stored_count, 8), u32)

    def reference() -> list:
        distances = np.unpackbits((queries[:, None] ^ stored).view(u8), 2).sum(2)
        return [np.where(distances.min(1) <= limit, distances.argmin(1), -1)]

    return Case((n,), [queries, stored, np.zeros(n, i32), limit], [n, stored_count], [2], reference)


@sizes(9, 14)
def queens(rng: np.random.Generator, size: int) -> Case:
    placed = (size + 1) // 3
    n = size**placed

    def reference() -> list:
        boards = np.array(list(permutations(range(size))))
        for upper, lower in combinations(range(size), 2):
            boards = boards[abs(boards[:, upper] - boards[:, lower]) != lower - upper]
        return [np.bincount(boards[:, :placed] @ size ** np.arange(placed), minlength=n)]

    return Case((n,), [np.ones(n, u32), size, placed], [n], [0], reference)


@sizes(7, 90)
def lennard_jones(rng: np.random.Generator, side: int) -> Case:
    n, spacing, cutoff = side**3, 1.1, 2.4
    box_size = side * spacing
    lattice = np.indices((side, side, side)).reshape(3, n).T * spacing
    positions = np.ascontiguousarray(lattice + rng.uniform(-0.05, 0.05, (n, 3)), f32)

    # Atoms stay so near their sites that these 56 include all within the cutoff.
    apart = ((np.indices((5, 5, 5)) - 2) ** 2).sum(0)
    sites = np.pad(np.arange(n, dtype=u32).reshape(side, side, side), 2, "wrap")
    near = sliding_window_view(sites, (5, 5, 5))[..., (apart > 0) & (apart <= 5)]
    neighbours = np.ascontiguousarray(near).reshape(n, -1)

    def reference() -> list:
        offsets = positions.astype(float)[:, None] - positions
        offsets -= box_size * np.round(offsets / box_size)
        distances = np.linalg.norm(offsets, axis=2, keepdims=True)
        distances[(distances == 0) | (distances >= cutoff)] = np.inf
        return [((48 / distances**14 - 24 / distances**8) * offsets).sum(1)]

    arguments = [positions, neighbours, np.zeros_like(positions), neighbours.shape[1], box_size, cutoff]
    return Case((n,), arguments, [n], [2], reference, 1e-4, outliers=1e-4)


@sizes(23, 5000)
def ising(rng: np.random.Generator, pairs: int) -> Case:
    # The colours alternate around a torus only if its side is even.
    side, colour, beta = 2 * pairs, 1, 0.3
    spins = rng.integers(0, 2, (side, side), i8) * i8(2) - i8(1)
    randoms = rng.random((side, pairs), f32)

    def reference() -> list:
        field = sum(np.roll(spins, step, axis) for step in (-1, 1) for axis in (0, 1))
        accepted = randoms.repeat(2, 1) < np.exp(-2 * beta * spins * field)
        its_turn = np.indices(spins.shape).sum(0) % 2 == colour
        return [np.where(accepted & its_turn, -spins, spins)]

    return Case((pairs, side), [spins, randoms, side, colour, beta], [], [0], reference, outliers=1e-6)
