"""Eleven kernels in Rust over the same in CUDA C++, both with fused multiply-add.

The targets: a geometric mean of at most 1.00, a worst of at most 1.15, and saxpy and reduction at 85% of a copy's
bandwidth. It needs a GPU, nvcc and PyTorch, and Matplotlib for the chart. With no GPU it only checks small results.
"""

import argparse
import statistics
from functools import partial
from pathlib import Path

from gpu_timing import Time, cuda_run, interleaved, nvcc, rust_run, verified
from workloads import SOURCES, WORKLOADS, Workload

import xmir


def measure(name: str, workload: Workload, kernels: xmir.Kernels, rounds: int) -> dict[str, Time]:
    import torch

    cubin = nvcc(SOURCES / f"{name}.cu", "sm_{}{}".format(*torch.cuda.get_device_capability()))
    ways = {"xmir": partial(rust_run, kernels, workload), "nvcc": partial(cuda_run, cubin, workload)}
    runs, arrays = verified(workload, ways)
    if workload.library:
        runs["library"] = partial(workload.library[1], torch, **arrays)
    if workload.bytes_moved:
        halves = torch.rand(2, workload.bytes_moved // 8, device="cuda")
        runs["copy"] = partial(halves[0].copy_, halves[1])
    return interleaved(runs, rounds)


def row(name: str, workload: Workload, times: dict[str, Time]) -> str:
    ours = times["xmir"].milliseconds
    cells = [f"{times[who].milliseconds:.3f} ±{times[who].spread:.1%}" for who in ("xmir", "nvcc")]
    cells.append(f"{ours / times['nvcc'].milliseconds:.3f}")
    cells.append(f"{times['library'].milliseconds:.3f} ({workload.library[0]})" if workload.library else "")
    cells.append(f"{times['copy'].milliseconds / ours:.0%}" if "copy" in times else "")
    return f"| {name} | {' | '.join(cells)} |"


def draw(ratios: dict[str, float], gpu: str, path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.bar_label(
        axes.barh(list(ratios), list(ratios.values()), color="#c8552b"),
        fmt="%.2f",
        color="white",
        label_type="center",
    )
    axes.axvline(1, color="black", linewidth=1)
    axes.invert_yaxis()
    axes.set_xlabel(f"Rust's time over CUDA C++'s, on an {gpu}")
    axes.spines[["top", "right"]].set_visible(False)
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(WORKLOADS), help="which kernels")
    parser.add_argument("--quick", action="store_true", help="small inputs and few rounds")
    parser.add_argument("--backend", default="llvm")
    parser.add_argument("--chart", type=Path, default=Path("kernels.svg"))
    arguments = parser.parse_args(argv)

    ratios: dict[str, float] = {}
    for name in arguments.names:
        kernels = xmir.compile(SOURCES / f"{name}.rs", fp_contract="fast", backend=arguments.backend)
        on_gpu = kernels[next(iter(kernels))].device == "cuda"
        workload = WORKLOADS[name](on_gpu and not arguments.quick)
        if not on_gpu:
            rust_run(kernels, workload, workload.arrays)()
            xmir.synchronize()
            workload.check(workload.arrays["out"])
            print(f"{name}: right on cpu; timing needs a GPU")
            continue
        if not ratios:
            print(
                "| Kernel | xmir, ms | nvcc, ms | Ratio | Library, ms | Of a copy's bandwidth |\n"
                + "|---" * 6
                + "|"
            )
        times = measure(name, workload, kernels, 3 if arguments.quick else 21)
        ratios[name] = times["xmir"].milliseconds / times["nvcc"].milliseconds
        print(row(name, workload, times), flush=True)
    if ratios:
        import torch

        gpu = torch.cuda.get_device_name()
        mean = statistics.geometric_mean(ratios.values())
        print(f"\n{gpu}: geometric mean {mean:.3f}, worst {max(ratios.values()):.3f}")
        draw(ratios, gpu, arguments.chart)


if __name__ == "__main__":
    main()
