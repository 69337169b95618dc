"""Runs a workload's launches from Rust or from CUDA C++, and times them against each other on the GPU."""

import ctypes
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from workloads import Shaped, Workload

Run = Callable[[], object]
_LAUNCHES_IN_A_SAMPLE = 5
_HEAD_START_CYCLES = 2_000_000


class Time(NamedTuple):
    milliseconds: float
    """The median."""
    spread: float
    """The interquartile range over the median."""


def _resolve(argument: Any, arrays: Mapping[str, Any]) -> Any:
    if isinstance(argument, tuple):
        return tuple(_resolve(part, arrays) for part in argument)
    if isinstance(argument, Shaped):
        return arrays[argument]
    return arrays[argument].reshape(-1) if isinstance(argument, str) else argument


def rust_run(kernels: Any, workload: Workload, arrays: Mapping[str, Any]) -> Run:
    calls = [
        (kernels[one.kernel][one.grid, one.block], _resolve(one.rust, arrays)) for one in workload.launches
    ]
    return lambda: [launch.enqueue(*arguments) for launch, arguments in calls]


def nvcc(source: Path, arch: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        cubin = Path(folder, "kernel.cubin")
        subprocess.run(["nvcc", "-O3", f"-arch={arch}", "-cubin", source, "-o", cubin], check=True)
        return cubin.read_bytes()


def cuda_run(cubin: bytes, workload: Workload, arrays: Mapping[str, Any]) -> Run:
    from cuda.bindings import driver

    def checked(outcome: tuple) -> Any:
        assert outcome[0] == driver.CUresult.CUDA_SUCCESS, outcome[0]
        return outcome[-1]

    module, calls = checked(driver.cuModuleLoadData(cubin)), []
    for launch in workload.launches:
        shapes = (
            (*shape, 1, 1)[:3] if isinstance(shape, tuple) else (shape, 1, 1)
            for shape in (launch.grid, launch.block)
        )
        values = tuple(arrays[value].data_ptr() if isinstance(value, str) else value for value in launch.cuda)
        types = tuple(
            {str: ctypes.c_void_p, int: ctypes.c_int, float: ctypes.c_float}[type(v)] for v in launch.cuda
        )
        function = checked(driver.cuModuleGetFunction(module, launch.kernel.encode()))
        calls.append((function, *(size for shape in shapes for size in shape), 0, 0, (values, types), 0))
    return lambda: [checked(driver.cuLaunchKernel(*call)) for call in calls]


def verified(
    workload: Workload, ways: Mapping[str, Callable[[Mapping[str, Any]], Run]]
) -> tuple[dict[str, Run], dict[str, Any]]:
    """Each way to run it, checked once from fresh arrays; and the arrays on the GPU, which all ways share."""
    import torch

    import xmir

    fresh = {name: torch.from_numpy(array).cuda() for name, array in workload.arrays.items()}
    arrays = {name: tensor.clone() for name, tensor in fresh.items()}
    runs = {name: prepare(arrays) for name, prepare in ways.items()}
    for run in runs.values():
        for name, tensor in fresh.items():
            arrays[name].copy_(tensor)
        run()
        xmir.synchronize()
        workload.check(arrays["out"].cpu().numpy())
    return runs, arrays


def interleaved(runs: Mapping[str, Run], rounds: int) -> dict[str, Time]:
    """By CUDA events. The GPU is held while a sample is queued, so that no host time counts."""
    import torch

    samples: dict[str, list[float]] = {name: [] for name in runs}
    order = list(runs)
    for _ in range(rounds + 1):
        order = order[1:] + order[:1]
        for name in order:
            start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
            torch.cuda._sleep(_HEAD_START_CYCLES)
            runs[name]()
            start.record()
            for _ in range(_LAUNCHES_IN_A_SAMPLE):
                runs[name]()
            end.record()
            end.synchronize()
            samples[name].append(start.elapsed_time(end) / _LAUNCHES_IN_A_SAMPLE)
    quartiles = {name: statistics.quantiles(times[1:], n=4) for name, times in samples.items()}
    return {name: Time(middle, (high - low) / middle) for name, (low, middle, high) in quartiles.items()}
