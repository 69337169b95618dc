"""Throughput of examples/msm's split driver, over its blocking one. The target is 1.6, on a GPU."""

import argparse
import itertools
import runpy
import statistics
import time
import types
from pathlib import Path

import numpy as np
from py_ecc import optimized_bls12_381 as bls

msm = types.SimpleNamespace(
    **runpy.run_path(str(Path(__file__).parents[1] / "examples" / "msm" / "prover.py"))
)
DISTINCT_POINTS = 64


def points(generator, to_array, count):
    """Point i is (i % DISTINCT_POINTS + 1) times the generator, so that any sum can be checked."""
    multiples = to_array(itertools.accumulate([generator] * DISTINCT_POINTS, bls.add))
    return multiples[np.arange(count) % DISTINCT_POINTS]


def expected_sum(generator, scalars):
    halves = scalars.view(np.uint32).astype(np.uint64)
    columns = np.einsum("i,ij->j", np.arange(len(scalars), dtype=np.uint64) % DISTINCT_POINTS + 1, halves)
    return bls.multiply(generator, sum(int(total) << 32 * index for index, total in enumerate(columns)))


def timed(function):
    started = time.perf_counter()
    result = function()
    return time.perf_counter() - started, result


def parts(prover, scalars):
    """Seconds for G1 and for G2, each alone."""
    flags = prover.split(scalars)
    steps = (lambda: prover.start_g1(scalars, flags).finalize(), lambda: prover.sum_g2(scalars, flags))
    return [statistics.median(timed(step)[0] for _ in range(3)) for step in steps]


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a tiny problem")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--log-size", type=int, default=18, help="of the sum in G1 (default: %(default)s)")
    settings = parser.parse_args(argv)
    size, proofs, rounds = (32, 2, 1) if settings.quick else (1 << settings.log_size, 16, 3)
    witnesses = list(np.random.default_rng(0).integers(0, 2**64, (2, size, 4), np.uint64))
    g1_points = points(bls.G1, msm.g1_array, size)

    # Size the sum in G2 so that it takes as long as the one in G1.
    g2_size = min(size, 512)
    for remaining in reversed(range(1 if settings.quick else 3)):
        prover = msm.Prover(g1_points, points(bls.G2, msm.g2_array, g2_size), settings.device)
        g1_seconds, g2_seconds = parts(prover, witnesses[0])
        if remaining:
            g2_size = max(1, min(size, round(g2_size * g1_seconds / g2_seconds)))
    print(f"G1 on {prover.device}: {size} terms in {g1_seconds * 1e3:.0f} ms")
    print(f"G2 on cpu: {g2_size} terms in {g2_seconds * 1e3:.0f} ms")

    expected = [(expected_sum(bls.G1, one), expected_sum(bls.G2, one[:g2_size])) for one in witnesses]
    rates = {msm.blocking_driver: [], msm.split_driver: []}
    for _, driver in itertools.product(range(rounds), rates):
        seconds, results = timed(lambda driver=driver: list(driver(prover, witnesses * (proofs // 2))))
        for proof, wanted in zip(results, itertools.cycle(expected)):
            assert all(map(bls.eq, proof, wanted)), "a proof differs from py_ecc's"
        rates[driver].append(len(results) / seconds)
    blocking, split = map(statistics.median, rates.values())
    print(f"blocking {blocking:.2f} proofs/s, split {split:.2f}, ratio {split / blocking:.2f} (target: 1.6)")


if __name__ == "__main__":
    main()
