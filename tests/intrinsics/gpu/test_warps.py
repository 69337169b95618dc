"""Shuffles, votes, reductions, cooperative groups, clusters and the grid's barrier."""

import numpy as np
import pytest

import xmir
from support.device_library import kernels_of

LANES = np.arange(32)
ALL = 2**32 - 1


@pytest.fixture
def kernels(target):
    return kernels_of("warps", **target)


def mask_of(truths):
    return sum(1 << lane for lane, truth in enumerate(truths) if truth)


def test_shuffles(kernels):
    x = np.random.default_rng(0).integers(0, 2**64, (2, 32), dtype=np.uint64)
    out = np.zeros((2, 32, 6), np.uint64)
    kernels.shuffles[1, 64](x, out)
    low, up, down = x & ALL, np.where(LANES >= 3, LANES - 3, LANES), np.where(LANES < 25, LANES + 7, LANES)
    expected = [
        x[:, [5] * 32],
        low[:, up],
        x[:, down],
        low[:, LANES ^ 9],
        x[:, LANES ^ 1],
        low[:, LANES | 15],
    ]
    np.testing.assert_array_equal(out, np.stack(expected, -1))


def test_votes_matches_and_reductions(kernels):
    x = np.array([np.random.default_rng(0).integers(0, 5, 32), [3] * 32], np.uint32)
    out = np.zeros((2, 32, 16), np.uint32)
    kernels.votes[1, 64](x, out)
    for values, rows in zip(x.astype(int), out, strict=True):
        for lane, row in enumerate(rows):
            peers, below = mask_of(values == values[lane]), (1 << lane) - 1
            assert row.tolist() == [
                *(mask_of(values % 2), all(values), 4 in values, sum(values > 2)),
                *(peers, peers, ALL * (peers == ALL), ALL),
                *(sum(values), min(values - 2) & ALL, max((values - 2) & ALL), np.bitwise_xor.reduce(values)),
                *(below, ALL ^ below, 1, 1),
            ]


@pytest.mark.parametrize("threads", [1, 45, 48])
def test_reductions_over_a_partial_warp(kernels, threads):
    x = np.random.default_rng(0).integers(-99, 99, threads).astype(np.float32)
    out = np.zeros((threads, 2), np.float32)
    kernels.partial_sums[1, threads](x, out)
    warps = [x[thread // 32 * 32 :][:32] for thread in range(threads)]
    assert out.tolist() == [[warp.sum(), warp.max()] for warp in warps]


def test_tiles_and_blocks(kernels):
    x = np.random.default_rng(0).integers(-99, 99, 96, dtype=np.int32)
    out = np.zeros((12, 8, 8), np.int32)
    kernels.groups[1, 96](x, out)
    tiles = x.reshape(12, 8)
    expected = [
        *(tiles.max(1, keepdims=True), tiles.cumsum(1), tiles[:, [2]], tiles[:, [3, 4, 5, 6, 7, 5, 6, 7]]),
        *(tiles, [[mask_of(tile > 0)] for tile in tiles], x.min(), x.cumsum().reshape(12, 8)),
    ]
    np.testing.assert_array_equal(out, np.stack(np.broadcast_arrays(*expected), -1))


def test_block_reduction_refuses_a_partial_warp(kernels):
    with pytest.raises(xmir.KernelPanic, match="whole warps"):
        kernels.groups[1, 160](np.zeros(160, np.int32), np.zeros((160, 8), np.int32))


def test_coalesced_threads(kernels):
    out = np.zeros((32, 4), np.uint32)
    kernels.coalesced[1, 32](out)
    for lane in range(1, 32, 3):
        mask, size, first, own = out[lane].tolist()
        assert mask >> lane & 1 and not mask & ~mask_of(LANES % 3 == 1)
        assert (size, 1 << first, own) == (mask.bit_count(), mask & -mask, lane)


def test_grid_barrier(kernels):
    values = np.arange(48, dtype=np.uint32)
    kernels.grid_rounds[(3, 2), (4, 2)](values)
    np.testing.assert_array_equal(values, np.arange(48)[::-1] + 3)


def test_cooperative_blocks_run_at_once(kernels):
    arrived = np.zeros(1, np.uint32)
    kernels.roll_call[40, 1](arrived)
    assert arrived[0] == 40


@pytest.mark.gpu
def test_a_grid_too_large_for_its_barrier_is_refused():
    with pytest.raises(xmir.LaunchError):
        kernels_of("warps", "cuda").grid_rounds[1 << 14, 32](np.zeros(1 << 19, np.uint32))


def test_clusters(kernels):
    out = np.zeros((192, 4), np.uint32)
    kernels.neighbours[6, 32](out)
    assert out.tolist() == [[i ^ 32, i // 64, 3, i % 64] for i in range(192)]
    with pytest.raises(xmir.LaunchError):
        kernels.neighbours[3, 32](out)
