"""The order of launches among the work of PyTorch, CuPy and JAX, and what their graphs keep alive."""

import copy
import gc
import time
import types

import numpy as np
import pytest

import xmir
from support.runtime import INPUTS, compiled, floats

pytestmark = pytest.mark.gpu
SLOW = 100_000_000
"""Cycles: long enough for work on another stream to overtake."""


@pytest.fixture
def kernels():
    kernels = compiled("libraries", "cuda")
    # Loading a kernel may wait for the GPU, which would hide a missing order.
    kernels.fill[1, 1](0, 0, floats(0))
    kernels.copy[1, 1](0, floats(0), floats(0))
    yield kernels
    xmir.synchronize()


@pytest.fixture
def torch(kernels):
    return pytest.importorskip("torch")


@pytest.fixture
def jax(kernels):
    return pytest.importorskip("jax")


def zeros(count=4):
    return xmir.Buffer.zeros(count, np.float32, "cuda")


def test_a_jax_array_is_read_once_it_is_computed(kernels, jax):
    @jax.jit
    def slowly(x, value):
        for _ in range(24):
            x = jax.lax.optimization_barrier(jax.numpy.sin(x) + jax.numpy.flip(x))
        return jax.numpy.where(jax.numpy.isnan(x[:: x.size // 4]), 0.0, value)

    large, out = jax.numpy.ones(1 << 26), zeros()
    for value, stream in enumerate([None, xmir.Stream("cuda")] * 4):
        kernels.copy[1, 4].configure(stream=stream)(0, slowly(large, float(value)), out)
        assert out.numpy().tolist() == [value] * 4


@pytest.mark.parametrize("dtype", ["uint16", "bfloat16"])
def test_a_jax_array_is_never_written(kernels, jax, dtype):
    with pytest.raises(xmir.LaunchError, match="read-only"):
        kernels.clear_bits[1, 1](jax.numpy.ones(4, dtype))


def test_cupys_stream_is_held_back(kernels):
    cupy = pytest.importorskip("cupy")
    with cupy.cuda.Stream(non_blocking=True) as own:
        x = cupy.zeros(4, np.float32)
        kernels.fill[1, 4].configure(stream=cupy.cuda.Stream(non_blocking=True)).enqueue(SLOW, 7, x)
        assert x.get(stream=own).tolist() == [7] * 4


def test_pytorchs_stream_is_held_back_from_reading_and_from_writing(kernels, torch):
    other, out = torch.cuda.Stream(), zeros()
    with torch.cuda.stream(torch.cuda.Stream()):
        x = torch.zeros(4, device="cuda").fill_(1)
        kernels.fill[1, 4].configure(stream=other).enqueue(SLOW, 7, x)
        assert x.tolist() == [7] * 4
        kernels.copy[1, 4].configure(stream=other).enqueue(SLOW, x, out)
        x.fill_(1)
    assert out.numpy().tolist() == [7] * 4


@pytest.mark.parametrize("protocol", [("__dlpack__", "__dlpack_device__"), ("__cuda_array_interface__",)])
def test_the_default_stream_stands_in_for_one_that_is_not_named(kernels, torch, protocol):
    x = torch.zeros(4, device="cuda")
    bare = types.SimpleNamespace(**{name: getattr(x, name) for name in protocol})
    kernels.fill[1, 4].configure(stream=torch.cuda.Stream()).enqueue(SLOW, 7, bare)
    assert x.tolist() == [7] * 4


def test_launches_on_a_buffer_keep_their_order_across_streams(kernels, torch):
    x, y = zeros(), zeros()
    first, second, third = (torch.cuda.Stream() for _ in range(3))
    kernels.fill[1, 4].configure(stream=first).enqueue(2 * SLOW, 7, x)
    kernels.copy[1, 4].configure(stream=second).enqueue(SLOW, x, y)
    kernels.fill[1, 4].configure(stream=third).enqueue(0, 9, x)
    assert (x.numpy().tolist(), y.numpy().tolist()) == ([9] * 4, [7] * 4)


def test_launches_that_only_read_a_buffer_overlap(kernels):
    x, outputs, streams = zeros(), [zeros(), zeros()], [xmir.Stream("cuda"), xmir.Stream("cuda")]
    slow = kernels.copy[1, 4].configure(stream=streams[0]).start(10 * SLOW, x, outputs[0])
    kernels.copy[1, 4].configure(stream=streams[1])(0, x, outputs[1])
    assert not slow.done()


def test_a_view_of_a_buffer_waits_for_later_launches(kernels, torch):
    buffer = zeros()
    view = torch.as_tensor(buffer, device="cuda")
    with torch.cuda.stream(torch.cuda.Stream()):
        kernels.fill[1, 4].configure(stream=torch.cuda.Stream()).enqueue(SLOW, 7, buffer)
        assert view.tolist() == [7] * 4


def test_buffers_may_come_and_go_during_a_capture(kernels, torch):
    x, y, graph = torch.ones(4, device="cuda"), torch.zeros(4, device="cuda"), torch.cuda.CUDAGraph()
    held = [zeros(), zeros(), zeros(1 << 26)]
    assert all(buffer.__cuda_array_interface__ for buffer in held[1:])
    with torch.cuda.graph(graph):
        held.clear()
        zeros()
        kernels.copy[1, 4].enqueue(0, x, y)
        with pytest.raises(xmir.LaunchError, match="capturing"):
            xmir.synchronize()
    graph.replay()
    assert y.tolist() == [1] * 4


def test_exported_buffers_do_not_pile_up(kernels, torch):
    total = torch.cuda.mem_get_info()[1]
    addresses = {zeros(total // 64).__cuda_array_interface__["data"][0] for _ in range(20)}
    assert len(addresses) < 5


def test_a_launch_on_another_stream_joins_the_capture(kernels, torch):
    x, graph = torch.zeros(4, device="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        kernels.fill[1, 4].configure(stream=torch.cuda.Stream()).enqueue(SLOW, 7, x)
        x.add_(1)
    assert x.tolist() == [0] * 4
    graph.replay()
    assert x.tolist() == [8] * 4


def test_a_buffer_waits_for_a_replay(kernels, torch):
    buffer, graph = zeros(), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        kernels.fill[1, 4].configure(stream=torch.cuda.current_stream()).enqueue(SLOW, 7, buffer)
    graph.replay()
    assert buffer.numpy().tolist() == [7] * 4


def test_a_graph_keeps_its_tensor_maps_tensors_until_it_is_deleted(kernels, torch):
    out, graph = torch.zeros(8, device="cuda"), torch.cuda.CUDAGraph()
    before = torch.cuda.memory_allocated()

    def map_of(value):
        return xmir.TensorMap(torch.full((1 << 20,), float(value), device="cuda"), (4,))

    maps = [map_of(i) for i in range(4)]
    with torch.cuda.graph(graph):
        maps += [map_of(i) for i in range(4, 8)]
        for i in range(8):
            kernels.first[1, 1].enqueue(maps[i], out[i:])
    maps.clear()
    xmir.synchronize()
    assert torch.cuda.memory_allocated() - before >= 32 << 20
    graph.replay()
    assert out.tolist() == list(range(8))
    del graph
    xmir.synchronize()
    # The driver destroys a graph that was replayed in its own time.
    deadline = time.monotonic() + 30
    while torch.cuda.memory_allocated() - before >= 1 << 20:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_deleted_graph_lets_go_of_its_module(torch):
    from xmir.runtime.cuda import module

    x, graph = torch.zeros(4, device="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        xmir.compile(INPUTS / "libraries.rs", device="cuda").fill[1, 4].enqueue(0, 7, x)
    loaded = module._modules[-1]
    gc.collect()
    xmir.synchronize()
    assert loaded in module._modules
    del graph
    xmir.synchronize()
    xmir.synchronize()
    assert loaded not in module._modules


def test_tensor_maps_at_a_reused_address_are_seen_afresh(kernels):
    arrays = [xmir.Buffer(np.full(64, i, np.float32), "cuda") for i in range(8)]
    out, places = zeros(264), set()
    for i in range(200):
        tensor_map = xmir.TensorMap(arrays[i % 8], (4,))
        places.add(tensor_map._buffer.address)
        kernels.first[264, 1](tensor_map, out)
        assert (out.numpy() == i % 8).all()
    assert len(places) < 100


def test_a_tensor_map_follows_its_arrays_present_stream(kernels):
    cupy = pytest.importorskip("cupy")
    x, out = cupy.zeros(4, np.float32), zeros(1)
    tensor_map = xmir.TensorMap(x, (4,))
    kernels.first[1, 1](tensor_map, out)
    with cupy.cuda.Stream(non_blocking=True):
        kernels.fill[1, 4].enqueue(SLOW, 7, x)
        kernels.first[1, 1](tensor_map, out)
    assert out.numpy() == 7


def test_a_tensor_map_of_a_tensor_that_has_moved_is_refused(kernels, torch):
    x = torch.zeros(4, device="cuda")
    tensor_map = xmir.TensorMap(x, (4,))
    x.resize_(1 << 20)
    with pytest.raises(xmir.LaunchError, match="`map`: the array has moved"):
        kernels.first[1, 1](tensor_map, zeros())


def test_a_tensor_maps_deep_copy_leads_to_the_arrays_copy(kernels):
    array, out = xmir.Buffer(floats(1, 2, 3, 4), "cuda"), zeros(1)
    original = xmir.TensorMap(array, (4,))
    shallow, deep = copy.copy(original), copy.deepcopy(original)
    del original
    array.write(floats(5, 6, 7, 8))
    for tensor_map, expected in ((shallow, 5), (deep, 1)):
        kernels.first[1, 1](tensor_map, out)
        assert out.numpy() == expected
