"""Time to a cubin in a running process, with no cache, over the eleven kernels.

From `.rs`, over `nvcc -cubin`: the target is 0.5. From a `mir` module, over NVRTC: the target is 2. It needs no GPU.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial

from cuda.bindings import nvrtc
from gpu_timing import nvcc
from workloads import SOURCES, WORKLOADS

import xmir
from xmir import embedding

ARCH = "sm_90"


def with_nvrtc(text: bytes) -> None:
    status, program = nvrtc.nvrtcCreateProgram(text, b"kernel.cu", 0, [], [])
    options = [f"-arch={ARCH}".encode(), b"--device-int128", b"--no-cache"]
    (status,) = nvrtc.nvrtcCompileProgram(program, len(options), options)
    assert status == nvrtc.nvrtcResult.NVRTC_SUCCESS, status
    assert nvrtc.nvrtcGetCUBINSize(program)[1] > 0
    nvrtc.nvrtcDestroyProgram(program)


def least_seconds(ways: list[Callable[[], object]], rounds: int) -> list[float]:
    best = [float("inf")] * len(ways)
    for _ in range(rounds):
        for index, way in enumerate(ways):
            start = time.perf_counter()
            way()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one kernel, once")
    quick = parser.parse_args(argv).quick
    emit = partial(xmir.emit, target="cubin", arch=ARCH, fp_contract="fast")
    rows: dict[str, list[float]] = {}
    for name in list(WORKLOADS)[: 1 if quick else None]:
        rust, cuda = SOURCES / f"{name}.rs", SOURCES / f"{name}.cu"
        ways = [
            partial(emit, rust),
            partial(nvcc, cuda, ARCH),
            partial(emit, embedding.read(rust)),
            partial(with_nvrtc, cuda.read_bytes()),
        ]
        rows[name] = least_seconds(ways, 1 if quick else 4)
    rows["all"] = [sum(column) for column in zip(*rows.values(), strict=True)]
    print(f"{'':12}{'.rs over nvcc':>28}{'mir over NVRTC':>28}")
    for name, (rust, by_nvcc, module, by_nvrtc) in rows.items():
        pairs = ((rust, by_nvcc), (module, by_nvrtc))
        print(f"{name:12}" + "".join(f"{1e3 * a:9.0f} ms /{1e3 * b:5.0f} ms {a / b:5.2f}" for a, b in pairs))


if __name__ == "__main__":
    main()
