import numpy as np
import pytest

import xmir
from support.device_library import VIEWS, kernels_of, place_of, view_of

X = np.arange(60, dtype=np.int32).reshape(3, 4, 5)
PARTS = [
    (0, 2, X[2]),
    (1, 4, X[..., 4]),
    (2, 1, X.T[1]),
    (3, 2, X.transpose(1, 2, 0)[1]),
    (4, 5, X[0, 1:3, 2:5]),
    (4, 2, X[0, 1:3, 2:2]),
    (5, 2, X[1, :, 2:]),
    (5, 5, X[1, :, 5:]),
    (6, 3, X[1, :4]),
    (7, 2, X[1, :, ::2]),
    (7, 2**64 - 1, X[1, :, :1]),
    (8, 0, X[-1]),
    (8, 2, X[0, :, ::-1]),
]


@pytest.fixture
def kernels(target):
    return kernels_of("tensors", **target)


@pytest.mark.parametrize("view", ["dense", "reversed"])
def test_views_are_numpy_s(kernels, view):
    for which, at, expected in PARTS:
        out = view_of(np.zeros(expected.shape[::-1], np.int32), view)
        kernels.view[1, 3](view_of(X, view), out, which, at)
        assert out[::-1].T.tolist() == expected.tolist(), which


@pytest.mark.parametrize(
    ("which", "at", "line", "message"),
    [
        (0, 3, "row", "index out of bounds on axis 0"),
        (3, 1, "permute", "expected each axis once"),
        (3, 3, "permute", "index out of bounds"),
        (4, 6, "slice", "range out of bounds"),
        (4, 1, "slice", "range out of bounds"),
        (7, 0, "step", "expected a step of at least 1"),
        (8, 3, "flip", "index out of bounds"),
    ],
)
def test_a_bad_view_panics_at_the_users_line(kernels, which, at, line, message):
    with pytest.raises(xmir.KernelPanic, match=f"{place_of('tensors', line)}.*{message}"):
        kernels.view[1, 1](X, np.zeros((1, 1), np.int32), which, at)


def test_each_index_is_checked_against_its_own_axis(kernels):
    x, out = np.broadcast_to(np.int32([[2], [7]]), (2, 3)), np.zeros(5, np.int32)
    y = np.int32([[1, 2, 3], [4, 5, 6]])
    kernels.look_up[1, 1](x, y, 1, 2, out)
    assert out.tolist() == [7, 6, 2 * 13, 0, 7]
    for axis, index in [(1, (0, 3)), (0, (2, 0)), (1, (1, 2**64 - 1))]:
        with pytest.raises(xmir.KernelPanic, match=f"{place_of('tensors', 'index')}.*on axis {axis}"):
            kernels.look_up[1, 1](x, y, *index, out)
        assert out[:2].tolist() == [-1, -1]


def test_an_empty_tensor_has_the_rows_that_its_shape_says(kernels):
    kernels.view[1, 1](X[:, :0], np.zeros((5, 0), np.int32), 0, 2)
    with pytest.raises(xmir.KernelPanic, match="on axis 0"):
        kernels.view[1, 1](X[:, :0], np.zeros((5, 0), np.int32), 0, 3)


def test_a_tensor_with_no_axes_is_one_value(kernels):
    y = np.array(2.0)
    kernels.one_value[1, 1](np.array(0.5), y)
    assert y == 2.5


@pytest.mark.parametrize(("size", "dtype", "run"), [(16, "u2", 8), (24, "f8", 3), (4, "u1", 4)])
def test_runs_are_right_at_any_stride_and_address(kernels, size, dtype, run):
    values = np.arange(1, 3 * 37 + 1).astype(dtype).reshape(3, 37)
    filled = np.pad(values, ((0, 0), (0, -37 % run)), constant_values=1)
    expected = filled.reshape(3, -1, run)[..., ::-1].reshape(3, -1)[:, :37]
    for view in VIEWS:
        y = view_of(np.zeros_like(values), view)
        kernels[f"runs_of_{size}_bytes"][3, 4](view_of(values, view), y)
        assert y.tolist() == expected.tolist(), view


