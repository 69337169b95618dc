"""Host time of a checked launch with PyTorch tensors, over Triton's for the same kernel. The target is 1.

A blocking launch is held against Triton's launch followed by `torch.cuda.synchronize`.
"""

import argparse
import statistics
import sys
import time

import xmir

SOURCE = """
use cuda_device::{DisjointSlice, kernel, thread};

#[kernel]
pub fn axpy(a: f32, x: &[f32], y: &[f32], mut out: DisjointSlice<f32>) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(out) = out.get_mut(index) {
        *out = a * x[i] + y[i];
    }
}
"""
SIZE, BLOCK = 1024, 256
BATCH = 200
"""Too few launches to fill the driver's queue, so that none waits for the GPU."""


def triton_kernel():
    global tl  # Triton finds a kernel's names among its module's globals.
    import triton
    import triton.language as tl

    @triton.jit
    def axpy(a, x, y, out, size, BLOCK: tl.constexpr):
        i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
        tl.store(out + i, a * tl.load(x + i, i < size) + tl.load(y + i, i < size), i < size)

    return axpy


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="few rounds")
    rounds = 3 if parser.parse_args(argv).quick else 51
    kernels = xmir.compile(SOURCE)
    if kernels.axpy.device != "cuda":
        sys.exit("this needs a GPU, PyTorch and Triton")
    import torch

    theirs, blocks = triton_kernel(), SIZE // BLOCK
    x, y, out = (torch.rand(SIZE, device="cuda") for _ in range(3))
    side = torch.cuda.Stream()
    ways = {
        "Triton": lambda: theirs[(blocks,)](2.0, x, y, out, SIZE, BLOCK),
        "enqueue": lambda: kernels.axpy[blocks, BLOCK].enqueue(2.0, x, y, out),
        "configure, enqueue": lambda: (
            kernels.axpy[blocks, BLOCK].configure(stream=side).enqueue(2.0, x, y, out)
        ),
        "start": lambda: kernels.axpy[blocks, BLOCK].start(2.0, x, y, out),
        "Triton, synchronize": lambda: (
            theirs[(blocks,)](2.0, x, y, out, SIZE, BLOCK),
            torch.cuda.synchronize(),
        ),
        "blocking": lambda: kernels.axpy[blocks, BLOCK](2.0, x, y, out),
    }
    samples = {name: [] for name in ways}
    torch.cuda.synchronize()
    with torch.cuda.stream(side):
        for _ in range(rounds + 1):
            for name, launch in ways.items():
                out.zero_()
                started = time.perf_counter()
                handles = [launch() for _ in range(BATCH)]
                samples[name].append((time.perf_counter() - started) / BATCH)
                for handle in handles if name == "start" else ():
                    handle.finalize()
                # Freeing them is no part of the next batch.
                del handles
                xmir.synchronize()
                torch.testing.assert_close(out, 2 * x + y)
    medians = {name: statistics.median(times[1:]) for name, times in samples.items()}
    print(f"{torch.cuda.get_device_name()}, median of {rounds} batches of {BATCH}")
    for name, seconds in medians.items():
        peer = "Triton, synchronize" if name in ("blocking", "Triton, synchronize") else "Triton"
        print(f"{name:19} {seconds * 1e6:5.1f} us  {seconds / medians[peer]:.2f} of Triton's")


if __name__ == "__main__":
    main()
