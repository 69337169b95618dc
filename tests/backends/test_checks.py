"""Bounds checks in optimised GPU code: out of the way of loads, and still stopping the right thread."""

import re

import numpy as np
import pytest

import xmir

SOURCE = """
use cuda_device::vector::F32x4;
use cuda_device::{DisjointSlice, SharedArray, kernel, thread, warp};

#[kernel]
pub fn gather(x: &[u32], at: &[u32], mut out: DisjointSlice<u32>) {
    static mut TILE: SharedArray<u32, 64> = SharedArray::UNINIT;
    let tid = thread::threadIdx_x() as usize;
    let mut sum = 0;
    for round in 0..tid % 3 + 1 {
        sum += x[at[tid] as usize + round];
    }
    if tid % 2 == 0 {
        sum += x[at[tid + 64] as usize];
    }
    unsafe { TILE[tid] = sum + warp::shuffle_xor(sum, 1) };
    thread::sync_threads();
    *out.get_mut(thread::index_1d()).unwrap() = unsafe { TILE[63 - tid] } + x[at[tid + 128] as usize];
    thread::sync_threads();
}

#[kernel]
pub fn progress(x: &[u32], out: &mut [u32; 3], at: [usize; 3]) {
    for step in 0..3 {
        out[step] = x[at[step]];
    }
}

#[kernel]
pub fn by_value(x: &[F32x4], mut y: DisjointSlice<F32x4>) {
    if let Some((y, index)) = y.get_mut_indexed() {
        for (y, x) in y.0.iter_mut().zip(x[index.get()].0) {
            *y += x;
        }
    }
}
"""
X = np.arange(100, dtype=np.uint32)


@pytest.mark.parametrize(("wrong", "thread", "line"), [(5, 5, 11), (64 + 38, 38, 14), (128 + 7, 7, 18)])
def test_one_thread_panics_while_its_warp_goes_on_to_barriers(native_device, wrong, thread, line):
    at = np.zeros(192, np.uint32)
    at[wrong] = len(X)
    with pytest.raises(xmir.KernelPanic) as caught:
        xmir.compile(SOURCE, native_device).gather[1, 64](X, at, np.zeros(64, np.uint32))
    assert (caught.value.thread[0], caught.value.position.line) == (thread, line)


def test_stores_before_a_failed_check_are_kept(native_device):
    out = np.zeros(3, np.uint32)
    with pytest.raises(xmir.KernelPanic):
        xmir.compile(SOURCE, native_device).progress[1, 1](X, out, [7, 9, 100])
    assert out.tolist() == [7, 9, 0]


def test_an_array_iterated_by_value_stays_in_registers():
    kernel = xmir.compile(SOURCE, "cpu").by_value
    assert kernel.local_bytes == 0
    assert re.search(r"ld\.global\.v4.*st\.global\.v4", kernel.ptx, re.DOTALL)
