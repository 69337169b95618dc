"""The inputs of the sixteen first drafts, and NumPy's results for them."""

import hashlib
from math import erf

import numpy as np
from draft_case import Case, ragged, sizes

f32, u8, u32, u64 = np.float32, np.uint8, np.uint32, np.uint64


@sizes(512, 1 << 17)
def nbody(rng: np.random.Generator, n: int) -> Case:
    bodies = rng.random((n, 4), f32)

    def reference() -> list:
        apart = bodies[None, :, :3] - bodies[:, None, :3].astype(float)
        return [(apart * (bodies[:, 3] * ((apart**2).sum(2) + 0.01) ** -1.5)[..., None]).sum(1)]

    return Case((n,), [bodies, np.zeros((n, 3), f32), 0.01], [n], [1], reference, 1e-4)


@sizes(1000, 1 << 25)
def black_scholes(rng: np.random.Generator, n: int) -> Case:
    s, k, t = rng.random((3, n), f32) + f32(0.5)

    def reference() -> list:
        d1, discounted = (np.log(s / k) + 0.065 * t) / (0.3 * t**0.5), k * np.exp(-0.02 * t)
        n1, n2 = (0.5 + 0.5 * np.vectorize(erf)(d / 2**0.5) for d in (d1, d1 - 0.3 * t**0.5))
        call = s * n1 - discounted * n2
        return [call, call - s + discounted]

    return Case((n,), [s, k, t, np.zeros(n, f32), np.zeros(n, f32), 0.02, 0.3], [n], [3, 4], reference, 1e-5)


@sizes(1000, 1 << 21)
def spmv(rng: np.random.Generator, n: int) -> Case:
    starts = ragged(rng, n, 5, 27)
    rows = np.repeat(np.arange(n), np.diff(starts))
    columns = ((rows + rng.integers(-500, 500, len(rows))) % n).astype(u32)
    values, x = rng.random(len(rows)), rng.random(n)

    def reference() -> list:
        return [np.bincount(rows, values * x[columns])]

    return Case((n,), [starts, columns, values, x, np.zeros(n)], [n], [4], reference, 1e-12)


@sizes(20, 384)
def jacobi3d(rng: np.random.Generator, n: int) -> Case:
    u = rng.random((n, n, n))

    def reference() -> list:
        swept = 0.4 * u + 0.1 * sum(np.roll(u, step, axis) for step in (1, -1) for axis in range(3))
        return [np.pad(swept[1:-1, 1:-1, 1:-1], 1)]

    return Case((n, n, n), [u, np.zeros_like(u), n, n, n], [], [1], reference, 1e-12)


@sizes(40, 2560)
def lbm(rng: np.random.Generator, n: int) -> Case:
    c = np.array([[0, 1, 0, -1, 0, 1, -1, -1, 1], [0, 0, 1, 0, -1, 1, 1, -1, -1]])
    weight = f32([16, 4, 4, 4, 4, 1, 1, 1, 1])[:, None, None] / 36
    cells = weight * (1 + rng.random((9, n, n), f32))

    def reference() -> list:
        f = np.array([np.roll(plane, step, (1, 0)) for plane, step in zip(cells, c.T, strict=True)])
        u = np.tensordot(c, f, 1) / f.sum(0)
        along = np.tensordot(c.T, u, 1)
        return [f + 1.2 * (weight * f.sum(0) * (1 + 3 * along + 4.5 * along**2 - 1.5 * (u**2).sum(0)) - f)]

    return Case((n, n), [cells, np.zeros_like(cells), n, n, 1.2], [], [1], reference, 1e-5)


