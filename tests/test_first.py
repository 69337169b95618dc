"""The four kernels of examples/first.rs, against NumPy and plain Python."""

import functools
import subprocess
import sys

import numpy as np
import pytest

import xmir
from support import ROOT

FIRST = ROOT / "examples" / "first.rs"
BLOCK = 256
SIZES = [1, 255, 256, 1000]


@functools.cache
def compiled(device, backend):
    return xmir.compile(FIRST, device=device, backend=backend)


@pytest.fixture(
    params=[
        ("cpu", "llvm"),
        ("check", "llvm"),
        pytest.param(("cuda", "llvm"), marks=pytest.mark.gpu),
        pytest.param(("cuda", "libnvvm"), marks=pytest.mark.gpu),
    ],
    ids="-".join,
)
def kernels(request):
    return compiled(*request.param)


def blocks(size):
    return -(-size // BLOCK)


def floats(size, seed):
    return np.random.default_rng(seed).standard_normal(size, np.float32)


@pytest.mark.parametrize("size", SIZES)
def test_saxpy(kernels, size):
    x, y = floats(size, 1), floats(size, 2)
    expected = y + np.float32(1.7) * x
    kernels.saxpy[blocks(size), BLOCK](1.7, x, y)
    np.testing.assert_array_equal(y, expected)


@pytest.mark.parametrize("size", SIZES)
def test_fir(kernels, size):
    x, taps, out = floats(size, 3), floats(7, 4), floats(size, 5)
    expected = out.copy()
    for delay, tap in enumerate(taps[:size]):
        expected[: size - delay] += x[delay:] * tap
    kernels.fir[blocks(size), BLOCK](x, taps, out)
    np.testing.assert_array_equal(out, expected)


@pytest.mark.parametrize("size", SIZES)
def test_block_sums(kernels, size):
    x = np.random.default_rng(6).integers(-999, 999, size).astype(np.float32)
    sums = np.full(blocks(size), np.nan, np.float32)
    kernels.block_sums[blocks(size), BLOCK](x, sums)
    np.testing.assert_array_equal(sums, np.add.reduceat(x, np.arange(0, size, BLOCK)))


def collatz_steps(n):
    steps = 0
    while n > 1:
        following = 3 * n + 1 if n % 2 else n // 2
        if following >= 1 << 64:
            return -n.bit_count()
        n, steps = following, steps + 1
    return steps


def test_collatz(kernels):
    starts = [*range(297), (1 << 64) - 1, (1 << 63) + 1, (1 << 62) - 1]
    out = np.zeros(len(starts), np.int32)
    kernels.collatz[blocks(len(starts)), BLOCK](np.array(starts, np.uint64), out)
    assert out.tolist() == [collatz_steps(start) for start in starts]


def test_a_failed_bounds_check_panics_and_the_next_launch_works(kernels):
    x, y = floats(300, 7), np.zeros(300, np.float32)
    with pytest.raises(xmir.KernelPanic, match="index out of bounds") as caught:
        kernels.saxpy[2, BLOCK](1.0, x[:299], y.copy())
    panic = caught.value
    assert (panic.position.line, panic.block, panic.thread) == (9, (1, 0, 0), (43, 0, 0))
    kernels.saxpy[2, BLOCK](1.0, x, y)
    np.testing.assert_array_equal(y, x)


@pytest.mark.parametrize("arch", ["sm_80", "sm_90", "sm_120"])
def test_ptxas_accepts_the_ptx(arch):
    assert f".target {arch}" in xmir.emit(FIRST, "ptx", arch=arch)
    assert xmir.emit(FIRST, "cubin", arch=arch).startswith(b"\x7fELF")


def test_the_demo_prints_its_results():
    done = subprocess.run([sys.executable, FIRST.with_suffix(".py")], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "[  0   8  16 111 118]" in done.stdout
    assert "line 9, block (3, 0, 0), thread (231, 0, 0): index out of bounds" in done.stdout
