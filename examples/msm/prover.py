"""The shape of a Groth16 prover: a large sum in G1 on the GPU, and a smaller one in G2 on the CPU.

`prove` does one thing after another. `start` sets both going and returns, so the GPU works on the next proof
while the CPU finishes the last. Run it with `python prover.py [DEVICE]`; it needs py_ecc.
"""

import collections
import functools
import random
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from py_ecc import optimized_bls12_381 as bls

import xmir

HERE = Path(__file__).parent
IN_G1, IN_G2 = 1, 2
WINDOW_BITS, WINDOWS = 4, 64
MOST_SHARES = 512
TERMS_PER_SHARE = 64


class Proof(NamedTuple):
    a: tuple
    """In G1, as py_ecc's projective point."""
    b: tuple
    """In G2."""


def to_limbs(numbers, limbs):
    data = b"".join(int(number).to_bytes(8 * limbs, "little") for number in numbers)
    return np.frombuffer(data, np.uint64).reshape(-1, limbs)


def from_limbs(array):
    return [int.from_bytes(row.tobytes(), "little") for row in array.reshape(-1, 6)]


def g1_array(points):
    return to_limbs((coordinate.n for point in points for coordinate in point), 6).reshape(-1, 3, 6)


def g2_array(points):
    parts = (part for point in points for coordinate in point for part in coordinate.coeffs)
    return to_limbs(parts, 6).reshape(-1, 3, 2, 6)


class Prover:
    """`g2_points` may be fewer than `g1_points`: only the first terms of a witness then count in G2."""

    def __init__(self, g1_points, g2_points, device="auto"):
        self.g1 = xmir.compile(HERE / "g1.rs", device=device)
        self.g2 = xmir.compile(HERE / "g2.rs", device="cpu")
        self.device = self.g1.partial_sums.device
        self.g1_points = xmir.Buffer(g1_points, self.device)
        self.g2_points = xmir.Buffer(g2_points, "cpu")
        self.shares = min(MOST_SHARES, 1 + len(g1_points) // TERMS_PER_SHARE)

    def split(self, scalars):
        """Which sums each term belongs to. Zeros, which witnesses are full of, belong to neither."""
        flags = np.full(len(scalars), IN_G1, np.uint8)
        flags[: self.g2_points.shape[0]] |= IN_G2
        return flags * (functools.reduce(np.bitwise_or, scalars.T) != 0)

    def start_g1(self, scalars, flags, *, background=None, join=None):
        """The handle's result is `join(a, background's result)`, or with neither, the sum `a`."""
        partials = xmir.Buffer.zeros((self.shares * WINDOWS, 3, 6), np.uint64, self.device)
        sums = np.zeros((WINDOWS, 3, 6), np.uint64)
        buckets = self.g1.partial_sums[self.shares, WINDOWS].start(self.g1_points, scalars, flags, partials)

        def epilogue(*from_background):
            buckets.finalize()
            a = bls.Z1
            for window in sums[::-1]:
                a = bls.add(bls.multiply(a, 1 << WINDOW_BITS), tuple(map(bls.FQ, from_limbs(window))))
            return join(a, *from_background) if join else a

        launch = self.g1.window_sums[WINDOWS, 1].configure(background=background, epilogue=epilogue)
        return launch.start(partials, sums)

    def sum_g2(self, scalars, flags):
        partials, total = np.zeros((WINDOWS, 3, 2, 6), np.uint64), np.zeros((3, 2, 6), np.uint64)
        self.g2.partial_sums[WINDOWS, 1](self.g2_points, scalars[: self.g2_points.shape[0]], flags, partials)
        self.g2.total[1, 1](partials, total)
        return tuple(bls.FQ2(from_limbs(coordinate)) for coordinate in total)

    def prove(self, scalars):
        flags = self.split(scalars)
        return Proof(self.start_g1(scalars, flags).finalize(), self.sum_g2(scalars, flags))

    def start(self, scalars):
        """The flags and partial sums live in the handle alone, and the caller may reuse `scalars` at once."""
        flags = self.split(scalars)
        own_scalars = scalars[: self.g2_points.shape[0]].copy()
        return self.start_g1(scalars, flags, background=lambda: self.sum_g2(own_scalars, flags), join=Proof)


def blocking_driver(prover, witnesses):
    return map(prover.prove, witnesses)


def split_driver(prover, witnesses, depth=2):
    pending = collections.deque()
    for witness in witnesses:
        pending.append(prover.start(witness))
        if len(pending) > depth:
            yield pending.popleft().finalize()
    yield from (handle.finalize() for handle in pending)


def py_ecc_sum(points, scalars):
    return functools.reduce(bls.add, map(bls.multiply, points, scalars))


def main(device="auto"):
    generator = random.Random(1)
    g1_points = [bls.multiply(bls.G1, generator.getrandbits(16)) for _ in range(70)]
    g2_points = [bls.multiply(bls.G2, generator.getrandbits(16)) for _ in range(4)]
    prover = Prover(g1_array(g1_points), g2_array(g2_points), device)
    witnesses = [
        [generator.choice([0, 1, generator.randrange(bls.curve_order)]) for _ in g1_points] for _ in range(3)
    ]
    expected = [Proof(py_ecc_sum(g1_points, one), py_ecc_sum(g2_points, one)) for one in witnesses]
    for driver in (blocking_driver, split_driver):
        proofs = driver(prover, (to_limbs(witness, 4) for witness in witnesses))
        for proof, wanted in zip(proofs, expected, strict=True):
            if not (bls.eq(proof.a, wanted.a) and bls.eq(proof.b, wanted.b)):
                sys.exit(f"{driver.__name__}: a proof differs from py_ecc's")
        print(f"{driver.__name__}: {len(expected)} proofs on {prover.device} agree with py_ecc")


if __name__ == "__main__":
    main(*sys.argv[1:])
