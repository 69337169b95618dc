"""RMSNorm as a PyTorch operator with a backward pass, for any strides and rows of up to 32,768.

Run it with `python rms_norm.py [cpu|cuda]`.
"""

import sys
from pathlib import Path

import torch
from torch import Tensor

import xmir

EPSILON = 1e-6
RUN = 8
WARP = 32
BACKWARD_THREADS = 1 << 16
"""About as many as a large GPU holds at once. Each further block would be another row of `d_weight` to sum."""


def row_shape(width):
    """The runs in a thread, and the whole warps that then cover a row."""
    runs = 2 if width <= 8192 else 4
    return runs, WARP * (1 + max(width - 1, 0) // (WARP * runs * RUN))


def make_rms_norm(kernels):
    @xmir.torch_op("xmir_examples::rms_norm_backward", kernels.backward, outputs=["d_x", "d_weight"])
    def rms_norm_backward(x: Tensor, weight: Tensor, scales: Tensor, d_y: Tensor):
        rows, width = x.shape
        runs, threads = row_shape(width)
        blocks = min(rows, BACKWARD_THREADS // threads)
        # Autograd sums the rows, and converts them to the weight's dtype.
        d_weight = x.new_empty(blocks, width, dtype=torch.float32)
        return dict(d_x=x.new_empty(x.shape), d_weight=d_weight, RUNS=runs, grid=blocks, block=threads)

    @xmir.torch_op(
        "xmir_examples::rms_norm", kernels.forward, outputs="y", saved="scales", backward=rms_norm_backward
    )
    def rms_norm(x: Tensor, weight: Tensor, epsilon: float = EPSILON):
        rows, width = x.shape
        runs, threads = row_shape(width)
        scales = x.new_empty(rows, dtype=torch.float32)
        return dict(y=x.new_empty(x.shape), scales=scales, RUNS=runs, grid=rows, block=threads)

    return rms_norm


def with_torch(x, weight):
    return torch.nn.functional.rms_norm(x.float(), weight.shape, weight.float(), EPSILON).to(x.dtype)


def with_gradients(function, x, weight, d_y):
    y = function(x, weight)
    return y, *torch.autograd.grad(y, (x, weight), d_y)


def check(label, function, shape, dtype, device):
    rows, width = shape
    x, d_y = torch.randn(rows, 2 * width, dtype=dtype, device=device).chunk(2, dim=1)
    weight = torch.randn(width, dtype=dtype, device=device)
    inputs = x.requires_grad_(), weight.requires_grad_(), d_y
    results = with_gradients(function, *inputs)
    xmir.synchronize()
    tolerance = max(torch.finfo(dtype).eps, 1e-4)
    torch.testing.assert_close(results, with_gradients(with_torch, *inputs), rtol=tolerance, atol=1e-3)
    print(f"{label}, {dtype}: the result and both gradients agree with PyTorch's")


def main(device="auto", shape=(1100, 1001)):
    kernels = xmir.compile(Path(__file__).with_suffix(".rs"), device=device, fp_contract="fast")
    on_gpu = kernels.forward.device.startswith("cuda")
    tensors_on = "cuda" if on_gpu else "cpu"
    rms_norm = make_rms_norm(kernels)
    check("eager", rms_norm, shape, torch.float32, tensors_on)
    check("eager", rms_norm, shape, torch.bfloat16, tensors_on)

    # On the CPU, the default back end would need a C++ compiler.
    backend = "inductor" if on_gpu else "aot_eager"
    compiled = torch.compile(lambda x, weight: rms_norm(x, weight), fullgraph=True, backend=backend)
    check("torch.compile", compiled, shape, torch.bfloat16, tensors_on)


if __name__ == "__main__":
    main(*sys.argv[1:])
