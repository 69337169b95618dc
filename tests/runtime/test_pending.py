"""`start`, `finalize`, `enqueue` and `synchronize`."""

import asyncio
import gc
import queue
import random
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import xmir
from support.runtime import INPUTS, compiled, floats
from xmir.runtime import jobs
from xmir.runtime.arguments.arrays import as_array
from xmir.runtime.arguments.pointers import Descriptor


@pytest.fixture
def kernels(device):
    yield compiled("launches", device)
    xmir.synchronize()


@pytest.fixture
def gate():
    """Holds up the `cpu` device until its word is set."""
    word = np.zeros(1, np.uint32)
    blocker = compiled("launches", "cpu").wait_for[1, 1].start(word)
    yield word
    word[0] = 1
    blocker.finalize()


def panic_of(pending):
    with pytest.raises(xmir.KernelPanic) as raised:
        pending.finalize()
    return raised.value


def test_finalize_gives_one_result_to_every_thread(kernels):
    y, runs = floats(1, 1), []
    launch = kernels.add[1, 2].configure(epilogue=lambda: runs.append(1) or y.tolist())
    pending = launch.start(floats(1, 2), y)
    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(lambda _: pending.finalize(), range(8)))
    assert results[0] == [2, 3]
    assert all(result is results[0] for result in results)
    assert runs == [1]
    assert pending.done()


def test_finalize_raises_one_error_every_time_and_skips_the_epilogue(kernels):
    runs = []
    pending = kernels.fail_at[1, 1].configure(epilogue=lambda: runs.append(1)).start(0, 0)
    errors = [panic_of(pending) for _ in range(2)]
    assert errors[0] is errors[1]
    assert not runs


def test_each_launch_has_its_own_panic(kernels):
    handles = [kernels.fail_at[2, 1].start(block, 0) for block in (1, 5, 0)]
    assert handles[1].finalize() is None
    assert [panic_of(one).block[0] for one in handles[::2]] == [1, 0]


def test_start_returns_at_once_and_waiting_releases_the_interpreter(gate):
    y = floats(0)
    pending = compiled("launches", "cpu").add[1, 1].start(floats(1), y)
    assert not pending.done()
    threading.Timer(0.02, gate.fill, [1]).start()
    pending.finalize()
    assert y == 1


def test_inputs_may_change_after_start(gate):
    x, y = floats(1), floats(0)
    pending = compiled("launches", "cpu").add[1, 1].start(x, y)
    x[0] = gate[0] = 100
    pending.finalize()
    assert y == 1


def test_launches_see_what_earlier_ones_write(kernels):
    x, y, z = floats(1), floats(0), floats(0)
    for _ in range(4):
        kernels.add[1, 1].enqueue(x, y)
        kernels.add[1, 1].enqueue(y, z)
    xmir.synchronize()
    assert (y, z) == (4, 10)


def test_a_buffer_waits_for_a_launch_that_reaches_it_through_a_tensor_map(gate):
    source = """#[cuda_device::kernel]
        pub unsafe fn fill(map: *const cuda_device::TmaDescriptor) { unsafe { **map.cast::<*mut u32>() = 7 } }"""
    target = xmir.Buffer.zeros(1, np.uint32, "cpu")
    # Only a GPU's driver encodes a real map, so this one holds the plain address.
    encoded = xmir.Buffer(np.full(16, target.address, np.uint64), "cpu")
    tensor_map = Descriptor()
    tensor_map._array, tensor_map.target = as_array(encoded), as_array(target)
    pending = xmir.compile(source, device="cpu").fill[1, 1].start(tensor_map)
    threading.Timer(0.2, gate.fill, [1]).start()
    assert target.numpy() == 7
    pending.finalize()


def test_the_handle_owns_everything(device):
    release = threading.Event()

    def start():
        kernels, x, y = xmir.compile(INPUTS / "launches.rs", device=device), floats(1, 2), floats(5, 5)
        result = weakref.ref(y)
        launch = kernels.add[1, 2].configure(background=release.wait, epilogue=lambda _: result().tolist())
        return launch.start(xmir.Buffer(x, device), y), result

    pending, y = start()
    gc.collect()
    release.set()
    assert pending.finalize() == [6, 7]
    gc.collect()
    assert y() is None


def test_background_work_outlives_start_and_feeds_the_epilogue(kernels):
    release, y = threading.Event(), floats(0)
    launch = kernels.add[1, 1].configure(background=lambda: release.wait() and 10)
    pending = launch.configure(epilogue=lambda ten: ten + y[0]).start(floats(1), y)
    assert not pending.done()
    release.set()
    assert pending.finalize() == 11
    assert launch(floats(1), y) == 10


@pytest.mark.parametrize("where", ["background", "epilogue"])
def test_errors_of_the_users_code_reach_finalize(kernels, where):
    pending = kernels.bounded[1, 1].configure(**{where: lambda: 1 / 0}).start()
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            pending.finalize()


