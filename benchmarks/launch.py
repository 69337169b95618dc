"""Host time of a checked launch, over Triton's for the same kernel, for each way of passing arrays.

The target is 0.6 for `enqueue` with strided tensors and inferred generics, and 1 for every other way.
A blocking launch is held against Triton's launch followed by `torch.cuda.synchronize`.
"""

import argparse
import importlib.util
import itertools
import os
import statistics
import sys
import time
import types

import xmir

SOURCE = """
use cuda_device::prelude::*;

#[kernel]
pub fn axpy(a: f32, x: &[f32], y: &[f32], mut out: DisjointSlice<f32>) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(out) = out.get_mut(index) {
        *out = a * x[i] + y[i];
    }
}

#[kernel]
pub fn strided<T: Float>(a: T, x: Tensor<T, 2>, y: Tensor<T, 2>, out: TensorMut<T, 2>) {
    let [rows, columns] = out.shape();
    let i = thread::index_1d().get();
    if i < rows * columns {
        let at = [i / columns, i % columns];
        out.set(at, a * x[at] + y[at]);
    }
}

#[kernel]
pub fn rows(a: f32, x: &[[f32; 8]], y: &[[f32; 8]], mut out: DisjointSlice<[f32; 8]>) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(out) = out.get_mut(index) {
        *out = core::array::from_fn(|j| a * x[i][j] + y[i][j]);
    }
}

pub struct Inputs<'a> {
    a: f32,
    x: &'a [f32],
    y: Option<&'a [f32]>,
}

#[kernel]
pub fn nested(inputs: Inputs, mut out: DisjointSlice<f32>) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(out) = out.get_mut(index) {
        *out = inputs.a * inputs.x[i] + inputs.y.map_or(0.0, |y| y[i]);
    }
}

#[kernel]
pub unsafe fn raw(a: f32, x: *const f32, y: *const f32, out: *mut f32) {
    let i = thread::index_1d().get();
    unsafe { *out.add(i) = a * *x.add(i) + *y.add(i) };
}
"""
SIDE, SIZE, BLOCK = 32, 1024, 256
BLOCKS = SIZE // BLOCK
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


def ways_with_pytorch(torch, kernels):
    """Each way's name, its launch, and its arrays `x`, `y` and `out`."""
    theirs = triton_kernel()
    flat = x, y, out = [torch.rand(SIZE, device="cuda") for _ in range(3)]
    views = u, v, w = [torch.rand(SIDE, 2 * SIDE, device="cuda")[:, SIDE:].T for _ in range(3)]
    interleaved = p, q, r = torch.rand(SIDE, SIDE, 3, device="cuda").unbind(2)
    stream = torch.cuda.current_stream()

    def triton_and_wait():
        theirs[(BLOCKS,)](2.0, x, y, out, SIZE, BLOCK)
        torch.cuda.synchronize()

    yield "Triton", lambda: theirs[(BLOCKS,)](2.0, x, y, out, SIZE, BLOCK), flat
    yield "slices", lambda: kernels.axpy[BLOCKS, BLOCK].enqueue(2.0, x, y, out), flat
    yield "strided, generic", lambda: kernels.strided[BLOCKS, BLOCK].enqueue(2.0, u, v, w), views
    yield "the same, by forall", lambda: kernels.strided.forall(SIZE).enqueue(2.0, u, v, w), views
    yield "the same, by keywords", lambda: kernels.strided.forall(SIZE).enqueue(a=2.0, x=u, y=v, out=w), views
    yield "views of one tensor", lambda: kernels.strided[BLOCKS, BLOCK].enqueue(2.0, p, q, r), interleaved
    yield "flat, for [f32; 8]", lambda: kernels.rows[1, BLOCK].enqueue(2.0, x, y, out), flat
    yield "in a struct", lambda: kernels.nested[BLOCKS, BLOCK].enqueue((2.0, x, y), out), flat
    yield (
        "addresses",
        lambda: kernels.raw[BLOCKS, BLOCK].enqueue(2.0, x.data_ptr(), y.data_ptr(), out.data_ptr()),
        flat,
    )
    yield (
        "configure",
        lambda: kernels.axpy[BLOCKS, BLOCK].configure(stream=stream).enqueue(2.0, x, y, out),
        flat,
    )
    yield "start", lambda: kernels.axpy[BLOCKS, BLOCK].start(2.0, x, y, out), flat
    yield "Triton, synchronize", triton_and_wait, flat
    yield "blocking", lambda: kernels.axpy[BLOCKS, BLOCK](2.0, x, y, out), flat

    # More lengths than a kernel remembers, so that each is new when it comes.
    longer = torch.rand(SIZE + 8192, device="cuda")
    inputs = itertools.cycle([longer[:length] for length in range(SIZE, len(longer))])
    yield (
        "a new shape each time",
        lambda: kernels.axpy[BLOCKS, BLOCK].enqueue(2.0, next(inputs), y, out),
        (longer[:SIZE], y, out),
    )