@pytest.mark.parametrize("at", [3, 6, 2**64 - 2])
def test_a_run_that_passes_the_end_stores_nothing(kernels, at):
    whole = np.zeros(12, np.float32)
    with pytest.raises(xmir.KernelPanic, match=f"{place_of('tensors', 'run')}.*index out of bounds"):
        kernels.store_four[1, 1](whole[:6], at)
    assert not whole.any()


@pytest.mark.parametrize("dtype", ["int32", "uint64", "int8", "float16", "float32", "float64"])
def test_atomics(kernels, dtype):
    values = (np.arange(36) % 5 - (0 if dtype == "uint64" else 1)).astype(dtype)
    total = int(values.sum())
    cells = view_of(np.array([1, 100, 2, 2, 3, 0, 0], dtype), "reversed")
    kernels[f"atomics_{dtype}"][2, 18](values, cells)
    assert cells[:5].tolist() == [1 + total, 100 - total, values.min(), values.max(), 3 + total]
    assert cells[5] + cells[6] == total


def test_bitwise_atomics_and_one_winner(kernels):
    cells = np.uint32([256, 1023, 0, 0, 0])
    kernels.bits_and_claims[2, 5](cells)
    assert cells.tolist() == [383, 896, 0b1111000, 99, 1009]


def test_an_atomic_store_hands_data_to_an_atomic_load(kernels):
    data = np.zeros(2, np.uint32)
    kernels.hand_over[1, 33](np.zeros(1, np.uint32), data)
    assert data.tolist() == [7, 7]


def test_each_use_in_each_instance_has_its_own_array(kernels):
    out = np.zeros(5, np.uint32)
    kernels.separate_arrays[1, 1](out)
    assert out.tolist() == [6, 112, 206, 306, 1]


def test_arrays_past_48_kib_need_no_help(kernels):
    out = np.zeros(40, np.uint64)
    kernels.large_arrays[1, 40](out)
    assert out.tolist() == [2999 - thread * 2999 // 39 + 2999 + 3 + 40 for thread in range(40)]


def test_arrays_past_the_limit_are_refused(kernels):
    with pytest.raises(
        xmir.LaunchError, match=r"2400\d\d bytes of shared memory are beyond the device's limit"
    ):
        kernels.too_large[1, 1](np.zeros(1, np.uint8))


def test_interleaved_views_of_one_array(kernels):
    whole = np.arange(160, dtype=np.int32).reshape(40, 4)
    expected = whole.copy()
    expected[:, 1] = whole[:, 0] + 100
    expected[::-1, 2] = expected[::-1, 1] + whole[:, 0]
    kernels.two_halves[1, 40](whole[:, 0], whole[:, 1], whole[::-1, 2])
    assert whole.tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("name", "line", "report"), [("racy", "race", "data race"), ("unwritten", "unwritten", "uninitialised")]
)
def test_an_unspecified_index_stays_in_bounds_and_check_reports_it(kernels, target, name, line, report):
    whole, out = np.uint32([2] * 50 + [3] * 500), np.zeros(64, np.uint32)
    if target["device"] == "check":
        with pytest.raises(
            xmir.UndefinedBehavior, match=f"{place_of('tensors', line)}.*{report}.*shared array"
        ):
            kernels[name][1, 64](whole[:50], out)
    else:
        kernels[name][1, 64](whole[:50], out)
        assert set(out) <= {1, 2}


def test_a_race_among_interleaved_views_names_them_all():
    whole = np.zeros((4, 3), np.int32)
    with pytest.raises(
        xmir.UndefinedBehavior, match="data race on the memory of the arguments `x`, `y` and `z`"
    ):
        kernels_of("tensors", device="check").two_halves[2, 4](*whole.T)


def test_a_mask_is_read_through_any_view_and_must_be_valid(kernels):
    whole = np.random.default_rng(0).random((8, 8)) < 0.5
    out = np.zeros((8, 3), np.uint64)
    for mask in (whole, whole.T[:, ::-3], np.broadcast_to(whole[0], (8, 8))):
        kernels.count_masked[1, 8](mask, out)
        assert out.T.tolist() == [mask.sum(1).tolist(), mask[:, :4].sum(1).tolist(), mask[:, 1].tolist()]
    with pytest.raises(xmir.LaunchError, match="bool"):
        kernels.count_masked[1, 8](np.full((8, 8), 2, np.uint8).view(bool), out)
