"""A Rust kernel as a PyTorch operator with a backward pass. It works under `torch.compile` and in CUDA graphs.

Run it with `python swiglu.py [cpu|cuda]`.
"""

import functools
import sys
from pathlib import Path

import torch

import xmir

BLOCK = 256


@functools.cache
def kernels(device_type):
    return xmir.compile(Path(__file__).with_suffix(".rs"), device=device_type)


def run(name, inputs, output_count):
    first = inputs[0]
    outputs = [first.new_empty(first.shape) for _ in range(output_count)]
    if first.numel():
        launch = kernels(first.device.type)[name][-(-first.numel() // BLOCK), BLOCK]
        # PyTorch orders GPU work by stream, so nothing need wait. Its CPU operators are finished on return.
        (launch.enqueue if first.is_cuda else launch)(*(one.contiguous() for one in inputs), *outputs)
    return outputs


@torch.library.custom_op("xmir_examples::swiglu", mutates_args=())
def swiglu(gate: torch.Tensor, value: torch.Tensor) -> torch.Tensor:
    if gate.shape != value.shape:
        raise ValueError(f"expected tensors of one shape, got {gate.shape} and {value.shape}")
    return run("forward", (gate, value), 1)[0]


@torch.library.custom_op("xmir_examples::swiglu_backward", mutates_args=())
def swiglu_backward(
    gate: torch.Tensor, value: torch.Tensor, d_out: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor]:
    return tuple(run("backward", (gate, value, d_out), 2))


# torch.compile traces with tensors that have no memory, so it needs only the results' shapes.
swiglu.register_fake(lambda gate, value: gate.new_empty(gate.shape))
swiglu_backward.register_fake(
    lambda gate, value, d_out: (gate.new_empty(gate.shape), gate.new_empty(gate.shape))
)
swiglu.register_autograd(
    lambda ctx, d_out: swiglu_backward(*ctx.saved_tensors, d_out),
    setup_context=lambda ctx, inputs, output: ctx.save_for_backward(*inputs),
)


def with_gradients(function, gate, value):
    loss = function(gate, value).square().sum()
    return loss.detach(), *torch.autograd.grad(loss, (gate, value))


def check(label, results, gate, value):
    expected = with_gradients(lambda gate, value: torch.nn.functional.silu(gate) * value, gate, value)
    torch.testing.assert_close(results, expected, rtol=1e-4, atol=1e-5)
    xmir.synchronize()
    print(f"{label}: the loss and both gradients agree with PyTorch's")


def main(device=None):
    device = device or ("cuda" if torch.cuda.is_available() else "cpu")
    gate, value = (torch.randn(30, 100, device=device, requires_grad=True) for _ in range(2))
    check("eager", with_gradients(swiglu, gate, value), gate, value)

    # On the CPU, the default back end would need a C++ compiler.
    backend = "inductor" if device == "cuda" else "aot_eager"
    compiled = torch.compile(lambda gate, value: swiglu(gate, value), fullgraph=True, backend=backend)
    check("torch.compile", with_gradients(compiled, gate, value), gate, value)

    if device == "cuda":
        gate, value = (torch.zeros(30, 100, device=device, requires_grad=True) for _ in range(2))
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            results = with_gradients(swiglu, gate, value)
        gate.detach().normal_()
        value.detach().normal_()
        graph.replay()
        check("CUDA graph", results, gate, value)


if __name__ == "__main__":
    main(*sys.argv[1:])