def ways_with_others(torch, kernels):
    def axpy(x, y, out):
        return lambda: kernels.axpy[BLOCKS, BLOCK].enqueue(2.0, x, y, out)

    def exposing(tensor, *names):
        return types.SimpleNamespace(**{name: getattr(tensor, name) for name in names})

    flat = [torch.rand(SIZE, device="cuda") for _ in range(3)]
    buffers = [xmir.Buffer(tensor.cpu(), "cuda") for tensor in flat]
    yield "Buffer", axpy(*buffers), buffers
    if torch.cuda.current_stream() != torch.cuda.default_stream():
        return
    yield "CUDA array interface", axpy(*(exposing(one, "__cuda_array_interface__") for one in flat)), flat
    yield "DLPack", axpy(*(exposing(one, "__dlpack__", "__dlpack_device__") for one in flat)), flat
    if importlib.util.find_spec("cupy"):
        import cupy

        yield "CuPy", axpy(*map(cupy.asarray, flat)), flat
    if importlib.util.find_spec("jax"):
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        import jax

        yield (
            "JAX, for the inputs",
            axpy(*(jax.numpy.asarray(one.cpu().numpy()) for one in flat[:2]), flat[2]),
            flat,
        )


def measure(torch, ways, rounds):
    def on_host(array):
        return torch.as_tensor(array.numpy()) if isinstance(array, xmir.Buffer) else array.cpu()

    samples = {name: [] for name, _, _ in ways}
    for _ in range(rounds + 1):
        for name, launch, arrays in ways:
            if isinstance(out := arrays[2], xmir.Buffer):
                out.write(0 * out.numpy())
            else:
                out.zero_()
            started = time.perf_counter()
            handles = [launch() for _ in range(BATCH)]
            samples[name].append((time.perf_counter() - started) / BATCH)
            for handle in handles if name == "start" else ():
                handle.finalize()
            # Freeing them is no part of the next batch.
            del handles
            xmir.synchronize()
            x, y, out = map(on_host, arrays)
            torch.testing.assert_close(out, 2 * x + y)
    return {name: statistics.median(times[1:]) for name, times in samples.items()}


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="few rounds")
    rounds = 3 if parser.parse_args(argv).quick else 21
    kernels = xmir.compile(SOURCE)
    if kernels.strided.instance(T="f32").device != "cuda":
        sys.exit("this needs a GPU, PyTorch and Triton")
    import torch

    print(f"{torch.cuda.get_device_name()}, median of {rounds} batches of {BATCH}")
    for title, stream in (("the default", torch.cuda.default_stream()), ("another", torch.cuda.Stream())):
        with torch.cuda.stream(stream):
            ways = [*ways_with_pytorch(torch, kernels), *ways_with_others(torch, kernels)]
            medians = measure(torch, ways, rounds)
        print(f"On {title} stream:")
        for name, seconds in medians.items():
            peer = "Triton, synchronize" if name in ("blocking", "Triton, synchronize") else "Triton"
            print(f"  {name:22} {seconds * 1e6:5.1f} us  {seconds / medians[peer]:.2f} of Triton's")


if __name__ == "__main__":
    main()
