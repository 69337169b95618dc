"""A Rust kernel as a PyTorch operator with a backward pass. It works under `torch.compile` and in CUDA graphs.

Run it with `python swiglu.py [cpu|cuda]`.
"""

import sys
from pathlib import Path

import torch
from torch import Tensor

import xmir


def make_swiglu(device):
    kernels = xmir.compile(Path(__file__).with_suffix(".rs"), device=device)

    @xmir.torch_op("xmir_examples::swiglu_backward", kernels.backward, outputs=["d_gate", "d_value"])
    def swiglu_backward(gate: Tensor, value: Tensor, d_out: Tensor):
        return dict(
            d_gate=gate.new_empty(gate.shape), d_value=gate.new_empty(gate.shape), forall=gate.numel()
        )

    @xmir.torch_op("xmir_examples::swiglu", kernels.forward, outputs="out", backward=swiglu_backward)
    def swiglu(gate: Tensor, value: Tensor):
        if gate.shape != value.shape:
            raise ValueError(f"expected tensors of one shape, got {gate.shape} and {value.shape}")
        return dict(out=gate.new_empty(gate.shape), forall=gate.numel())

    return swiglu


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
    swiglu = make_swiglu(device)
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
