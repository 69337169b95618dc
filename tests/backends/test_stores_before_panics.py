"""A store that would be overwritten is still seen if its thread panics in between."""

import numpy as np
import pytest

import xmir

SOURCE = """
use cuda_device::prelude::*;

#[inline(never)]
fn fetch(x: &[u32], at: usize) -> u32 {
    x[at]
}

#[kernel]
pub fn in_place(x: &[u32], y: &mut [u32], at: usize) {
    y[0] = 1;
    y[0] = x[at];
}

#[kernel]
pub fn in_a_callee(x: &[u32], y: &mut [u32], at: usize) {
    y[0] = 1;
    y[0] = fetch(x, at);
}

#[kernel]
pub fn to_a_tensor(x: &[u32], y: TensorMut<u32, 1>, at: usize) {
    y.set([0], 1);
    y.set([0], fetch(x, at));
}
"""
KERNELS = ["in_place", "in_a_callee", "to_a_tensor"]


def stored_by(kernel):
    y = np.zeros(1, np.uint32)
    with pytest.raises(xmir.KernelPanic):
        kernel[1, 1](np.zeros(3, np.uint32), y, 3)
    return y[0]


@pytest.mark.parametrize("specialize", [False, True])
def test_the_first_store_is_seen(native_device, specialize):
    kernels = xmir.compile(SOURCE, native_device, specialize=specialize)
    assert [stored_by(kernels[name]) for name in KERNELS] == [1, 1, 1]


@pytest.mark.gpu
def test_the_first_store_is_seen_through_libnvvm():
    kernels = xmir.compile(SOURCE, "cuda", backend="libnvvm")
    assert [stored_by(kernels[name]) for name in KERNELS] == [1, 1, 1]


@pytest.mark.parametrize("backend", ["llvm", "libnvvm"])
@pytest.mark.parametrize("arch", ["sm_90", "sm_100"])
def test_both_stores_reach_ptx(backend, arch):
    kernels = xmir.compile(SOURCE, "cpu", backend=backend, arch=arch)
    for name in KERNELS:
        body = kernels[name].ptx.partition(f".entry {name}(")[2].partition("\n}")[0]
        assert body.count("st.global") == 2, name
