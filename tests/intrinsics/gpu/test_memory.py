"""Shared and constant memory, vectors, scoped atomics and fences."""

import math

import numpy as np
import pytest

import xmir
from support.device_library import kernels_of, place_of


@pytest.fixture
def kernels(target):
    return kernels_of("memory", **target)


def test_shared_array_borrowed_across_a_barrier(kernels):
    values, misalignment = np.arange(128, dtype=np.uint32), np.ones(1, np.uint64)
    kernels.reverse[2, 64](values, misalignment)
    np.testing.assert_array_equal(values, np.arange(128).reshape(2, 64)[:, ::-1].ravel())
    assert misalignment[0] == 0


def test_shared_array_checks_bounds_at_the_users_line(kernels):
    kernels.past_the_end[1, 1](3)
    with pytest.raises(xmir.KernelPanic, match=place_of("memory", "out of bounds")):
        kernels.past_the_end[1, 1](4)


def test_dynamic_shared_memory(kernels):
    values = np.arange(20.0)
    kernels.rotate[2, 10].configure(shared_bytes=80)(values)
    np.testing.assert_array_equal(values, np.roll(np.arange(20.0).reshape(2, 10), -1, 1).ravel())


def test_constant_memory_and_vectors(kernels, target):
    x = np.arange(40, dtype=np.float32).reshape(10, 4)
    source, out = xmir.Buffer(x, target["device"]), xmir.Buffer(np.ones_like(x), target["device"])
    for weights in ([1.0, 2.0, 3.0, 4.0], [0.5, 0.0, -1.0, 8.0]):
        xmir.set_constant(kernels, "WEIGHTS", weights)
        kernels.weigh[1, 16](source, out)
        np.testing.assert_array_equal(out.numpy(), x * weights)


def test_integer_atomics(kernels):
    x = np.random.default_rng(0).integers(-1000, 1000, 48, dtype=np.int32)
    signed, wide = np.zeros(5, np.int32), np.array([0, 0, 1], np.uint64)
    kernels.integer_atomics[3, 16](x, signed, wide)
    assert signed.tolist() == [x.sum(), -x.sum(), x.min(), x.max(), np.bitwise_xor.reduce(x)]
    unsigned = [value % 2**64 for value in x.tolist()]
    bits, product = sum({1 << value % 64 for value in unsigned}), math.prod(value | 1 for value in unsigned)
    assert wide.tolist() == [bits, max(unsigned), product % 2**64]


def test_float_atomics(kernels):
    half, single, double = (np.zeros(1, dtype) for dtype in (np.float16, np.float32, np.float64))
    pairs = np.zeros(2, np.uint32)
    kernels.float_atomics[3, 16](half, single, double, pairs)
    assert (half[0], single[0], double[0]) == (24, 3 * 120, -12)
    assert pairs[:1].view(np.float16).tolist() == [48, -96]
    assert (pairs[1:].view(np.uint16).astype(np.uint32) << 16).view(np.float32).tolist() == [48, -96]


def test_fences_publish_writes(kernels):
    parts, finished, total = np.zeros(20, np.uint32), np.zeros(1, np.uint32), np.zeros(1, np.uint32)
    kernels.last_block_sums[20, 1](parts, finished, total)
    assert total[0] == 210