@sizes(1000, 1 << 22)
def bfs(rng: np.random.Generator, n: int) -> Case:
    starts, frontier = ragged(rng, n, 2, 14), rng.permutation(n)[: n // 4].astype(u32)
    edges, levels = rng.integers(0, n, starts[-1], u32), np.full(n, 2**32 - 1, u32)
    levels[frontier] = 0

    def reference() -> list:
        found = np.setdiff1d(np.concatenate([edges[starts[v] : starts[v + 1]] for v in frontier]), frontier)
        after = np.where(np.isin(np.arange(n), found), 1, levels)
        return [after, np.pad(found, (0, n - len(found))), [len(found)]]

    arguments = [starts, edges, frontier, levels, np.zeros(n, u32), np.zeros(1, u32), 1]
    return Case((n // 4,), arguments, [n // 4], [3, 4, 5], reference, unordered=4)


@sizes(1000, 1 << 20)
def kmeans(rng: np.random.Generator, n: int) -> Case:
    features, centres = rng.random((34, n), f32), rng.random((32, 34), f32)

    def reference() -> list:
        return [((features - centres[..., None]) ** 2).sum(1).argmin(0)]

    return Case((n,), [features, centres, np.zeros(n, u32), 34], [n, 32], [2], reference, outliers=1e-4)


@sizes(40, 4096)
def conv2d(rng: np.random.Generator, n: int) -> Case:
    image, weights = rng.random((n, n), f32), rng.random((7, 7), f32)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(image, 3, "edge"), (7, 7))

    def reference() -> list:
        return [(windows * weights).sum((2, 3))]

    return Case((n, n), [image, weights, np.zeros_like(image), n, n, 3], [], [2], reference, 1e-5)


@sizes(64, 4096)
def mandelbrot(rng: np.random.Generator, n: int) -> Case:
    def reference() -> list:
        z = c = np.arange(n) * 3 / n - 2 + 1j * (np.arange(n)[:, None] * 3 / n - 1.5)
        count = 0
        for _ in range(500):
            count, z = count + (abs(z) <= 2), np.where(abs(z) <= 2, z * z + c, z)
        return [count]

    return Case((n, n), [np.zeros((n, n), u32), 3 / n, 500], [n, n], [0], reference, outliers=0.01)


@sizes(300, 1 << 21)
def sha256(rng: np.random.Generator, n: int) -> Case:
    messages = rng.integers(0, 256, (n, 128), u8)
    messages[:, 119:] = [0x80, *(119 * 8).to_bytes(8)]

    def reference() -> list:
        return [[np.frombuffer(hashlib.sha256(m[:119]).digest(), ">u4") for m in messages]]

    return Case((n,), [messages.view(u32).reshape(-1, 16), np.zeros((n, 8), u32), 2], [n], [1], reference)


@sizes(1024, 1 << 24)
def ntt(rng: np.random.Generator, n: int) -> Case:
    p = 2**64 - 2**32 + 1
    values = rng.integers(0, p, n, u64)
    roots = np.array([pow(7, (p - 1) // 512 * i, p) for i in range(512)], u64)

    def reference() -> list:
        matrix = roots[np.outer(range(512), [int(f"{i:09b}"[::-1], 2) for i in range(512)]) % 512]
        return [(values.reshape(-1, 512).astype(object) @ matrix.astype(object) % p).astype(u64)]

    return Case((n // 2,), [values, roots, np.zeros(n, u64)], [], [2], reference)


@sizes(32, 2048)
def bvh(rng: np.random.Generator, side: int) -> Case:
    count, n = 8 * side, side * side
    spheres = f32(rng.random((count, 4)) * [2, 2, 2, count**-0.5] + [-1, -1, 2, 0])
    nodes = np.zeros((count // 2 - 1, 8), f32)  # A complete binary tree, with four spheres in each leaf.
    for i, node in enumerate(nodes):
        depth = (i + 1).bit_length() - 1
        first = (i + 1 - 2**depth) * (count >> depth)
        part = spheres[first : first + (count >> depth)]
        part[:] = part[part[:, 2 - depth % 3].argsort()]
        node[:6] = *(part[:, :3] - part[:, 3:]).min(0), *(part[:, :3] + part[:, 3:]).max(0)
        node.view(u32)[6:] = (first, 4) if len(part) == 4 else (2 * i + 1, 0)
    rays = np.stack([*np.meshgrid(*[np.linspace(-0.4, 0.4, side)] * 2), np.ones((side, side))], 2).reshape(
        n, 3
    )
    rays = f32(rays / np.linalg.norm(rays, axis=1, keepdims=True))

    def reference() -> list:
        along = rays.astype(float) @ spheres[:, :3].T
        inside = spheres[:, 3] ** 2 - (spheres[:, :3] ** 2).sum(1) + along**2
        return [np.where(inside >= 0, along - abs(inside) ** 0.5, 100).min(1)]

    nodes = nodes.view([("low", f32, 3), ("high", f32, 3), ("first", u32), ("count", u32)]).ravel()
    return Case((n,), [nodes, spheres, rays, np.zeros(n, f32)], [n], [3], reference, 1e-4, 1e-3)


@sizes(300, 1 << 20)
def monte_carlo(rng: np.random.Generator, n: int) -> Case:
    def reference() -> list:
        x = [*np.indices((n, 64), u64), u64(0), u64(0)]
        for i in range(10):
            a, b, k0, k1 = x[0] * 0xD2511F53, x[2] * 0xCD9E8D57, 42 + i * 0x9E3779B9, i * 0xBB67AE85
            x = [word & 0xFFFFFFFF for word in (b >> 32 ^ x[1] ^ k0, b, a >> 32 ^ x[3] ^ k1, a)]
        u = [((word >> 8) + 1) / 2**24 for word in x]
        z = [(-2 * np.log(u[i])) ** 0.5 * f(2 * np.pi * u[i + 1]) for i in (0, 2) for f in (np.sin, np.cos)]
        return [np.maximum(np.exp((1e-4 + 0.02 * np.stack(z, 2).reshape(n, -1)).cumsum(1)).mean(1) - 1, 0)]

    return Case((n,), [np.zeros(n, f32), 42, 64, 1e-4, 0.02], [n], [0], reference, 1e-4)


@sizes(1000, 1 << 23)
def particles(rng: np.random.Generator, n: int) -> Case:
    state, wells = rng.random((n, 8), f32) + 1, rng.random((8, 4), f32)
    world = f32([0.01, 0.1, 0, -9.8, 0]).tobytes() + u32(6).tobytes() + wells.tobytes()

    def reference() -> list:
        position, velocity, mass, age = np.split(state, [3, 6, 7], 1)
        apart = wells[:6, None, :3] - position
        pulls = wells[:6, None, 3:] * apart / (1 + (apart**2).sum(2, keepdims=True))
        velocity = velocity + 0.01 / mass * (mass * [0, -9.8, 0] - 0.1 * velocity + pulls.sum(0))
        return [np.hstack([position + 0.01 * velocity, velocity, mass, age + 0.01])]

    return Case((n,), [state, world], [n], [0], reference, 1e-5)


@sizes(100, 1 << 20)
def levenshtein(rng: np.random.Generator, n: int) -> Case:
    starts = ragged(rng, n, 20, 40)
    text, query = rng.integers(0, 4, starts[-1], u8), rng.integers(0, 4, 32, u8)

    def distance(word: np.ndarray) -> int:
        row = steps = np.arange(33)
        for a in word:
            row = np.r_[row[0] + 1, np.minimum(row[:-1] + (query != a), row[1:] + 1)]
            row = np.minimum.accumulate(row - steps) + steps
        return row[-1]

    def reference() -> list:
        return [[distance(word) for word in np.split(text, starts[1:-1])]]

    return Case((n,), [starts, text, query, np.zeros(n, u32)], [n, 32], [3], reference)


@sizes(1000, 1 << 25)
def blend(rng: np.random.Generator, n: int) -> Case:
    top, bottom = rng.integers(0, 256, (2, n, 4), u8)

    def reference() -> list:
        alpha = top[:, 3:].astype(int)
        return [((top | u8([0, 0, 0, 255])) * alpha + bottom * (255 - alpha) + 127) // 255]

    return Case((n,), [top, bottom, np.zeros_like(top)], [n], [2], reference)
