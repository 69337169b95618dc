"""Host time of a tuned launch and of a PyTorch operator, over Triton's for the same."""

import argparse
import statistics
import sys
import time

import xmir

SOURCE = """
use cuda_device::prelude::*;

#[kernel]
pub fn scale<T: Float>(x: Tensor<T, 2>, y: TensorMut<T, 2>, factor: f32) {
    let row = block::x();
    for i in block::share_of(0..x.shape()[1]) {
        y.set([row, i], T::from_f32(x[[row, i]].to_f32() * factor));
    }
}

#[kernel]
pub fn scale_backward<T: Float>(d_y: Tensor<T, 2>, d_x: TensorMut<T, 2>, factor: f32) {
    let row = block::x();
    for i in block::share_of(0..d_y.shape()[1]) {
        d_x.set([row, i], T::from_f32(d_y[[row, i]].to_f32() * factor));
    }
}
"""
ROWS, WIDTH, BATCH = 4, 256, 200


def ours(torch, kernels, x, y):
    tuned = xmir.autotune(kernels.scale, [{"block": 64}, {"block": 128}], key="x")

    @xmir.torch_op("benchmark::scale_backward", kernels.scale_backward, outputs="d_x")
    def backward(d_y: torch.Tensor, factor: float):
        return dict(d_x=torch.empty_like(d_y), grid=d_y.shape[0], block=128)

    @xmir.torch_op("benchmark::scale", tuned, outputs="y", backward=backward)
    def operator(x: torch.Tensor, factor: float):
        return dict(y=torch.empty_like(x), grid=x.shape[0])

    leaf = x.detach().requires_grad_()
    return {
        "plain launch": lambda: kernels.scale[ROWS, 128].enqueue(x, y, 2.0),
        "tuned launch": lambda: tuned[ROWS].enqueue(x, y, 2.0),
        "tuned, grid function": lambda: tuned[lambda config: config["x"].shape[0]].enqueue(x, y, 2.0),
        "operator": lambda: operator(x, 2.0),
        "operator, recording": lambda: operator(leaf, 2.0),
    }


def tritons(torch, x, y):
    global tl  # Triton finds a kernel's names among its module's globals.
    import triton
    import triton.language as tl

    @triton.jit
    def scale(x, y, x_stride, y_stride, width, factor, BLOCK: tl.constexpr):
        row, i = tl.program_id(0), tl.arange(0, BLOCK)
        tl.store(y + row * y_stride + i, factor * tl.load(x + row * x_stride + i, i < width), i < width)

    tuned = triton.autotune([triton.Config({}, num_warps=count) for count in (2, 4)], key=["width"])(scale)

    def launch(launcher, x, y, factor=2.0):
        launcher(x, y, x.stride(0), y.stride(0), x.shape[1], factor, BLOCK=WIDTH)
        return y

    def wrapper(x, factor):
        return launch(tuned[(x.shape[0],)], x, torch.empty_like(x), factor)

    class Scale(torch.autograd.Function):
        @staticmethod
        def forward(context, x, factor):
            context.factor = factor
            return wrapper(x, factor)

    leaf = x.detach().requires_grad_()
    return {
        "plain launch": lambda: launch(scale[(ROWS,)], x, y),
        "tuned launch": lambda: launch(tuned[(ROWS,)], x, y),
        "tuned, grid function": lambda: launch(tuned[lambda config: (ROWS,)], x, y),
        "operator": lambda: wrapper(x, 2.0),
        "operator, recording": lambda: Scale.apply(leaf, 2.0),
    }


def seconds_for(torch, call, x, y):
    y.zero_()
    started = time.perf_counter()
    for _ in range(BATCH):
        result = call()
    seconds = (time.perf_counter() - started) / BATCH
    xmir.synchronize()
    torch.testing.assert_close(y if result is None else result, 2 * x)
    return seconds


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="few rounds")
    rounds = 3 if parser.parse_args(argv).quick else 21
    kernels = xmir.compile(SOURCE)
    instances = [kernel.instance(T="bf16") for kernel in (kernels.scale, kernels.scale_backward)]
    if instances[0].device != "cuda":
        sys.exit("this needs a GPU, PyTorch and Triton")
    import torch

    x = torch.rand(ROWS, 2 * WIDTH, dtype=torch.bfloat16, device="cuda")[:, WIDTH:]
    y = torch.empty_like(x)
    print(f"{torch.cuda.get_device_name()}, median of {rounds} batches of {BATCH}")
    peers = tritons(torch, x, y)
    for name, call in ours(torch, kernels, x, y).items():
        samples = [[seconds_for(torch, one, x, y) for one in (call, peers[name])] for _ in range(rounds + 1)]
        own, theirs = map(statistics.median, zip(*samples[1:], strict=True))
        print(f"  {name:22} {own * 1e6:5.1f} us  {own / theirs:.2f} of Triton's")


if __name__ == "__main__":
    main()
