"""Keyword arguments, and `forall`."""

import math

import numpy as np
import pytest

import xmir
from xmir.runtime.geometry import Geometry
from xmir.signature import KernelSignature, LaunchContract

SOURCE = """
use cuda_device::{kernel, thread};

#[kernel]
pub fn mix(lambda: u32, arguments: u32, out: &mut u32) { *out = 10 * lambda + arguments }

#[kernel]
pub unsafe fn visit(counts: *mut u8, width: u32, height: u32) {
    let x = thread::blockIdx_x() * thread::blockDim_x() + thread::threadIdx_x();
    let y = thread::blockIdx_y() * thread::blockDim_y() + thread::threadIdx_y();
    if x < width && y < height {
        unsafe { *counts.add((y * width + x) as usize) += 1 };
    }
}

#[kernel]
pub fn fail(_x: &[u8]) { panic!("a thread ran") }
"""


@pytest.fixture(scope="module")
def kernels():
    return xmir.compile(SOURCE, device="cpu")


def test_keywords_in_any_order(kernels):
    launch, outs = kernels.mix[1, 1], np.zeros((3, 1), np.uint32)
    launch(1, out=outs[0], arguments=2)
    launch.start(out=outs[1], **{"lambda": 3}, arguments=4).finalize()
    launch.enqueue(5, 6, out=outs[2])
    xmir.synchronize()
    assert outs.ravel().tolist() == [12, 34, 56]


@pytest.mark.parametrize(
    ("count", "keywords", "message"),
    [
        (2, ["outs"], "`mix` got an unexpected keyword argument `outs`; did you mean `out`"),
        (2, ["arguments", "out"], "`mix` got multiple values for argument `arguments`"),
        (0, ["out"], "`mix` is missing `lambda`, `arguments`"),
        (2, [], "takes 3 arguments .* got 2; missing `out`"),
        (4, [], "takes 3 arguments .* got 4"),
    ],
)
def test_a_call_that_does_not_match(kernels, count, keywords, message):
    with pytest.raises(xmir.LaunchError, match=message) as caught:
        kernels.mix[1, 1](*[0] * count, **dict.fromkeys(keywords, 0))
    assert isinstance(caught.value, TypeError)


@pytest.mark.parametrize("extents", [(1,), (257,), (33, 70), (2, 300), ((5, 9),)])
def test_forall_runs_each_point_once(kernels, extents):
    width, height = [*np.ravel(extents), 1][:2]
    counts = np.zeros((height, width), np.uint8)
    kernels.visit.forall(*extents)(counts, width, height)
    assert counts.min() == counts.max() == 1


def test_forall_over_nothing_checks_the_arguments_and_runs_no_thread(device):
    fail = xmir.compile(SOURCE, device=device).fail
    fail.forall(0).enqueue(b"")
    assert fail.forall(4, 0).configure(epilogue=lambda: 7)(b"") == 7
    xmir.synchronize()
    with pytest.raises(xmir.LaunchError, match="`_x`"):
        fail.forall(0)(1.5)
    with pytest.raises(xmir.KernelPanic):
        fail.forall(1)(b"")


@pytest.mark.parametrize("extents", [(), (-1,), (4.0,), (1, 1, 1, 1), (1 << 40,)])
def test_extents_that_forall_refuses(kernels, extents):
    kernels.fail.forall(4)
    with pytest.raises(xmir.LaunchError, match="expected"):
        kernels.fail.forall(*extents)


@pytest.mark.parametrize("shape", [(2.0, 1), ((2, 1.0), 1)])
def test_a_remembered_shape_lets_no_float_through(kernels, shape):
    assert kernels.fail[2, 1] is kernels.fail[2, 1]
    assert kernels.fail[(2, 1), 1] is kernels.fail[(2, 1), 1]
    with pytest.raises(xmir.LaunchError, match="expected the grid to be an integer"):
        kernels.fail[shape]


@pytest.mark.parametrize(
    "contract",
    [{}, {"max_threads": 100}, {"max_threads": 7}, {"block": (16, 4, 1)}, {"cluster": (4, 2, 1)}],
)
@pytest.mark.parametrize("extents", [(1000, 1, 1), (3, 200_000, 1), (65, 9, 5), (1, 1, 60_000)])
def test_forall_keeps_to_the_contract(contract, extents):
    geometry = Geometry(KernelSignature("k", "k", (), contract=LaunchContract(**contract)))
    grid, block = geometry.check(geometry.cover(extents))
    for extent, blocks, threads, cluster in zip(
        extents, grid, block, contract.get("cluster", (1, 1, 1)), strict=True
    ):
        assert (blocks - cluster) * threads < extent <= blocks * threads
    assert math.prod(block) >= min(32, contract.get("max_threads", 32) // 2)
