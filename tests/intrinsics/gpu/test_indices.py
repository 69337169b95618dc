"""Indices and views give each thread its own elements, and launch attributes are enforced."""

import numpy as np
import pytest

import xmir
from support.device_library import kernels_of


@pytest.fixture
def kernels(target):
    return kernels_of("indices", **target)


def test_coordinates_in_three_dimensions(kernels):
    out = np.zeros((2 * 3 * 2 * 2 * 3 * 4, 6), np.uint32)
    kernels.coordinates[(2, 3, 2), (4, 3, 2)](out)
    assert out.tolist() == [list(place) for place in np.ndindex(2, 3, 2, 2, 3, 4)]


def test_linear_index(kernels):
    out = np.zeros(70, np.uint32)
    kernels.linear[3, 32](out)
    assert out.tolist() == list(range(1, 71))


@pytest.mark.parametrize(("grid", "block"), [((1, 2), 4), ((1, 1, 2), 4), (1, (4, 2)), (1, (4, 1, 3))])
def test_linear_index_gives_nothing_in_a_launch_with_more_dimensions(kernels, grid, block):
    out = np.zeros(4, np.uint32)
    with pytest.warns(xmir.KernelWarning):
        kernels.linear[grid, block](out)
    assert not out.any()


@pytest.mark.parametrize("name", ["fixed_rows", "given_rows"])
def test_rows(kernels, name):
    out = np.zeros((5, 7), np.uint32)
    with pytest.warns(xmir.KernelWarning):
        kernels[name][(2, 2, 2), (4, 3)](out)
    assert not out.any()
    kernels[name][(2, 2), (4, 3)](out)
    np.testing.assert_array_equal(out, 100 * np.arange(5)[:, None] + np.arange(7) + 1)


def test_one_element_for_each_warp(kernels):
    out = np.zeros(5, np.uint32)
    kernels.per_warp[2, 45](out)
    assert out.tolist() == [32, 13, 32, 13, 0]


def test_runs(kernels):
    out = np.zeros(8, np.uint32)
    kernels.whole_runs[1, 4](out)
    assert out.tolist() == [1, 0, 3, 1, 0, 3, 0, 0]
    out = np.zeros(29, np.uint32)
    kernels.strided_runs[2, 2](out)
    assert out.tolist() == [i // 3 % 4 + 1 + 100 * (i >= 27) for i in range(29)]


def test_tiles_neither_wrap_nor_overrun(kernels):
    out, expected = np.zeros((2, 5, 10), np.uint32)
    kernels.tiles[1, (4, 4)](out)
    expected[:4, :9] = np.kron([[1, 2, 3], [11, 12, 13]], np.ones((2, 3)))
    np.testing.assert_array_equal(out, expected)


def test_matrix_views(kernels):
    a, b = np.arange(15, dtype=np.float32).reshape(5, 3), np.arange(18, dtype=np.float32).reshape(3, 6)
    c = np.zeros((5, 6), np.float32)
    kernels.product[(2, 2), (4, 4)](5, 6, 3, a, b, c)
    np.testing.assert_array_equal(c, a @ b)
    with pytest.raises(xmir.LaunchError, match=r"a\.len\(\) >= m \* k"):
        kernels.product[(2, 2), (4, 4)](6, 6, 3, a, b, c)


def test_listed_instances_have_their_own_bounds(kernels):
    integers, floats = np.arange(16, dtype=np.uint32), np.arange(8, dtype=np.float32)
    kernels.square_u32[1, 16](integers)
    kernels.square_f32[1, 8](floats)
    assert integers.tolist() == [i * i for i in range(16)]
    assert floats.tolist() == [i * i for i in range(8)]
    with pytest.raises(xmir.LaunchError):
        kernels.square_f32[1, 16](floats)


@pytest.mark.parametrize(
    ("name", "grid", "block"),
    [("whole_runs", 1, 8), ("whole_runs", (1, 2), 4), ("whole_runs", 2**30 + 1, 4), ("strided_runs", 1, 5)],
)
def test_a_launch_that_breaks_the_contract_is_refused(kernels, name, grid, block):
    with pytest.raises(xmir.LaunchError):
        kernels[name][grid, block](np.zeros(8, np.uint32))
