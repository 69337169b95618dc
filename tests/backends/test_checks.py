"""Bounds checks in optimised GPU code: out of the way of loads, and still stopping the right thread."""

import re

import numpy as np
import pytest

import xmir
from xmir.backends.nvidia.checks import rearrange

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


def between_checks(statement):
    """The lines of the blocks before and after the second check."""
    text = rearrange(f"""
define void @f(ptr %x, ptr %out, i64 %i, i1 %first, i1 %second) {{
entry:
  br i1 %first, label %before, label %failed

before:
  %shared = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %value = load i32, ptr %x, align 4
  {statement}
  br i1 %second, label %after, label %failed

after:
  ret void

failed:
  call void @llvm.trap()
  unreachable
}}
""")
    return re.search(r"before:\n(.*)after:\n(.*)failed:", text, re.DOTALL).groups()


@pytest.mark.parametrize("statement", ["%sum = add i32 %value, 1", "store i32 %value, ptr %shared, align 4"])
def test_a_load_and_what_it_feeds_move_below_the_check(statement):
    before, after = between_checks(statement)
    assert "load" not in before
    assert after.index("load") < after.index(statement)


@pytest.mark.parametrize(
    "statement",
    [
        "store i32 0, ptr %out, align 4",
        "store volatile i32 0, ptr %shared, align 4",
        "%old = atomicrmw add ptr %shared, i32 1 monotonic",
        "call void @llvm.nvvm.barrier0()",
        "%second = icmp eq i32 %value, 0",
    ],
)
def test_a_load_stays_above_what_could_tell(statement):
    before, after = between_checks(statement)
    assert before.index("load") < before.index(statement)
    assert after.strip() == "ret void"
