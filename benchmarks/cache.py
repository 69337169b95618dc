"""A cache hit in a running process, against compiling the same file. The target is 10 ms for the hit."""

import argparse
import os
import statistics
import time
from pathlib import Path

import xmir

FIRST = Path(__file__).parents[1] / "examples" / "first.rs"


def seconds(device, **options):
    started = time.perf_counter()
    xmir.compile(FIRST, device=device, arch="sm_90", **options)
    return time.perf_counter() - started


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one miss and few hits")
    misses, hits = (1, 3) if parser.parse_args(argv).quick else (5, 51)
    for device in ("cuda", "cpu", "check"):
        seconds(device)
        miss = statistics.median(seconds(device, cache_key=os.urandom(8).hex()) for _ in range(misses))
        hit = statistics.median(seconds(device) for _ in range(hits))
        print(f"{device:5} hit {hit * 1e3:4.1f} ms, miss {miss * 1e3:4.0f} ms, ratio {hit / miss:.4f}")


if __name__ == "__main__":
    main()