def test_a_handle_can_be_awaited(kernels):
    async def main():
        release = threading.Event()
        pending = kernels.bounded[1, 1].configure(background=lambda: release.wait(10)).start()
        asyncio.get_running_loop().call_later(0.01, release.set)
        assert await pending is True
        with pytest.raises(xmir.KernelPanic):
            await kernels.fail_at[1, 1].start(0, 0)

    asyncio.run(main())


def test_a_dropped_handle_finishes_by_itself(kernels):
    y, finished = floats(0), threading.Event()
    kernels.add[1, 1].configure(epilogue=finished.set).start(floats(3), y)
    assert finished.wait(60)
    assert y == 3


def test_errors_with_no_handle_surface_once_at_synchronize(kernels):
    kernels.fail_at[2, 1].start(0, 0)
    kernels.fail_at[2, 1].enqueue(1, 0)
    with pytest.raises(xmir.KernelPanic) as raised:
        xmir.synchronize()
    assert raised.value.block == (0, 0, 0)
    assert "block (1, 0, 0)" in raised.value.__notes__[0]
    xmir.synchronize()


def test_synchronize_leaves_a_live_handle_its_error(kernels):
    pending = kernels.fail_at[1, 1].start(0, 0)
    xmir.synchronize()
    assert pending.done()
    del pending
    with pytest.raises(xmir.KernelPanic):
        xmir.synchronize()


def test_an_error_that_nothing_waits_for_is_printed_at_exit():
    compiled("launches", "cpu")
    script = "import sys, xmir; xmir.compile(sys.argv[1], device='cpu').fail_at[1, 1].enqueue(0, 0)"
    done = subprocess.run(
        [sys.executable, "-Pc", script, INPUTS / "launches.rs"], capture_output=True, text=True
    )
    assert "the chosen thread" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_forked_child_launches_and_ignores_its_parents_work():
    script = """if True:
        import os, sys, numpy, xmir
        kernels, gate, out = xmir.compile(sys.argv[1], device="cpu"), *numpy.zeros((2, 1), "u4")
        pending = kernels.wait_for[1, 1].start(gate)
        if not os.fork():
            del pending
            kernels.tick[1, 1].start(out).finalize()
            sys.exit(int(out[0]))
        print(os.waitstatus_to_exitcode(os.wait()[1]))
        gate[0] = 1
    """
    assert (
        subprocess.check_output([sys.executable, "-Pc", script, INPUTS / "launches.rs"], timeout=60) == b"1\n"
    )


@pytest.mark.parametrize(("size", "bound"), [(1, jobs.MAX_PENDING), (1 << 10, 8)], ids=["count", "bytes"])
def test_a_fast_producer_is_held_back(gate, monkeypatch, size, bound):
    monkeypatch.setattr(jobs, "MAX_PENDING_BYTES", (7 << 13) + gate.nbytes)
    started = []

    def produce():
        for _ in range(bound + 5):
            x, y = np.ones(size, np.float32), np.zeros(size, np.float32)
            started.append(compiled("launches", "cpu").add[1, 1].start(x, y))

    producer = threading.Thread(target=produce)
    producer.start()
    for _ in range(1000):
        if len(started) < bound - 1:
            producer.join(0.01)
    producer.join(0.05)
    assert len(started) == bound - 1
    gate[0] = 1
    producer.join()
    assert [pending.finalize() for pending in started] == [None] * (bound + 5)


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096


def test_ten_thousand_launches_from_eight_threads(native_device):
    kernels, size = compiled("launches", native_device), 4096
    handles, right = queue.Queue(64), []

    def produce(seed, count):
        generator = random.Random(seed)
        for number in range(count):
            y = np.full(size, seed, np.float32)

            def epilogue(y=y, expected=seed + number):
                right.append(bool((y == expected).all()))

            launch = kernels.add[size // 256, 256].configure(epilogue=epilogue)
            pending = launch.start(np.full(size, number, np.float32), y)
            if generator.random() < 0.9:
                handles.put(pending)
            if number % 100 == 0:
                gc.collect(2 if number == seed == 0 else 1)

    def consume(seed):
        generator, held = random.Random(seed), []
        while pending := handles.get():
            held.append(pending)
            if len(held) > 8:
                held.pop(generator.randrange(len(held))).finalize()
        for pending in reversed(held):
            pending.finalize()

    def run(count):
        with ThreadPoolExecutor(11) as threads:
            consumers = [threads.submit(consume, seed) for seed in range(3)]
            try:
                list(threads.map(produce, range(8), [count] * 8))
            finally:
                for _ in consumers:
                    handles.put(None)
            for consumer in consumers:
                consumer.result()
        xmir.synchronize()
        return resident_bytes()

    warm = run(250)
    growth = run(1000) - warm
    assert right == [True] * 10_000
    # Keeping one array from each launch would take 128 MiB.
    assert growth < 40 << 20
