"""Strided views for `Tensor` and `TensorMut`: what is taken, what is written back, and what overlaps."""

import collections
import functools
import itertools
import random
from pathlib import Path

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided

import xmir
from xmir.runtime.arguments import footprints
from xmir.runtime.arguments.footprints import Footprint

SOURCE = Path(__file__).parents[1] / "inputs" / "runtime" / "views.rs"
VIEWS = {
    "whole": lambda a: a,
    "transposed": lambda a: a.T,
    "inner": lambda a: a[1:, 2:],
    "sparse": lambda a: a[::2, 1::3],
    "column": lambda a: a[:, 3:4],
    "empty": lambda a: a[2:2],
    "reversed": lambda a: a[::-1, ::-1],
    "reversed and sparse": lambda a: a[::-3, ::2].T,
}


@functools.cache
def compiled(device):
    return xmir.compile(SOURCE, device=device)


@pytest.fixture
def kernels(device):
    return compiled(device)


def matrix():
    return np.arange(48, dtype=np.float32).reshape(6, 8)


def expected_after_add_one(view):
    expected = -matrix()
    view(expected)[...] = view(matrix()) + 1
    return expected


class OnlyDlpack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


@pytest.mark.parametrize("name", VIEWS)
def test_only_the_elements_of_a_view_are_written(kernels, name):
    view, x, y = VIEWS[name], matrix(), -matrix()
    pending = kernels.add_one[1, 1].start(view(x), view(y))
    x[...] = 0
    # The host owns the gaps, even while the launch is pending.
    is_gap = np.ones(y.shape, bool)
    view(is_gap)[...] = False
    y[is_gap] = 99
    pending.finalize()
    np.testing.assert_array_equal(y, np.where(is_gap, 99, expected_after_add_one(view)))


@pytest.mark.parametrize("name", VIEWS)
def test_views_through_dlpack(name):
    view, y = VIEWS[name], -matrix()
    compiled("cpu").add_one[1, 1](OnlyDlpack(view(matrix())), OnlyDlpack(view(y)))
    np.testing.assert_array_equal(y, expected_after_add_one(view))


@pytest.mark.parametrize("name", [name for name in VIEWS if "reversed" not in name])
def test_views_of_pytorch(kernels, device, name):
    torch = pytest.importorskip("torch")
    for _ in range(2):
        x, y = (torch.tensor(a, device="cuda" if device == "cuda" else "cpu") for a in (matrix(), -matrix()))
        kernels.add_one[1, 1](VIEWS[name](x), VIEWS[name](y))
        np.testing.assert_array_equal(y.cpu(), expected_after_add_one(VIEWS[name]))


@pytest.mark.gpu
@pytest.mark.parametrize("library", ["cupy", "jax.numpy"])
def test_views_of_cupy_and_jax(library):
    cupy, source = pytest.importorskip("cupy"), pytest.importorskip(library)
    for view in [*VIEWS.values()] * 2:
        x, y = view(source.asarray(matrix())), cupy.asarray(-matrix())
        compiled("cuda").add_one[1, 1].enqueue(x, view(y))
        np.testing.assert_array_equal(y.get(), expected_after_add_one(view))
    xmir.synchronize()


def test_a_broadcast_may_be_read_but_not_written(kernels):
    x, y = np.broadcast_to(matrix()[:, 2], (3, 6)), np.zeros((3, 6), np.float32)
    kernels.add_one[1, 1].start(x, y).finalize()
    np.testing.assert_array_equal(y, x + 1)
    with pytest.raises(xmir.LaunchError, match="`y`: it is writable, and overlaps itself"):
        kernels.add_one[1, 1](x, as_strided(y, (3, 6), (0, 4)))
    with pytest.raises(xmir.LaunchError, match="`y`: it is writable, and overlaps itself"):
        kernels.add_one[1, 1](x, as_strided(y, (3, 6), (20, 4)))


def test_rank_zero(kernels):
    y = matrix()
    kernels.double[1, 1](np.float32(21), y[1, 2, ...])
    assert y[1].tolist() == [8, 9, 42, 11, 12, 13, 14, 15]


