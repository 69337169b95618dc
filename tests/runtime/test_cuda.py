"""What only a GPU can show: streams, graphs, contexts and faults."""

import gc
import importlib
import shutil
import subprocess
import sys
import textwrap
import threading
import types

import numpy as np
import pytest

import xmir
from support.runtime import INPUTS, compiled, floats

pytestmark = pytest.mark.gpu
SLOW = 50_000_000
"""Cycles: long enough for work on another stream to overtake."""


@pytest.fixture
def kernels():
    yield compiled("launches", "cuda")
    xmir.synchronize()


@pytest.fixture
def torch(kernels):
    return pytest.importorskip("torch")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    for name in ("launches", "arguments"):
        xmir.save(compiled(name, "cuda"), folder / f"{name}.xmir")
    return folder


def run_script(folder, body, *wrapper):
    script = "import os, sys, numpy as np, xmir\n" + textwrap.dedent(body)
    command = [*wrapper, sys.executable, "-Pc", script]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def exposing(array, *names):
    return types.SimpleNamespace(keep=array, **{name: getattr(array, name) for name in names})


@pytest.mark.parametrize("way", ["current", "configured", "dlpack"])
def test_a_launch_follows_pytorchs_stream(kernels, torch, way):
    x, y = torch.zeros(4, device="cuda"), torch.zeros(4, device="cuda")
    launch = kernels.add[1, 4]
    launch(x, y)
    launch = launch.configure(stream=torch.cuda.Stream()) if way == "configured" else launch
    with torch.cuda.stream(torch.cuda.Stream()):
        x.fill_(0)
        torch.cuda._sleep(SLOW)
        x.fill_(3)
        pair = (
            [exposing(one, "__dlpack__", "__dlpack_device__") for one in (x, y)]
            if way == "dlpack"
            else (x, y)
        )
        launch.enqueue(*pair)
    xmir.synchronize()
    assert y.tolist() == [3] * 4


def test_a_launch_follows_cupys_stream(kernels, torch):
    cupy = pytest.importorskip("cupy")
    x, y = cupy.zeros(4, np.float32), cupy.zeros(4, np.float32)
    x.fill(1)
    kernels.add[1, 4](x, y)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        with torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
            torch.cuda._sleep(SLOW)
        x.fill(3)
        kernels.add[1, 4].configure(stream=xmir.Stream("cuda"))(x, y)
    assert y.tolist() == [4] * 4
    with pytest.raises(xmir.LaunchError, match="not contiguous"):
        kernels.add[1, 4](x[::2], y)


def test_other_libraries_read_a_buffer(kernels, torch):
    buffer = xmir.Buffer(floats(1, 2), "cuda")
    kernels.add[1, 2].enqueue(floats(1, 1), buffer)
    assert torch.as_tensor(buffer, device="cuda").mul_(2).tolist() == buffer.numpy().tolist() == [4, 6]


def test_arrays_on_the_wrong_device_are_refused(kernels, torch):
    with pytest.raises(xmir.LaunchError, match="`x`: the array is on the host, and the kernel runs on cuda"):
        kernels.add[1, 1].enqueue(torch.zeros(1), torch.zeros(1, device="cuda"))
    host = floats(1)
    layout = {"shape": (1,), "typestr": "<f4", "data": (host.ctypes.data, False), "version": 3}
    with pytest.raises(xmir.LaunchError, match="no memory of a GPU"):
        kernels.add[1, 1](types.SimpleNamespace(__cuda_array_interface__=layout), floats(1))


def test_start_does_not_wait_even_to_copy(kernels, torch):
    gate = torch.zeros(1, dtype=torch.int32).pin_memory()
    x, y = np.ones(1 << 20, np.float32), np.zeros(1 << 20, np.float32)
    kernels.add[1 << 12, 256](x, y)
    opener = threading.Timer(5, gate.fill_, [1])
    opener.start()
    kernels.wait_for[1, 1].enqueue(gate.data_ptr())
    pending = kernels.add[1 << 12, 256].start(x, y)
    x[:] = 100
    was_done = pending.done()
    opener.cancel()
    gate.fill_(1)
    pending.finalize()
    assert not was_done
    assert (y == 2).all()


def test_an_enqueued_panic_surfaces_at_synchronize(kernels, torch):
    x, y = torch.ones(1, device="cuda"), torch.zeros(1 << 24, device="cuda")
    for _ in range(2):
        kernels.add[1 << 16, 256].enqueue(x, y)
        with pytest.raises(xmir.KernelPanic, match="index out of bounds"):
            xmir.synchronize()
    assert y[0] == 2


