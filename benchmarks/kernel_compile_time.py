"""Time to compile a kernel in a running process, over that of CUDA C++. It needs no GPU.

A first draft is timed from `xmir.compile` to the code that its first launch runs, over `nvcc -O3 -cubin`: the target is
0.85. Each round is a new process that has compiled one other kernel, and each draft is a new file that the cache has
never held. CPU time includes every child process.

The eleven kernels are timed to their general code. From `.rs`, over nvcc: the target is 0.5. From a `mir` module, over
NVRTC: the target is 2.
"""

import argparse
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from cuda.bindings import nvrtc
from draft_case import Draft, drafts_named
from gpu_timing import nvcc
from workloads import SOURCES, WORKLOADS

import xmir
from xmir import embedding

ARCH = "sm_90"
ROUNDS = 4


class Blank(NamedTuple):
    """Stands for an array, whose contents decide nothing about the code."""

    shape: tuple[int, ...]
    dtype: np.dtype


class FirstLaunch(NamedTuple):
    rust: Path
    shape: tuple[Any, Any]
    arguments: list[Any]

    @staticmethod
    def of(draft: Draft, large: bool) -> "FirstLaunch":
        case = draft.case(large=large)
        arguments = [Blank(it.shape, it.dtype) if isinstance(it, np.ndarray) else it for it in case.arguments]
        return FirstLaunch(draft.rust, case.shape, arguments)

    def compiler(self, folder: str) -> Callable[[], Any]:
        """It goes the road of a launch on `cuda`, as far as the driver."""
        source = Path(folder, self.rust.name)
        source.write_text(f"{self.rust.read_text()}// {folder}\n")
        arguments = [np.zeros(*it) if isinstance(it, Blank) else it for it in self.arguments]

        def compile_it() -> Any:
            kernels = xmir.compile(source, "cuda", arch=ARCH, fp_contract="fast")
            return kernels[source.stem]._variant_for(*self.shape, *arguments)

        return compile_it


def with_nvrtc(text: bytes) -> None:
    status, program = nvrtc.nvrtcCreateProgram(text, b"kernel.cu", 0, [], [])
    options = [f"-arch={ARCH}".encode(), b"--device-int128", b"--no-cache"]
    (status,) = nvrtc.nvrtcCompileProgram(program, len(options), options)
    assert status == nvrtc.nvrtcResult.NVRTC_SUCCESS, status
    assert nvrtc.nvrtcGetCUBINSize(program)[1] > 0
    nvrtc.nvrtcDestroyProgram(program)


def cpu_seconds() -> float:
    """Of this process and its children, both those that have ended and those that wait for more work."""
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    living = (pid for file in Path("/proc/self/task").glob("*/children") for pid in file.read_text().split())
    threads = (file for pid in living for file in Path("/proc", pid, "task").glob("*/schedstat"))
    nanoseconds = sum(int(file.read_text().split()[0]) for file in threads)
    return time.process_time() + ended.ru_utime + ended.ru_stime + nanoseconds / 1e9


def seconds(way: Callable[[], object]) -> tuple[float, float]:
    """By the clock, and in CPU time."""
    cpu_start, start = cpu_seconds(), time.perf_counter()
    way()
    return time.perf_counter() - start, cpu_seconds() - cpu_start


def round_of_drafts(warm_up: FirstLaunch, launches: Sequence[FirstLaunch]) -> list[list[float]]:
    rows: list[list[float]] = []
    for launch in (warm_up, *launches):
        with tempfile.TemporaryDirectory() as folder:
            clock, cpu = seconds(launch.compiler(folder))
        nvcc_clock, nvcc_cpu = seconds(partial(nvcc, launch.rust.with_suffix(".cu"), ARCH))
        rows.append([clock, nvcc_clock, cpu, nvcc_cpu])
    return rows[1:]


def print_table(titles: tuple[str, str], names: Sequence[str], rounds: Sequence[Any]) -> None:
    """Each round has a row for each name, with two pairs of times. The least of each time counts."""
    least = np.min(rounds, axis=0)
    print(f"{'':16}{titles[0]:>28}{titles[1]:>28}")
    for name, row in zip([*names, "all"], [*least, least.sum(axis=0)], strict=True):
        pairs = row.reshape(2, 2)
        print(f"{name:16}" + "".join(f"{1e3 * a:9.0f} ms /{1e3 * b:5.0f} ms {a / b:5.2f}" for a, b in pairs))


def time_drafts(drafts: Sequence[Draft], quick: bool) -> None:
    launches = [FirstLaunch.of(draft, large=not quick) for draft in drafts]
    other = next(draft for draft in drafts_named([]) if draft.rust.parent != drafts[0].rust.parent)
    rounds = []
    for _ in range(1 if quick else ROUNDS):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            rounds.append(process.submit(round_of_drafts, FirstLaunch.of(other, False), launches).result())
    print_table(("over nvcc, by the clock", "in CPU time"), [draft.name for draft in drafts], rounds)


def time_kernels(names: Sequence[str], quick: bool) -> None:
    emit = partial(xmir.emit, target="cubin", arch=ARCH, fp_contract="fast")

    def row(name: str) -> list[float]:
        rust, cuda = SOURCES / f"{name}.rs", SOURCES / f"{name}.cu"
        ways = [
            partial(emit, rust),
            partial(nvcc, cuda, ARCH),
            partial(emit, embedding.read(rust)),
            partial(with_nvrtc, cuda.read_bytes()),
        ]
        return [seconds(way)[0] for way in ways]

    rounds = [list(map(row, names)) for _ in range(1 if quick else ROUNDS)]
    print_table((".rs over nvcc", "mir over NVRTC"), names, rounds)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these drafts, or folders of them")
    parser.add_argument("--quick", action="store_true", help="one kernel of each kind, once")
    options = parser.parse_args(argv)
    count = 1 if options.quick else None
    time_drafts(drafts_named(options.names or ["drafts"])[:count], options.quick)
    if not options.names:
        time_kernels(list(WORKLOADS)[:count], options.quick)


if __name__ == "__main__":
    main()
