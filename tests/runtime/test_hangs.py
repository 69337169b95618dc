"""Ctrl-C, daemon threads, forks and exit handlers. Each case is a process, which must end, and in the right way."""

import signal
import subprocess
import sys
import textwrap

import numpy as np
import pytest

import xmir
from support.runtime import compiled

PRELUDE = """
import asyncio, atexit, contextlib, multiprocessing, os, signal, sys, threading, time
from traceback import walk_stack
import numpy as np, xmir

signal.signal(signal.SIGINT, signal.default_int_handler)
device = sys.argv[2]
kernels = xmir.load(sys.argv[1], device)
out, buffer = np.zeros(1, np.uint32), xmir.Buffer.zeros(1, np.uint32, device)
spin, count = kernels.spin[4, 1].configure(step_limit=None), kernels.count[1, 1]

def press_ctrl_c():
    def press():
        # On a loaded machine, the main thread may take long to get as far as its wait.
        main, waits = threading.main_thread().ident, {"wait", "select", "doze", "_drive", "_round"}
        time.sleep(0.1)
        while waits.isdisjoint(frame.f_code.co_name for frame, _ in walk_stack(sys._current_frames()[main])):
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=press, daemon=True).start()

def doze():
    time.sleep(100)

def is_interrupted(wait):
    press_ctrl_c()
    try:
        wait()
    except KeyboardInterrupt:
        return True

async def awaited(pending):
    await pending

def load_kernels():
    count(1, out)
    with contextlib.suppress(xmir.KernelPanic):
        spin(out[:0])

def flood():
    while True:
        count.enqueue(1, xmir.Buffer.zeros(1, np.uint32, device))
"""
WAITS = {
    "call": "spin(buffer)",
    "finalize": "spin.start(buffer).finalize()",
    "behind": "spin.enqueue(buffer), count(1, out)",
    "synchronize": "spin.enqueue(buffer), xmir.synchronize()",
    "numpy": "spin.enqueue(buffer), buffer.numpy()",
    "write": "spin.enqueue(buffer), buffer.write(out)",
    "set_constant": "spin.enqueue(buffer), xmir.set_constant(kernels, 'SETTING', 1)",
    "copy_back": "spin.enqueue(np.ones(1, np.uint32)), count.enqueue(1, out), count(1, out)",
    "await": "asyncio.run(awaited(spin.start(buffer)))",
    "bound": "spin.enqueue(buffer), flood()",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    saved = tmp_path_factory.mktemp("hangs") / "endless.xmir"
    xmir.save(compiled("endless", "cpu"), saved)

    def run(body, device="cpu", *, status=0, prelude=PRELUDE):
        command = [sys.executable, "-Pc", prelude + textwrap.dedent(body), saved, device]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
        assert done.returncode == status, done.stdout + done.stderr
        assert done.stderr.splitlines()[-1:] == (["KeyboardInterrupt"] if status else [])
        return done.stdout

    return run


@pytest.mark.parametrize("device", ["cpu", "check"])
def test_ctrl_c_ends_every_wait_and_the_kernel(run, device):
    body = f"""
        count(1, out)
        for name, wait in {WAITS}.items():
            assert is_interrupted(eval(f"lambda: ({{wait}})")), name
            out[0] = 0
            xmir.synchronize()
            count(1, out)
            print(name, out)
    """
    assert run(body, device).splitlines() == [f"{name} [1]" for name in WAITS]


@pytest.mark.gpu
def test_ctrl_c_ends_every_wait_on_a_gpu_and_the_process_can_end(run):
    """The first kernel runs until the process ends, and all the later waits are behind it."""
    body = f"""
        load_kernels()
        for name, wait in {WAITS}.items():
            print(name, is_interrupted(eval(f"lambda: ({{wait}})")), flush=True)
    """
    assert run(body, "cuda").splitlines() == [f"{name} True" for name in WAITS]


@pytest.mark.gpu
def test_ctrl_c_ends_the_loading_of_a_module_behind_a_kernel(run):
    body = """
        other = xmir.load(sys.argv[1], device)
        spin.enqueue(buffer)
        print(is_interrupted(lambda: other.count[1, 1](1, buffer)))
    """
    assert run(body, "cuda") == "True\n"


@pytest.mark.gpu
def test_ctrl_c_ends_a_flood_of_launches_on_tensors(run):
    pytest.importorskip("torch")
    body = """
        import torch
        tensor = torch.zeros(1, dtype=torch.uint32, device="cuda")
        load_kernels()
        count(1, tensor)
        spin.enqueue(tensor)
        print(is_interrupted(lambda: [count.enqueue(1, tensor) for _ in range(10**6)]))
        print(is_interrupted(xmir.synchronize))
    """
    assert run(body, "cuda") == "True\nTrue\n"


def test_skipping_native_exit_handlers_keeps_the_status_and_the_output():
    code = """if True:
        import ctypes, sys
        from xmir.runtime import exiting
        libc = ctypes.CDLL(None)
        libc.on_exit(libc.abort, None)
        exiting.skip_native_exit_handlers()
        print("last words")
        sys.exit(7)
    """
    done = subprocess.run([sys.executable, "-Pc", code], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (7, "last words\n")


def test_ctrl_c_ends_huge_fills_and_copies(run):
    """Between two looks at the clock, a loop would run thousands of them."""
    body = """
        memory = np.zeros(1 << 28, np.uint8)
        assert is_interrupted(lambda: kernels.fill[1, 1](memory))
        assert is_interrupted(lambda: kernels.clear[1, 1].start(memory.view(np.uint32)).finalize())
        assert is_interrupted(lambda: kernels.shift[1, 1](memory, 0, 1, memory.size - 1, 2**60))
        count(1, out)
        print(out)
    """
    assert run(body) == "[1]\n"


@pytest.mark.parametrize(("source", "target"), [(0, 3), (3, 0), (0, 1_500_000), (1_500_000, 0)])
def test_a_copy_in_pieces_is_right_where_it_overlaps(source, target):
    memory, length = np.random.default_rng(0).integers(0, 256, 5 << 20, np.uint8), (3 << 20) + 5
    expected = memory.copy()
    expected[target : target + length] = memory[source : source + length]
    compiled("endless", "cpu").shift[1, 1](memory, source, target, length, 1)
    np.testing.assert_array_equal(memory, expected)


def test_what_was_queued_never_runs_and_its_handle_says_so(run):
    body = """
        handles = [spin.start(buffer), count.start(1, out)]
        assert is_interrupted(handles[0].finalize)
        for handle in handles:
            try:
                handle.finalize()
            except xmir.DeviceError as error:
                print(error, out)
    """
    assert run(body) == "the launch was stopped by Ctrl-C before its end [0]\n" * 2


def test_a_timeout_of_asyncio_leaves_the_launch_running(run):
    body = """
        release = threading.Event()
        pending = count.configure(background=lambda: release.wait() and 5).start(1, out)
        later = spin.start(buffer)
        try:
            asyncio.run(asyncio.wait_for(awaited(pending), 0.05))
        except TimeoutError:
            release.set()
        print(pending.finalize(), later.done(), is_interrupted(later.finalize))
    """
    assert run(body) == "5 False True\n"


@pytest.mark.parametrize("wait", ["pending.finalize()", "doze()"])
def test_an_uncaught_ctrl_c_ends_the_process(run, native_device, wait):
    run(
        f"load_kernels(); pending = spin.start(buffer); press_ctrl_c(); {wait}",
        native_device,
        status=-signal.SIGINT,
    )


def test_ctrl_c_ends_the_wait_at_exit(run, native_device):
    body = """
        spin.enqueue(buffer)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        atexit.register(signal.alarm, 1)
    """
    run(body, native_device)


def test_daemon_threads_do_not_hold_up_the_exit(run, native_device):
    body = """
        load_kernels()
        forever = count.configure(background=threading.Event().wait)
        for work in (lambda: forever(1, out), lambda: spin(buffer), lambda: spin.start(buffer).finalize()):
            threading.Thread(target=work, daemon=True).start()
            time.sleep(0.1)
    """
    run(body, native_device)


def test_launches_behind_a_daemons_still_run(run):
    body = """
        threading.Thread(target=spin, args=[buffer], daemon=True).start()
        time.sleep(0.2)
        count.configure(epilogue=lambda: print("main ", end="")).enqueue(1, out)
        atexit.register(lambda: (count(1, out), print("handler ", end="")))
    """
    assert sorted(run(body).split()) == ["handler", "main"]


def test_launches_after_the_main_thread_has_ended(run, native_device):
    body = """
        def launch(name):
            with_both = count.configure(background=lambda: name, epilogue=print)
            with_both.start(1, out).finalize()
            with_both.enqueue(10**6, out)

        threading.Thread(target=lambda: (threading.main_thread().join(), launch("worker"))).start()
        atexit.register(launch, "handler")
    """
    assert sorted(run(body, native_device).split()) == ["handler", "handler", "worker", "worker"]


def test_a_launch_from_an_exit_handler_that_runs_after_ours_is_not_lost(run):
    body = """
        import atexit, sys

        @atexit.register
        def launch():
            count.configure(epilogue=lambda: print("ran")).enqueue(10**7, numpy.zeros(1, "u4"))

        import numpy, xmir
        count = xmir.load(sys.argv[1], "cpu").count[1, 1]
    """
    assert run(body, prelude="") == "ran\n"


def test_launches_where_no_thread_can_start(run):
    body = """
        def refuse(thread):
            raise RuntimeError("can't create new thread at interpreter shutdown")

        threading.Thread.start = refuse
        count.configure(background=lambda: "ran", epilogue=print).enqueue(10**6, out)
    """
    assert run(body) == "ran\n"


@pytest.mark.parametrize("device", ["cpu", "check"])
def test_a_forked_child_does_not_wait_for_its_parents_launches(run, device):
    body = """
        ended = count.configure(epilogue=lambda: "result").start(1, out)
        while not ended.done():
            time.sleep(0.01)
        running = spin.start(buffer)
        time.sleep(0.1)
        if not os.fork():
            try:
                running.finalize()
            except xmir.DeviceError as error:
                print(error)
            count.start(1, out).finalize()
            buffer.numpy()
            print(ended.finalize(), out)
            sys.exit()
        assert os.wait()[1] == 0 and is_interrupted(running.finalize)
    """
    prelude = "import warnings; warnings.simplefilter('ignore', DeprecationWarning)" + PRELUDE
    message = "the launch belongs to the parent process, and had not ended at the fork"
    assert run(body, device, prelude=prelude) == f"{message}\nresult [2]\n"


def test_a_fork_during_another_threads_first_compile(run):
    body = """
        class SlowFinder:
            def find_spec(self, name, *_):
                if name == "xmir.dialects.verify":
                    importing.set()
                    sys.meta_path.remove(self)
                    spec = importlib.util.find_spec(name)
                    load = spec.loader.exec_module
                    spec.loader.exec_module = lambda module: (time.sleep(0.3), load(module))
                    return spec

        import importlib.util
        importing = threading.Event()
        sys.meta_path.insert(0, SlowFinder())
        compile_ = lambda: xmir.emit("builtin.module {}", "mlir")
        threading.Thread(target=compile_).start()
        importing.wait()
        if not os.fork():
            signal.alarm(20)
            compile_()
            os._exit(0)
        print(os.wait()[1])
    """
    prelude = "import warnings; warnings.simplefilter('ignore', DeprecationWarning)" + PRELUDE
    assert run(body, prelude=prelude) == "0\n"


def test_a_worker_of_multiprocessing_finishes_its_launches(run):
    body = """
        context = multiprocessing.get_context("fork")
        shared = context.RawArray("I", 1)
        worker = context.Process(target=count.enqueue, args=(10**8, np.frombuffer(shared, np.uint32)))
        worker.start()
        worker.join()
        print(shared[0])
    """
    assert run(body) == "1\n"
