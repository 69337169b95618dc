"""What the `cpu` device does for Rust kernels that wait, panic or run away."""

import numpy as np
import pytest

import xmir

# `diverge` is divergent on purpose.
pytestmark = pytest.mark.filterwarnings("ignore:.*possibly divergent:xmir.KernelWarning")

SOURCE = """
use core::hint::black_box;
use core::sync::atomic::{AtomicU32, Ordering};
use cuda_device::{DisjointSlice, kernel, thread, warp};

fn depth(n: u64) -> u64 {
    let frame = black_box([1u64; 8]);
    if n == 0 { 0 } else { depth(n - 1) + black_box(&frame)[3] }
}

#[kernel]
pub fn recurse(n: u64, out: &mut [u64]) {
    out[0] = depth(n);
}

#[kernel]
pub fn take_turns(turn: &[AtomicU32], limits: &[u32]) {
    let mine = thread::blockDim_x() - 1 - thread::threadIdx_x();
    while turn[0].load(Ordering::Acquire) != mine {}
    turn[0].store(mine + limits[mine as usize], Ordering::Release);
}

#[kernel]
pub fn sum_in_warp(x: &[f32], mut out: DisjointSlice<f32>) {
    let index = thread::index_1d();
    let step: fn(f32, u32) -> f32 = black_box(|sum, by| sum + warp::shuffle_down_f32(sum, by));
    let sum = [16, 8, 4, 2, 1].into_iter().fold(x[index.get()], step);
    thread::sync_threads();
    if let Some(out) = out.get_mut(index) {
        *out = sum;
    }
}

#[kernel]
pub fn diverge() {
    if thread::threadIdx_x() < 16 { thread::sync_threads() } else { black_box(warp::shuffle_down_f32(1.0, 1)); }
}
"""


@pytest.fixture(scope="module", params=[0, 3], ids=["O0", "O3"])
def opt_level(request):
    return request.param


@pytest.fixture(scope="module")
def kernels(opt_level):
    return xmir.compile(SOURCE, device="cpu", opt_level=opt_level)


def test_the_stack_size_can_be_raised(kernels, opt_level):
    out = np.zeros(1, np.uint64)
    with pytest.raises(xmir.DeviceError, match="ran out of stack"):
        kernels.recurse[1, 1](100_000, out)
    xmir.compile(SOURCE, device="cpu", opt_level=opt_level, stack_bytes=128 << 20).recurse[1, 1](100_000, out)
    assert out[0] == 100_000


def test_spinning_ends_whether_or_not_the_awaited_thread_panics(kernels, monkeypatch):
    turn = np.zeros(1, np.uint32)
    kernels.take_turns[1, 96](turn, np.ones(96, np.uint32))
    assert turn[0] == 96
    monkeypatch.setattr("xmir.backends.host.launching._PANIC_GRACE_SECONDS", 0.01)
    with pytest.raises(xmir.KernelPanic) as panic:
        kernels.take_turns[1, 96](np.zeros(1, np.uint32), np.ones(10, np.uint32))
    assert panic.value.thread == (85, 0, 0)


def test_a_panic_releases_shuffles_and_barriers(kernels):
    x, out = np.arange(128, dtype=np.float32), np.zeros(128, np.float32)
    with pytest.raises(xmir.KernelPanic, match="index"):
        kernels.sum_in_warp[2, 64](x[:100], out)
    kernels.sum_in_warp[2, 64](x, out)
    assert out[::32].tolist() == x.reshape(4, 32).sum(axis=1).tolist()


def test_a_divergent_barrier_is_a_deadlock(kernels):
    with pytest.raises(xmir.DeviceError, match=r"16 at barrier 0.*\n  16 at a shuffle"):
        kernels.diverge[1, 32]()


def test_inline_ptx_refuses_only_the_kernels_that_reach_it():
    source = """use cuda_device::{kernel, ptx_asm};
#[inline(never)] fn event() { unsafe { ptx_asm!("pmevent 1;") } }
#[kernel] pub fn portable(out: &mut u32) { *out = 7 }
#[kernel] pub fn tuned(out: &mut u32) { *out = 8; event() }
"""
    kernels, out = xmir.compile(source, device="cpu"), np.zeros(1, np.uint32)
    kernels.portable[1, 1](out)
    with pytest.raises(xmir.CompileError, match=r":2:\d+: error: .* inline PTX .*\n.*:4:\d+: note: reached"):
        kernels.tuned[1, 1].start(out)
    assert out[0] == 7