@pytest.mark.parametrize("parts", [np.s_[:4, 4:], np.s_[::2, 1::2], np.s_[0:1, 5:6]])
def test_parts_of_one_array_that_share_no_element(kernels, parts):
    array, expected = matrix(), matrix()
    kernels.add_one[1, 1](array[:, parts[0]], array[:, parts[1]])
    expected[:, parts[1]] = expected[:, parts[0]] + 1
    np.testing.assert_array_equal(array, expected)


def test_interleaved_outputs_in_a_struct(kernels):
    array = np.zeros(6, np.float32)
    kernels.fill_both[1, 1]((array[::2], array[::-2]))
    assert array.tolist() == [1, 2] * 3


def test_pending_launches_on_views_keep_their_order(kernels):
    array = np.zeros((2, 6), np.float32)
    for source, target in [(0, 1), (1, 2), (2, 0), (0, 1)]:
        kernels.add_one[1, 1].enqueue(array[:, source::3], array[::-1, target::3])
    xmir.synchronize()
    assert array.tolist() == [[3, 4, 2] * 2] * 2


def test_the_last_axes_may_make_up_an_element(kernels):
    sums = np.zeros(3, np.float32)
    kernels.sum_pairs[1, 1](matrix()[::-2, 2:4], sums)
    assert sums.tolist() == [85, 53, 21]


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("add_one", lambda a: (a[:, :5], a[:, 3:]), "`y`: it is writable, and overlaps `x`"),
        (
            "add_one",
            lambda a: (a[0], a),
            r"`x`: expected an array of rank 2 for `Tensor<f32, 2>`, got rank 1",
        ),
        ("add_one", lambda a: (a[..., None], a), "`x`: expected an array of rank 2 .* got rank 3"),
        ("add_one", lambda a: (a.astype("f8"), a), "`x`: expected dtype float32 for `f32`, got float64"),
        ("add_one", lambda a: (as_strided(a, (2, 2), (6, 4)), a), "`x`: the stride of axis 0 is 6 bytes"),
        ("add_one", lambda a: ([[1.0]], a), "`x`: expected an array"),
        ("sum_pairs", lambda a: (a[:, :3], a), r"`pairs`: expected an array of shape \(_, 2\)"),
        ("sum_pairs", lambda a: (a[:, ::4], a), "`pairs`: the 2 items .* are not next to each other"),
        ("sum_pairs", lambda a: (a[:, :2], a[0, 1:]), "`sums`: it is writable, and overlaps `pairs`"),
        ("double", lambda a: (a[0, 0], a[0, 1]), "`y`: expected an array"),
    ],
)
def test_refusals(name, arguments, message):
    with pytest.raises(xmir.LaunchError, match=message):
        compiled("cpu")[name][1, 1](*arguments(matrix()))


def test_what_is_too_hard_to_judge_is_refused(monkeypatch):
    monkeypatch.setattr(footprints, "_MOST_WORK", 0)
    array = matrix()
    with pytest.raises(xmir.LaunchError, match=r"`y`: .* too intricate to show that it is apart from `x`"):
        compiled("cpu").add_one[1, 1](array[:, ::2], array[:, 1::2])


def test_overlap_agrees_with_listing_every_byte():
    chance, verdicts = random.Random(1), collections.Counter()

    def draw():
        rank = chance.randrange(4)
        shape = tuple(chance.randint(1, 4) for _ in range(rank))
        footprint = Footprint(shape, tuple(chance.randint(-12, 12) for _ in shape), chance.randint(1, 2))
        offsets = (np.dot(index, footprint.strides) for index in itertools.product(*map(range, shape)))
        covered = [int(offset) + byte for offset in offsets for byte in range(footprint.item_size)]
        lowest = min(covered)
        assert (footprint.origin, footprint.span) == (-lowest, max(covered) + 1 - lowest)
        return footprint, [byte - lowest for byte in covered]

    for _ in range(600):
        (one, mine), (other, theirs), distance = draw(), draw(), chance.randint(-10, 10)
        assert one.overlaps_itself() is (len(set(mine)) < len(mine))
        assert one.overlaps(other, distance) is any(byte + distance in mine for byte in theirs)
        verdicts.update([("itself", one.overlaps_itself()), ("other", one.overlaps(other, distance))])
    assert len(verdicts) == 4
    assert min(verdicts.values()) > 100
