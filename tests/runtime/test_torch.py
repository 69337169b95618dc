"""PyTorch's tensors. Each launch is made twice, since on a GPU a dtype that has passed takes a shortcut."""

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


def test_the_shortcut_accepts_only_what_the_marshaller_does():
    torch = pytest.importorskip("torch")
    source = """
        use cuda_device::{DisjointSlice, kernel, thread::Runtime2DIndex};
        #[repr(align(16))] pub struct Quad([f32; 4]);
        #[kernel]
        pub fn k(
            _: i8, _: f32, _: (bool, *const i64), _: &[Quad], _: &f32, _: DisjointSlice<f32, Runtime2DIndex>,
            _: *mut f32,
        ) {}
    """
    marshaller = xmir.compile(source, device="cpu").k._entry.marshaller
    memory = torch.zeros(64)
    good = [1, 2.0, (True, 3), memory[:8].view(2, 4), memory[8:9], memory[16:24].view(2, 4), memory]
    odd = [
        *(-128, 128, True, 1e39, np.float64(2), np.int64(1), None, "1", (2, 1), np.zeros(4, np.float32)),
        *(
            memory[:0],
            memory[:1],
            memory[:2],
            memory[4:12].view(2, 4),
            memory[33:41].view(2, 4),
            memory[32:40],
        ),
        *(memory.view(8, 8)[4:, :4], torch.zeros(2, 3), torch.zeros(2, 2, 4), torch.zeros(2, 4).double()),
        *(
            torch.zeros(2, 4, requires_grad=True),
            torch.zeros(2, 4).to_sparse(),
            torch.zeros(2, 4, device="meta"),
        ),
        torch.ones(1, dtype=torch.complex64).conj().imag,
        (True, torch.tensor([8])),
    ]
    expected = marshaller.marshal(good, None)[0]
    marshaller.prepare_shortcut()
    assert marshaller.shortcut(good)[:2] == (expected, -1)
    assert marshaller.shortcut(good[1:]) is None
    taken = 0
    for index in range(len(good)):
        for value in odd:
            arguments = [*good[:index], value, *good[index + 1 :]]
            if found := marshaller.shortcut(arguments):
                assert found[0] == marshaller.marshal(arguments, None)[0]
                taken += 1
    assert taken > 15


@pytest.mark.parametrize("way", ["__call__", "start", "enqueue"])
def test_a_write_raises_the_version_that_autograd_checks(kernels, torch, way):
    launch, weights = getattr(kernels.add[1, 2], way), torch.ones(4, requires_grad=True)
    for _ in range(2):
        read, written = torch.ones(4), torch.ones(4)
        losses = (weights * read).sum(), (weights * written).sum()
        launch(read[:2], written[2:])
        xmir.synchronize()
        losses[0].backward()
        with pytest.raises(RuntimeError, match="modified by an inplace operation"):
            losses[1].backward()


def test_a_refused_launch_leaves_the_version_and_a_panic_raises_it(kernels, torch):
    y = torch.zeros(2)
    with pytest.raises(xmir.LaunchError, match="shared memory"):
        kernels.add[1, 2].configure(shared_bytes=1 << 20).enqueue(torch.ones(2), y)
    assert y._version == 0
    with pytest.raises(xmir.KernelPanic):
        kernels.add[1, 2](torch.ones(1), y)
    assert y._version == 1


def test_inference_tensors_have_no_version_to_raise(kernels, torch):
    ordinary = torch.zeros(2)
    with torch.inference_mode():
        x, y = torch.ones(2), torch.zeros(2)
        kernels.add[1, 2].enqueue(x, y)
        kernels.add[1, 2].enqueue(x, ordinary)
    kernels.add[1, 2](x, y)
    assert (y.tolist(), ordinary._version) == ([2, 2], 1)
