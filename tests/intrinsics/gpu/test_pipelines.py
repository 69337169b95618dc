"""Asynchronous copies, barriers in shared memory, and matrix moves."""

import numpy as np
import pytest

import xmir
from support.device_library import kernels_of, place_of

WORDS = np.random.default_rng(0).integers(0, 2**32, (32, 8), dtype=np.uint32)


@pytest.fixture
def kernels(target):
    return kernels_of("pipelines", **target)


def test_asynchronous_copies(kernels, target):
    out = np.zeros_like(WORDS)
    kernels.staged[1, 32](xmir.Buffer(WORDS, target["device"]), 0, out)
    np.testing.assert_array_equal(out, WORDS & np.array([2**32 - 1] * 7 + [0xFFFF]))


def test_check_finds_a_missing_wait():
    with pytest.raises(xmir.UndefinedBehavior, match=place_of("pipelines", "needs the wait")):
        kernels_of("pipelines", "check").staged[1, 32](xmir.Buffer(WORDS, "check"), 1, np.zeros_like(WORDS))


def test_barrier_phases(kernels):
    out = np.zeros(80, np.uint32)
    kernels.rounds[2, 40](out)
    assert out.tolist() == [1 + 4 + 9] * 80


def test_copies_arrive_at_a_barrier(kernels):
    x, out = WORDS.ravel()[:64], np.zeros(32, np.uint32)
    kernels.copies_arrive[1, 32](x, out)
    np.testing.assert_array_equal(out, (x[:32] + x[32:])[::-1])


def test_arrival_in_another_block(kernels):
    out = np.zeros(4, np.uint32)
    kernels.remote_arrival[4, 1](out)
    assert out.tolist() == [11, 10, 13, 12]


def test_check_finds_an_uninitialised_barrier():
    with pytest.raises(xmir.UndefinedBehavior, match="uninitialised"):
        kernels_of("pipelines", "check").uninitialised_barrier[1, 1]()


def test_matrix_moves(kernels):
    matrices = np.arange(256, dtype=np.uint16).reshape(4, 8, 8) * 199
    loaded, stored = np.zeros((32, 8), np.uint32), np.zeros((32, 4), np.uint32)
    kernels.moves[1, 32](matrices.view(np.uint32).reshape(32, 4), loaded, stored)
    transposed = matrices.transpose(0, 2, 1)
    # Read in the lanes' order, a register is its matrix in row-major order.
    registers = loaded.T.copy().view(np.uint16).reshape(8, 8, 8)
    np.testing.assert_array_equal(registers, [*matrices, *transposed[:2], matrices[0], transposed[3]])
    np.testing.assert_array_equal(stored.view(np.uint16).reshape(4, 8, 8), transposed)
