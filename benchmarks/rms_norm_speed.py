"""Safe RMSNorm over strided `bf16` rows, forward and backward, over Triton's. The target is at most 1.05.

Both sides try their configurations at each width. Every one is checked against PyTorch, and the fastest are then timed
again. The backward pass includes summing the weight's gradient. The plain forward kernel, which has no wide loads and
reads each row twice, is timed beside them. It needs a GPU, PyTorch and Triton. With no GPU it only checks results.

Most of the work is compiling, so a pool of processes first fills xmir's and Triton's caches.
"""

import argparse
import itertools
import multiprocessing
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cached_property, partial
from pathlib import Path

import torch
from gpu_timing import Run, interleaved

import xmir

EXAMPLE = Path(__file__).parents[1] / "examples" / "rms_norm" / "rms_norm.rs"
EXTRA = Path(__file__).with_name("rms_norm.rs")
EPSILON = 1e-6
ELEMENTS = 1 << 26
WIDTHS = (1024, 2048, 3072, 4096, 8192)
BLOCKS_FOR_A_MULTIPROCESSOR = (1, 2, 3, 4, 6, 8, 16)
FINALISTS = 4

Configurations = Iterator[tuple[str, Run]]
"""Each has a description, and launches all that its pass needs."""


class Problem:
    """`x` and `d_y` are the two halves of one wider tensor."""

    def __init__(self, width: int, is_quick: bool) -> None:
        # A kernel has only so many exact variants, so each width has its own modules, as each model would.
        self.example, self.extra = (xmir.compile(path, fp_contract="fast") for path in (EXAMPLE, EXTRA))
        self.on_gpu = self.example.forward.device == "cuda"
        device = "cuda" if self.on_gpu else "cpu"
        rows = ELEMENTS // width if self.on_gpu and not is_quick else 37
        self.rows, self.width = rows, width
        self.processors = torch.cuda.get_device_properties(0).multi_processor_count if self.on_gpu else 1

        self.x, self.d_y = torch.randn(rows, 2 * width, dtype=torch.bfloat16, device=device).chunk(2, 1)
        self.weight = torch.randn(width, dtype=torch.bfloat16, device=device)
        self.y, self.d_x = (self.x.new_empty(rows, width) for _ in range(2))
        self.d_weight = torch.empty_like(self.weight)
        self.scales = torch.empty(rows, device=device)
        self.right_scales = (self.x.float().square().mean(1) + EPSILON).rsqrt()
        self.parts = torch.empty(max(self.grids(32)), width, device=device)

    @cached_property
    def expected(self) -> dict[str, torch.Tensor]:
        x, weight = (tensor.float().requires_grad_() for tensor in (self.x, self.weight))
        y = torch.nn.functional.rms_norm(x, [self.width], weight, EPSILON)
        d_x, d_weight = torch.autograd.grad(y, (x, weight), self.d_y.float())
        return {"y": y.detach(), "scales": self.right_scales, "d_x": d_x, "d_weight": d_weight}

    def grids(self, threads: int) -> list[int]:
        """For a kernel whose blocks take rows in turn."""
        return [self.processors * count for count in BLOCKS_FOR_A_MULTIPROCESSOR if count * threads <= 2048]

    def finish(self, run: Run) -> None:
        if self.on_gpu:
            # A first launch on a busy GPU may borrow another launch's variant.
            torch.cuda.synchronize()
        run()
        xmir.synchronize()

    def check(self, label: str, run: Run, results: tuple[str, ...]) -> None:
        for name in results:
            getattr(self, name).fill_(torch.nan)
        self.finish(run)
        for name in results:
            error = (getattr(self, name) - self.expected[name]).abs().max()
            assert error <= self.expected[name].abs().max() / 128, f"{label}: {name} is off by {error}"


def in_turn(*runs: Run) -> Run:
    return lambda: [run() for run in runs]


