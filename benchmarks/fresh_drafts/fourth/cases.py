"""The inputs of the fourth set of fresh drafts, and NumPy's results for them."""

from itertools import pairwise, product

import numpy as np
from draft_case import Case, ragged, sizes
from numpy.lib.stride_tricks import sliding_window_view

f32, i32, u8, u16, u32, u64 = np.float32, np.int32, np.uint8, np.uint16, np.uint32, np.uint64


@sizes(301, 200_000)
def polynomial_product(rng: np.random.Generator, n: int) -> Case:
    modulus = 1_000_000_007
    a, b = rng.integers(0, modulus, n, u32), rng.integers(0, modulus, n // 250 + 76, u32)
    count = len(a) + len(b) - 1

    def reference() -> list:
        # Python's integers hold the sums whole.
        return [np.convolve(a.astype(object), b.astype(object)) % modulus]

    return Case((count,), [a, b, np.zeros(count, u32), modulus], [len(a), len(b)], [2], reference)


@sizes(1003, 1_000_000)
def transposed_spmv(rng: np.random.Generator, rows: int) -> Case:
    cols, starts = rows * 3 // 4, ragged(rng, rows, 0, 32)
    columns, values = rng.integers(0, cols, starts[-1], u32), rng.random(starts[-1], f32)
    x = rng.random(rows, f32)

    def reference() -> list:
        return [np.bincount(columns, values * x.repeat(np.diff(starts)), cols)]

    return Case((rows // 4,), [starts, columns, values, x, np.zeros(cols, f32)], [rows], [4], reference, 1e-5)


@sizes(301, 50_000)
def gram_schmidt(rng: np.random.Generator, n: int) -> Case:
    vectors, dim = 6, 21
    sets = rng.uniform(-1, 1, (n, vectors, dim))

    def reference() -> list:
        q, r = np.linalg.qr(sets.swapaxes(1, 2))
        # NumPy may turn a vector around.
        return [q.swapaxes(1, 2) * np.sign(r.diagonal(0, 1, 2))[..., None]]

    return Case((n,), [sets, vectors, dim], [n], [0], reference, 1e-11)


@sizes(53, 6000)
def unsharp_mask(rng: np.random.Generator, width: int) -> Case:
    height, amount = width * 3 // 4, 0.75
    image = rng.random((height, width), f32)
    weights = np.array([1, 6, 15, 20, 15, 6, 1], f32) / 64

    def reference() -> list:
        windows = sliding_window_view(np.pad(image.astype(float), 3, "edge"), (7, 7))
        return [image + amount * (image - windows @ weights @ weights)]

    arguments = [image, weights, np.zeros_like(image), width, height, amount]
    return Case((width, height), arguments, [], [2], reference, 1e-5, block=(16, 16))


@sizes(1003, 8_000_000)
def colour_grade(rng: np.random.Generator, n: int) -> Case:
    side = 17
    # A few colours lie outside the cube.
    pixels = rng.random((n, 3), f32) * f32(1.1) - f32(0.05)
    cube = rng.random((side, side, side, 3), f32)

    def reference() -> list:
        distances = abs(pixels.clip(0, 1)[..., None] * (side - 1) - np.arange(side))
        red, green, blue = np.maximum(1 - distances, 0).swapaxes(0, 1)
        return [np.einsum("nr,ng,nb,rgbc->nc", red, green, blue, cube)]

    return Case((n,), [pixels, cube, np.zeros_like(pixels), side], [n], [2], reference, 1e-5)


@sizes(37, 4500)
def yuv420(rng: np.random.Generator, across: int) -> Case:
    down = across * 3 // 4
    width, height = 2 * across, 2 * down
    rgb = rng.integers(0, 2**32, height * width * 3 // 4, u32).view(u8).reshape(height, width, 3)

    def reference() -> list:
        sums = rgb.reshape(down, 2, across, 2, 3).sum((1, 3), int)
        chroma = [(sums @ row + 512) // 1024 + 128 for row in ([-38, -74, 112], [112, -94, -18])]
        return [(rgb.astype(int) @ [66, 129, 25] + 128) // 256 + 16, *chroma]

    planes = [np.zeros((height, width), u8), np.zeros((down, across), u8), np.zeros((down, across), u8)]
    return Case((across, down), [rgb, *planes, width, height], [], [1, 2, 3], reference)


@sizes(101, 80_000)
def embedding_bag(rng: np.random.Generator, bags: int) -> Case:
    longest, dim, vocabulary = 40, 100, bags + 50
    tokens, table = rng.integers(0, vocabulary, (bags, longest), i32), rng.random((vocabulary, dim), f32)
    lengths = rng.permutation(bags)[:, None] % (longest + 1)
    used = np.arange(longest) < lengths
    tokens[~used] = -1

    def reference() -> list:
        return [(table[tokens] * used[..., None]).sum(1, float) / np.maximum(lengths, 1)]

    arguments = [tokens, table, np.ones((bags, dim), f32), bags, longest, dim]
    return Case((dim, bags), arguments, [], [2], reference, 1e-5)


@sizes(21, 2500)
def lstm_cell(rng: np.random.Generator, batch: int) -> Case:
    units = batch // 10 + 35
    features = units + 150
    x, cells = (rng.uniform(-1, 1, (batch, count)).astype(f32) for count in (features, units))
    weights = rng.uniform(-0.1, 0.1, (features, 4 * units)).astype(f32)
    bias = rng.uniform(-0.5, 0.5, 4 * units).astype(f32)

    def sigmoid(value: np.ndarray) -> np.ndarray:
        return 1 / (1 + np.exp(-value))

    def reference() -> list:
        admit, keep, candidate, show = np.split(x.astype(float) @ weights + bias, 4, 1)
        after = sigmoid(keep) * cells + sigmoid(admit) * np.tanh(candidate)
        return [after, sigmoid(show) * np.tanh(after)]

    arguments = [x, weights, bias, cells, np.zeros_like(cells), batch, features, units]
    return Case((units, batch), arguments, [], [3, 4], reference, 1e-4)


@sizes(45, 2000)
def recurrence_gradient(rng: np.random.Generator, channels: int) -> Case:
    batch, steps = channels // 25 + 10, 101
    gates, states, d_states = rng.random((3, batch, steps, channels), f32)

    def reference() -> list:
        # An input reaches each later state through the product of the gates between them.
        d_inputs = d_states.astype(float)
        for t in range(steps - 1):
            d_inputs[:, t] += (gates[:, t + 1 :].cumprod(1, float) * d_states[:, t + 1 :]).sum(1)
        previous = np.pad(states[:, :-1], [(0, 0), (1, 0), (0, 0)])
        return [d_inputs * previous, d_inputs]

    arguments = [gates, states, d_states, np.ones_like(gates), np.ones_like(gates)]
    return Case((channels, batch), arguments, [batch, steps, channels], [3, 4], reference, 1e-5)


@sizes(333, 1_500_000)
def keyword_search(rng: np.random.Generator, lines: int) -> Case:
    letters = range(ord("a"), ord("q"))
    starts = ragged(rng, lines, 0, 120)
    text = rng.integers(letters.start, letters.stop, starts[-1], u8)
    keywords = {rng.choice(letters, length).astype(u8).tobytes() for length in rng.integers(3, 7, 120)}

    # A state is the longest end of the text so far that starts some keyword.
    prefixes = sorted({word[:length] for word in keywords for length in range(len(word) + 1)})
    states = {prefix: state for state, prefix in enumerate(prefixes)}
    moves = np.zeros((len(prefixes), 256), u16)
    for prefix, letter in product(prefixes, letters):
        seen = prefix + bytes([letter])
        while seen not in states:
            seen = seen[1:]
        moves[states[prefix], letter] = states[seen]
    accepting = np.array([prefix.endswith(tuple(keywords)) for prefix in prefixes], u8)

    def first_end(line: bytes) -> int:
        return min((line.find(word) + len(word) - 1 for word in keywords if word in line), default=-1)

    def reference() -> list:
        return [[first_end(text[start:end].tobytes()) for start, end in pairwise(starts)]]

    return Case((lines,), [text, starts, moves, accepting, np.zeros(lines, i32)], [lines], [4], reference)


@sizes(2003, 12_000_000)
def bloom_filter(rng: np.random.Generator, n: int) -> Case:
    probes, word_count = 7, n // 250 + 3
    members, keys = rng.integers(0, 2**64, n // 40, u64), rng.integers(0, 2**64, n, u64)
    keys[::3] = rng.choice(members, len(keys[::3]))

    def scramble(x: np.ndarray) -> np.ndarray:
        x = (x ^ (x >> u64(32))) * u64(0x9E3779B97F4A7C15)
        return x ^ (x >> u64(29))

    def bits_of(some_keys: np.ndarray) -> np.ndarray:
        first = scramble(some_keys)[:, None]
        step = scramble(first) | u64(1)
        return (first + step * np.arange(probes, dtype=u64)) % u64(word_count * 64)

    is_set = np.zeros(word_count * 64, bool)
    is_set[bits_of(members)] = True
    arguments = [keys, np.packbits(is_set, bitorder="little").view(u64), np.full(n, 2, u8), probes]
    return Case((n // 8,), arguments, [n, word_count], [2], lambda: [is_set[bits_of(keys)].all(1)])


def _pairs(numbers: np.ndarray) -> np.ndarray:
    return np.stack([numbers.real, numbers.imag], -1).astype(f32)


@sizes(1003, 2_000_000)
def point_in_polygon(rng: np.random.Generator, n: int) -> Case:
    polygons, points = 50, rng.random((n, 2), f32)
    outlines = []
    for count in rng.integers(5, 16, polygons):
        star = rng.uniform(0.03, 0.13, count) * np.exp(2j * np.pi * (np.arange(count) / count + rng.random()))
        outlines.append(_pairs(complex(*rng.random(2)) + np.r_[star, star[0]]))
    starts = np.cumsum([0, *map(len, outlines)]).astype(u32)

    def holds(outline: np.ndarray) -> np.ndarray:
        # Seen from inside, an outline makes a whole turn.
        rays = outline @ [1, 1j] - (points @ [1, 1j])[:, None]
        return np.angle(rays[:, 1:] / rays[:, :-1]).sum(1) > np.pi

    def reference() -> list:
        inside = np.array([holds(outline) for outline in outlines])
        return [np.where(inside.any(0), inside.argmax(0), -1)]

    arguments = [points, np.concatenate(outlines), starts, np.zeros(n, i32)]
    return Case((n,), arguments, [n, polygons], [3], reference, outliers=1e-5)


@sizes(1003, 600_000)
def pinball(rng: np.random.Generator, n: int) -> Case:
    steps, dt, gravity = 100, 0.01, 1.0
    balls = rng.uniform([0, 0.8, -1, -1], [1, 1, 1, 0], (n, 4)).astype(f32)
    centres = product([0.15, 0.4, 0.6, 0.85], [0.2, 0.45, 0.7])
    bumpers = np.array([(x, y, rng.uniform(0.04, 0.07), rng.integers(1, 10)) for x, y in centres], f32)

    def reference() -> list:
        position, velocity = balls[:, :2] @ [1, 1j], balls[:, 2:] @ [1, 1j]
        scores = np.zeros(n)
        for _ in range(steps):
            rolling = position.imag >= 0
            velocity[rolling] -= 1j * gravity * dt
            position[rolling] += velocity[rolling] * dt
            # No two of these overlap, so their order does not matter.
            obstacles = [(position.real < 0, 1, 0.5, 0), (position.real > 1, -1, 0.5, 0)]
            for x, y, radius, points in bumpers:
                apart = position - complex(x, y)
                obstacles.append((abs(apart) < radius, apart / abs(apart), 0.9, points))
            for touches, normal, restitution, points in obstacles:
                inward = -(velocity * np.conj(normal)).real
                bounces = touches & (inward > 0) & (position.imag >= 0)
                velocity += np.where(bounces, normal * inward * (1 + restitution), 0)
                scores[bounces] += points
        return [np.hstack([_pairs(position), _pairs(velocity)]), scores]

    # Each bounce off a bumper magnifies the roundings before it.
    arguments = [balls, bumpers, np.ones(n, f32), steps, dt, gravity]
    return Case((n,), arguments, [n, len(bumpers)], [0, 2], reference, 1e-3, outliers=2e-2)


@sizes(301, 400_000)
def streamlines(rng: np.random.Generator, n: int) -> Case:
    side, steps, dt = n // 1000 + 61, 50, 0.5
    down, across = np.indices((side, side)) * (2 * np.pi / side)
    field = _pairs(np.sin(across) * np.cos(down) - 0.4 + 1j * (0.3 - np.cos(across) * np.sin(down)))
    seeds = rng.random((n, 2), f32) * f32(side)

    def reference() -> list:
        path = [seeds.astype(float)]
        for _ in range(steps):
            distances = abs((path[-1][..., None] - np.arange(side) + side / 2) % side - side / 2)
            columns, rows = np.maximum(1 - distances, 0).swapaxes(0, 1)
            path.append(path[-1] + dt * np.einsum("ny,nx,yxc->nc", rows, columns, field, optimize=True))
        return [path[1:]]

    arguments = [field, seeds, np.zeros((steps, n, 2), f32), side, steps, dt]
    return Case((n,), arguments, [n], [2], reference, 1e-4)
