"""Views of buffers, and DLPack."""

import copy
import gc
import weakref

import ml_dtypes
import numpy as np
import pytest

import xmir
from support.runtime import compiled

s_ = np.s_
VIEWS = [s_[1:3], s_[:, 2:], s_[::-1, ::2], s_[None, 2], s_[..., 1, None], s_[3:1], s_[-2:, ::-3]]


def numbers():
    return np.arange(24, dtype=np.int32).reshape(4, 6)


def slowness(device):
    return 50 if device == "check" else 5_000_000


@pytest.mark.parametrize("index", VIEWS, ids=str)
def test_a_view_acts_as_numpys_does(device, index):
    expected = numbers()
    buffer = xmir.Buffer(expected, device)
    view = buffer[index]
    assert (view.shape, view.strides, len(view)) == (
        expected[index].shape,
        expected[index].strides,
        len(expected[index]),
    )
    compiled("buffers", device).add_to_tensor[2, 3].enqueue(view, 100)
    expected[index] += 100
    np.testing.assert_array_equal(buffer.numpy(), expected)
    np.testing.assert_array_equal(view.numpy(), expected[index])
    twin = copy.copy(view)
    view.write(-expected[index])
    np.testing.assert_array_equal(twin.numpy(), expected[index])
    expected[index] *= -1
    np.testing.assert_array_equal(buffer.numpy(), expected)


def test_views_of_views_and_of_fields(device):
    assert xmir.Buffer(numbers(), device)[1:][::2, 3][1].numpy() == 21
    records = xmir.Buffer(np.array([(1, 2.0), (3, 4.0)], [("a", "i4"), ("b", "f8")]), device)
    records["b"].write(np.array([5.0, 6.0]))
    assert records.numpy().tolist() == [(1, 5.0), (3, 6.0)]


@pytest.mark.parametrize("index", [[0, 1], True, 1.0, 4, (0, 0, 0), np.array([1])], ids=repr)
def test_an_index_that_gives_no_view(index):
    with pytest.raises(IndexError):
        xmir.Buffer(numbers(), "cpu")[index]


def test_views_as_slices(device):
    launch, buffer = compiled("buffers", device).copy[1, 1], xmir.Buffer(np.arange(6, dtype=np.int32), device)
    with pytest.raises(xmir.LaunchError, match="overlaps"):
        launch(buffer[:3], buffer[2:5], 0)
    with pytest.raises(xmir.LaunchError, match="not contiguous"):
        launch(buffer[::2], np.zeros(3, np.int32), 0)
    launch(buffer[:3], buffer[3:], 0)
    assert buffer.numpy().tolist() == [0, 1, 2, 0, 1, 2]


def test_views_are_ordered_with_each_other(device):
    launch = compiled("buffers", device).copy[1, 1]
    first, second = (launch.configure(stream=xmir.Stream(device)) for _ in range(2))
    # Later rounds are repeats, which take a shorter way.
    for start in range(5):
        buffer = xmir.Buffer(np.arange(start, start + 12, dtype=np.int32), device)
        first.enqueue(buffer[:4], buffer[4:8], slowness(device))
        second.enqueue(buffer[4:8], buffer[8:], slowness(device))
        assert buffer[9:].numpy().tolist() == [start + 1, start + 2, start + 3]
        first.enqueue(buffer[1:5], buffer[8:], slowness(device))
        assert buffer[8].numpy() == start + 1


def test_check_knows_which_part_is_uninitialised():
    kernels, buffer = compiled("buffers", "check"), xmir.Buffer.zeros(6, np.int32, "check")
    kernels.forget[1, 1](buffer[2:4])
    kernels.add_to_tensor[1, 1](buffer[None, 4:], 1)
    buffer[2:3].write(np.ones(1, np.int32))
    kernels.add_to_tensor[1, 1](buffer[None, :3], 1)
    with pytest.raises(xmir.UndefinedBehavior, match="uninitialised"):
        kernels.add_to_tensor[1, 1](buffer[None, 3:], 1)


def test_dlpack_shares_memory_and_keeps_it_alive():
    buffer = xmir.Buffer(numbers(), "cpu")
    compiled("buffers", "cpu").copy[1, 1].enqueue(buffer[0], buffer[3], slowness("cpu"))
    shared = np.from_dlpack(buffer[::-1, 1])
    assert shared.tolist() == [1, 13, 7, 1]
    apart = np.from_dlpack(buffer[2], copy=True)
    buffer[2, 1].write(np.int32(-5))
    assert (shared[1], apart[1]) == (-5, 13)
    xmir.synchronize()
    unused, alive = buffer.__dlpack__(), weakref.ref(buffer)
    del buffer, unused
    gc.collect()
    assert alive() is not None
    del shared
    gc.collect()
    assert alive() is None


def test_what_dlpack_cannot_say():
    with pytest.raises(BufferError, match="no type"):
        xmir.Buffer.zeros(2, "i4,f4", "cpu").__dlpack__()
    with pytest.raises(BufferError, match="cannot be shared"):
        xmir.Buffer.zeros(2, "i4", "cpu").__dlpack__(dl_device=(2, 0))


@pytest.mark.parametrize("name", ["bfloat16", "float8_e4m3fn", "float16", "bool", "int64"])
def test_dtypes_reach_pytorch(native_device, name):
    torch = pytest.importorskip("torch")
    buffer = xmir.Buffer(np.array([0, 1], getattr(ml_dtypes, name, name)), native_device)
    tensor = torch.from_dlpack(buffer)
    assert (tensor.dtype, tensor.device.type) == (getattr(torch, name), native_device)
    assert (tensor.data_ptr(), tensor.float().tolist()) == (buffer.address, [0, 1])
    assert torch.from_dlpack(buffer[:0]).shape == (0,)


@pytest.mark.gpu
@pytest.mark.parametrize("library", ["torch", "cupy", "jax.numpy", "numpy"])
def test_a_consumer_waits_for_pending_launches(library):
    launch = compiled("buffers", "cuda").copy[1, 1].configure(stream=xmir.Stream("cuda"))
    module = pytest.importorskip(library)
    keywords = {"device": "cpu"} if library == "numpy" else {}
    for start in range(3):
        source = xmir.Buffer(np.arange(start, start + 6, dtype=np.int32), "cuda")
        target = xmir.Buffer.zeros(6, np.int32, "cuda")
        launch.enqueue(source, target, slowness("cuda"))
        if library == "torch":
            with module.cuda.stream(module.cuda.Stream()):
                assert module.from_dlpack(target[1::2]).tolist() == [start + 1, start + 3, start + 5]
        shared = module.from_dlpack(target, **keywords)
        del target
        assert (shared + 0).tolist() == list(range(start, start + 6))
