"""PyTorch's tensors. Each launch is made twice, since a dtype that has passed once takes a shorter path."""

import numpy as np
import pytest

import xmir
from support.runtime import compiled


@pytest.fixture
def kernels(native_device):
    return compiled("arguments", native_device)


@pytest.fixture
def torch(kernels, native_device):
    torch = pytest.importorskip("torch")
    with torch.device(native_device):
        kernels.add[1, 1](torch.ones(1), torch.ones(1))
        yield torch


def test_tensors_are_used_in_place(kernels, torch):
    x, y = torch.arange(6.0).reshape(2, 3), torch.zeros(7)
    for _ in range(2):
        kernels.add[1, 8].enqueue(x, y[1:])
    xmir.synchronize()
    assert y.tolist() == [0, 0, 2, 4, 6, 8, 10]


def test_bfloat16_is_passed_as_bits(kernels, torch):
    x, out = torch.tensor([1.5, -2.0], dtype=torch.bfloat16), torch.zeros(2)
    for _ in range(2):
        kernels.bits[1, 1](x, out.view(torch.uint32))
        assert out.tolist() == [1.5, -2.0]


def test_rows(kernels, torch):
    a, out = torch.arange(18).reshape(3, 6).view(torch.uint64), np.zeros(4, np.uint64)
    for _ in range(2):
        kernels.rows[1, 1](a, a[:2], out)
        assert out.tolist() == [3, 8, 2, 10]
    with pytest.raises(xmir.LaunchError, match=r"`a`: expected shape \(\.\.\., 6\)"):
        kernels.rows[1, 1](a.reshape(2, 9), a, out)


def test_empty_tensors(kernels, torch):
    out = np.zeros(6, np.uint64)
    for _ in range(2):
        kernels.addresses[1, 1](torch.empty(0, dtype=torch.uint32), torch.empty(3, 0), torch.empty(0), 0, out)
        assert out.tolist() == [32, 0, 1, 3, 0, 0]


def test_gradients_forbid_only_writes_that_autograd_would_miss(kernels, torch):
    weights, y = torch.ones(2, requires_grad=True), torch.zeros(2)
    kernels.add[1, 2](weights, y)
    with pytest.raises(xmir.LaunchError, match=r"`y`: .*requires gradients"):
        kernels.add[1, 2](y, weights)
    with torch.no_grad():
        kernels.add[1, 2](y, weights)
    assert weights.tolist() == [2, 2]


def test_refusals(kernels, torch):
    y = torch.zeros(4)
    for x, message in [
        (torch.zeros(4, dtype=torch.float16), "`x`: expected dtype float32 for `f32`, got float16"),
        (torch.zeros(8)[::2], "`x`: the array is not contiguous"),
        (torch.zeros(1).expand(4), "`x`: the array is not contiguous"),
        (torch.zeros(4).to_sparse(), "`x`: "),
        (torch.zeros(4, device="meta"), "`x`: expected a tensor on the CPU or on an NVIDIA GPU"),
        (torch.ones(1, dtype=torch.complex64).conj().imag, "`x`: the tensor is a lazily negated"),
        (y[3:], "`y`: it is writable, and overlaps `x`"),
    ]:
        with pytest.raises(xmir.LaunchError, match=message):
            kernels.add[1, 1].enqueue(x, y)