def test_graphs(torch):
    kernels = xmir.compile(INPUTS / "launches.rs", device="cuda")
    x, y = torch.ones(4, device="cuda"), torch.zeros(4, device="cuda")
    buffer = xmir.Buffer(floats(10, 10, 10, 10), "cuda")
    graph, failing = torch.cuda.CUDAGraph(), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        # The first launch of all loads the module, while the stream captures.
        for addend in (x, x, buffer):
            kernels.add[1, 4].enqueue(addend, y)
        with pytest.raises(xmir.LaunchError, match="use `enqueue`"):
            kernels.add[1, 4](x, y)
        with pytest.raises(xmir.LaunchError, match="`x`: a graph cannot copy"):
            kernels.add[1, 4].enqueue(floats(1), y)
    with torch.cuda.graph(failing):
        kernels.add[1, 4].enqueue(x[:1], y[:2])
    del kernels, buffer, addend
    gc.collect()
    xmir.synchronize()
    graph.replay()
    graph.replay()
    assert y.tolist() == [24] * 4
    for _ in range(2):
        failing.replay()
        with pytest.raises(xmir.KernelPanic):
            xmir.synchronize()


def test_the_callers_context_is_restored(kernels, torch):
    driver = importlib.import_module("cuda.bindings.driver")
    x, y, contexts = torch.ones(1, device="cuda"), torch.zeros(1, device="cuda"), []

    def launch():
        kernels.add[1, 1](x, y)
        kernels.add[1, 1].enqueue(x, y)
        contexts.append(int(driver.cuCtxGetCurrent()[1]))

    thread = threading.Thread(target=launch)
    thread.start()
    thread.join()
    assert (contexts, y.item()) == ([0], 2)


def test_too_large_a_cooperative_launch_is_refused(kernels):
    with pytest.raises(xmir.LaunchError, match="cooperative"):
        kernels.cooperative[1 << 20, 1024](np.zeros(1, np.uint32), np.zeros(1, np.uint32))


def test_dropped_modules_are_unloaded(saved):
    from xmir.runtime.cuda import module

    before = len(module._modules)
    for _ in range(80):
        xmir.load(saved / "launches.xmir", device="cuda").bounded[1, 1]()
    assert len(module._modules) < before + 40


def test_a_tensor_map_is_what_the_driver_encodes(kernels):
    array = xmir.Buffer.zeros((64, 32), np.float32, "cuda")
    tensor_map = xmir.TensorMap(array, (8, 32), swizzle=128)
    assert tensor_map._buffer.numpy().view(np.uint64)[0] == array.address
    with pytest.raises(xmir.LaunchError, match="got a tensor map"):
        kernels.add[1, 1](tensor_map, floats(1))


def test_loading_starts_no_driver_and_imports_no_compiler(saved):
    body = """
        kernels = xmir.load("launches.xmir")
        def tick():
            out = np.zeros(1, np.uint32)
            kernels.tick[1, 1](out)
            print(kernels.tick.device, out, "xdsl" in sys.modules, "llvmlite" in sys.modules, flush=True)
        if not os.fork():
            tick()
            sys.exit()
        os.wait()
        tick()
    """
    assert run_script(saved, body).stdout == "cuda [1] False False\n" * 2


def test_after_a_fault_every_launch_says_that_the_context_is_lost(saved):
    body = """
        kernels = xmir.load("launches.xmir", "cuda")
        gate, out = xmir.Buffer.zeros(1, np.uint32), [np.zeros(1, np.uint32) for _ in range(4)]
        kernels.tick[1, 1](out[0]), kernels.poke[1, 1](out[0])
        handles = [kernels.wait_for[1, 1].start(gate.address), kernels.poke[1, 1].start(8)]
        handles.append(kernels.tick[1, 1].start(out[1]))
        gate.write(np.ones(1, np.uint32))
        later = [lambda: kernels.tick[1, 1](out[2]), lambda: kernels.tick[1, 1].enqueue(out[3]), gate.numpy]
        for step in [handles[2].finalize, handles[1].finalize, handles[1].finalize, *later]:
            try:
                step()
            except xmir.DeviceError as error:
                print(error)
    """
    done = run_script(saved, body)
    assert done.stdout.count("context is lost") == 6, done.stdout
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(not shutil.which("compute-sanitizer"), reason="no compute-sanitizer")
def test_compute_sanitizer_is_silent_on_empty_and_zero_sized_slices(saved):
    body = """
        kernels = xmir.load("arguments.xmir", "cuda")
        empty, out = np.zeros(0, np.float32), np.zeros(6, np.uint64)
        kernels.add[2, 32](empty, empty)
        kernels.add[2, 32](xmir.Buffer(empty), xmir.Buffer(empty))
        kernels.dot[1, 1](empty, empty, np.zeros(1, np.float32))
        kernels.addresses[1, 1](np.zeros(0, np.uint32), 5, empty, None, out)
        print(out.tolist())
    """
    output = run_script(saved, body, "compute-sanitizer", "--error-exitcode=1").stdout
    assert "[32, 0, 1, 5, 0, 0]" in output
    assert "ERROR SUMMARY: 0 errors" in output
