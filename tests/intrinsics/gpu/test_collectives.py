import itertools
import math

import numpy as np
import pytest

import xmir
from support.device_library import kernels_of, place_of

# `some_leave` and `two_types` are divergent on purpose.
pytestmark = pytest.mark.filterwarnings("ignore:.*possibly divergent:xmir.KernelWarning")


@pytest.fixture
def kernels(target):
    return kernels_of("collectives", **target)


def then(a, b):
    return [a[0] * b[0] % 2**64, (a[1] * b[0] + b[1]) % 2**16]


def results_of(maps):
    inclusive = list(itertools.accumulate(maps, then))
    exclusive = itertools.accumulate(maps[:-1], then, initial=[3, 5])
    *_, backwards = itertools.accumulate(maps[::-1], then)
    return [[inclusive[-1], *scans, maps[-1], backwards] for scans in zip(inclusive, exclusive, strict=True)]


@pytest.mark.parametrize("group", ["block", "warp"])
@pytest.mark.parametrize("block", [(1,), (21,), (32,), (5, 13), (3, 5, 7), (161,), (999,), (32, 32)], ids=str)
def test_any_block_and_an_operator_that_does_not_commute(kernels, target, group, block):
    count = math.prod(block)
    if target["device"] == "check" and count > 200:
        block, count = (count // 15,), count // 15
    maps = np.random.default_rng(count).integers(0, 2**16, (count, 2), np.uint64) | 1
    out = np.zeros((count, 5, 2), np.uint64)
    kernels[f"of_{group}"][1, block](maps, out)
    size = 32 if group == "warp" else count
    groups = (maps[start : start + size].tolist() for start in range(0, count, size))
    assert out.tolist() == [row for members in groups for row in results_of(members)]


@pytest.mark.parametrize("distance", [0, 3, 33, 2**32 + 1])
def test_a_lane_with_no_partner_keeps_its_own_value(kernels, distance):
    out = np.zeros((38, 5), np.uint32)
    kernels.exchanges[1, 38](out, distance)

    def partner(rank, other):
        return other if 0 <= other < 38 and other // 32 == rank // 32 else rank

    for rank, row in enumerate(out.tolist()):
        others = (rank - distance, rank + distance, rank ^ distance)
        assert row == [*(partner(rank, other) for other in others), distance < 38, distance >= 38]


def test_a_collective_in_a_loop(kernels):
    x = np.arange(70, dtype=np.float32) % 37
    out = np.zeros((70, 2), np.uint32)
    kernels.in_a_loop[1, 70](x, out)
    assert out.tolist() == [[6, 36]] * 70


def test_places(kernels):
    grid, block = (2, 1, 3), (3, 4, 3)
    out = np.zeros((216, 24), np.uint64)
    kernels.places[grid, block](out)
    for number, row in enumerate(out.tolist()):
        block_rank, rank = divmod(number, 36)
        thread, place = np.unravel_index(rank, block, "F"), np.unravel_index(block_rank, grid, "F")
        in_grid = np.multiply(place, block) + thread
        warp = [rank // 32, rank % 32, 32 if rank < 32 else 4, 2]
        assert row == [*thread, *place, *in_grid, rank, block_rank, *warp, 36, 6, 216, *block, *grid]


@pytest.mark.parametrize(("start", "end"), [(5, 100), (7, 7), (9, 2), (2**64 - 41, 2**64 - 1)])
def test_each_index_goes_to_one_thread_of_each_group(kernels, start, end):
    length = max(end - start, 0)
    counts = np.zeros((3, length), np.uint32)
    kernels.shares[(1, 2), (7, 5)](start, end, counts)
    assert counts.tolist() == [[groups] * length for groups in (4, 2, 1)]


def test_threads_that_leave_early_make_no_stray_access(kernels, target):
    whole, out = np.uint32([2] * 50 + [3] * 500), np.ones(70, np.uint32)
    if target["device"] == "check":
        with pytest.raises(xmir.UndefinedBehavior, match=r"collectives\.rs"):
            kernels.some_leave[1, 70](whole[:50], out)
    else:
        kernels.some_leave[1, 70](whole[:50], out)
        assert set(out) <= {1, 2}


def test_check_reports_lanes_that_shuffle_different_types():
    with pytest.raises(xmir.UndefinedBehavior, match="deadlock") as report:
        kernels_of("collectives", "check").two_types[1, 2](np.zeros(2, np.uint32))
    assert place_of("collectives", "one type") in str(report.value)
    assert place_of("collectives", "another type") in str(report.value)


def test_padding_never_reaches_a_field(kernels):
    out = np.zeros((4, 8), np.uint32)
    kernels.moves_padding[1, 4](out)
    sources = [[3 - rank, (3 - rank) ^ 1, rank ^ 1, 3] for rank in range(4)]
    assert out[:, ::2].tolist() == sources
    assert (out[:, 1::2] - 100).tolist() == sources


def test_a_blocks_threads_must_name_one_source(kernels):
    out = np.zeros(40, np.uint64)
    kernels.chosen_sources[1, 40](np.full(40, 33, np.uint64), out)
    assert out.tolist() == [330] * 40
    for sources in (range(39, -1, -1), [33] * 39 + [34]):
        with pytest.raises(xmir.KernelPanic, match="the same source") as panic:
            kernels.chosen_sources[1, 40](np.uint64(sources), out)
        assert place_of("collectives", "chosen source") in str(panic.value)