def row_shapes(width: int) -> Iterator[tuple[int, int]]:
    """The runs of 8 in a thread, and the threads that then cover a row."""
    for runs in (1, 2, 4):
        threads = -(-width // (runs * 8 * 32)) * 32
        if threads <= 1024:
            yield runs, threads


def our_forward(p: Problem) -> Configurations:
    for runs, threads in row_shapes(p.width):
        launch = p.example.forward[p.rows, threads].enqueue
        run = partial(launch, p.x, p.weight, p.y, p.scales, EPSILON, RUNS=runs)
        yield f"{threads} threads of {runs} runs", run


def our_plain(p: Problem) -> Configurations:
    for threads in (64, 128, 256, 512):
        launch = p.extra.plain[p.rows, threads].enqueue
        yield f"{threads} threads", partial(launch, p.x, p.weight, p.y, EPSILON)


def our_backward(p: Problem) -> Configurations:
    choices = [(runs, threads, grid) for runs, threads in row_shapes(p.width) for grid in p.grids(threads)]
    for runs, threads, grid in choices:
        parts = p.parts[:grid]
        launch = p.example.backward[grid, threads].enqueue
        main = partial(launch, p.x, p.weight, p.right_scales, p.d_y, p.d_x, parts, RUNS=runs)
        label = f"{grid} blocks of {threads} threads of {runs} runs"
        for summing in (64, 256):
            add_up = partial(p.extra.column_sums[-(-p.width // 8), summing].enqueue, parts, p.d_weight)
            yield f"{label}, summed by {summing}", in_turn(main, add_up)


def triton_shapes(width: int, rows_at_once: tuple[int, ...]) -> Iterator[dict[str, int]]:
    """Those that give a thread 8, 16 or 32 elements, as ours do."""
    span = 1 << (width - 1).bit_length()
    for rows, elements in itertools.product(rows_at_once, (8, 16, 32)):
        warps = rows * span // (elements * 32)
        if 1 <= warps <= 32:
            yield {"ROWS": rows, "SPAN": span, "num_warps": warps}


def triton_forward(p: Problem) -> Configurations:
    from rms_norm_triton import forward

    arguments = (p.x, p.x.stride(0), p.weight, p.y, p.scales, p.rows, p.width, EPSILON)
    for shape in triton_shapes(p.width, (1, 2, 4)):
        launch = forward[(-(-p.rows // shape["ROWS"]),)]
        yield "{num_warps} warps on {ROWS} rows".format(**shape), partial(launch, *arguments, **shape)


def triton_backward(p: Problem, stages: int) -> Configurations:
    from rms_norm_triton import backward, column_sums

    inputs = (p.x, p.x.stride(0), p.weight, p.right_scales, p.d_y, p.d_y.stride(0))
    choices = [
        (one, grid) for one in triton_shapes(p.width, (1, 2)) for grid in p.grids(32 * one["num_warps"])
    ]
    for shape, grid in choices:
        parts, total = p.parts[:grid], p.parts[0]
        main = partial(backward[(grid,)], *inputs, p.d_x, parts, p.rows, p.width, STAGES=stages, **shape)
        stores, adds = partial(main, p.width), partial(main, 0)
        label = "{} programs of {num_warps} warps on {ROWS} rows, {} stages".format(grid, stages, **shape)
        yield f"{label}, atomics", in_turn(total.zero_, adds, partial(p.d_weight.copy_, total))
        for rows, columns in ((256, 8), (128, 32)):
            launch = column_sums[(-(-p.width // columns),)]
            add_up = partial(launch, parts, p.d_weight, grid, p.width, ROWS=rows, COLUMNS=columns)
            yield f"{label}, summed in tiles of {rows} by {columns}", in_turn(stores, add_up)


Search = Callable[[Problem], Configurations]
TRITON_BACKWARD = [partial(triton_backward, stages=stages) for stages in (1, 3)]
CONTESTS: dict[str, tuple[Search, list[Search], tuple[str, ...]]] = {
    "forward": (our_forward, [triton_forward], ("y", "scales")),
    "plain forward": (our_plain, [triton_forward], ("y",)),
    "backward": (our_backward, TRITON_BACKWARD, ("d_x", "d_weight")),
}
"""Our configurations, Triton's, and what they compute."""


def launch_each(search: Search, width: int) -> None:
    problem = Problem(width, is_quick=False)
    if problem.on_gpu:
        for _, run in search(problem):
            problem.finish(run)


def fill_caches(widths: list[int]) -> None:
    """It forks, so it must come before any use of the GPU. What fails here fails again when it is checked."""
    searches = [our_backward, our_forward, our_plain, *TRITON_BACKWARD, triton_forward]
    workers = min(16, multiprocessing.cpu_count())
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        for search, width in itertools.product(searches, widths):
            pool.submit(launch_each, search, width)


def finalists(problem: Problem, runs: dict[str, Run], results: tuple[str, ...]) -> dict[str, Run]:
    for label, run in runs.items():
        problem.check(label, run, results)
    times = interleaved(runs, 2)
    return {label: runs[label] for label in sorted(times, key=times.__getitem__)[:FINALISTS]}


def compare(problem: Problem, title: str, is_quick: bool) -> None:
    our_search, their_searches, results = CONTESTS[title]
    ours = dict(our_search(problem))
    if not problem.on_gpu:
        for label, run in ours.items():
            problem.check(label, run, results)
        print(f"{problem.rows} x {problem.width}, {title}: right on cpu; timing needs a GPU")
        return
    every = itertools.chain.from_iterable(search(problem) for search in their_searches)
    theirs = dict(itertools.islice(every, 3 if is_quick else None))
    ours, theirs = (finalists(problem, runs, results) for runs in (ours, theirs))
    times = interleaved(ours | theirs, 3 if is_quick else 15)
    our_best, their_best = (min(times[label].milliseconds for label in runs) for runs in (ours, theirs))
    print(f"{problem.rows} x {problem.width}, {title}: ratio {our_best / their_best:.3f}")
    for who, runs in (("xmir", ours), ("Triton", theirs)):
        for label in sorted(runs, key=times.__getitem__)[: FINALISTS if who == "xmir" else 1]:
            print(f"  {who:6} {1e3 * times[label].milliseconds:6.1f} us  {label}", flush=True)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("widths", nargs="*", type=int, default=WIDTHS, help="the lengths of a row")
    parser.add_argument("--quick", action="store_true", help="one width, few rows and few configurations")
    arguments = parser.parse_args(argv)

    if not arguments.quick:
        started = time.perf_counter()
        fill_caches(arguments.widths)
        print(f"compiled in {time.perf_counter() - started:.0f} s", flush=True)
    for width in arguments.widths[: 1 if arguments.quick else None]:
        problem = Problem(width, arguments.quick)
        for title in CONTESTS:
            compare(problem, title, arguments.quick)


if __name__ == "__main__":
    main()
